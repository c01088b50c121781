import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core.charts.ticks import linear_ticks, log_ticks, round_span, tick_labels


def test_ticks_are_round_and_labelled_alike():
    assert tick_labels(linear_ticks(-0.1, 0.31, 5), "count") == ["−0.1", "0.0", "0.1", "0.2", "0.3"]
    assert tick_labels([0, 0.025, 0.05], "percent") == ["0.0%", "2.5%", "5.0%"]
    assert log_ticks(4, 120, 8) == [5, 10, 20, 50, 100]
    assert log_ticks(1, 10_000, 5) == [1, 10, 100, 1000, 10_000]
    assert round_span(0, 0.1 + 0.2) == pytest.approx((0, 0.3))


@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e5), st.floats(0, 10))
def test_any_span_gets_at_least_two_ticks_that_read_differently(low, span, steps):
    ticks = linear_ticks(low, low + span, steps)
    assert low - span * 1e-6 <= ticks[0] < ticks[-1] <= low + span * (1 + 1e-6)
    assert len(set(tick_labels(ticks, "count"))) == len(ticks)

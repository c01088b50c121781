"""Corrected estimates and intervals, for single matrices and for pools."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats

from misheard.core import ConfusionMatrix, MisheardError, Study, estimate, measure, progress
from misheard.core.inference.estimates import ESTIMATED, TOO_FEW_ERRORS, estimate_quantity
from misheard.core.inference.planning import plan
from misheard.core.matrix import Mark
from misheard.core.measures.catalogue import find_quantity
from misheard.core.pools import summed
from support import matrices, published

HUANG = published("huang-1991-isolated")


def listeners(error_counts, trials=50):
    """Two stimuli, each with so many errors."""
    return tuple(
        ConfusionMatrix([[trials - n, n], [n, trials - n]], "pb", "pb", factors={"listener": i})
        for i, n in enumerate(error_counts)
    )


def test_a_huge_sample_needs_no_correction():
    matrix = HUANG.with_cells(HUANG.counts * 1000)
    for id, (value, low, high) in estimate(matrix).values.items():
        assert low < measure(matrix)[id] < high
        assert value == pytest.approx(measure(matrix)[id], rel=1e-3)


def test_the_interval_for_the_error_rate_is_the_binomial_one():
    (matrix,) = listeners([100], trials=500)
    expected = stats.beta(200.5, 800.5).interval(0.95)
    assert estimate(matrix).error_rate == pytest.approx((0.2, *expected), abs=0.003)


@settings(max_examples=25)
@given(matrices())
def test_intervals_are_ordered_and_possible(matrix):
    found = estimate(matrix, draws=200)
    assert {*found.values, *found.undefined} == set(ESTIMATED)
    assert all(0 <= low <= value <= high < np.inf for value, low, high in found.values.values())
    assert found.transmitted.high <= measure(matrix).h_stim + 1e-9
    assert found.d_s.high <= len(matrix.responses) - 1 + 1e-6


def test_only_the_data_and_the_seed_matter():
    shuffled = HUANG.rearranged(0, [3, 0, 4, 1, 2]).rearranged(1, [1, 0, 2, 4, 3])
    assert estimate(replace(shuffled, name="other"), 7) == estimate(HUANG, 7)
    assert estimate(HUANG, 7).d_s != estimate(HUANG, 8).d_s


def test_an_empty_row_changes_nothing():
    padded = ConfusionMatrix(
        np.vstack([HUANG.counts, np.zeros(5)]), (*HUANG.stimuli, "o"), HUANG.responses
    )
    assert estimate(padded).d_s == estimate(HUANG).d_s


def test_responses_that_were_not_offered_get_no_errors():
    counts = np.kron(np.eye(3), [[8, 2], [2, 8]])
    closed = ConfusionMatrix(counts).with_mark(Mark.NOT_OFFERED, counts == 0)
    # With one wrong answer on offer, d can't exceed 1.
    assert estimate(closed).d_s.high <= 1 + 1e-9 < estimate(ConfusionMatrix(counts)).d_s.high


def test_several_correct_cells_share_the_right_answers():
    counts = np.array([[30, 10, 10], [5, 40, 5], [4, 6, 40]]) * 1000
    matrix = ConfusionMatrix(counts).with_correct([[1, 1, 0], [0, 1, 0], [0, 0, 1]])
    assert estimate(matrix).d_s.value == pytest.approx(measure(matrix).d_s, rel=0.01)


def test_without_correct_cells_only_the_information_is_estimated():
    found = estimate(ConfusionMatrix([[50, 10, 2], [3, 40, 20]], "ab", "xyz"))
    assert found.transmitted.low > 0
    assert found.undefined["d_s"] == found.undefined["error_rate"] == "no cell is marked as correct"


def test_no_errors_give_no_d_but_a_bound_on_the_error_rate():
    found = estimate(ConfusionMatrix(np.eye(4) * 25))
    assert (found.d_s, found.undefined["d_s"]) == (None, "there are no errors")
    assert found.error_rate[:2] == (0, 0)
    assert 0.015 < found.error_rate.high < 0.04  # The rule of three gives 3/100.


def test_very_few_errors_are_said_to_be_so():
    counts = np.eye(12) * 20
    counts[0, 1] = counts[4, 2] = 1
    assert estimate(ConfusionMatrix(counts)).cautions["d_s"] == TOO_FEW_ERRORS
    assert not estimate(HUANG).cautions


@pytest.mark.parametrize(
    ("counts", "reason"),
    [
        ([[0.8, 0.2], [0.1, 0.9]], "trials per row"),
        ([[8.5, 2], [1, 19]], "not whole"),
        ([[np.nan, 2], [1, 9]], "unknown"),
        ([[0, 0], [0, 0]], "empty"),
        ([[1e12, 1], [1, 1]], "billion"),
        (np.ones((600, 600)), "too long"),
    ],
)
def test_unsuitable_tables_get_a_reason(counts, reason):
    found = estimate(ConfusionMatrix(counts))
    assert not found.values
    assert all(reason in found.undefined[id] for id in ESTIMATED)


@pytest.mark.parametrize("counts", [[[5]], [[5, 2]], [[5], [2]], [[0, 3], [4, 0]]])
def test_degenerate_shapes_give_a_value_or_a_reason(counts):
    found = estimate(ConfusionMatrix(counts))
    assert {*found.values, *found.undefined} == set(ESTIMATED)
    assert np.isfinite(list(found.values.values())).all()


def test_estimating_can_be_cancelled():
    def cancel(fraction):
        raise progress.CancelledError

    token = progress.listener.set(cancel)
    try:
        with pytest.raises(progress.CancelledError):
            estimate(HUANG, seed=99)
    finally:
        progress.listener.reset(token)


def test_a_pools_error_rate_gets_students_interval():
    errors = np.array([5, 20, 9, 25, 12, 16])
    expected = stats.ttest_1samp(errors / 50, 0).confidence_interval()
    found = estimate(summed(listeners(errors), "pool"))
    assert found.error_rate[1:] == pytest.approx(expected)
    assert "6 members" in found.notes[0]


def test_a_listeners_matrices_count_as_one_listener():
    parts = listeners([5, 20, 9, 25, 12, 16])
    assert estimate(summed(parts * 2, "pool")).error_rate == pytest.approx(
        estimate(summed(parts, "pool")).error_rate
    )


def test_a_pool_is_never_surer_than_its_trials():
    pool = summed(listeners([10] * 6), "pool")
    for id, by_trials in estimate(replace(pool, parts=())).values.items():
        found = estimate(pool).values[id]
        assert found.low <= by_trials.low < by_trials.high <= found.high


def test_other_quantities_allow_for_listeners_too():
    errors = np.array([5, 20, 9, 25, 12, 16])
    pool = summed(listeners(errors), "pool")
    voicing = find_quantity(Study((pool,)), "miller-nicely:voicing:correct")
    expected = stats.ttest_1samp(1 - errors / 50, 0).confidence_interval()
    assert estimate_quantity(voicing, pool, 1)[1:] == pytest.approx(expected)


def test_planned_intervals_narrow_as_the_root_of_the_trials():
    found = plan(HUANG)
    widths = dict(zip(found.trials, np.log(found.high / found.low), strict=True))
    assert widths[100] / widths[1000] == pytest.approx(10**0.5, rel=0.2)
    assert found.trials_now == HUANG.total / 5
    assert widths[1000] == pytest.approx(np.log(found.now.high / found.now.low), rel=0.25)


def test_planning_says_why_it_cannot():
    with pytest.raises(MisheardError, match="no errors"):
        plan(ConfusionMatrix(np.eye(3) * 9))

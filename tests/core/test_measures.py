"""Expected values are the papers', mpmath's (expected.json), or closed forms worked out here."""

import math

import numpy as np
import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, MisheardError, breakdown, measure
from misheard.core.analysis.summary import measure_sheet
from misheard.core.formats.writing import write_tables
from misheard.core.measures.information import Stack
from misheard.core.measures.registry import MEASURES
from support import EXPECTED, matrices, published


def bits(*weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights if w)


def labelled(counts, stimuli="ptk", responses=None, **details):
    rows, columns = np.shape(counts)
    return ConfusionMatrix(counts, stimuli[:rows], (responses or stimuli)[:columns], **details)


@pytest.mark.parametrize("file", EXPECTED["matrices"])
def test_published_figures(file):
    result = measure(published(file))
    for kind, tolerance in (("exact", 1e-9), ("printed", 1e-3)):
        for id, value in EXPECTED["matrices"][file][kind].items():
            assert getattr(result, id) == pytest.approx(value, abs=tolerance), (kind, id)


def test_many_matrices_of_mixed_shapes_keep_their_order():
    files = list(EXPECTED["matrices"]) * 40
    results = measure([published(file) for file in files])
    expected = [EXPECTED["matrices"][file]["exact"]["d_s"] for file in files]
    assert [result.d_s for result in results] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("file", EXPECTED["matrices"])
def test_a_long_stack_that_skips_unused_cells_gives_the_published_figures(file):
    matrix = published(file)
    faultless = matrix.counts * matrix.correct
    stack = Stack(np.array([faultless] * 199 + [matrix.counts]), matrix.correct)
    for id, value in EXPECTED["matrices"][file]["exact"].items():
        assert MEASURES[id].compute(stack)[-1] == pytest.approx(value, abs=1e-9), id
    assert stack.error_rate[0] == 0


def test_a_stack_may_have_any_leading_shape():
    huang = published("huang-1991-isolated")
    stack = Stack(np.tile(huang.counts, (2, 3, 1, 1)), huang.correct)
    for record in MEASURES.values():
        assert record.compute(stack).shape == (2, 3)


@given(matrices())
def test_entropy_of_the_matrix_splits_into_correct_and_error_cells(matrix):
    m = measure(matrix)
    parts = (1 - m.error_rate) * m.h_correct + m.error_rate * m.h_error + m.h_epsilon
    assert m.h_cm == pytest.approx(parts, abs=1e-9)
    assert m.h_cm == pytest.approx(bits(*matrix.counts.flat), abs=1e-9)


@given(matrices())
def test_d_s_is_the_mean_dispersion_of_the_rows_less_a_term_for_unequal_error_rates(matrix):
    m, rows = measure(matrix), [r for r in breakdown(matrix).records() if r["trials"]]
    errors = sum(row["errors"] for row in rows)
    spread = sum(r["errors"] / errors * math.log2(r["dispersion"]) for r in rows if r["errors"])
    within = sum(r["trials"] / m.n * bits(r["errors"], r["trials"] - r["errors"]) for r in rows)
    assert math.log2(m.d_s) == pytest.approx(
        spread - (m.h_epsilon - within) / m.error_rate, abs=1e-8
    )


@given(matrices(), st.randoms(use_true_random=False), st.sampled_from([1, 7, 0.37, 1e9]))
def test_reordering_and_scaling_change_nothing(matrix, random, scale):
    other = matrix.with_cells(matrix.counts * scale)
    for axis in (0, 1):
        size = matrix.counts.shape[axis]
        other = other.rearranged(axis, random.sample(range(size), size))
    before, after = measure(matrix).as_dict(), measure(other).as_dict()
    del before["n"], after["n"]
    assert after == pytest.approx(before, abs=1e-8)


@given(matrices())
def test_transposing_swaps_stimulus_and_response(matrix):
    m, t = measure(matrix), measure(matrix.transposed())
    assume(t.d_s is not None)
    assert (t.d_s, t.loss, t.h_stim) == pytest.approx((m.d_r, m.gain, m.h_resp), abs=1e-9)


@pytest.mark.parametrize(
    ("errors", "expected"),
    [((10, 0, 0), 0.5), ((4, 4, 4), 1.5), ((4, 3, 3), 1 + 1 / 3), ((5, 4, 1), 1.0)],
)
def test_half_width_counts_the_last_cell_fractionally(errors, expected):
    a, b, c = errors
    assert measure(labelled([[50, a, b], [c, 50, 0]])).w_half == pytest.approx(expected)


def test_d_is_defined_when_every_response_is_wrong():
    m = measure(labelled([[0, 5, 5], [5, 0, 5], [5, 5, 0]]))
    assert (m.error_rate, m.d_s, m.d_r) == pytest.approx((1, 2, 2))
    assert m.undefined == {"h_correct": "there are no correct responses"}


@pytest.mark.parametrize(
    ("matrix", "undefined", "reason"),
    [
        (labelled([[5, 0], [0, 5]]), "d_s d_r w_half h_error", "no errors"),
        (
            labelled([[5, 1], [2, 5]], "pt", "xy"),
            "error_rate d_s d_r w_half h_epsilon h_correct h_error",
            "marked as correct",
        ),
        (labelled([[5, 1]]), "relative_transmitted", "one stimulus"),
        (labelled([[0, 0], [0, 0]]), " ".join(set(MEASURES) - {"n"}), "empty"),
        (labelled([[82.5, 17.5], [10, 90]]), "n", "percentages"),
        (labelled([[0.8, 0.2], [0.1, 0.9]]), "n", "proportions"),
        (labelled([[5, np.nan], [2, 5]]), " ".join(set(MEASURES) - {"h_correct"}), "unknown"),
        (
            labelled([[np.nan, 1], [2, np.nan]]),
            " ".join(set(MEASURES) - {"h_error", "w_half"}),
            "unknown",
        ),
    ],
)
def test_what_is_undefined_says_why(matrix, undefined, reason):
    for result in (measure(matrix), measure([matrix])[0]):
        assert {id for id in MEASURES if result[id] is None} == set(undefined.split())
        assert all(reason in why for why in result.undefined.values())


def test_a_stimulus_may_have_several_correct_responses_or_none():
    matrix = labelled([[5, 3, 2], [1, 8, 1]]).with_correct([[1, 1, 0], [0, 0, 0]])
    assert measure(matrix).error_rate == pytest.approx(12 / 20)


def test_breakdown_of_huang():
    huang = published("huang-1991-isolated")
    assert breakdown(huang).records()[0] == {
        "stimulus": "i",
        "trials": 860,
        "errors": 154,
        "error_rate": pytest.approx(154 / 860),
        "dispersion": pytest.approx(2 ** bits(100, 33, 3, 18)),
        "commonest": "ɪ",
    }
    assert breakdown(huang, 1).records()[4]["commonest"] == "ɛ"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, -3]],), "-3"),
        (([[1, 2], [3]],), "equal length"),
        (([["1O"]],), "numbers"),
        (([1, 2],), "row"),
        (([[math.inf]],), "limit"),
        (([[1, 2]], ["p"], ["p"]), "1 response labels for 2 columns"),
        (([[1, 2]], ["p"], ["/t/", "[t]"]), "“t” occurs twice"),
        (([[1, 2]], [" "], ["p", "t"]), "no label"),
        ((np.zeros((2001, 1)),), "2,000"),
    ],
)
def test_bad_matrices_are_refused(arguments, message):
    with pytest.raises(MisheardError, match=message):
        ConfusionMatrix(*arguments)


def test_a_matrix_keeps_its_own_copy_of_the_counts():
    counts = np.array([[8.0, 2], [1, 9]])
    matrix = ConfusionMatrix(counts=counts, stimuli=np.array(["p", "t"]), responses=["p", "t"])
    counts[0, 0] = 0
    assert measure(matrix).n == 20
    with pytest.raises(ValueError, match="read-only"):
        matrix.counts[0, 0] = 0


def test_the_sheet_of_measures_exports_unrounded_numbers(tmp_path):
    sheet = measure_sheet(measure(published("huang-1991-isolated")))
    write_tables([sheet], tmp_path / "sheet.xlsx")
    rate = openpyxl.load_workbook(tmp_path / "sheet.xlsx").worksheets[0]["B4"]
    assert (rate.value, rate.number_format) == (pytest.approx(1324 / 4545), "0.0%")
    assert sheet.shown(1, 1) == "29.1%"


def test_a_data_frame_keeps_its_labels():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([[2, 8], [9, 1]], index=["p", "t"], columns=["t", "p"])
    assert measure(ConfusionMatrix(frame)).error_rate == pytest.approx(3 / 20)

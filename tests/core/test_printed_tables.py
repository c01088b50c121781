"""Printed totals, percentages, and the problems that a typed table can have."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, MisheardError
from misheard.core.problems import problems
from misheard.core.shares import parse_trials, recover_counts, to_counts
from misheard.core.table import ROWS
from misheard.core.totals import Mend, implied_counts, mends, mismatched
from support import matrices, published

HUANG = published("huang-1991-isolated")


def with_totals(matrix):
    totals = matrix.counts.sum(axis=1), matrix.counts.sum(axis=0)
    return replace(matrix, printed_row_totals=totals[0], printed_column_totals=totals[1])


def mistyped(matrix, *cells):
    counts = matrix.counts.copy()
    for row, column, value in cells:
        counts[row, column] = value
    return with_totals(matrix).with_cells(counts)


def printed(matrix, whole=100, decimals=1):
    shares = (matrix.counts / matrix.counts.sum(axis=1, keepdims=True) * whole).round(decimals)
    return replace(matrix, counts=shares, holds="shares")


def test_a_sound_table_has_no_problems():
    assert problems(with_totals(HUANG)) == []
    assert problems(ConfusionMatrix([[0, 0, 0]], "p", ["p", "t", "other"])) == []


def test_swapped_digits_are_found_and_mended_only_on_request():
    typed = mistyped(HUANG, (2, 3, 123))
    [problem] = problems(typed)
    assert problem.cell == (2, 3)
    assert "/e/ heard as /ɛ/ were 132 instead of 123" in problem.message
    assert typed.counts[2, 3] == 123
    assert problem.fix(typed) == with_totals(HUANG)


@given(matrices(), st.data())
def test_any_one_wrong_cell_is_mended(matrix, data):
    row, column = (data.draw(st.integers(0, size - 1)) for size in matrix.counts.shape)
    right = matrix.counts[row, column]
    wrong = data.draw(st.integers(0, 999).filter(lambda value: value != right))
    assert mends(mistyped(matrix, (row, column, wrong))) == [Mend(row, column, right)]


def test_two_typos_are_told_apart_only_by_their_size():
    assert len(mends(mistyped(HUANG, (0, 1, 10), (3, 4, 234)))) == 2
    [problem] = problems(mistyped(HUANG, (0, 1, 101), (3, 4, 244)))
    assert problem.fix is None
    assert "row /i/ adds up to 861 (printed: 860)" in problem.message


def test_no_negative_count_is_offered():
    typed = ConfusionMatrix([[1, 9], [9, 1]], printed_row_totals=[5, 10])
    assert mends(replace(typed, printed_column_totals=[5, 10])) == []


def test_a_misprinted_total_is_named_as_such():
    """Van Son's Figure 3b prints 124 under a column that adds up to 114."""
    sound = with_totals(published("van-son-fig3b"))
    totals = sound.printed_column_totals.copy()
    totals[totals.tolist().index(114)] = 124
    typed = replace(sound, printed_column_totals=totals)
    [problem] = problems(typed)
    assert "misprinted" in problem.message
    assert problem.fix(typed) == sound
    assert problems(replace(typed, printed_row_totals=None))[0].fix is None


def test_rounded_percentages_may_miss_their_total_a_little():
    rows = [[33.3, 33.3, 33.3], [33.3, 33.3, 23.3]]
    table = ConfusionMatrix(rows, holds="shares", printed_row_totals=[100, 100])
    assert mismatched(table, ROWS).tolist() == [False, True]


def test_an_unknown_count_follows_from_the_totals():
    typed = mistyped(HUANG, (2, 3, np.nan))
    [problem] = problems(typed)
    assert (problem.cell, problem.fix_title) == ((2, 3), "Fill in 132")
    assert problem.fix(typed) == with_totals(HUANG)
    assert implied_counts(mistyped(HUANG, (2, 3, np.nan), (2, 0, 50))) == []
    assert problems(HUANG.with_cells(typed.counts))[0].fix is None


@pytest.mark.parametrize(
    ("stimuli", "responses", "words", "kind"),
    [
        ("1 2", "r1 r2", "No cell is correct", "pair_labels"),
        ("p S", "p ʃ", "the stimulus S", "pair_labels"),
        ("heed hid", "HEED HID", "HEED with heed", None),
    ],
)
def test_problems_with_labels(stimuli, responses, words, kind):
    matrix = ConfusionMatrix([[8, 2], [1, 9]], stimuli.split(), responses.split())
    [problem] = problems(matrix)
    assert words in problem.message
    assert problem.kind == kind
    assert problems(problem.fix(matrix) if problem.fix else matrix.with_correct(np.eye(2))) == []


def test_percentages_ask_for_their_trials():
    assert [problem.kind for problem in problems(printed(HUANG))] == ["trials_per_row"]


@given(matrices(), st.sampled_from([(100, 1), (100, 2), (1, 3)]))
def test_counts_come_back_from_their_printed_shares(matrix, form):
    matrix = matrix.with_cells(matrix.counts + np.eye(*matrix.counts.shape))
    recovery = recover_counts(printed(matrix, *form), matrix.counts.sum(axis=1))
    assert recovery.cautions == ()
    assert recovery.matrix.counts.tolist() == matrix.counts.tolist()
    assert not recovery.matrix.is_shares


@given(matrices(), st.integers(4, 40))
def test_coarse_percentages_give_counts_that_add_up_and_print_the_same(matrix, scale):
    """From 200 trials a row, each whole percentage stands for more than one count."""
    matrix = matrix.with_cells(matrix.counts * scale + 30 * scale)
    table, trials = printed(matrix, decimals=0), matrix.counts.sum(axis=1)
    recovery = recover_counts(table, trials)
    counts = recovery.matrix.counts
    assert counts.sum(axis=1).tolist() == trials.tolist()
    assert np.abs(100 * counts / trials[:, np.newaxis] - table.counts).max() < 0.5001
    assert "too few decimals" in recovery.cautions[0]


def test_counts_that_cannot_be_whole_are_rounded_only_on_request():
    table = ConfusionMatrix([[82.4, 17.6], [10, 90]], "pt", "pt")
    matrix = to_counts(table, 10)
    assert matrix.counts.tolist() == [[8.24, 1.76], [1, 9]]
    assert "82.4 for p heard as p would be 8.24 trials" in matrix.notes[-1]
    assert recover_counts(table, 10, round_misfits=True).matrix.counts.tolist() == [[8, 2], [1, 9]]


def test_missing_responses_are_not_made_up():
    matrix = to_counts(ConfusionMatrix([[80, 10], [np.nan, 90]], "pt", "pt", holds="shares"), 20)
    np.testing.assert_equal(matrix.counts, [[16, 2], [np.nan, 18]])
    assert "p (18 of 20)" in matrix.notes[-1]


@pytest.mark.parametrize("trials", [0, -5, 2.5, np.nan, [10, 10], []])
def test_impossible_trials_are_refused(trials):
    with pytest.raises(MisheardError, match="trials"):
        to_counts(printed(HUANG), trials)


def test_counts_are_not_taken_for_percentages():
    with pytest.raises(MisheardError, match="holds counts"):
        to_counts(HUANG, 100)
    assert to_counts(ConfusionMatrix([[75, 25], [50, 50]]), 4).counts.tolist() == [[3, 1], [2, 2]]


@pytest.mark.parametrize("text", ["120 118 60", "120, 118, 60", "120\n118;60\n", "120,118,60"])
def test_typed_trials(text):
    assert parse_trials(text) == [120, 118, 60]

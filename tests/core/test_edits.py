import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, MisheardError, Study, edits
from misheard.core.blocks import split_block
from misheard.core.figure import ChartSpec, Figure
from misheard.core.matrix import Mark
from misheard.core.numbers import cell_text, parse_cell, show
from misheard.core.pools import Pool
from misheard.core.table import COLUMNS, ROWS
from misheard.core.text import clean_text, compact, html, marked, plain

PTK = ConfusionMatrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]], "ptk", "ptk", name="stops")


def only(row, column):
    mask = np.zeros((3, 3), dtype=bool)
    mask[row, column] = True
    return mask


@pytest.mark.parametrize(
    ("text", "value"), [("12", 12), (" 82,5 ", 82.5), ("", 0), ("–", 0), (".", 0), ("0,125", 0.125)]
)
def test_typed_cells(text, value):
    assert parse_cell(text) == value


@pytest.mark.parametrize("text", ["1O", "-3", "−3", "1,234", "1 2", "inf", "1e999", "12%", "=1+1"])
def test_what_is_not_a_count_is_refused(text):
    with pytest.raises(MisheardError):
        edits.fill(PTK, (0, 0), text)


@given(st.floats(0, 1e15))
def test_a_cell_survives_being_shown_in_its_editor(value):
    assert parse_cell(cell_text(value)) == value


def test_numbers_for_reading():
    assert show(0.29131, "percent") == "29.1%"
    assert [show(x, "count") for x in (100, 0, 2.5, 0.125)] == ["100", "0", "2.5", "0.125"]
    assert [show(x, "decimal3") for x in (-1e-9, -0.5, None)] == ["0.000", "−0.500", "–"]


def test_a_paste_is_all_or_nothing():
    assert edits.paste_block(PTK, 1, 1, [["0", "?"]]).text(1, 2) == "?"
    with pytest.raises(MisheardError, match="row k, column t"):
        edits.paste_block(PTK, 1, 0, [["1", "1"], ["1", "x"]])
    with pytest.raises(MisheardError, match="room for 2 by 1"):
        edits.paste_block(PTK, 1, 2, [["1", "1"]])


def test_blocks_from_spreadsheets_and_pdfs():
    assert split_block("1\t\t3\r\n4\t5\t\r\n") == [["1", "", "3"], ["4", "5", ""]]
    assert split_block("1 2\n\n3  4\n") == [["1", "2"], ["3", "4"]]
    assert split_block("1\n\n3\n") == [["1"], [""], ["3"]]
    with pytest.raises(MisheardError, match="empty cells were lost"):
        split_block("600 200\n96 512 6\n")


def test_marks_and_printed_totals_travel_with_their_cells():
    matrix = edits.print_totals(edits.toggle_correct(PTK, only(0, 2)), ROWS, 0, ["6", "", "24"])
    moved = edits.move_lines(edits.insert_lines(matrix, ROWS, 0), COLUMNS, [2], 0).transposed()
    assert (moved.stimuli, moved.responses) == (("k", "p", "t"), ("new1", "p", "t", "k"))
    assert sorted(moved.counts[moved.correct]) == [1, 3, 5, 9]
    np.testing.assert_array_equal(moved.printed_column_totals, [math.nan, 6, math.nan, 24])


def test_toggling_twice_restores_the_matrix():
    assert edits.toggle_correct(edits.toggle_correct(PTK, only(1, 1)), only(1, 1)) == PTK


def test_a_response_that_was_given_cannot_be_closed():
    with pytest.raises(MisheardError, match="on offer"):
        edits.toggle_offered(PTK, only(0, 1))
    closed = edits.toggle_offered(edits.fill(PTK, (0, 1), ""), only(0, 1))
    assert closed.marked(Mark.NOT_OFFERED).sum() == 1


def test_renaming_a_row_renames_its_column_unless_that_mends_a_mismatch():
    assert edits.relabel_category(PTK, ROWS, 0, "pʰ").responses == ("pʰ", "t", "k")
    wider = edits.delete_lines(PTK, ROWS, {2})
    assert edits.relabel_category(wider, ROWS, 1, "k").responses == ("p", "t", "k")
    with pytest.raises(MisheardError, match="twice"):
        edits.relabel_category(PTK, ROWS, 0, "t")


def test_a_new_row_takes_the_label_that_only_the_columns_have():
    assert edits.insert_lines(edits.delete_lines(PTK, ROWS, {1}), ROWS, 2).stimuli == tuple("pkt")


def test_the_last_row_stays():
    with pytest.raises(MisheardError, match="at least one stimulus"):
        edits.delete_lines(PTK, ROWS, {0, 1, 2})


def test_names_stay_unique_and_what_refers_to_them_follows():
    figure = Figure("f", (ChartSpec("heatmap", ("stops",)),))
    study = Study().add(PTK, PTK, Pool("both", ("stops", "stops (2)")), figure)
    renamed = study.rename(study["stops"], "quiet")
    assert renamed.figures[0].charts[0].matrices == ("quiet",)
    assert renamed["both"].total == 90
    assert renamed.remove(renamed["quiet"])["both"].total == 45
    with pytest.raises(MisheardError, match="already in use"):
        study.rename(study["stops"], "both")


def test_joining_studies_keeps_each_pool_on_its_own_matrices():
    other = Study().add(PTK.with_cells(PTK.counts * 10), Pool("pool", ("stops",)))
    joined = Study().add(PTK).join(other)
    assert [matrix.name for matrix in joined] == ["stops", "stops (2)"]
    assert joined["pool"].total == 450


def test_users_text_is_never_markup():
    text = f"{marked('d_s')} of {clean_text('<b>a_b' + chr(14) + 'c' + chr(15))}"
    assert html(text) == "d<sub>s</sub> of &lt;b&gt;a_b c"
    assert (plain(text), compact(text)) == ("d_s of <b>a_b c", "dₛ of <b>a_b c")

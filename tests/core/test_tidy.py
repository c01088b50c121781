import csv

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from export_support import hostile_matrices, hostile_matrix, libreoffice, needs, texts
from misheard.core import ConfusionMatrix, CostMatrix, FeatureSet, MisheardError, Study, read, write
from misheard.core.formats.cost_files import read_costs
from misheard.core.formats.feature_files import read_features
from misheard.core.formats.tidy import guarded, read_tidy, unguarded
from misheard.core.formats.writing import write_tables
from misheard.core.matrix import Mark
from misheard.core.results import Column, ResultTable
from misheard.core.text import marked
from support import HOSTILE_LABELS

HEADER = ["matrix", "stimulus", "response", "count", "correct"]


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def essentials(matrix):
    return (
        (matrix.name, matrix.stimuli, matrix.responses, matrix.factors, matrix.is_shares),
        np.nan_to_num(matrix.counts, nan=-1).tolist(),
        matrix.correct.tolist(),
        matrix.marked(Mark.NOT_OFFERED).tolist(),
    )


@given(st.lists(hostile_matrices(), min_size=1, max_size=3))
def test_any_matrices_read_back_with_no_options(tmp_path_factory, matrices):
    study, path = Study().add(*matrices), tmp_path_factory.mktemp("tidy") / "study.csv"
    write(study, path)
    assert list(map(essentials, read(path))) == list(map(essentials, study))


@given(texts | st.text("'=+-@1/a", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", ["@", "-", "+", "-12", "+6", "'a", "a-b", "ɛ̃"])
def test_harmless_text_is_left_alone(text):
    assert guarded(text) == text


def test_each_cell_is_a_row(tmp_path):
    matrix = ConfusionMatrix([[8, np.nan]], ["p"], "pt", name="A", factors={"snr": "-6"})
    write(matrix, tmp_path / "a.csv")
    assert rows_of(tmp_path / "a.csv") == [
        ["matrix", "snr", "stimulus", "response", "count", "correct"],
        ["A", "-6", "p", "p", "8", "TRUE"],
        ["A", "-6", "p", "t", "NA", "FALSE"],
    ]


@needs("soffice")
def test_a_spreadsheet_evaluates_no_label(tmp_path):
    write(hostile_matrix(), tmp_path / "hostile.csv")
    # Commas, quotes, UTF-8, and the detection of dates switched on.
    opened = libreoffice(
        tmp_path / "hostile.csv", "xlsx", "--infilter=CSV:44,34,76,1,,1033,false,true"
    )
    cells = openpyxl.load_workbook(opened).active["C"][1 : len(HOSTILE_LABELS) + 1]
    assert [(cell.value.removeprefix("'"), cell.data_type) for cell in cells] == [
        (label, "s") for label in HOSTILE_LABELS
    ]


def test_results_are_unrounded_and_stacked_under_their_titles(tmp_path):
    name, d_s = Column("matrix", "Matrix"), Column("d_s", marked("d_s"), "decimal2")
    first = ResultTable(marked("d_s"), [name, d_s], [["=a", 1 / 3], ["b", None]])
    second = ResultTable("Other", [name, Column("p", "p", "p")], [["c", 1e-05]])
    write_tables([first, second], tmp_path / "results.csv")
    assert rows_of(tmp_path / "results.csv") == [
        ["table", "matrix", "d_s", "p"],
        ["d_s", "'=a", "0.3333333333333333", "NA"],
        ["d_s", "b", "NA", "NA"],
        ["Other", "c", "NA", "1e-05"],
    ]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_costs_and_features_read_back(tmp_path, ending):
    path, labels = tmp_path / f"mine{ending}", HOSTILE_LABELS
    costs = CostMatrix(hostile_matrix().counts / 4, labels, labels, name="mine")
    write_tables([costs], path)
    assert read_costs(path) == costs
    features = FeatureSet([["+", "=a"]] * len(labels), labels, ["high", "1-2"], name="mine")
    write_tables([features], path)
    assert read_features(path, [hostile_matrix()]) == features


def test_rows_that_were_filtered_out_are_zero():
    rows = [
        ["A", "p", "t", "2", "FALSE"],
        ["A", "t", "t", "9", "TRUE"],
        ["A", "t", "p", "1", "false"],
    ]
    (matrix,) = read_tidy([HEADER, *rows])
    assert matrix.counts.tolist() == [[2, 0], [9, 1]]
    assert matrix.correct.tolist() == [[False, True], [True, False]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["A", "p", "p", "2", "TRUE"]] * 2, "“A”.*two rows"),
        ([["A", "p", "p", "two", "TRUE"]], "“A”.*not a number"),
        ([["A", "p", "p", "2", "perhaps"]], "TRUE or FALSE"),
        ([["A", "p", "p"]], "fewer cells"),
    ],
)
def test_a_damaged_file_is_refused(rows, message):
    with pytest.raises(MisheardError, match=message):
        read_tidy([HEADER, *rows])


def test_other_logs_are_not_ours():
    assert read_tidy([["stimulus", "response", "count"], ["p", "p", "2"]]) is None

from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given

from export_support import hostile_matrix, hostile_studies, libreoffice, needs
from misheard.core import ConfusionMatrix, CostMatrix, FeatureSet, MisheardError, Study, read, write
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.formats.cells import content_cells
from misheard.core.formats.workbook import scheme, writer
from misheard.core.formats.workbook.reader import read_workbook
from misheard.core.matrix import Mark
from misheard.core.pools import Pool
from misheard.core.report.model import Report
from support import EXPECTED, HOSTILE_LABELS, published


@pytest.fixture
def study():
    """In the sheet "quiet", the counts are B3:D5, with totals in column E and row 6."""
    counts = [[8, 2, 0], [1, 7, 2], [0, 3, 7]]
    quiet = ConfusionMatrix(
        counts, "ptk", "ptk", name="quiet", factors={"snr": "-6"}, groups={"k": "back"}
    )
    quiet = quiet.with_correct([[1, 0, 0], [0, 1, 0], [0, 1, 1]])
    quiet = quiet.with_mark(Mark.NOT_OFFERED, np.array(counts) == 0)
    return Study(seed=7).add(
        quiet,
        ConfusionMatrix([[1 / 3, 2 / 3], [0.1, 0.9]], "pt", "pt", name="shares"),
        replace(quiet, name="noise", printed_row_totals=[10, np.nan, 11]),
        Pool("both", ("quiet", "noise")),
        CostMatrix([[0, 2.5], [1, 0]], "pt", "pt", name="dear"),
        FeatureSet([["+", "1-2"], ["-", ""]], "pt", ["lips", "=x"], name="mine"),
        Figure("one", (ChartSpec("heatmap", ("quiet",)),)),
    )


@pytest.fixture
def edited(study, tmp_path):
    """Writes the study, lets a function edit the workbook, and reads it back."""

    def edit(change):
        path = tmp_path / "study.xlsx"
        write(study, path, observed=True)
        book = openpyxl.load_workbook(path)
        change(book)
        book.save(path)
        return read(path)

    return edit


def typing(sheet, **cells):
    def change(book):
        for name, value in cells.items():
            book[sheet][name] = value

    return change


@given(hostile_studies())
def test_any_study_reads_back_equal(study):
    assert read_workbook(content_cells(writer.encode(study, Report()))) == study


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_read_back_equal(example, tmp_path):
    study = EXAMPLES[example].load()
    write(study, tmp_path / "study.xlsx", only=["matrices"])
    assert read(tmp_path / "study.xlsx") == study


def test_many_matrices_are_stacked_and_read_back(tmp_path):
    matrices = (ConfusionMatrix([[n, 1], [2, 9]], "pt", "pt", name=f"L{n}") for n in range(260))
    study = Study().add(*matrices)
    write(study, tmp_path / "many.xlsx", observed=True)
    sheets = openpyxl.load_workbook(tmp_path / "many.xlsx").sheetnames
    assert "Matrix 1 to 250" in sheets
    assert len(sheets) < 10
    assert read(tmp_path / "many.xlsx") == study


@needs("soffice")
def test_libreoffice_keeps_labels_as_text_and_the_study_whole(study, tmp_path):
    study = study.add(hostile_matrix())
    write(study, tmp_path / "study.xlsx", observed=True)
    saved = libreoffice(tmp_path / "study.xlsx", "xlsx")
    assert read(saved) == study

    book = openpyxl.load_workbook(saved)
    book["quiet"]["C3"] = 5
    book.save(saved)
    assert read(libreoffice(saved, "ods"))["quiet"].counts[0].tolist() == [8, 5, 0]


def test_labels_are_text_and_counts_are_numbers(tmp_path):
    write(hostile_matrix(), tmp_path / "hostile.xlsx", only=["matrices"])
    sheet = openpyxl.load_workbook(tmp_path / "hostile.xlsx").worksheets[0]
    size = len(HOSTILE_LABELS)
    for labels in sheet[2][1 : size + 1], sheet["A"][2 : size + 2]:
        assert [(cell.value, cell.data_type) for cell in labels] == [
            (label, "s") for label in HOSTILE_LABELS
        ]
    assert [cell.value for cell in sheet[3][1:]][: size + 1] == [*range(size), sum(range(size))]
    assert [sheet[name].font.bold for name in ("B3", "C3", "C4")] == [True, False, True]
    assert sheet.freeze_panes == "B3"


def test_measures_are_unrounded_numbers_and_each_is_defined(tmp_path):
    write([published("huang-1991-isolated"), published("van-son-fig1")], tmp_path / "two.xlsx")
    book = openpyxl.load_workbook(tmp_path / "two.xlsx")
    header, first = ([cell.value for cell in book["Measures"][row]] for row in (2, 3))
    exact = EXPECTED["matrices"]["huang-1991-isolated.csv"]["exact"]
    assert first[header.index("ds")] == pytest.approx(exact["d_s"], abs=1e-9)
    assert book["Measures"].cell(3, header.index("ε") + 1).number_format == "0.0%"
    defined = {row[1].value for row in book["Definitions"]}
    assert {*exact, "delta_s", "delta_r"} <= defined


def test_an_edited_count_wins(study, edited):
    counts = study["quiet"].counts.copy()
    counts[0, 1] = 4
    assert edited(typing("quiet", C3=4)) == study.update(study["quiet"].with_cells(counts))


def test_an_edited_share_wins_and_the_others_keep_every_digit(edited):
    shares = edited(typing("shares", B4=0.125))["shares"]
    assert shares.counts.tolist() == [[1 / 3, 2 / 3], [0.125, 0.9]]


def test_a_count_in_a_cell_that_was_not_offered_opens_it(edited):
    closed = edited(typing("quiet", D3=1))["quiet"].marked(Mark.NOT_OFFERED)
    assert np.argwhere(closed).tolist() == [[2, 0]]


def test_marks_and_groups_follow_a_retyped_label(study, edited):
    quiet = edited(typing("quiet", A5="c", D2="c"))["quiet"]
    assert (quiet.stimuli, quiet.groups) == (("p", "t", "c"), {"c": "back"})
    assert (quiet.correct == study["quiet"].correct).all()


def test_marks_follow_their_labels_when_lines_are_added_and_deleted(edited):
    def change(book):
        book["quiet"].delete_rows(3)
        book["quiet"].insert_cols(2)
        typing("quiet", B2="other", B4=6)(book)
        book["quiet"].insert_cols(1)
        book["quiet"].insert_rows(1)

    quiet = edited(change)["quiet"]
    assert quiet.responses == ("other", "p", "t", "k")
    assert quiet.counts.tolist() == [[0, 1, 7, 2], [6, 0, 3, 7]]
    assert quiet.correct.tolist() == [[0, 0, 1, 0], [0, 0, 1, 1]]


def test_the_totals_may_be_deleted(study, edited):
    def change(book):
        book["quiet"].delete_rows(6)
        book["quiet"].delete_cols(5)

    assert edited(change) == study


def test_pools_and_figures_follow_swapped_names(edited):
    def change(book):
        book["quiet"]["B1"], book["shares"]["B1"] = "shares", "quiet"

    found = edited(change)
    assert found.pools[0].members == ("shares", "noise")
    assert found.figures[0].charts[0].matrices == ("shares",)


def test_sheets_may_be_deleted_copied_and_moved(edited):
    def change(book):
        del book["noise"]
        book.copy_worksheet(book["quiet"])
        book.move_sheet("shares", -1)

    found = edited(change)
    assert [matrix.name for matrix in found] == ["shares", "quiet", "quiet (2)"]
    assert found.pools[0].members == ("quiet",)


def test_the_hidden_sheet_holds_no_counts(study):
    assert not scheme.unpack(scheme.pack(study))["quiet"].counts.any()


def test_factors_printed_totals_costs_and_features_may_be_edited(edited):
    def change(book):
        typing("noise", B8=12, F4=10)(book)
        typing("dear", C3=9)(book)
        typing("mine", C4="yes")(book)

    found = edited(change)
    assert found["noise"].factors == {"snr": "12"}
    assert found["noise"].printed_row_totals.tolist() == [10, 10, 11]
    assert found.costs[0].costs[0, 1] == 9
    assert found.feature_sets[0].values[1, 1] == "yes"


def test_whatever_else_was_written_is_noted(edited):
    def change(book):
        typing("quiet", G4="recount this", A14="Ask about k")(book)
        book.create_sheet("Scribbles")["A1"] = 1

    notes = " ".join(edited(change)["quiet"].notes)
    assert all(words in notes for words in ("recount this", "Ask about k", "“Scribbles”"))


@pytest.mark.parametrize(
    ("sheet", "cells", "message"),
    [
        ("quiet", {"C3": "lots"}, "“quiet”.*C3.*lots"),
        ("quiet", {"C3": -1}, "C3.*negative"),
        ("quiet", {"C3": "=1+1"}, "C3 is a formula"),
        ("quiet", {"A4": None}, "A4.*no label"),
        ("quiet", {"A4": "p"}, "“p” occurs twice"),
        (scheme.HIDDEN_SHEET, {"A2": "oops"}, "hidden sheet.*damaged"),
    ],
)
def test_a_bad_edit_is_refused_with_its_place(edited, sheet, cells, message):
    with pytest.raises(MisheardError, match=message):
        edited(typing(sheet, **cells))

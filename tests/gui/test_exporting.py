import os

import docx
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from driving import answer_file_dialogs, when_dialog_opens
from export_support import hostile_matrix
from misheard.core import breakdown, edits, read
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.formats.interpreting import interpret
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.reading import finish
from misheard.core.formats.sources import pasted_source
from misheard.gui import exporting, keeper, study_export
from support import HOSTILE_LABELS


@pytest.fixture
def window(window):
    window.keeper.start(EXAMPLES["huang-1991"].load(), "Huang")
    return window


@pytest.fixture
def choose(window, monkeypatch):
    """Chooses a menu item, and answers its file dialog with the path."""

    def trigger(text, path=None):
        for module in exporting, keeper, study_export:
            monkeypatch.setattr(module, "ask_save_path", lambda *_: path)
        window.menus.actions[text].trigger()

    return trigger


def correct_a_count(window):
    matrix = window.document.study[0]
    window.document.edit_table("Type", matrix, lambda table: edits.fill(table, (0, 1), "123"))


def test_the_workbook_opens_again_as_the_same_study(window, choose, tmp_path):
    choose("Excel workbook…", tmp_path / "huang.xlsx")
    assert read(tmp_path / "huang.xlsx") == window.document.study
    assert window.statusBar().currentMessage() == "Exported huang.xlsx"


def test_just_the_selected_matrices_are_exported(window, choose, tmp_path):
    second = window.document.study[1]
    window.document.select([second.name])
    choose("Selected matrices as tables…", tmp_path / "one.csv")
    assert [matrix.name for matrix in read(tmp_path / "one.csv")] == [second.name]


def test_export_again_rewrites_the_workbook_report_and_figures(
    window, choose, tmp_path, monkeypatch
):
    window.document.add("Add figure", Figure("heat", (ChartSpec("heatmap"),)))
    monkeypatch.setattr("misheard.gui.charts.exporting.ask_folder", lambda *_: tmp_path)
    window.show_panel("Figures").export_all_button.click()
    (tmp_path / "heat.pdf").write_text("out of date")
    choose("Excel workbook…", tmp_path / "old.xlsx")
    choose("Excel workbook…", tmp_path / "huang.xlsx")
    choose("Word report…", tmp_path / "huang.docx")
    correct_a_count(window)
    choose("Export again")

    assert read(tmp_path / "huang.xlsx")[0].counts[0, 1] == 123
    assert read(tmp_path / "old.xlsx")[0].counts[0, 1] == 100
    report = docx.Document(tmp_path / "huang.docx")
    assert report.tables[-2].rows[2].cells[2].text == "123"
    assert len(report.inline_shapes) == 3
    assert (tmp_path / "heat.pdf").read_bytes().startswith(b"%PDF")
    assert window.statusBar().currentMessage() == "Exported huang.xlsx, huang.docx and 1 figure"


def test_exports_are_remembered_for_their_study_alone(window, choose, tmp_path):
    choose("For R, LaTeX or Praat…", tmp_path / "huang.csv")
    choose("Save", tmp_path / "huang.misheard")
    window.keeper.start(EXAMPLES["kuwabara-1985"].load())
    choose("Export again")
    assert "Nothing has been exported" in window.toast.message

    window.keeper.open(tmp_path / "huang.misheard")
    correct_a_count(window)
    choose("Export again")
    assert read(tmp_path / "huang.csv")[0].counts[0, 1] == 123


@pytest.mark.parametrize("answer", ["Skip what was changed", "Replace it", "Cancel"])
def test_someone_elses_edits_are_not_replaced_unasked(
    window, choose, tmp_path, monkeypatch, answer
):
    path = tmp_path / "huang.csv"
    choose("For R, LaTeX or Praat…", path)
    path.write_text("theirs")
    os.utime(path, (1, 1))
    monkeypatch.setattr(study_export, "ask", lambda *_: answer)
    choose("Export again")
    assert (path.read_bytes() == b"theirs") == (answer != "Replace it")


def test_a_file_that_cannot_be_written_does_not_stop_the_others(window, choose, tmp_path):
    (tmp_path / "stick").mkdir()
    choose("For R, LaTeX or Praat…", tmp_path / "stick" / "huang.csv")
    choose("Excel workbook…", tmp_path / "huang.xlsx")
    (tmp_path / "stick").rename(tmp_path / "pulled")
    correct_a_count(window)
    choose("Export again")
    assert "“huang.csv” could not be written" in window.toast.message
    assert read(tmp_path / "huang.xlsx")[0].counts[0, 1] == 123


def test_the_methods_are_copied_with_real_subscripts_and_references(choose):
    choose("Copy methods paragraph")
    copied = QGuiApplication.clipboard().mimeData()
    assert "dₛ" in copied.text()
    assert "d<sub>s</sub>" in copied.html()
    assert "van Son, R. J. J. H. (1994)" in copied.text()


def test_a_table_of_results_is_copied_and_exported(window, tmp_path, monkeypatch):
    table = breakdown(window.document.study[0])
    exporting.copy_table(window, table)
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("i\t860\t154\t17.9%")
    monkeypatch.setattr(exporting, "ask_save_path", lambda *_: tmp_path / "table.docx")
    exporting.export_tables(window.study_list, [table])
    assert docx.Document(tmp_path / "table.docx").tables[0].rows[1].cells[3].text == "17.9%"


@pytest.mark.parametrize("as_html", [True, False])
def test_a_copied_matrix_pastes_back(window, as_html):
    exporting.copy_table(window, hostile_matrix())
    copied = QGuiApplication.clipboard().mimeData()
    source = pasted_source(copied.text(), copied.html() if as_html else "")
    (matrix,) = finish(interpret(source, ReadOptions()), [], ReadOptions())
    assert matrix.stimuli == matrix.responses == HOSTILE_LABELS
    assert (matrix.counts == hostile_matrix().counts).all()


def test_export_again_names_the_single_tables_that_it_cannot_update(window, choose, tmp_path):
    choose("Selected matrices as tables…", tmp_path / "one.docx")
    choose("Excel workbook…", tmp_path / "huang.xlsx")
    correct_a_count(window)
    choose("Export again")
    assert read(tmp_path / "huang.xlsx")[0].counts[0, 1] == 123
    assert "Not updated: “one.docx”" in window.toast.message


def test_exporting_a_chart_leaves_the_report_as_it_was(window, choose, tmp_path, monkeypatch):
    def report():
        choose("Word report…", tmp_path / "huang.docx")
        return [paragraph.text for paragraph in docx.Document(tmp_path / "huang.docx").paragraphs]

    before = report()
    answer_file_dialogs(monkeypatch, tmp_path / "mine.pdf")
    when_dialog_opens(lambda: QApplication.activeModalWidget().accept())
    window.show_panel("Matrix").chart.export_button.click()
    assert (tmp_path / "mine.pdf").exists()
    assert report() == before
    window.show_panel("Figures").in_report.click()
    assert any("mine" in text for text in report())

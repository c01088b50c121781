"""Charts on the screen, and figures made, styled and exported in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPalette
from PySide6.QtWidgets import QApplication, QPushButton

from driving import (
    answer_file_dialogs,
    answer_names,
    pick,
    press,
    settle,
    type_text,
    when_dialog_opens,
)
from figure_support import texts
from misheard.core.charts.matrices import heatmap
from misheard.core.charts.model import Plot, Scale, Series
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Export, Figure
from misheard.core.formats import study_file
from misheard.gui.charts.canvas import ChartCanvas
from misheard.gui.charts.view import ChartView
from misheard.gui.jobs import Runner

LEFT = Qt.MouseButton.LeftButton
HEATMAPS = (ChartSpec("heatmap"),)


@pytest.fixture
def huang():
    return EXAMPLES["huang-1991"].load()


@pytest.fixture
def canvas(qtbot, huang):
    canvas = ChartCanvas()
    qtbot.addWidget(canvas)
    canvas.resize(500, 400)
    canvas.show_charts([heatmap(huang[0])])
    with qtbot.waitExposed(canvas):
        canvas.show()
    return canvas


@pytest.fixture
def panel(window, qtbot, huang):
    """The Figures panel, with a figure of both matrices just made."""
    window.document.reset(huang)
    window.document.select([matrix.name for matrix in huang])
    panel = window.show_panel("Figures")
    next(b for b in panel.findChildren(QPushButton) if b.text() == "New heatmap").click()
    settle(qtbot, window)
    return panel


def enter(control, text):
    control.setFocus()
    press("Ctrl+A")
    type_text(f"{text}\n")


def choose(choice, key):
    choice.pick(key)
    choice.activated.emit(choice.currentIndex())


def test_pointing_and_dragging_name_the_cells(canvas, qtbot):
    start, end = (canvas.cell_box(*cell).center().toPoint() for cell in ((1, 3), (2, 1)))
    masks, cells = [], []
    canvas.picked.connect(masks.append)
    canvas.hovered.connect(lambda *cell: cells.append(cell))
    qtbot.mousePress(canvas.viewport(), LEFT, pos=start)
    qtbot.mouseMove(canvas.viewport(), end)
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end)
    expected = np.zeros((5, 5), bool)
    expected[1:3, 1:4] = True
    assert cells[-1] == (2, 1)
    assert masks[-1].tolist() == expected.tolist()


def test_the_selection_is_outlined_and_one_of_another_shape_is_ignored(canvas):
    plain = canvas.grab().toImage()
    canvas.set_selection(np.eye(5, dtype=bool))
    assert canvas.grab().toImage() != plain
    canvas.set_selection(np.eye(7, dtype=bool))
    assert canvas.grab().toImage() == plain


def test_the_canvas_follows_a_dark_palette(canvas):
    palette = canvas.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#101214"))
    palette.setColor(QPalette.ColorRole.Text, QColor("white"))
    canvas.setPalette(palette)
    image = canvas.grab().toImage()
    assert image.pixelColor(2, 2) == QColor("#101214")
    few, many = (canvas.cell_box(*cell).topLeft().toPoint() for cell in ((4, 0), (3, 4)))
    lightness = [image.pixelColor(at.x() + 4, at.y() + 4).lightness() for at in (few, many)]
    assert lightness[0] < 100 < lightness[1]


def test_a_view_says_why_it_cannot_draw(window, qtbot, huang):
    window.document.reset(huang)
    view = ChartView(window.document)
    qtbot.addWidget(view)
    view.show()
    view.show_spec(ChartSpec("heatmap", ("gone",)))
    qtbot.waitUntil(lambda: not view.runner.busy)
    assert "no matrix called “gone”" in view.canvas.message
    assert not view.export_button.isEnabled()


def test_a_chart_becomes_a_figure_in_one_click(window, qtbot, huang):
    window.document.reset(huang)
    window.show_panel("Matrix").chart.keep_button.click()
    panel = window.show_panel("Figures")
    settle(qtbot, window)
    assert panel.figure.charts == (ChartSpec("heatmap", (huang[0].name,)),)
    assert "706" in texts(panel.preview.page)


def test_a_chart_is_exported_from_its_dialog_and_the_choices_are_remembered(
    window, huang, tmp_path, monkeypatch
):
    window.document.reset(huang)
    chart = window.show_panel("Matrix").chart
    answer_file_dialogs(monkeypatch, tmp_path / "chart.png")

    def fill():
        dialog = QApplication.activeModalWidget()
        dialog.style_form.controls["palette"].click()
        enter(dialog.style_form.controls["width_mm"], "5")
        assert dialog.isVisible()
        assert "from 30 to 1000 mm" in dialog.refusal.message
        enter(dialog.style_form.controls["width_mm"], "127")

    when_dialog_opens(fill)
    chart.export_button.click()
    image = QImage(str(tmp_path / "chart.png"))
    assert (image.width(), image.allGray()) == (3000, True)
    chart.keep_button.click()
    _, figure = window.document.study.figures
    assert (figure.style.width_mm, figure.style.palette) == (127, "greyscale")
    assert figure.export == Export(".png")


def test_each_setting_is_one_undo_step_and_is_saved(panel, window, qtbot):
    document, before = window.document, panel.figure
    enter(panel.page.controls["width_mm"], "86,5")
    panel.page.controls["palette"].click()
    enter(panel.page.controls["title"], "<b>ɛ̃")
    panel.cells.controls["totals"].click()
    settle(qtbot, window)
    assert panel.preview.size_label.text().startswith("86.5 × ")
    assert {"<b>ɛ̃", "4545", "(b)"} <= set(texts(panel.preview.page))
    assert study_file.decode(study_file.encode(document.study)) == document.study
    for _ in range(4):
        document.undo_stack.undo()
    assert panel.figure == before
    assert panel.page.controls["width_mm"].currentText() == "85"


def test_a_bad_entry_is_refused_and_changes_nothing(panel, window):
    before = window.document.study
    for typed, reason in (("tall", "not a number"), ("-3", "from 30 to 1000")):
        enter(panel.page.controls["height_mm"], typed)
        assert reason in window.toast.message
    assert window.document.study == before
    assert panel.page.controls["height_mm"].text() == ""


def test_panels_are_moved_retitled_and_removed(panel, window, qtbot, huang):
    charts = panel.chart_list
    panel.tabs.setCurrentIndex(1)
    enter(charts.title, "Alone")
    charts.down.click()
    settle(qtbot, window)
    shown = texts(panel.preview.page)
    assert (shown[shown.index("(a)") + 1], shown[shown.index("(b)") + 1]) == (
        huang[1].name,
        "Alone",
    )
    charts.remove.click()
    assert panel.figure.charts == (ChartSpec("heatmap", (huang[1].name,)),)


def test_figures_are_renamed_duplicated_and_deleted(panel, window, monkeypatch):
    answer_names(monkeypatch, "Figure 1", "Figure 1")
    pick(panel.bar.more_button, "Rename…")
    pick(panel.bar.more_button, "Duplicate")
    assert panel.figure.name == "Figure 1 (2)"
    pick(panel.bar.more_button, "Rename…")
    assert "already in use" in window.toast.message
    pick(panel.bar.more_button, "Delete")
    pick(panel.bar.more_button, "Delete")
    assert "Figures are kept with the study" in panel.lacks


def test_export_all_writes_a_figure_again_after_a_correction(panel, window, tmp_path, monkeypatch):
    path, document = tmp_path / "vowels.svg", window.document
    choose(panel.export_form.controls["ending"], ".svg")
    panel.export_form.controls["live_text"].click()
    answer_file_dialogs(monkeypatch, path)
    panel.export_button.click()
    assert ">706<" in path.read_text(encoding="utf-8")
    counts = document.study[0].counts.copy()
    counts[0, 0] = 707
    document.edit_table("Correct", document.study[0], lambda matrix: matrix.with_cells(counts))
    panel.export_all_button.click()
    assert ">707<" in path.read_text(encoding="utf-8")


def test_export_all_replaces_no_file_that_the_user_has_not_chosen(
    window, huang, tmp_path, monkeypatch
):
    theirs = tmp_path / "Thesis.pdf"
    theirs.write_text("three years' work")
    window.document.reset(huang.add(Figure("Thesis", HEATMAPS, export=Export(path=str(theirs)))))
    answer_file_dialogs(monkeypatch, tmp_path)
    window.show_panel("Figures").export_all_button.click()
    assert theirs.read_text() == "three years' work"
    assert (tmp_path / "Thesis (2).pdf").read_bytes().startswith(b"%PDF")


def test_a_copy_knows_its_printed_size(panel):
    panel.copy_button.click()
    data = QGuiApplication.clipboard().mimeData()
    image = QImage(data.imageData())
    assert 1000 * image.width() / image.dotsPerMeterX() == pytest.approx(85, abs=0.2)
    assert b"<svg" in data.data("image/svg+xml").data()


def test_a_figure_whose_matrix_is_deleted_says_so(panel, window, qtbot, huang):
    window.document.edit("Delete", lambda study: study.remove(huang[0]))
    settle(qtbot, window)
    assert panel.preview.page is None
    assert f"no matrix called “{huang[0].name}”" in panel.preview.notice.message


def test_an_exported_chart_is_kept_once_and_export_again_rewrites_it(
    window, huang, tmp_path, monkeypatch
):
    path, document = tmp_path / "Figure 1.png", window.document
    document.reset(huang)
    answer_file_dialogs(monkeypatch, path, path)
    for _ in range(2):
        when_dialog_opens(lambda: QApplication.activeModalWidget().accept())
        window.show_panel("Matrix").chart.export_button.click()
    assert [figure.name for figure in document.study.figures] == ["Figure 1"]
    before = QImage(str(path))
    document.edit_table("Correct", huang[0], lambda matrix: matrix.with_cells(matrix.counts + 1))
    window.menus.actions["Export again"].trigger()
    assert QImage(str(path)) != before


def test_unlike_totals_start_as_percentages_and_the_dialog_leads_to_the_panel(window, huang):
    window.document.reset(huang.update(huang[1].with_cells(huang[1].counts * 2)))
    window.study_list.selectAll()
    when_dialog_opens(lambda: QApplication.activeModalWidget().more_button.click())
    window.menus.actions["Selected matrices as a figure…"].trigger()
    assert window.panel_title == "Figures"
    assert window.visible_panel.figure.style.cell_numbers == "percentages"


def test_a_plot_of_many_points_is_drawn_in_a_job(canvas, qtbot):
    x = np.arange(5000.0)
    before = canvas.grab().toImage()
    canvas.show_charts([Plot(Scale("x"), Scale("y"), [Series("points", x, x)])])
    faded = canvas.grab().toImage()
    assert canvas.findChild(Runner).busy
    settle(qtbot, canvas)
    assert before != faded != canvas.grab().toImage()

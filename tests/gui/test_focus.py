"""Keys go to something in view, and an entry goes to the table in which it was begun."""

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from driving import press, settle, type_text
from misheard.core import ConfusionMatrix, Study
from misheard.core.figure import ChartSpec, Figure
from misheard.core.formats import study_file
from misheard.gui.panels import PANELS

COUNTS = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
STOPS = ConfusionMatrix(COUNTS, "ptk", "ptk", name="stops")
MORE_STOPS = ConfusionMatrix(COUNTS, "ptk", "ptk", name="more stops")
VOWELS = ConfusionMatrix(COUNTS, "iau", "iau", name="vowels")
WORDS = ConfusionMatrix([[3, 1], [1, 3]], ["one", "two"], ["one", "two"], name="words")


@pytest.fixture
def show(window, qtbot):
    def show(title, *items):
        window.keeper.start(Study().add(*items))
        panel = window.show_panel(title)
        settle(qtbot, window)
        return panel

    return show


@pytest.fixture
def figures(show):
    return show("Figures", STOPS, Figure("map", (ChartSpec("heatmap"),)))


def begin_entry(grid, row, column, text):
    grid.setFocus()
    grid.go_to(row, column)
    type_text(text)


def test_keys_do_not_reach_a_grid_that_its_panel_has_since_hidden(window, show):
    show("Features", STOPS, WORDS).sets.setFocus()
    window.tabs.setCurrentIndex(0)
    window.document.select(["words"])
    window.tabs.setCurrentIndex(list(PANELS).index("Features"))
    assert window.visible_panel.lacks
    assert QApplication.focusWidget().isVisible()
    press("Del")
    assert not window.document.is_unsaved


@pytest.mark.parametrize("number", range(len(PANELS) + 1))
@pytest.mark.parametrize("items", [(), (STOPS,)], ids=["start page", "study"])
def test_a_panels_shortcut_leaves_the_focus_in_view(window, items, number):
    window.keeper.start(Study().add(*items))
    press(f"Ctrl+{number}")
    assert QApplication.focusWidget().isVisible()


def test_an_entry_in_a_built_in_set_stays_out_of_the_next_matrixs_set(window, show):
    grid = show("Features", STOPS, VOWELS).sets
    begun_in = grid.table
    begin_entry(grid, 2, 0, "x")
    press("Ctrl+PgDown")
    (own,) = window.document.study.feature_sets
    assert (own.segments, own.values[2, 0]) == (begun_in.segments, "x")
    assert window.document.selection == ("vowels",)


def test_a_command_works_on_the_table_with_the_entry_in_it(window, show):
    begin_entry(show("Matrix", STOPS).grid, 0, 1, "77")
    press("Ctrl+D")
    assert [matrix.counts[0, 1] for matrix in window.document.study] == [77, 77]


def test_an_entry_follows_its_labels_through_a_sort(window, show):
    begin_entry(show("Matrix", ConfusionMatrix(COUNTS, "kpt", "kpt")).grid, 0, 1, "77")
    window.menus.actions["Sort in phonetic order"].trigger()
    press("Return")
    assert window.document.current.counts.tolist() == [[5, 6, 4], [8, 9, 7], [77, 3, 1]]


def test_undo_takes_back_the_entry_and_nothing_else(window, show):
    grid = show("Matrix", STOPS).grid
    press("Ctrl+D")
    before = window.document.study
    begin_entry(grid, 0, 1, "77")
    window.menus.actions["Undo"].trigger()
    assert window.document.study == before
    window.menus.actions["Redo"].trigger()
    assert [matrix.counts[0, 1] for matrix in window.document.study] == [2, 77]


def test_a_label_being_typed_renames_in_its_own_matrix(window, show):
    show("Matrix", STOPS, MORE_STOPS)
    press("Shift+F2")
    type_text("b")
    press("Ctrl+PgDown", "Return")
    assert [matrix.stimuli[0] for matrix in window.document.study] == ["b", "p"]


def test_a_name_being_typed_survives_a_move(window, show):
    show("Matrix", STOPS, VOWELS)
    press("Ctrl+R")
    type_text("plosives")
    press("Ctrl+Shift+PgDown")
    assert list(window.document.study.by_name) == ["vowels", "plosives"]


def test_paste_from_the_menu_goes_into_the_entry(window, show):
    begin_entry(show("Matrix", STOPS).grid, 0, 1, "7")
    QGuiApplication.clipboard().setText("8")
    window.menus.actions["Paste"].trigger()
    press("Return")
    assert window.document.current.counts[0, 1] == 78


def test_saving_takes_a_width_being_typed_and_leaves_the_cursor_there(window, figures, tmp_path):
    path = tmp_path / "stops.misheard"
    study_file.save(window.document.study, path)
    window.open_paths([path])
    window.show_panel("Figures")
    width = figures.page.controls["width_mm"]
    width.setFocus()
    press("Ctrl+A")
    type_text("123")
    press("Ctrl+S")
    assert study_file.load(path).figures[0].style.width_mm == 123
    assert width.hasFocus()


def test_a_preview_that_arrives_leaves_a_title_being_typed(window, figures, qtbot):
    figures.tabs.setCurrentIndex(1)
    figures.chart_list.title.setFocus()
    type_text("Quiet")
    figures.preview.built.emit()
    press("Return")
    assert [title for _, title in figures.figure.style.panel_titles] == ["Quiet"]

"""Huang's two tables, from an empty window to a workbook, a figure and a saved study."""

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from driving import (
    activate,
    answer_file_dialogs,
    press,
    settle,
    shown,
    type_text,
    when_dialog_opens,
)
from misheard.core import Study, read
from misheard.core.examples import EXAMPLES
from misheard.gui.dialogs.about import AboutDialog
from misheard.gui.dialogs.manual import ManualDock
from misheard.gui.panels import PANELS
from misheard.gui.start_page import Card
from support import published


def type_table(window, table):
    def fill_in():
        type_text(" ".join(table.stimuli))
        dialog = QApplication.activeModalWidget()
        dialog.name.setFocus()
        type_text(f"{table.name}\n")

    when_dialog_opens(fill_in)
    window.menus.actions["New matrix…"].trigger()
    activate(window)
    for row in table.counts:
        type_text("\t".join(f"{count:.0f}" for count in row) + "\n")


def test_from_typing_to_exports_and_back(window, qtbot, monkeypatch, tmp_path):
    tables = [published("huang-1991-isolated"), published("huang-1991-in-context")]
    for table in tables:
        type_table(window, table)
    assert window.document.study == Study().add(*tables)

    press("Ctrl+2")
    compare = window.visible_panel
    settle(qtbot, window)
    assert shown(compare.sheet)["δₛ"][0] == "0.023"

    workbook, figure, saved = (tmp_path / name for name in ("a.xlsx", "a.pdf", "a.misheard"))
    answer_file_dialogs(monkeypatch, workbook, figure, saved)
    window.menus.actions["Excel workbook…"].trigger()
    when_dialog_opens(lambda: QApplication.activeModalWidget().accept())
    compare.charts.currentWidget().export_button.click()
    window.menus.actions["Save"].trigger()
    study = window.document.study
    assert read(workbook).matrices == study.matrices
    assert figure.read_bytes().startswith(b"%PDF")

    window.menus.actions["Close study"].trigger()
    assert window.document.study == Study()
    next(card for card in window.findChildren(Card) if card.accessibleName() == saved.name).click()
    assert window.document.study == study


def test_compare_follows_the_selection_and_the_weights(window, qtbot):
    window.keeper.start(EXAMPLES["huang-1991"].load().join(EXAMPLES["kuwabara-1985"].load()))
    window.document.select(["Huang, isolated", "Kuwabara, isolated"])
    panel = window.show_panel("Compare")
    assert shown(panel.sheet)["δₛ"][0] == "0.252"
    assert "incomparable" in panel.sheet.table.notes[0]
    panel.weights.setFocus()
    press("Down")
    assert shown(panel.sheet)["δₛ"][0] == "0.236"
    assert shown(panel.each)["Pooled"][0] == "7745"
    settle(qtbot, window)
    assert shown(panel.sheet)["δₛ"][2] == "< 0.001"


def test_each_panel_says_what_it_needs_rather_than_stay_blank(window):
    for title in PANELS:
        panel = window.show_panel(title)
        buttons = [button for button in panel.findChildren(QAbstractButton) if button.isVisible()]
        assert panel.lacks or buttons, title


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_fits_the_screen_with_every_control_named_and_reachable(
    window, qtbot, example
):
    next(
        c for c in window.findChildren(Card) if c.accessibleName() == EXAMPLES[example].title
    ).click()
    for title in PANELS:
        panel = window.show_panel(title)
        if title == "Training" and not panel.lacks:
            panel.train()
            settle(qtbot, window)
        for tab in each_inner_tab(panel):
            settle(qtbot, window)
            assert window.minimumSizeHint().width() <= 1366, (title, tab)
            assert window.minimumSizeHint().height() <= 700, (title, tab)
            controls = controls_of(panel)
            assert [c for c in controls if not name_of(c)] == [], (title, tab)
            unreached = {c for c in controls if c.isEnabled()} - set(reached_by_tab(window))
            assert list(map(name_of, unreached)) == [], (title, tab)


def each_inner_tab(panel):
    yield ""
    for bar in [bar for bar in panel.findChildren(QTabBar) if bar.isVisible()]:
        for index in set(filter(bar.isTabEnabled, range(bar.count()))) - {bar.currentIndex()}:
            bar.setCurrentIndex(index)
            yield bar.tabText(index)


def controls_of(panel):
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTextEdit)
    kinds += (QTabBar,)
    controls = [widget for widget in panel.findChildren(QWidget) if isinstance(widget, kinds)]
    return [c for c in controls if c.isVisible() and not isinstance(c.parent(), kinds)]


def name_of(control):
    if isinstance(control.parent(), QTabWidget):
        return control.parent().accessibleName()
    return control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())


def reached_by_tab(window):
    reached = []
    while window.focusNextChild() and QApplication.focusWidget() not in reached:
        reached.append(QApplication.focusWidget())
    return reached


def test_no_two_actions_share_a_shortcut(window):
    keys = [
        key.toString() for action in window.menus.actions.values() for key in action.shortcuts()
    ]
    assert len(keys) == len(set(keys))


def test_help_opens_beside_the_panel_at_its_page_and_is_searchable(window, qtbot):
    window.show_panel("Compare")
    window.menus.actions["Help on this panel"].trigger()
    manual = window.findChild(ManualDock)
    assert manual.reader.toPlainText().startswith("Comparing matrices")
    assert window.width() == 1366
    press("Ctrl+F")
    type_text("sinfa")
    qtbot.waitUntil(lambda: manual.reader.textCursor().selectedText() == "SINFA")
    type_text(" xylophone")
    qtbot.waitUntil(lambda: manual.titles.count() == 0)


def test_about_shows_each_published_figure_beside_ours(window, qtbot):
    window.menus.actions["About Misheard"].trigger()
    settle(qtbot, window)
    results = window.findChild(AboutDialog).results
    assert shown(results)["van Son, Figure 2: dₛ"] == ["2.733", "2.7335", "ok"]
    assert results.table.notes[0].startswith("All")

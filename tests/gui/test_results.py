"""What all tables and charts of results share, and the Compare panel's answer in words."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from driving import press, settle, shown
from misheard.core import ConfusionMatrix, Study, progress
from misheard.core.errors import MisheardError
from misheard.core.examples import EXAMPLES
from misheard.core.formats import study_file
from misheard.core.results import Column, ResultTable
from misheard.gui.jobs import Runner
from misheard.gui.widgets.controls import Choice
from misheard.gui.widgets.results import ResultView

COLUMNS = [Column("name", "Name"), *(Column(id, id, "decimal2") for id in ("d", "d_low", "d_high"))]
TABLE = ResultTable("Sizes", COLUMNS, [["a", 2.0, 1.5, 2.25], ["b", 1.0, None, None]])
PT = ConfusionMatrix([[3, 1], [0, 0]], "pt", "pt", name="milk first")


@pytest.fixture
def view(window):
    view = ResultView("Sizes")
    view.setParent(window)
    view.resize(500, 300)
    view.show()
    view.setFocus()
    return view


@pytest.fixture
def slow():
    """Work that ends when it is released or cancelled."""

    def work():
        work.starts += 1
        while not work.release.wait(0.005):
            progress.report()
        return TABLE

    work.starts, work.release = 0, threading.Event()
    return work


def opened(window, qtbot, study, title):
    window.document.reset(study)
    panel = window.show_panel(title)
    settle(qtbot, window)
    return panel


def test_an_interval_is_one_cell_on_screen_and_two_numbers_for_export(view):
    view.show_result(TABLE)
    assert shown(view) == {"a": ["2.00", "1.50–2.25"], "b": ["1.00", "–"]}
    view.view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert view.table.rows == TABLE.rows[::-1]


def test_a_stale_or_unfinished_table_is_grey_and_cannot_be_copied(view, window, qtbot, slow):
    view.show_result(TABLE)
    view.compute(slow)
    press("Ctrl+C")
    qtbot.waitUntil(lambda: "d" in view.view.model().stale)
    view.compute(slow, draft=lambda: TABLE, quick=True)
    press("Ctrl+C")
    assert (QGuiApplication.clipboard().text(), view.export_button.isEnabled()) == ("", False)
    slow.release.set()
    settle(qtbot, window)
    press("Ctrl+C")
    assert "2.00" in QGuiApplication.clipboard().text()


def test_work_stops_out_of_view_and_is_done_once_for_the_same_inputs(view, window, qtbot, slow):
    view.compute(slow, inputs=1)
    qtbot.waitUntil(lambda: slow.starts == 1)
    view.hide()
    assert not view.runner.busy
    view.show()
    qtbot.waitUntil(lambda: slow.starts == 2)
    slow.release.set()
    settle(qtbot, window)
    view.compute(slow, inputs=1)
    assert (view.runner.busy, view.is_ready) == (False, True)


def test_cancelled_work_leaves_nothing_to_export(view, slow):
    view.show_result(TABLE)
    view.compute(slow)
    next(b for b in view.findChildren(QPushButton) if b.text() == "Cancel").click()
    assert (view.runner.busy, view.is_ready) == (False, False)
    assert view.notes.marked_text.startswith("Cancelled")


def test_a_refusal_takes_the_place_of_the_rows(view):
    def refuse():
        raise MisheardError("No errors.")

    view.show_result(TABLE)
    view.compute(refuse, quick=True)
    assert (view.table.rows, view.table.notes, view.is_ready) == ([], ["No errors."], False)


@pytest.mark.parametrize("title", ["Matrix", "Compare", "Study", "Features", "Map"])
def test_a_hidden_panel_runs_no_job(window, title):
    window.document.reset(EXAMPLES["simulated-listeners"].load())
    runners = window.show_panel(title).findChildren(Runner)
    assert any(runner.busy for runner in runners)
    window.show_panel("Transcripts")
    assert not any(runner.busy for runner in runners)


def test_a_choice_takes_the_ipa_font_only_when_it_needs_it(window):
    choice = Choice("Stimulus", ["p", "ɛ̃"])
    assert choice.font().family() == "Charis SIL"
    choice.offer(["quiet", "babble"])
    assert choice.font().family() == window.font().family()


def test_the_matrix_panel_copies_both_halves_of_its_measures(window, qtbot):
    panel = opened(window, qtbot, EXAMPLES["huang-1991"].load(), "Matrix")
    panel.measures.main.copy_button.click()
    assert all(value in QGuiApplication.clipboard().text() for value in ("29.1%", "3.539"))


def test_compare_answers_in_words_with_fishers_p_for_the_tea_tasting(window, qtbot):
    other = replace(PT, counts=np.array([[1, 3], [0, 0]]), name="tea first")
    panel = opened(window, qtbot, Study().add(PT, other), "Compare")
    panel.sheet.sentence_button.click()
    # Three of four against one of four: 34 of the 70 ways are as extreme.
    assert (
        QGuiApplication.clipboard()
        .text()
        .replace("\xa0", " ")
        .endswith(
            "The error rate is 25.0% for “milk first” and 75.0% for “tea first” "
            "(Fisher's exact test, p = 0.486)."
        )
    )


def test_compare_warns_of_a_typo_and_leads_to_it(window, qtbot):
    first, second = EXAMPLES["huang-1991"].load()
    mistyped = second.with_printed_totals(0, second.row_totals + np.eye(5)[0])
    panel = opened(window, qtbot, Study().add(first, mistyped), "Compare")
    assert panel.notice.message.startswith(f"“{second.name}”: The cells disagree")
    panel.notice.fix_button.click()
    assert (window.panel_title, window.document.current) == ("Matrix", mistyped)


def test_shares_of_errors_ignore_the_error_rate(window, qtbot):
    few = ConfusionMatrix([[97, 2, 1], [1, 98, 1], [0, 3, 97]], "ptk", "ptk")
    many = ConfusionMatrix([[70, 20, 10], [10, 80, 10], [0, 30, 70]], "ptk", "ptk")
    panel = opened(window, qtbot, Study().add(few, many), "Compare")
    canvas = panel.views["error-difference"].canvas
    assert canvas.charts[0].values[0, 1] == 18
    panel.among.setFocus()
    press("Down")
    settle(qtbot, window)
    assert np.nanmax(np.abs(canvas.charts[0].values)) == 0


def test_listeners_are_pooled_by_condition_until_the_user_says_otherwise(window, qtbot):
    panel = opened(window, qtbot, EXAMPLES["simulated-listeners"].load(), "Compare")
    assert list(shown(panel.each)) == ["−12 dB", "0 dB", "+6 dB", "Pooled"]
    assert "allows for the differences between listeners" in panel.sheet.notes.marked_text
    window.study_list.selectAll()
    scope = window.show_panel("Features").scope
    assert scope.key == "SNR"
    scope.setFocus()
    press("Home")
    saved = study_file.decode(study_file.encode(window.document.study))
    assert opened(window, qtbot, saved, "Map").scope.key == ""
    assert window.show_panel("Compare").scope.key == ""

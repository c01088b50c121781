import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from driving import answer_file_dialogs, answer_names, is_busy, pick
from misheard.core import ConfusionMatrix, Study
from misheard.core.examples import EXAMPLES
from support import PUBLISHED, published

NOISY = published("miller-nicely-1955-snr-minus12")


@pytest.fixture
def settle(window, qtbot):
    return lambda: qtbot.waitUntil(lambda: not is_busy(window), timeout=60_000)


@pytest.fixture
def show(window, settle):
    def show(title, study):
        window.document.reset(study if isinstance(study, Study) else Study().add(study))
        panel = window.show_panel(title)
        settle()
        return panel

    return show


def choose(choice, key):
    choice.pick(key)
    choice.chosen.emit(key)


def records(panel):
    return panel.table.table.records()


def test_ipa_labels_give_results_at_once(show, window, settle):
    panel = show("Features", NOISY)
    assert panel.sets.bar.chooser.key == "Miller and Nicely"
    assert records(panel)[0]["transmitted"] == pytest.approx(0.516, abs=1e-3)
    assert panel.chart.canvas.charts[0].x.categories[0] == "voicing"
    assert not window.document.study.feature_sets

    panel.views.setCurrentIndex(1)
    choose(panel.order, "fixed")
    settle()
    chosen = [row["feature"] for row in records(panel) if row["chosen"]]
    assert chosen == list(panel.sets.table.features) == panel.chart.canvas.charts[0].x.categories
    panel.views.setCurrentIndex(2)
    settle()
    assert len(panel.chart.canvas.charts) == 5


def test_one_choice_shows_features_by_condition(show, settle):
    panel = show("Features", EXAMPLES["simulated-listeners"].load())
    choose(panel.scope, "SNR")
    settle()
    assert panel.chart.canvas.charts[0].layers[0].x.tolist() == [-12, 0, 6]
    assert len(records(panel)) == 3 * 5


def test_typing_in_a_built_in_set_makes_a_copy_in_one_step(show, window, qtbot, settle):
    panel = show("Features", NOISY)
    grid = panel.sets
    grid.setFocus()
    grid.go_to(2, 0)
    qtbot.keyClick(grid, "x")
    qtbot.keyClick(grid.focusWidget(), Qt.Key.Key_Return)
    settle()
    (own,) = window.document.study.feature_sets
    assert (own.name, own.values[2, 0], grid.place) == ("Miller and Nicely, edited", "x", (3, 0))
    assert records(panel)[0]["entropy"] > 1
    window.document.undo_stack.undo()
    assert (window.document.study.feature_sets, grid.table.name) == ((), "Miller and Nicely")


def test_uncovered_stimuli_are_named_until_they_are_filled_in(show, settle):
    labels = ["p", "b", "sh"]
    panel = show("Features", ConfusionMatrix(np.eye(3) + 1, labels, labels))
    assert "stimulus sh" in panel.notice.message
    assert not records(panel)
    for column, value in enumerate(["voiceless", "postalveolar", "fricative"]):
        panel.sets.enter(2, column, value)
    settle()
    assert (panel.notice.message, len(records(panel))) == ("", 3)


def test_other_labels_ask_for_a_set_and_get_their_missing_rows(show, window, settle):
    labels = ["heed", "hid", "head"]
    panel = show("Features", ConfusionMatrix(np.eye(3) + 1, labels, labels))
    assert "not IPA" in panel.lacks
    QGuiApplication.clipboard().setText("\theed\thid\ntense\t+\t-\n")
    pick(panel.sets.bar.new_button, "Paste a set")
    assert (panel.lacks, panel.sets.table.segments) == ("", ("heed", "hid"))
    panel.notice.fix_button.click()
    panel.sets.enter(2, 0, "-")
    settle()
    assert [row["feature"] for row in records(panel)] == ["tense"]
    pick(panel.sets.bar.more_button, "Delete")
    assert "not IPA" in panel.lacks


def test_a_set_is_opened_renamed_and_made_into_costs(show, window, monkeypatch):
    panel = show("Features", NOISY)
    path = PUBLISHED / "miller-nicely-1955-features.csv"
    answer_file_dialogs(monkeypatch, path)
    answer_names(monkeypatch, " Five ")
    pick(panel.sets.bar.new_button, "Open a set…")
    pick(panel.sets.bar.more_button, "Rename…")
    pick(panel.sets.bar.more_button, "Make a cost matrix")
    assert panel.sets.bar.chooser.key == "Five"
    assert window.document.study.costs[0].costs[0, :2].tolist() == [0, 1]
    pick(panel.sets.bar.new_button, "Paste a set")
    assert "clipboard" in window.toast.message


def test_the_map_panel_fills_every_chart_and_table(show, settle):
    panel = show("Map", NOISY)
    assert panel.views["map"].canvas.charts[0].remark.startswith("Stress")
    assert "p–t" in panel.views["map"].notes.marked_text
    closest = panel.results["Pairs"].table.records()[0]
    assert (closest["category"], closest["label"]) == ("p", "t")
    for index in range(1, panel.tables.count()):
        panel.tables.setCurrentIndex(index)
        panel.charts.setCurrentIndex(index % panel.charts.count())
        settle()
        assert panel.tables.currentWidget().table.rows
        assert panel.charts.currentWidget().canvas.charts


def test_the_map_panel_says_why_there_is_no_map(show):
    panel = show("Map", ConfusionMatrix(np.eye(3), "ptk", "ptk"))
    assert not panel.views["map"].canvas.charts
    assert any("no confusions" in note for note in panel.results["Pairs"].table.notes)


def test_order_by_similarity_is_one_step(show, window):
    mixed = NOISY.rearranged(0, np.argsort(NOISY.stimuli).tolist())
    show("Matrix", mixed)
    window.menus.actions["Order by similarity"].trigger()
    assert "mn" in "".join(window.document.current.stimuli).replace("nm", "mn")
    assert window.document.current.stimuli == window.document.current.responses
    window.document.undo_stack.undo()
    assert window.document.current == mixed

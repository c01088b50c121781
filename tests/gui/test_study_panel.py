"""The Study panel, its factor table, and the Study menu's pools."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QGuiApplication

from driving import answer_names, pick, press, settle, shown, type_text
from misheard.core import ConfusionMatrix, Study
from misheard.core.formats import study_file
from misheard.gui.dialogs.factors import FromNamesDialog, PoolDialog


def heard(errors, **levels):
    counts = [[20 - errors, errors, 0], [1, 18, 1], [0, 2, 18]]
    return ConfusionMatrix(counts, "ptb", "ptb", name="_".join(levels.values()), factors=levels)


STUDY = Study().add(
    *(
        heard(errors + number, listener=f"L{number}", SNR=snr)
        for number in range(6)
        for snr, errors in (("0", 8), ("6", 1))
    )
)
BARE = STUDY.update(*(replace(matrix, factors={}) for matrix in STUDY))


@pytest.fixture
def opened(window, qtbot):
    def open_panel(study):
        window.document.reset(study)
        panel = window.show_panel("Study")
        settle(qtbot, window)
        return panel

    return open_panel


def levels(window, factor):
    return [matrix.factors.get(factor, "") for matrix in window.document.study]


def test_figures_and_tests_appear_without_any_choice(opened):
    panel = opened(STUDY)
    assert len(panel.views["by-condition"].canvas.charts) == 2
    assert shown(panel.tests)["ε"] == ["higher for 0 than 6", "6", "W\xa0=\xa00", "0.031", "0.031"]
    panel.tests.sentence_button.click()
    assert QGuiApplication.clipboard().text().startswith("Error rate (ε) was higher for SNR 0")


def test_every_chart_is_drawn(opened, qtbot, window):
    panel = opened(STUDY)
    for index, view in enumerate(panel.views.values()):
        panel.charts.setCurrentIndex(index)
        settle(qtbot, window)
        assert view.canvas.charts


def test_delta_between_conditions_allows_for_listeners(opened, qtbot, window):
    panel = opened(STUDY)
    panel.pages.setCurrentWidget(panel.differences)
    settle(qtbot, window)
    assert [row[:2] for row in panel.differences.table.rows] == [["0", "6"]]
    assert "listeners (paired)" in panel.differences.table.notes[0]


def test_feature_transmission_is_one_choice_away(opened, qtbot, window):
    panel = opened(STUDY)
    pick(panel.choices.measures, "Feature transmission (Miller")
    settle(qtbot, window)
    (plot,) = panel.views["by-condition"].canvas.charts
    assert "voicing" in [layer.name for layer in plot.layers]


def test_the_filter_is_saved_and_can_be_undone(opened, qtbot, window):
    panel = opened(STUDY)
    panel.pages.setCurrentIndex(1)
    pick(panel.choices.filter, "SNR", "6")
    settle(qtbot, window)
    assert list(shown(panel.table)) == ["0"]
    saved = study_file.decode(study_file.encode(window.document.study))
    assert saved.analysis.options == {"without": ("SNR=6",)}
    window.document.undo_stack.undo()
    settle(qtbot, window)
    assert list(shown(panel.table)) == ["0", "6"]


def test_the_table_follows_an_edit(opened, qtbot, window):
    panel = opened(STUDY)
    panel.pages.setCurrentIndex(1)
    window.document.edit("Edit", lambda s: s.update(heard(19, listener="L0", SNR="6")))
    settle(qtbot, window)
    # 19 + 2 + 3 + 4 + 5 + 6 errors on p, and 4 a listener on the others, in 360 trials.
    assert shown(panel.table)["6"][0] == "17.5%"


def test_levels_are_typed_down_a_column_and_into_a_selection(opened, window):
    grid = opened(BARE).factors.grid
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 0))
    type_text("Ann\nBo\n")
    assert levels(window, "listener")[:3] == ["Ann", "Bo", ""]
    press("Right", "Shift+Down", "Shift+Down")
    type_text("quiet\n")
    assert levels(window, "condition")[1:6] == ["", "quiet", "quiet", "quiet", ""]
    assert window.document.undo_stack.count() == 3


def test_levels_are_pasted_whole_or_not_at_all(opened, window):
    grid = opened(BARE).factors.grid
    grid.setFocus()
    QGuiApplication.clipboard().setText("a\tx\nb\ty\n")
    grid.setCurrentIndex(grid.model().index(0, 1))
    press("Ctrl+V")
    assert "Nothing was pasted" in window.toast.message
    press("Left", "Ctrl+V")
    assert window.document.study.factors == {"listener": ("a", "b"), "condition": ("x", "y")}


def test_factors_are_added_renamed_and_removed(opened, window, monkeypatch):
    panel = opened(STUDY)
    answer_names(monkeypatch, "group", "age")
    window.menus.actions["Edit factors"].trigger()
    panel.factors.add_button.click()
    type_text("old\n")
    panel.factors.rename_button.click()
    assert list(window.document.study.factors) == ["listener", "SNR", "age"]
    panel.factors.grid.setCurrentIndex(panel.factors.grid.model().index(0, 1))
    panel.factors.remove_button.click()
    assert panel.factors.grid.columns == list(window.document.study.factors) == ["listener", "age"]


def test_factors_are_taken_from_names(opened, window):
    dialog = FromNamesDialog(opened(BARE), window.document)
    assert "Fits 12 of 12" in dialog.summary.marked_text
    dialog.template.setText("{listener}_{SNR}")
    dialog.accept()
    assert window.document.study == STUDY


def test_pools_are_made_by_factor_and_from_the_selection(opened, window):
    PoolDialog(opened(STUDY), window.document).accept()
    assert window.document.selection == ("SNR 0", "SNR 6")
    window.menus.actions["Pool the selected matrices"].trigger()
    assert window.document.study[window.document.selection[0]].total == 12 * 60

"""The Cost, Transcripts and Training panels, driven as a user would."""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from driving import answer_file_dialogs, pick, settle
from misheard.core import ConfusionMatrix, Study
from misheard.core.examples import EXAMPLES
from misheard.core.formats import study_file
from misheard.gui.panels.cost import making
from misheard.gui.panels.training import panel as training_panel
from support import DATA, PUBLISHED

TRANSCRIPTS = DATA / "transcripts"
PTK = ConfusionMatrix([[8, 2, 0], [1, 9, 0], [3, 4, 3]], "ptk", "ptk", name="ptk")


def opened(window, study, title):
    window.document.reset(EXAMPLES[study].load() if isinstance(study, str) else study)
    return window.show_panel(title)


def click_cell(qtbot, canvas, row, column):
    centre = canvas.cell_box(row, column).center().toPoint()
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def values(view, column):
    return [record[column] for record in view.table.records()]


def test_juangs_totals_follow_a_typed_cost(window):
    panel = opened(window, "juang-digits", "Cost")
    assert values(panel.each, "total_cost") == [248, 150, 112]
    panel.grid.enter(1, 10, "20")  # "two" was heard as "oh" four times in each.
    assert values(panel.each, "total_cost") == [288, 190, 152]
    panel.grid.enter(1, 10, "-1")
    assert "zero or more" in window.toast.message
    window.document.undo_stack.undo()
    assert values(panel.each, "total_cost") == [248, 150, 112]


def test_costs_are_made_from_a_row_of_the_confusion_matrix(window):
    panel = opened(window, Study().add(PTK), "Cost")
    assert "cost matrix" in panel.lacks
    panel.maker.ways()[making.UNIFORM]()
    panel.counts.selectRow(2)
    panel.multiplier.button.click()
    assert window.document.study.costs[0].costs.tolist() == [[0, 1, 1], [1, 0, 1], [3, 3, 0]]
    assert values(panel.each, "total_cost") == [3 + 7 * 3]


def test_an_unlisted_cell_is_clicked_in_the_heatmap_and_made_dearer(window, qtbot):
    panel = opened(window, "juang-digits", "Cost")
    click_cell(qtbot, panel.chart.canvas, 11, 10)
    assert panel.multiplier.about.marked_text == "Ins heard as oh"
    panel.multiplier.button.click()
    assert values(panel.each, "total_cost")[0] == 248 + 2 * 92


def test_costs_are_opened_pasted_renamed_and_deleted(window, monkeypatch):
    panel = opened(window, Study().add(PTK), "Cost")
    answer_file_dialogs(monkeypatch, PUBLISHED / "vowel-costs.csv")
    panel.maker.ways()[making.OPEN]()
    assert "other labels" in panel.chart.canvas.message
    QGuiApplication.clipboard().setText("\tp\tt\np\t0\t5\nt\t1\t0")
    panel.maker.ways()["Paste a table of costs"]()
    panel.bar.rename("mine")
    assert (panel.bar.item.name, values(panel.each, "total_cost")) == ("mine", [18])
    pick(panel.bar.more_button, "Delete")
    assert [costs.name for costs in window.document.study.costs] == ["vowel-costs"]


@pytest.mark.parametrize(
    ("way", "text", "p_as_t"),
    [
        ("From a table of weights, such as keywords…", "p,4\nt,2\n", 4),
        ("From word frequencies in a text (−ln P)…", "p t t k", math.log(4)),
        ("From a word list with pronunciations…", "pin,pɪn\ntin,tɪn\nkid,kɪd\n", 3),
        ("Rare stimuli cost more (−ln P in this matrix)", "", math.log(3)),
    ],
)
def test_other_ways_to_make_costs(window, monkeypatch, tmp_path, way, text, p_as_t):
    panel = opened(window, Study().add(PTK), "Cost")
    (tmp_path / "words.txt").write_text(text, encoding="utf-8")
    answer_file_dialogs(monkeypatch, tmp_path / "words.txt")
    panel.maker.ways()[way]()
    assert panel.grid.table.costs[0, 1] == pytest.approx(p_as_t)


def test_many_matrices_are_costed_in_a_job(window, qtbot):
    panel = opened(window, Study().add(*[PTK] * 30), "Cost")
    panel.maker.ways()[making.UNIFORM]()
    settle(qtbot, window)
    assert values(panel.each, "total_cost") == [10] * 30


def test_the_calculator_gives_the_slides_risks(window):
    panel = opened(window, "juang-digits", "Cost")
    panel.bar.chooser.setCurrentIndex(1)
    panel.details.setCurrentWidget(panel.calculator)
    for place, text in enumerate([".35", "0,4", ".25"]):
        panel.calculator.posteriors.item(0, place).setText(text)
    assert values(panel.calculator.risks, "risk") == pytest.approx([0.165, 0.160, 0.075])
    assert panel.calculator.verdict.marked_text == "Most probable: C2. Least risky: C3."


def scored_trn(window, qtbot, monkeypatch):
    panel = opened(window, Study(), "Transcripts")
    dialog = panel.new()
    answer_file_dialogs(monkeypatch, TRANSCRIPTS / "ref.trn", TRANSCRIPTS / "hyp.trn")
    for side in dialog.sides:
        dialog.load(side)
    dialog.ok_button.click()
    settle(qtbot, window)
    return panel


def test_transcripts_are_scored_and_their_matrix_follows_the_settings(window, qtbot, monkeypatch):
    panel = scored_trn(window, qtbot, monkeypatch)
    assert panel.summary.table.rows[0][:5] == [35, 23, 9, 3, 1]
    assert window.document.study["hyp"].total == 36
    panel.ignore_case.click()
    settle(qtbot, window)
    (matrix,) = window.document.study
    assert values(panel.summary, "correct") == [matrix.counts[matrix.correct].sum()] == [25]
    assert study_file.decode(study_file.encode(window.document.study)) == window.document.study


def test_a_matrix_that_the_user_changed_is_not_overwritten(window, qtbot, monkeypatch):
    panel = scored_trn(window, qtbot, monkeypatch)
    edited = window.document.study["hyp"].rearranged(0, [0, 1])
    window.document.edit("Edit", lambda study: study.update(edited))
    panel.ignore_case.click()
    panel.matrix_button.click()
    assert window.document.study["hyp"] == edited
    assert (window.panel_title, window.document.current.total) == ("Matrix", 36)


def test_weights_change_the_misinformation(window, qtbot, monkeypatch):
    panel = opened(window, "juang-digits", "Transcripts")
    panel.pages.setCurrentIndex(2)
    qtbot.waitUntil(lambda: bool(panel.scores.table.rows))
    assert values(panel.scores, "misinformation") == pytest.approx([0.2551, 0.2464], abs=0.00005)
    answer_file_dialogs(monkeypatch, TRANSCRIPTS / "juang-reference.txt")
    pick(panel.weights, "From word frequencies")
    settle(qtbot, window)
    assert values(panel.summary, "misinformation") == pytest.approx([0.25])


def test_typed_words_stay_text_and_a_refusal_keeps_them(window, qtbot):
    panel = opened(window, Study(), "Transcripts")
    dialog = panel.new()
    dialog.sides[0].setPlainText("<b> & (u1)")
    dialog.sides[1].setPlainText("<b> <i> (u2)")
    dialog.ok_button.click()
    assert "can't be paired" in dialog.notice.message
    dialog.sides[1].setPlainText("<b> <i> (u1)")
    dialog.ok_button.click()
    settle(qtbot, window)
    assert " ".join(panel.alignments.toPlainText().split()) == "u1 Said <b> & Heard <b> <i> Error S"


def test_the_loop_of_training_raising_a_cost_and_comparing(window, qtbot):
    panel = opened(window, "peterson-barney-1952", "Training")
    panel.train_button.click()
    settle(qtbot, window)
    assert values(panel.models, "errors")[:2] == [335, 558]
    matrix = panel.confusions.matrix
    cell = matrix.stimuli.index("ɑ"), matrix.responses.index("ʌ")
    click_cell(qtbot, panel.confusions.chart.canvas, *cell)
    panel.confusions.multiplier.button.click()
    settle(qtbot, window)
    before, after = matrix.counts[cell], window.document.study[matrix.name].counts[cell]
    assert after < before
    about = panel.confusions.multiplier.about.marked_text
    assert about == f"ɑ heard as ʌ: {after:.0f} errors (was {before:.0f})"
    assert len(window.document.study) == 5
    assert values(panel.models, "errors_before")[:2] == [335, 558]
    # Maximum likelihood ignores costs, so at the new costs it is no worse than it was.
    assert values(panel.models, "total_cost_before")[0] == values(panel.models, "total_cost")[0]
    assert panel.confusions.chart.canvas.shade_max == 50  # For the 68 of 152 at first.
    (chosen,) = panel.confusions.list.view.chosen_rows()
    assert panel.confusions.list.table.rows[chosen][:2] == ["ɑ", "ʌ"]

    window.document.undo_stack.setIndex(1)
    assert panel.confusions.matrix == matrix
    pick(panel.compare_button, "Peterson")
    assert window.panel_title == "Compare"
    assert window.document.selected == ("Peterson and Barney's listeners", matrix.name)


def test_changed_choices_are_saved_and_leave_results_visibly_stale(window, qtbot):
    panel = opened(window, "peterson-barney-1952", "Training")
    panel.train()
    settle(qtbot, window)
    panel.choices.using.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert window.document.study.trainings[0].using == ("F1", "F2", "F3")
    assert "before the last change" in panel.notice.message
    assert not panel.compare_button.isEnabled()


def test_a_result_never_lands_in_another_study(window, qtbot):
    panel = opened(window, "peterson-barney-1952", "Training")
    panel.train()
    opened(window, Study().add(PTK), "Matrix")
    settle(qtbot, window)
    assert list(window.document.study) == [PTK]


def test_opened_tokens_that_are_too_few_get_a_message(window, qtbot, monkeypatch, tmp_path):
    (tmp_path / "few.csv").write_text("vowel,F1\ni,300\ni,310\ni,290\na,700\n")
    answer_file_dialogs(monkeypatch, tmp_path / "few.csv")
    training_panel.open_tokens(window)
    panel = window.visible_panel
    panel.train_button.click()
    settle(qtbot, window)
    assert "Too few tokens of a (1 token)" in panel.notice.message

"""The Labels menu and the New matrix dialog, driven as a user would."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from misheard.core import ConfusionMatrix, CostMatrix, Study
from misheard.core.problems import problems
from misheard.gui.actions.labels import PROBLEM_DIALOGS
from misheard.gui.dialogs.categories import LABEL, NEW_LABEL, ODDITY, CategoriesDialog
from misheard.gui.dialogs.ipa_palette import IpaPalette
from misheard.gui.dialogs.label_editor import LabelEdit
from misheard.gui.dialogs.new_matrix import NewMatrixDialog

Key = Qt.Key
COUNTS = [[8, 2, 0], [1, 6, 3], [4, 0, 9]]


def type_text(text):
    for letter in text:
        widget = QApplication.focusWidget()
        special = {"\n": Key.Key_Return, "\t": Key.Key_Tab}
        QTest.keyClick(widget, special.get(letter, letter))
        QApplication.processEvents()


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
    QApplication.processEvents()


@pytest.fixture
def activate(qtbot):
    def activate(widget):
        widget.show()
        widget.activateWindow()
        qtbot.waitUntil(widget.isActiveWindow)
        return widget

    return activate


@pytest.fixture
def answering(window, activate):
    """Run an action, and `answer` the dialog that it opens."""

    def answering(action, answer):
        def respond():
            dialog = QApplication.activeModalWidget()
            try:
                answer(activate(dialog))
            except BaseException:
                dialog.reject()
                raise

        QTimer.singleShot(0, respond)
        window.menus.actions[action].trigger() if isinstance(action, str) else action(window)
        activate(window)

    return answering


def fill(window, *items):
    window.document.reset(Study().add(*items))
    return window.document


def test_trigraphs_convert_as_typed_and_xsampa_on_request(qtbot, activate):
    editor = LabelEdit()
    qtbot.addWidget(editor)
    activate(editor)
    type_text(r"\sh\ef\~^ S r\ ")
    assert editor.text() == "ʃɛ̃ S r\\ "
    press(Key.Key_F4)
    assert editor.text() == "ʃɛ̃ ʃ ɹ "
    editor.undo()
    assert editor.text() == "ʃɛ̃ S r\\ "


def test_the_palette_works_from_the_keyboard_without_ending_the_edit(qtbot, activate):
    editor = LabelEdit()
    qtbot.addWidget(editor)
    with qtbot.assertNotEmitted(editor.editingFinished):
        activate(editor)
        press(Key.Key_F3)
        palette = editor.findChild(IpaPalette)
        for key in (Key.Key_Down, Key.Key_Right, Key.Key_Return, " ", "y", Key.Key_Backspace, "x"):
            QTest.keyClick(palette.chart, key)
        QTest.keyClick(palette.chart, Key.Key_Escape)
    assert editor.text() == "ɱ x"
    assert QApplication.activePopupWidget() is None


def test_a_symbol_from_the_palette_renames_a_row_of_the_grid(window):
    document = fill(window, ConfusionMatrix(COUNTS, "ptm", "ptm"))
    window.show_panel("Matrix").grid.headers[0].rename(0)
    editor = QApplication.focusWidget()
    press(Key.Key_F3)
    for key in (Key.Key_Right, Key.Key_Return, Key.Key_Escape):
        QTest.keyClick(editor.findChild(IpaPalette).chart, key)
    QTest.keyClick(editor, Key.Key_Return)
    assert document.current.responses == ("b", "t", "m")


def test_labels_then_enter_then_counts(window, answering):
    answering("New matrix…", lambda dialog: type_text("i \\ic\n"))
    type_text("8\t2\t1\t9\n")
    assert window.document.current.responses == ("i", "ɪ")
    assert window.document.current.counts.tolist() == [[8, 2], [1, 9]]


def test_a_repeated_label_is_refused_in_the_dialog(window, activate):
    dialog = activate(NewMatrixDialog(window))
    type_text("p t p\n")
    assert "twice" in dialog.notice.message
    assert dialog.isVisible()
    assert not window.document.study
    dialog.reject()


def test_a_new_matrix_takes_over_labels_that_could_not_be_typed(window):
    model = ConfusionMatrix([[1, 2]], ["a, b"], ["no answer", "x"]).with_correct([[0, 1]])
    document = fill(window, model)
    dialog = NewMatrixDialog(window)
    dialog.start.setCurrentIndex(1)
    dialog.start.activated.emit(1)
    dialog.accept()
    assert document.current.name == "Matrix (2)"
    assert document.current.stimuli == model.stimuli
    assert document.current.correct.tolist() == [[False, True]]


def test_merging_and_dropping_are_one_step(window, activate):
    document = fill(window, ConfusionMatrix(COUNTS, "pbm", "pbm"))
    before = document.study
    dialog = activate(CategoriesDialog(window))
    assert not dialog.ok_button.isEnabled()
    dialog.table.item(2, LABEL).setCheckState(Qt.CheckState.Unchecked)
    press(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    dialog.merge()
    type_text("stop\n")
    assert dialog.summary.marked_text.startswith("Merges p + b → stop. Drops m.")
    type_text("\n")
    assert document.current.counts.tolist() == [[17]]
    document.undo_stack.undo()
    assert document.study == before


def test_apply_takes_an_entry_that_is_still_being_typed(window, activate):
    document = fill(window, ConfusionMatrix(COUNTS, "pbm", "pbm"))
    dialog = activate(CategoriesDialog(window))
    type_text("ph")
    dialog.ok_button.click()
    assert document.current.responses == ("ph", "b", "m")


def test_merging_by_group(window, activate):
    document = fill(window, ConfusionMatrix(COUNTS, "pbm", "pbm"))
    dialog = activate(CategoriesDialog(window))
    press(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    dialog.group()
    type_text("oral\n")
    dialog.merge_by_group()
    dialog.accept()
    assert document.current.stimuli == ("oral", "m")


def test_a_conversion_can_be_widened_to_the_study(window, answering):
    first, second = ConfusionMatrix(COUNTS, "sST", "sST"), ConfusionMatrix(COUNTS, "sSZ", "sSZ")
    document = fill(window, first, second, CostMatrix(COUNTS, "sST", "sST"))

    def widen(dialog):
        dialog.scope.setCurrentIndex(1)
        dialog.scope.activated.emit(1)
        assert dialog.table.item(3, NEW_LABEL).text() == "ʒ"
        assert dialog.table.item(3, ODDITY).text() == "in 1 of 2 matrices"
        dialog.accept()

    answering("From X-SAMPA…", widen)
    assert ["".join(matrix.stimuli) for matrix in document.study] == ["sʃθ", "sʃʒ"]
    assert document.study.costs[0].stimuli == ("s", "ʃ", "θ")


def test_pairing_mends_every_matrix_with_those_labels(window, answering):
    document = fill(window, *[ConfusionMatrix(COUNTS, "123", "abc")] * 2)

    def pair_all(dialog):
        dialog.everywhere.click()
        dialog.accept()

    answering(PROBLEM_DIALOGS[problems(document.current)[0].kind], pair_all)
    assert [problems(matrix) for matrix in document.study] == [[], []]


def test_trials_per_row(window, answering):
    document = fill(window, ConfusionMatrix([[83.3, 16.7], [8.3, 91.7]], "pt", "pt"))

    def answer(dialog):
        type_text("10")
        assert "can't be whole" in dialog.notice.message
        dialog.trials.clear()
        type_text("12 24\n")

    answering(PROBLEM_DIALOGS[problems(document.current)[0].kind], answer)
    assert document.current.counts.tolist() == [[10, 2], [2, 22]]


def test_sorting_and_gaps_act_on_the_selected_matrices(window, answering):
    document = fill(window, *(ConfusionMatrix(COUNTS, x, x, name=x) for x in ("mbp", "bmp", "pmb")))
    document.select(["mbp", "bmp"])
    window.menus.actions["Sort in phonetic order"].trigger()
    assert ["".join(matrix.stimuli) for matrix in document.study] == ["pbm", "pbm", "pmb"]
    answering("Sort like another matrix…", lambda dialog: dialog.accept())
    window.menus.actions["Add Ins and Del"].trigger()
    assert ["".join(matrix.stimuli) for matrix in document.study] == ["pmbIns", "pmbIns", "pmb"]

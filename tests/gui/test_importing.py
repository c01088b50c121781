"""The import window, from a paste or files to the study."""

import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QTextBrowser

from driving import activate, type_text
from misheard.gui.dialogs.importing import paste_table
from misheard.gui.dialogs.importing.dialog import ImportDialog
from misheard.gui.dialogs.level_order import LevelOrderDialog
from support import DATA, published


@pytest.fixture
def ready(window, qtbot):
    """The open import window, once it has read everything."""

    def wait():
        (dialog,) = [found for found in window.findChildren(ImportDialog) if found.isVisible()]
        qtbot.waitUntil(lambda: not dialog.runner.busy, timeout=30_000)
        return dialog

    return wait


def paste(window, text, html=""):
    copied = QMimeData()
    copied.setText(text)
    if html:
        copied.setHtml(html)
    QGuiApplication.clipboard().setMimeData(copied)
    paste_table(window)


def choose(choice, key):
    choice.pick(key)
    choice.chosen.emit(key)


def results_file(path, trials):
    body = "".join(f'"m1_{stimulus}" "{response}" 0 0.5\n' for stimulus, response in trials)
    path.write_text(f'"ooTextFile" "ResultsMFC 2" {len(trials)}\n{body}', encoding="utf-8")
    return path


def test_a_paste_changes_nothing_until_it_is_imported(window, ready):
    paste(
        window, "unused", "<table><tr><td><td>p<td>t<tr><td>p<td>8<td>2<tr><td>t<td><td>9</table>"
    )
    dialog = ready()
    assert dialog.results.grid.table.counts.tolist() == [[8, 2], [0, 9]]
    assert not window.document.study
    dialog.import_button.click()
    assert window.document.current.counts.tolist() == [[8, 2], [0, 9]]
    window.document.undo_stack.undo()
    assert not window.document.study


def test_notes_in_the_window_name_no_command_line_option(window, ready):
    paste(window, "\tp\tt\np\t80\t20\nt\t10\t90\n")
    ready().import_button.click()
    texts = [label.text() for label in window.findChildren(QLabel)]
    notes = [text for text in texts if "give the trials per row" in text]
    assert len(notes) == 2  # In the preview, and under Source and notes.
    assert not any("--" in note for note in notes)


def test_enter_imports_a_named_paste_and_replaces_nothing(window, ready, qtbot):
    for name in ("", "", "vowels"):
        paste(window, "p t\np 8 2\nt 1 9")
        dialog = ready()
        if name:
            dialog.results.name.setText(name)
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    assert list(window.document.study.by_name) == ["Pasted table", "Pasted table (2)", "vowels"]


def test_range_and_orientation_can_be_corrected(window, ready):
    paste(window, "\tp\tt\tx\np\t8\t2\tl\nt\t1\t9\t4\nx\t1\t1\t1")
    dialog = ready()
    assert "D2" in dialog.notice.message
    assert not dialog.import_button.isEnabled()
    index = dialog.cells.model().index
    dialog.cells.selectionModel().select(
        QItemSelection(index(0, 0), index(2, 2)), QItemSelectionModel.SelectionFlag.Select
    )
    dialog.table_form.use_selection.click()
    choose(dialog.table_form.rows_are, "responses")
    ready().import_button.click()
    assert window.document.current.counts.tolist() == [[8, 1], [2, 9]]


def test_doubtful_numbers_slide_by_key_and_by_mouse(window, ready, qtbot):
    paste(window, "p t k\np 50 7\nt 4 41 12\nk 9 33")
    dialog = ready()
    cells = dialog.cells
    assert not dialog.import_button.isEnabled()
    cells.setCurrentIndex(cells.model().index(1, 2))
    qtbot.keyClick(cells, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    start, end = (cells.visualRect(cells.model().index(3, column)).center() for column in (2, 1))
    qtbot.mousePress(cells.viewport(), Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(cells.viewport(), end)
    qtbot.mouseRelease(cells.viewport(), Qt.MouseButton.LeftButton, pos=end)
    dialog.notice.fix_button.click()
    ready().import_button.click()
    assert window.document.current.counts.tolist() == [[50, 0, 7], [4, 41, 12], [9, 0, 33]]


def test_a_folder_of_listeners_and_then_one_corrected_file(window, ready, tmp_path):
    for name in ("s1_quiet", "s1_noise", "s2_quiet", "s2_noise"):
        results_file(tmp_path / f"{name}.ResultsMFC", ["pp", "pt", "tt"])
    (tmp_path / "s3_quiet.ResultsMFC").write_bytes(b"")
    window.open_paths([tmp_path])
    dialog = ready()
    assert "s3_quiet" in dialog.notice.message
    dialog.import_button.click()
    factors = {"listener": ("s1", "s2"), "condition": ("noise", "quiet")}
    assert window.document.study.factors == factors

    window.open_paths([results_file(tmp_path / "s2_noise.ResultsMFC", ["pp", "pp", "tt"])])
    dialog = ready()
    assert dialog.replace_box.isVisible()
    dialog.import_button.click()
    assert len(window.document.study) == 4
    assert window.document.study["s2_noise"].counts.tolist() == [[2, 0], [0, 1]]
    assert window.document.study.factors == factors


def test_a_logs_settings_are_remembered(window, ready, tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.csv").write_text("what,pressed,rt\np,f,1\np,j,1\nt,j,1\nt,j,9\n")
    window.open_paths([tmp_path / "first.csv"])
    form = ready().log_form
    choose(form.stimulus, "what")
    choose(form.response, "pressed")
    form.where.setText("rt!=9")
    form.changed.emit()
    ready()
    for row, label in enumerate("pt"):
        form.keys.item(row, 1).setText(label)
    ready().import_button.click()
    window.open_paths([tmp_path / "second.csv"])
    ready().import_button.click()
    for name in ("first", "second"):
        matrix = window.document.study[name]
        assert (matrix.responses, matrix.counts.tolist()) == (("p", "t"), [[1, 1], [0, 1]])


@pytest.mark.parametrize("name", ["bad-truncated.xlsx", "bad-zero-bytes.csv"])
def test_a_file_without_cells_gets_only_its_message(window, name):
    window.open_paths([DATA / "cases" / name])
    assert name in window.toast.message
    assert not window.findChildren(ImportDialog)


def test_percentages_need_only_their_trials_a_name_and_enter(window, ready, qtbot):
    paste(window, "% p t\np 82.5 17.5\nt 10 90")
    dialog = ready()
    assert "trials per row" in dialog.notice.message
    activate(dialog)
    type_text("noise\t40\n")
    qtbot.waitUntil(lambda: len(window.document.study) == 1, timeout=30_000)
    assert window.document.study["noise"].counts.tolist() == [[33, 7], [4, 36]]


def test_a_log_s_labels_are_put_in_phonetic_order_and_its_conditions_can_be_ordered(
    window, ready, tmp_path
):
    trials = [("k", "k"), ("p", "t"), ("t", "t")]
    names = [f"{who}_{noise}" for who in ("S1", "S2") for noise in ("babble", "quiet")]
    window.open_paths([results_file(tmp_path / f"{name}.ResultsMFC", trials) for name in names])
    ready().import_button.click()
    assert window.document.current.stimuli == ("p", "t", "k")

    dialog = LevelOrderDialog(window)
    dialog.down.click()
    dialog.accept()
    assert window.document.study.factors["condition"] == ("quiet", "babble")


def test_the_tutorial_s_table_can_be_copied_from_the_manual_and_mended(window, ready):
    window.menus.actions["Tutorial"].trigger()
    reader = window.findChild(QTextBrowser)
    text, cursor = reader.toPlainText(), reader.textCursor()
    cursor.setPosition(text.index("        i"))
    cursor.setPosition(text.index("4545") + 4, cursor.MoveMode.KeepAnchor)
    reader.setTextCursor(cursor)
    reader.copy()
    paste_table(window)
    ready().import_button.click()
    window.show_panel("Matrix").notice.fix_button.click()
    assert (
        window.document.current.counts.tolist() == published("huang-1991-isolated").counts.tolist()
    )

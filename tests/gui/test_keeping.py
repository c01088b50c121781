"""Work is never dropped unasked, overwritten unseen, or lost to a power cut."""

import os
import subprocess
import sys

import pytest

from driving import answer_file_dialogs, press, type_text
from misheard.core import Study
from misheard.core.formats import study_file
from misheard.gui import keeper, settings
from misheard.gui.application import report_error
from misheard.gui.recovery import abandoned_work
from misheard.gui.window import Window
from support import ROOT, published

HUANG = Study().add(published("huang-1991-isolated"))

# Types a count, waits for nothing but the recovery file, and is killed.
KILLED_IN_MID_EDIT = """
import os, sys
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from driving import type_text
from misheard.gui import settings
from misheard.gui.window import Window

application = QApplication([])
window = Window()
window.show()
QTest.qWaitForWindowActive(window)
window.open_paths([Path(sys.argv[1])])
type_text("999\\t12")
while not list(settings.home().glob("recovery/*/*.misheard")):
    QTest.qWait(20)
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def answers(monkeypatch):
    """Queue answers here; `asked` collects the questions."""

    class Answers(list):
        asked = ()

    def ask(parent, headline, detail, offered):
        queue.asked += (f"{headline} {detail}",)
        assert queue[0] in offered
        return queue.pop(0)

    queue = Answers()
    monkeypatch.setattr(keeper, "ask", ask)
    return queue


@pytest.fixture
def path(tmp_path):
    study_file.save(HUANG, tmp_path / "vowels.misheard")
    return tmp_path / "vowels.misheard"


def first_count(study):
    return study[0].counts[0, 0]


def test_closing_asks_and_saves_even_a_cell_still_being_typed(window, path, answers):
    window.open_paths([path])
    type_text("42")
    answers += ["Cancel", "Save"]
    assert not window.close()
    assert (window.isWindowModified(), first_count(study_file.load(path))) == (True, 706)
    assert window.close()
    assert first_count(study_file.load(path)) == 42
    assert settings.recent_files() == [path]


def test_cancelling_the_file_dialog_keeps_the_study(window, answers, monkeypatch):
    window.document.add("Add", *HUANG)
    answer_file_dialogs(monkeypatch, None)
    answers.append("Save")
    window.keeper.start()
    assert window.document.study == HUANG


def test_a_file_changed_by_someone_else_is_not_overwritten(window, path, answers, monkeypatch):
    window.open_paths([path])
    theirs = HUANG.add(published("huang-1991-in-context"))
    study_file.save(theirs, path)
    type_text("42\n")
    answers.append("Save under another name…")
    answer_file_dialogs(monkeypatch, path.with_name("mine.misheard"))
    press("Ctrl+S")
    assert study_file.load(path) == theirs
    assert first_count(study_file.load(path.with_name("mine.misheard"))) == 42


def test_a_failed_save_says_why_and_keeps_the_study(window, answers, monkeypatch, tmp_path):
    window.document.add("Add", *HUANG)
    answer_file_dialogs(monkeypatch, tmp_path / "pulled stick" / "a.misheard")
    answers.append("Cancel")
    assert not window.keeper.save()
    assert "drive was removed" in answers.asked[0]
    assert (window.document.study, window.isWindowModified()) == (HUANG, True)


def test_a_damaged_file_leaves_the_open_study_alone(window, path):
    window.open_paths([path])
    broken = path.with_name("broken.misheard")
    broken.write_bytes(path.read_bytes()[:90])
    window.open_paths([broken])
    assert "damaged" in window.toast.message
    assert (window.document.study, window.keeper.path) == (HUANG, path)


def test_edits_come_back_after_a_kill(window, path, answers):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    command = [sys.executable, "-c", KILLED_IN_MID_EDIT, path]
    subprocess.run(command, env=environment, timeout=120, check=False)
    answers += ["Ask me next time", "Restore them"]
    window.keeper.offer_recovery()
    assert window.document.study == Study()
    window.keeper.offer_recovery()
    assert "“vowels”" in answers.asked[1]
    assert (first_count(window.document.study), window.isWindowModified()) == (999, True)
    assert first_count(study_file.load(path)) == 706
    assert window.keeper.save()
    assert first_count(study_file.load(path)) == 999
    assert not list((settings.home() / "recovery").iterdir())


def test_two_windows_on_studies_of_one_name_never_mix(window):
    other = Window()
    for each, matrix in ((window, HUANG[0]), (other, HUANG[0].transposed())):
        each.document.add("Add", matrix)
        each.keeper.recovery.keep_now()
    assert list(abandoned_work()) == []
    other.document.undo_stack.setClean()
    (kept,) = settings.home().glob("recovery/*/*.misheard")
    assert study_file.load(kept) == HUANG
    other.deleteLater()


def test_an_unexpected_error_is_logged_and_the_study_kept(window):
    window.keeper.start(HUANG)
    with pytest.raises(ZeroDivisionError) as caught:
        window.document.edit("Divide", lambda study: 1 / 0)
    report_error(window, caught.type, caught.value, caught.tb)
    assert "Your study is unharmed" in window.toast.message
    assert "ZeroDivisionError" in (settings.home() / "errors.log").read_text(encoding="utf-8")
    assert window.document.study == HUANG

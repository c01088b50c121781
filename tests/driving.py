"""Working the window as a user does."""

import time

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from misheard.gui.jobs import Runner


def press(*keys):
    """Keys such as "Tab" or "Ctrl+Z", each sent to whatever has the focus by then."""
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(
            QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
        )
        QApplication.processEvents()


def type_text(text):
    """Key by key. (QTest aborts the process on a character outside ASCII.)"""
    for character in text:
        if character in "\t\n":
            press("Tab" if character == "\t" else "Return")
        elif character.isascii():
            QTest.keyClicks(QApplication.focusWidget(), character)
        else:
            event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
            QApplication.sendEvent(QApplication.focusWidget(), event)


def is_busy(window):
    return any(runner.busy for runner in window.findChildren(Runner))


def finish_jobs(window):
    """For scripts, which have no qtbot. QTest.qWait would keep the jobs from the interpreter."""
    while is_busy(window):
        time.sleep(0.005)
        QApplication.processEvents()


def settle(qtbot, window):
    """Wait until all background work has been delivered."""
    qtbot.waitUntil(lambda: not is_busy(window), timeout=120_000)


def answer_file_dialogs(monkeypatch, *paths):
    """The next file dialogs are answered with these paths in turn; None is Cancel."""
    waiting, chosen = list(paths), []

    def answer(dialog):
        chosen[:] = [waiting.pop(0)]
        return chosen[0] is not None

    monkeypatch.setattr(QFileDialog, "exec", answer)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(chosen[0])])


def shown(view):
    """A ResultView's rows, by their first cell, as the screen has them."""
    model = view.view.model()
    columns, rows = range(model.columnCount()), range(model.rowCount())
    texts = [[model.index(row, column).data() for column in columns] for row in rows]
    return {row[0]: row[1:] for row in texts}


def activate(window):
    """Offscreen there is no window manager to hand the focus back."""
    for _ in range(1000):
        if QApplication.activeWindow() is window:
            return
        window.activateWindow()
        QTest.qWait(1)
    raise AssertionError(f"{window} did not become active")


def when_dialog_opens(act):
    """Do this in the next modal dialog, which must then close."""

    def try_now():
        if (dialog := QApplication.activeModalWidget()) is None:
            QTimer.singleShot(10, try_now)
            return
        try:
            activate(dialog)
            act()
            assert not dialog.isVisible()
        finally:
            dialog.close()

    QTimer.singleShot(0, try_now)


def pick(button, *path):
    """From a button's menu, the item whose title starts so, perhaps within submenus."""
    menu = button.menu()
    menu.aboutToShow.emit()
    for text in path:
        action = next(action for action in menu.actions() if action.text().startswith(text))
        menu = action.menu()
    action.trigger()


def answer_names(monkeypatch, *names):
    """The next dialogs that ask for a name are given these in turn."""
    waiting = list(names)
    monkeypatch.setattr(QInputDialog, "exec", lambda d: d.setTextValue(waiting.pop(0)) or True)

"""A seeded monkey at the window, with background jobs running. CI gives it 5,000 actions.

The jobs' timing decides which controls are on, so two runs of one seed can differ. A failure that
doesn't come back is a fault all the same: other seeds will find it again.
"""

import gc
import os
import random
import sys

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from driving import activate, press, settle, type_text
from misheard.core.examples import EXAMPLES
from misheard.gui.panels import PANELS

ACTIONS = int(os.environ.get("MISHEARD_RANDOM_ACTIONS", "500"))
SEED = int(os.environ.get("MISHEARD_RANDOM_SEED", "1"))
ROUNDS = 5

# These would end the study, and with it the steps to undo.
LEFT_OUT = {"Quit", "Close study", *(example.title for example in EXAMPLES.values())}
KEYS = "Up Down Left Right Tab Return Del Esc F2 Shift+Down Shift+Right Ctrl+A Ctrl+C Ctrl+V Ctrl+X"
ENTRIES = ("0", "3", "17", "250", "?", "2.5", "-1", "x", "ɛ̃", "=1+1", "<b>")


class Monkey:
    def __init__(self, window):
        self.window, self.random = window, random.Random()
        self.seeds = random.Random(SEED)
        self.dialog_timer = QTimer(window, interval=15, timeout=self.answer_dialog)
        self.dialog_timer.start()

    def act(self):
        # Afresh for each action, so that one changed by timing doesn't change all that follow.
        self.random.seed(self.seeds.random())
        moves = {self.type: 6, self.press: 6, self.use_menu: 4, self.use_control: 5}
        moves |= {self.select: 2, self.switch_panel: 2, self.click: 2, self.undo: 1, self.fill: 1}
        self.random.choices(list(moves), list(moves.values()))[0]()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for other in QApplication.topLevelWidgets():
            if other.isVisible() and other is not self.window:
                other.close()
        activate(self.window)
        if QApplication.focusWidget() is None:
            self.window.study_list.setFocus()
        assert QApplication.focusWidget().isVisible()

    def type(self):
        if grid := self.window.visible_grid:
            grid.setFocus()
            self.enter()

    def fill(self):
        if fields := self.visible(QLineEdit):
            self.random.choice(fields).setFocus()
            self.enter()

    def enter(self):
        """Some entries are left open, for the next action to run into."""
        type_text(self.random.choice(ENTRIES) + self.random.choice(["\t", "\n", ""]))

    def press(self):
        press(self.random.choice(KEYS.split()))

    def use_menu(self):
        actions = self.window.menus.actions
        actions[self.random.choice(sorted(set(actions) - LEFT_OUT))].trigger()

    def use_control(self):
        controls = self.visible((QAbstractButton, QComboBox, QTabBar))
        control = self.random.choice(controls) if controls else None
        if control is not None and control.focusPolicy() & Qt.FocusPolicy.ClickFocus:
            control.setFocus()  # As a real click does.
        if isinstance(control, QAbstractButton):
            control.click()
        elif control is not None and control.count():
            index = self.random.randrange(control.count())
            control.setCurrentIndex(index)
            if isinstance(control, QComboBox):
                control.activated.emit(index)

    def click(self):
        viewports = [w.viewport() for w in self.visible(QWidget) if hasattr(w, "viewport")]
        if viewports:
            target = self.random.choice(viewports)
            point = target.rect().bottomRight() * self.random.random()
            QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=point)

    def select(self):
        names = list(self.window.document.study.by_name)
        self.window.document.select(
            self.random.sample(names, min(len(names), self.random.randint(1, 3)))
        )

    def switch_panel(self):
        self.window.show_panel(self.random.choice([*PANELS, "Matrix", "Matrix"]))

    def undo(self):
        for name in self.random.choice([["Redo"], ["Undo"], ["Undo"] * 2, ["Undo"] * 3]):
            self.window.menus.actions[name].trigger()

    def visible(self, kinds):
        found = self.window.visible_panel.findChildren(QWidget)
        return [w for w in found if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]

    def answer_dialog(self):
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.close()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog) and dialog.metaObject().className() != "QProgressDialog":
            for box in dialog.findChildren(QDialogButtonBox)[: self.random.randrange(2)]:
                self.random.choice(box.buttons()).click()
            dialog.reject()


def footprint(window):
    """What would pile up if something leaked: Qt's objects, and Python's blocks of memory."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for module in [module for name, module in sys.modules.items() if name.startswith("misheard")]:
        for value in list(vars(module).values()):
            if getattr(value, "cache_info", None) and value.cache_info().maxsize:
                value.cache_clear()
    gc.collect()
    return len(window.findChildren(QObject)), sys.getallocatedblocks()


def test_random_actions_raise_nothing_leak_nothing_and_all_undo(window, qtbot, monkeypatch):
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 0)
    start = EXAMPLES["peterson-barney-1952"].load()
    for id in ("huang-1991", "kuwabara-1985", "juang-digits"):
        start = start.join(EXAMPLES[id].load())
    window.keeper.start(start)
    for title in PANELS:
        window.show_panel(title)
    monkey, footprints = Monkey(window), []
    for _ in range(ROUNDS):
        for _ in range(ACTIONS // ROUNDS):
            monkey.act()
        window.study_list.setFocus()
        settle(qtbot, window)
        assert window.document.undo_stack.count() > 0
        window.document.undo_stack.setIndex(0)
        assert window.document.study == start
        window.document.undo_stack.clear()
        settle(qtbot, window)
        footprints.append(footprint(window))
    monkey.dialog_timer.stop()
    print("Qt objects and memory blocks after each round:", footprints)
    # Late imports and first uses are over by the later rounds.
    (objects_before, blocks_before), (objects, blocks) = footprints[-2:]
    assert objects < 1.25 * objects_before
    assert blocks < 1.1 * blocks_before

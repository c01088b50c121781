"""The menu bar and toolbar, built from the tables in `actions`."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from misheard.gui import settings
from misheard.gui.actions import MENUS, Action, declared_actions, perform
from misheard.gui.entries import finish_typing

if TYPE_CHECKING:
    from misheard.gui.window import Window

# By their text in the menus; None is a gap.
_TOOLBAR = ("New matrix…", "Paste a table…", "Open…", "Save", None, "Undo", "Redo", None)


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        self._places: dict[str, int] = {}
        self._declared: list[tuple[Action, QAction]] = []
        # By their text, without the shortcut mark.
        self.actions: dict[str, QAction] = {}
        self._add_undo_and_redo()
        for action in declared_actions():
            self._add(action)
        self._add_recent_files()
        self._add_toolbar()
        window.document.changed.connect(self.update_states)
        for menu in self._menus.values():
            menu.setToolTipsVisible(True)
            menu.aboutToShow.connect(self.update_states)

    def update_states(self) -> None:
        for declared, action in self._declared:
            action.setEnabled(declared.enabled(self._window))
            if declared.checked is not None:
                action.setChecked(declared.checked(self._window))

    def _add_undo_and_redo(self) -> None:
        stack = self._window.document.undo_stack
        for name, action, step, keys in (
            ("Undo", stack.createUndoAction(self, "&Undo"), stack.undo, ["Ctrl+Z"]),
            ("Redo", stack.createRedoAction(self, "&Redo"), stack.redo, ["Ctrl+Shift+Z", "Ctrl+Y"]),
        ):
            # Slots run in the order of their connection, and Qt's own came first.
            action.disconnect(stack)
            action.triggered.connect(finish_typing)
            action.triggered.connect(step)
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setIconText(name)
            self._menu_at("Edit", 0).addAction(action)
            self.actions[name] = action

    def _add(self, declared: Action) -> None:
        action = self._menu_at(declared.menu, declared.place).addAction(declared.text)
        action.setShortcut(QKeySequence(declared.shortcut))
        action.setToolTip(declared.tip)
        action.setCheckable(declared.checked is not None)
        if not declared.within_entry:
            action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: perform(self._window, declared.run))
        self._declared.append((declared, action))
        self.actions[declared.text.replace("&", "")] = action

    def _menu_at(self, path: str, place: int) -> QMenu:
        """The menu, made if need be, with a line drawn if this place starts a new group."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = self._menu_at(parent, place).addMenu(title)
        if self._places.get(path, place) // 10 != place // 10:
            self._menus[path].addSeparator()
        self._places[path] = place
        return self._menus[path]

    def _add_recent_files(self) -> None:
        menu = QMenu("Open &recent", self._menus["File"])
        self._menus["File"].insertMenu(self._menus["File/Open an example"].menuAction(), menu)

        def fill() -> None:
            menu.clear()
            for path in settings.recent_files():
                opener = partial(self._window.open_paths, [path])
                menu.addAction(str(path).replace("&", "&&"), opener)
            if menu.isEmpty():
                menu.addAction("None yet").setEnabled(False)

        menu.aboutToShow.connect(fill)

    def _add_toolbar(self) -> None:
        bar = QToolBar("Main actions", movable=False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        bar.toggleViewAction().setVisible(False)
        for text in _TOOLBAR:
            if text is None:
                bar.addSeparator()
            else:
                bar.addAction(self.actions[text])
        if "File/Export" in self._menus:
            export = QToolButton(bar)
            export.setText("Export  ")
            export.setMenu(self._menus["File/Export"])
            export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            bar.addWidget(export)
        self._window.addToolBar(bar)

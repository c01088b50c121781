"""What buttons and menus do. A refusal is shown to the user, and a Cancel is announced."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast, override

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from misheard.core.text import compact
from misheard.gui.actions import perform
from misheard.gui.widgets.text import rich

if TYPE_CHECKING:
    from misheard.gui.window import Window

type Act = Callable[[], object]


class Tick(NamedTuple):
    is_on: bool
    toggle: Act


# By title, as marked text. None can't be done at the moment, and a list is a submenu.
type Entries = Mapping[str, Act | Tick | list[Entries] | None]


def window_of(widget: QWidget) -> Window:
    """The main window, also from within a dialog."""
    parent = widget.parentWidget()
    return cast("Window", widget) if parent is None else window_of(parent)


def guarded(widget: QWidget, act: Act) -> Act:
    return lambda: perform(window_of(widget), lambda _: act())


def menu_button(text: str, groups: Callable[[], Sequence[Entries]], tip: str = "") -> QPushButton:
    """Drops down whatever can be done at that moment."""
    pushed = QPushButton(text)
    pushed.setToolTip(rich(tip))
    menu = Menu(pushed)
    menu.aboutToShow.connect(lambda: menu.fill(groups()))
    pushed.setMenu(menu)
    return pushed


class Menu(QMenu):
    """Stays open while items are ticked."""

    def fill(self, groups: Sequence[Entries]) -> None:
        """A line is drawn between one group and the next."""
        self.clear()
        for old in self.findChildren(Menu):
            old.deleteLater()
        for index, group in enumerate(groups):
            if index:
                self.addSeparator()
            for title, entry in group.items():
                action = self.addAction(compact(title).replace("&", "&&"))
                action.setEnabled(entry is not None)
                if isinstance(entry, list):
                    submenu = Menu(self)
                    submenu.fill(entry)
                    action.setMenu(submenu)
                elif isinstance(entry, Tick):
                    action.setCheckable(True)
                    action.setChecked(entry.is_on)
                    action.triggered.connect(guarded(self, entry.toggle))
                elif entry is not None:
                    action.triggered.connect(guarded(self, entry))

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        action = self.actionAt(event.position().toPoint())
        if action is not None and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)

"""The Edit menu, and the Study menu's part that works on the list of matrices."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from misheard.gui.actions import Action, has_current, perform
from misheard.gui.actions.file import PASTE_TABLE

if TYPE_CHECKING:
    from misheard.gui.window import Window

_Key = QKeySequence.StandardKey


def _at_focus(method: str, window: Window) -> None:
    """Whatever has the focus does the work. With nowhere to paste, a table becomes a new matrix."""
    if (handler := getattr(QApplication.focusWidget(), method, None)) is not None:
        handler()
    elif method == "paste":
        perform(window, PASTE_TABLE)


def _has_selection(window: Window) -> bool:
    return bool(window.document.selection)


# fmt: off
ACTIONS = (
    Action("Edit", 10, "Cu&t", partial(_at_focus, "cut"), _Key.Cut, within_entry=True),
    Action("Edit", 11, "&Copy", partial(_at_focus, "copy"), _Key.Copy, within_entry=True),
    Action("Edit", 12, "&Paste", partial(_at_focus, "paste"), _Key.Paste, within_entry=True),
    Action("Edit", 13, "Select &all", partial(_at_focus, "selectAll"), _Key.SelectAll,
           within_entry=True),
    Action("Study", 0, "&Rename matrix", lambda w: w.study_list.rename(), "Ctrl+R", _has_selection),
    Action("Study", 1, "&Duplicate matrix", lambda w: w.study_list.duplicate(), "Ctrl+D",
           _has_selection, "Add a copy that can be edited, also of a pool"),
    Action("Study", 2, "Move matrix &up", lambda w: w.study_list.shift(-1), "Ctrl+Shift+PgUp",
           has_current),
    Action("Study", 3, "Move matrix do&wn", lambda w: w.study_list.shift(1), "Ctrl+Shift+PgDown",
           has_current),
    Action("Study", 4, "De&lete matrix", lambda w: w.study_list.delete(), "", _has_selection),
    Action("Study", 13, "&Order the conditions…", "misheard.gui.dialogs.level_order:order_levels",
           "", lambda w: bool(w.document.study.factors), "Choose the order of a factor's levels"),
)
# fmt: on

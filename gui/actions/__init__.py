"""The menus, declared as tables. Each module here lists its part in `ACTIONS`.

These modules load at start, so they name heavy handlers as `module:function`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules, resolve_name
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from misheard.core.errors import MisheardError
from misheard.core.progress import CancelledError

if TYPE_CHECKING:
    from misheard.gui.window import Window

MENUS = ("&File", "&Edit", "&Table", "&Labels", "&Study", "&View", "&Help")


# A function of the window, or the name of one as `module:function`.
type Handler = Callable[[Window], object] | str


def always(window: Window) -> bool:
    return True


def has_matrices(window: Window) -> bool:
    return bool(window.document.study.matrices)


def has_current(window: Window) -> bool:
    """A matrix that can be edited, not a pool, is current."""
    return window.document.current is not None


@dataclass(frozen=True)
class Action:
    # "File", or "File/Export" for a submenu.
    menu: str
    # Places it in the menu: a line is drawn between one ten and the next.
    place: int
    text: str
    # Takes the window. A MisheardError that it raises is shown to the user.
    run: Handler
    shortcut: str | QKeySequence.StandardKey = ""
    enabled: Callable[[Window], bool] = always
    tip: str = ""
    # Makes it a tick item, with this state.
    checked: Callable[[Window], bool] | None = None
    # It works within an entry that is being typed. Any other action commits that entry first.
    within_entry: bool = False


def declared_actions() -> list[Action]:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    return sorted((a for module in modules for a in module.ACTIONS), key=lambda a: a.place)


def perform(window: Window, run: Handler) -> None:
    try:
        (resolve_name(run) if isinstance(run, str) else run)(window)
    except MisheardError as error:
        window.document.refused.emit(str(error))
    except CancelledError:
        window.document.announced.emit("Cancelled.")

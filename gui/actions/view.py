"""The View and Help menus."""

from functools import partial
from typing import TYPE_CHECKING

from misheard.gui import theme
from misheard.gui.actions import Action
from misheard.gui.panels import PANELS

if TYPE_CHECKING:
    from misheard.gui.window import Window

TUTORIAL = "misheard.gui.dialogs.manual:show_tutorial"


def _show_panel(title: str, window: Window) -> None:
    window.show_panel(title).setFocus()


def _step(by: int, window: Window) -> None:
    window.study_list.step(by)


def _choose_theme(name: str, window: Window) -> None:
    theme.choose(name)


def _has_theme(name: str, window: Window) -> bool:
    return theme.choice() == name


# fmt: off
ACTIONS = (
    *(Action("View", 0, title, partial(_show_panel, title), f"Ctrl+{number}", tip=entry.tip)
      for number, (title, entry) in enumerate(PANELS.items(), start=1)),
    Action("View", 10, "&List of matrices", lambda window: window.study_list.setFocus(), "Ctrl+0"),
    Action("View", 11, "&Previous matrix", partial(_step, -1), "Ctrl+PgUp"),
    Action("View", 12, "&Next matrix", partial(_step, 1), "Ctrl+PgDown"),
    *(Action("View/Theme", 20, f"&{name}", partial(_choose_theme, name),
             checked=partial(_has_theme, name)) for name in theme.CHOICES),
    Action("Help", 0, "Help on this &panel", "misheard.gui.dialogs.manual:show_panel_page", "F1"),
    Action("Help", 1, "&Manual", "misheard.gui.dialogs.manual:show_contents"),
    Action("Help", 2, "&Tutorial", TUTORIAL),
    Action("Help", 10, "&About Misheard", "misheard.gui.dialogs.about:show_about"),
)
# fmt: on

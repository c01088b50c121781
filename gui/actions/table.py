"""The Table menu: the grid's commands, on whichever grid is in view."""

from functools import partial
from typing import TYPE_CHECKING

from misheard.gui.actions import Action
from misheard.gui.grid.commands import COMMANDS, Command

if TYPE_CHECKING:
    from misheard.gui.window import Window


def _run(command: Command, window: Window) -> None:
    grid = window.visible_grid
    if grid is None or not command.applies_to(grid):
        window.document.refused.emit("This works on a table in view, as in the Matrix panel.")
    else:
        grid.setFocus()
        command.run(grid)


def _has_panel(window: Window) -> bool:
    return window.visible_panel is not None


ACTIONS = tuple(
    Action(
        "Table", command.place, command.text, partial(_run, command), command.shortcut, _has_panel
    )
    for command in COMMANDS
)

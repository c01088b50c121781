"""What can be done to a table, for the Table menu and the grid's own menus."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from misheard.core import edits
from misheard.core.arrays import Bools
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, ROWS, Axis

if TYPE_CHECKING:
    from misheard.gui.grid.view import TableGrid


class Command(NamedTuple):
    place: int
    text: str
    run: Callable[[TableGrid], object]
    shortcut: str = ""
    # It is offered on the labels of this side, rather than on the cells.
    axis: Axis | None = None
    needs_matrix: bool = False

    def applies_to(self, grid: TableGrid) -> bool:
        return isinstance(grid.table, ConfusionMatrix) or not self.needs_matrix


def _lines(grid: TableGrid, axis: Axis) -> list[int]:
    """The selected rows or columns or, from a margin, the nearest."""
    return grid.chosen_lines(axis) or [min(grid.place[axis], grid.cells.shape[axis] - 1)]


def _insert(axis: Axis, is_after: bool, grid: TableGrid) -> None:
    lines = _lines(grid, axis)
    place = lines[-1] + 1 if is_after else lines[0]
    step = f"Insert {grid.table.SIDES[axis]}"
    if grid.change(step, lambda table: edits.insert_lines(table, axis, place)):
        grid.go_to(*((place, 0) if axis == ROWS else (0, place)))
        grid.headers[axis].rename(place, this_side_only=True)


def _delete(axis: Axis, grid: TableGrid) -> None:
    lines = set(_lines(grid, axis))
    grid.change(f"Delete {grid.table.SIDES[axis]}", lambda t: edits.delete_lines(t, axis, lines))


def _shift(axis: Axis, by: int, grid: TableGrid) -> None:
    lines = _lines(grid, axis)
    grid.move_lines(axis, lines, lines[0] + by)


def _rename(axis: Axis, this_side_only: bool, grid: TableGrid) -> None:
    grid.headers[axis].rename(_lines(grid, axis)[0], this_side_only)


def _toggle(
    step: str, toggle: Callable[[ConfusionMatrix, Bools], ConfusionMatrix], grid: TableGrid
) -> None:
    grid.change(step, lambda matrix: toggle(matrix, grid.chosen()))


def _transpose(grid: TableGrid) -> None:
    grid.change("Transpose", lambda table: table.transposed())


def _copy_table(grid: TableGrid) -> None:
    resolve_name("misheard.gui.exporting:copy_table")(grid, grid.table)
    grid.document.announced.emit("Copied the table with its labels.")


def _export_table(grid: TableGrid) -> None:
    resolve_name("misheard.gui.exporting:export_tables")(grid, [grid.table])


toggle_correct = partial(_toggle, "Mark correct or wrong", edits.toggle_correct)
_toggle_offered = partial(_toggle, "Mark not offered", edits.toggle_offered)

# fmt: off
COMMANDS = (
    Command(0, "Mark as correct or wrong", toggle_correct, "Ctrl+K", needs_matrix=True),
    Command(1, "Mark as not offered or offered", _toggle_offered, needs_matrix=True),
    Command(10, "Insert row above", partial(_insert, ROWS, False), "", ROWS),
    Command(11, "Insert row below", partial(_insert, ROWS, True), "Ctrl+I", ROWS),
    Command(12, "Rename row", partial(_rename, ROWS, False), "Shift+F2", ROWS),
    Command(13, "Rename this row only", partial(_rename, ROWS, True), "", ROWS, True),
    Command(14, "Move rows up", partial(_shift, ROWS, -1), "Alt+Up", ROWS),
    Command(15, "Move rows down", partial(_shift, ROWS, 1), "Alt+Down", ROWS),
    Command(16, "Delete rows", partial(_delete, ROWS), "", ROWS),
    Command(20, "Insert column left", partial(_insert, COLUMNS, False), "", COLUMNS),
    Command(21, "Insert column right", partial(_insert, COLUMNS, True), "Ctrl+Shift+I", COLUMNS),
    Command(22, "Rename column", partial(_rename, COLUMNS, False), "Ctrl+F2", COLUMNS),
    Command(23, "Rename this column only", partial(_rename, COLUMNS, True), "", COLUMNS, True),
    Command(24, "Move columns left", partial(_shift, COLUMNS, -1), "Alt+Left", COLUMNS),
    Command(25, "Move columns right", partial(_shift, COLUMNS, 1), "Alt+Right", COLUMNS),
    Command(26, "Delete columns", partial(_delete, COLUMNS), "", COLUMNS),
    Command(30, "Transpose", _transpose, "Ctrl+T"),
    Command(40, "Copy table with labels", _copy_table, "Ctrl+Shift+C"),
    Command(41, "Export table…", _export_table),
)
# fmt: on

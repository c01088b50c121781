"""Copying, cutting, pasting and clearing in the grid."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QGuiApplication

from misheard.core import edits
from misheard.core.blocks import block_text, split_block
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, ROWS
from misheard.gui.document import AnyTable
from misheard.gui.widgets.cells import selected_spans

if TYPE_CHECKING:
    from misheard.gui.grid.view import TableGrid


def copy(grid: TableGrid) -> bool:
    """The selected block, unrounded. Percentages keep their sign, so can't be taken for counts."""
    spans = selected_spans(grid)
    if not spans:
        return False
    rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
    columns = sorted({line for span in spans for line in range(span.left(), span.right() + 1)})
    chosen, model = grid.chosen(), grid.cells
    if chosen.sum() != chosen.any(axis=0).sum() * chosen.any(axis=1).sum():
        grid.document.refused.emit("Only a block of cells can be copied. Select a rectangle.")
        return False
    if chosen.any():  # Selecting whole rows takes in their totals, which would not paste back.
        rows = [row for row in rows if row < model.shape[ROWS]]
        columns = [column for column in columns if column < model.shape[COLUMNS]]

    def text(row: int, column: int) -> str:
        as_shown = model.display.percentages
        return model.look(row, column).text if as_shown else model.typed_text(row, column)

    QGuiApplication.clipboard().setText(block_text((text(r, c) for c in columns) for r in rows))
    return True


def cut(grid: TableGrid) -> None:
    if copy(grid):
        clear(grid, "Cut")


def clear(grid: TableGrid, step: str = "Clear cells") -> None:
    chosen = grid.chosen()
    if chosen.any():
        grid.change(step, lambda table: edits.fill(table, chosen, ""))
        return
    places = [grid.cells.printed_place(i.row(), i.column()) for i in grid.selectedIndexes()]

    def without_totals(matrix: ConfusionMatrix) -> ConfusionMatrix:
        for axis, line in filter(None, places):
            matrix = edits.print_totals(matrix, axis, line, [""])
        return matrix

    if any(places):
        grid.change("Clear printed totals", without_totals)


def paste(grid: TableGrid) -> None:
    text, chosen = QGuiApplication.clipboard().text(), grid.chosen()
    printed = grid.cells.printed_place(*grid.place)

    def pasted(table: AnyTable) -> AnyTable:
        if not text.strip():
            raise MisheardError("The clipboard holds no cells to paste.")
        block = split_block(text, numbers=grid.holds_numbers)
        if printed and isinstance(table, ConfusionMatrix) and not chosen.any():
            return edits.print_totals(table, *printed, [cell for row in block for cell in row])
        if not chosen.any():
            raise MisheardError("Totals are computed from the cells. Select a cell to paste into.")
        if len(block) == len(block[0]) == 1:
            return edits.fill(table, chosen, block[0][0])
        top, left = np.argwhere(chosen)[0].tolist()
        return edits.paste_block(table, top, left, block)

    if not grid.change("Paste", pasted) and len(text.strip().splitlines()) > 1:
        grid.paste_refused.emit()

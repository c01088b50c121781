"""A table as Qt sees it. A confusion matrix gains a margin of totals, and one of printed totals."""

import math
from typing import NamedTuple, override

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from misheard.core.arrays import Bools
from misheard.core.cost_matrix import CostMatrix
from misheard.core.feature_set import FeatureSet
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.numbers import cell_text, show
from misheard.core.table import COLUMNS, ROWS, Axis
from misheard.core.totals import mismatched
from misheard.gui.document import AnyTable
from misheard.gui.widgets.cells import DISPLAY, EDIT, HORIZONTAL, ROOT, SPOKEN, TOOLTIP, Index
from misheard.gui.widgets.text import rich

_MARGINS = ("Total", "Printed")
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
# Above this many changed cells, repainting everything is quicker than naming each.
_FEW_CELLS = 24


class Look(NamedTuple):
    text: str
    is_faint: bool = False
    is_correct: bool = False
    is_closed: bool = False
    is_margin: bool = False
    is_doubtful: bool = False


class Display(NamedTuple):
    """How the table is shown, as opposed to what it holds."""

    percentages: bool = False
    printed_totals: bool = False
    editable: bool = True
    # The cell that a problem points at.
    suspect: tuple[int, int] | None = None


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: AnyTable = ConfusionMatrix(np.zeros((1, 1)))
        self.display = Display()
        self.shape = (0, 0)
        self._margins = 0
        self._mismatches: list[Bools] = []

    def replace_table(self, table: AnyTable, display: Display) -> bool:
        """Returns whether the layout changed; if not, only the cells that differ repaint."""
        old, old_display = self.table, self.display
        margins = 1 + display.printed_totals if isinstance(table, ConfusionMatrix) else 0
        is_new_layout = (table.cells.shape, margins) != (self.shape, self._margins)
        if is_new_layout:
            self.beginResetModel()
        self.table, self.display = table, display
        self.shape, self._margins = table.cells.shape, margins
        if isinstance(table, ConfusionMatrix):
            self._mismatches = [mismatched(table, axis) for axis in (ROWS, COLUMNS)]
        if is_new_layout:
            self.endResetModel()
            return True
        if any(table.labels(axis) != old.labels(axis) for axis in (ROWS, COLUMNS)):
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.shape[ROWS] - 1)
            self.headerDataChanged.emit(HORIZONTAL, 0, self.shape[COLUMNS] - 1)
        elif display == old_display and self._announce_few_changes(old):
            return False
        self._announce(0, 0, self.rowCount() - 1, self.columnCount() - 1)
        return False

    def look(self, row: int, column: int) -> Look:
        table = self.table
        if isinstance(table, FeatureSet):
            return Look(table.text(row, column))
        if isinstance(table, CostMatrix):
            cost = table.costs.item(row, column)
            return Look(_rounded(cost), is_faint=cost == 0)
        if row >= self.shape[ROWS] or column >= self.shape[COLUMNS]:
            return self._margin_look(table, row, column)
        count = table.counts.item(row, column)
        if self.display.percentages:
            text = show(table.row_shares.item(row, column), "percent")
        else:
            text = _rounded(count)
        is_closed = table.marks is not None and table.marks.item(row, column) & Mark.NOT_OFFERED
        return Look(
            "×" if is_closed and count == 0 else text,
            is_faint=count == 0,
            is_correct=table.correct.item(row, column),
            is_closed=bool(is_closed),
            is_doubtful=(row, column) == self.display.suspect,
        )

    def printed_place(self, row: int, column: int) -> tuple[Axis, int] | None:
        """The row or column whose printed total this cell holds, if it holds one."""
        if column == self.shape[COLUMNS] + 1 and row < self.shape[ROWS]:
            return ROWS, row
        if row == self.shape[ROWS] + 1 and column < self.shape[COLUMNS]:
            return COLUMNS, column
        return None

    def is_cell(self, row: int, column: int) -> bool:
        return 0 <= row < self.shape[ROWS] and 0 <= column < self.shape[COLUMNS]

    def typed_text(self, row: int, column: int) -> str:
        """The cell in full, as it would be typed."""
        if self.is_cell(row, column):
            return self.table.text(row, column)
        return self.look(row, column).text.removeprefix("≠ ")

    def label(self, axis: Axis, line: int) -> str:
        labels = self.table.labels(axis)
        return labels[line] if line < len(labels) else _MARGINS[line - len(labels)]

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return self.shape[ROWS] + self._margins

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shape[COLUMNS] + self._margins

    @override
    def flags(self, index: Index) -> Qt.ItemFlag:
        place = index.row(), index.column()
        is_open = self.is_cell(*place) or self.printed_place(*place) is not None
        return _EDITABLE if is_open and self.display.editable else _FIXED

    @override
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        if role == DISPLAY:
            return self.look(index.row(), index.column()).text
        if role == EDIT:
            return self.typed_text(index.row(), index.column())
        if role in (TOOLTIP, SPOKEN):
            described = self._describe(index.row(), index.column())
            return rich(described) if role == TOOLTIP else described
        return None

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if role not in (DISPLAY, TOOLTIP):
            return None
        axis: Axis = COLUMNS if orientation == HORIZONTAL else ROWS
        if not 0 <= section < self.shape[axis] + self._margins:
            return None
        label = self.label(axis, section)
        if role == DISPLAY:
            return label
        if section < self.shape[axis]:
            return rich(f"{self.table.SIDES[axis].capitalize()} {label}. Double-click to rename.")
        return "The sum of the cells" if label == "Total" else "The total in the source, as a check"

    def _margin_look(self, matrix: ConfusionMatrix, row: int, column: int) -> Look:
        rows, columns = self.shape
        if place := self.printed_place(row, column):
            axis, line = place
            printed, differs = matrix.printed_totals(axis)[line], self._mismatches[axis].item(line)
            text = "" if math.isnan(printed) else "≠ " * differs + _rounded(printed)
            return Look(text, is_doubtful=differs)
        if row > rows or column > columns:
            return Look("", is_margin=True)
        if row < rows:
            total = matrix.row_totals[row]
        else:
            total = matrix.column_totals[column] if column < columns else matrix.total
        return Look(_rounded(total), is_margin=True)

    def _describe(self, row: int, column: int) -> str:
        look = self.look(row, column)
        sides = [
            f"{self.table.SIDES[a]} {self.label(a, n)}" for a, n in ((ROWS, row), (COLUMNS, column))
        ]
        states = ["correct"] * look.is_correct + ["not offered"] * look.is_closed
        return ", ".join([*sides, self.typed_text(row, column) or "empty", *states])

    def _announce_few_changes(self, old: AnyTable) -> bool:
        new = self.table
        if not isinstance(new, ConfusionMatrix) or not isinstance(old, ConfusionMatrix):
            return False
        if self.display.percentages or not np.array_equal(new.correct, old.correct):
            return False
        changed = new.counts != old.counts
        changed |= new.marked(Mark.NOT_OFFERED) != old.marked(Mark.NOT_OFFERED)
        if not 0 < np.count_nonzero(changed) <= _FEW_CELLS:
            return False
        if self.display.printed_totals and any(
            not np.array_equal(new.printed_totals(axis), old.printed_totals(axis), equal_nan=True)
            for axis in (ROWS, COLUMNS)
        ):
            return False
        (rows, columns), bottom, right = self.shape, self.rowCount() - 1, self.columnCount() - 1
        for row, column in np.argwhere(changed).tolist():
            self._announce(row, column, row, column)
            self._announce(row, columns, row, right)
            self._announce(rows, column, bottom, column)
        self._announce(rows, columns, rows, columns)
        return True

    def _announce(self, top: int, left: int, bottom: int, right: int) -> None:
        self.dataChanged.emit(self.index(top, left), self.index(bottom, right))


def _rounded(count: float) -> str:
    return cell_text(count) if math.isnan(count) else show(count, "count")

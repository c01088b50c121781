"""A file's cells as they are, with what was found in them marked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, override

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTableView

from misheard.core.formats.finding.blanks import Doubt
from misheard.core.formats.finding.building import Found
from misheard.core.formats.sheet import Area, Grid, column_name
from misheard.gui import theme
from misheard.gui.fonts import label_font
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import DISPLAY, HORIZONTAL, ROOT, TOOLTIP, FlatHeader, Index
from misheard.gui.widgets.text import rich

_FONT = int(Qt.ItemDataRole.FontRole)
_FILL = int(Qt.ItemDataRole.BackgroundRole)
_INK = int(Qt.ItemDataRole.ForegroundRole)
_ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@dataclass(frozen=True)
class Marks:
    tables: tuple[Found, ...] = ()
    # For a log: its header row, and what each column that is read stands for.
    header: int | None = None
    uses: Mapping[int, str] = field(default_factory=dict)
    doubt: Doubt | None = None

    def role(self, row: int, column: int) -> str:
        if self.doubt:
            is_doubtful = row in self.doubt.rows and column in self.doubt.columns
            return "doubtful" if is_doubtful else "plain"
        if self.header is not None and column in self.uses and row >= self.header:
            return "label" if row == self.header else "count"
        for table in self.tables:
            if row in table.area.rows and column in table.area.columns:
                in_rows, in_columns = row in table.rows, column in table.columns
                if row == table.total_row or column == table.total_column:
                    return "total"
                if in_rows and in_columns:
                    return "count"
                if (in_rows and column < table.columns[0]) or (
                    in_columns and row == table.area.rows[0]
                ):
                    return "label"
        return "unread" if self.tables or self.uses else "plain"


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.grid: Grid = []
        self.marks = Marks()
        self._fonts = {"label": label_font(), "total": label_font()}
        self._fonts["label"].setBold(True)
        self._fonts["total"].setItalic(True)

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid[0]) if self.grid else 0

    @override
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row, column = index.row(), index.column()
        if role in (DISPLAY, TOOLTIP):
            text = self.grid[row][column][:300]
            return text if role == DISPLAY else rich(text) if len(text) > 8 else None
        if role == _ALIGNMENT:
            return Qt.AlignmentFlag.AlignCenter if len(self.grid[row][column]) < 25 else None
        if role not in (_FONT, _FILL, _INK):
            return None
        part, scheme = self.marks.role(row, column), theme.colours()
        if role == _FONT:
            return self._fonts.get(part)
        if role == _INK:
            return cells.colour(scheme.muted if part == "unread" else scheme.text)
        fills = {"count": scheme.correct, "label": scheme.correct, "doubtful": scheme.warning_fill}
        return cells.colour(fills[part]) if part in fills else None

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == HORIZONTAL:
            return self.marks.uses.get(section) or column_name(section)
        is_doubtful = self.marks.doubt and section in self.marks.doubt.rows
        return f"{'↔ ' if is_doubtful else ''}{section + 1}"


class _Header(FlatHeader):
    @override
    def alignment(self, section: int) -> float:
        return cells.CENTRE


class RawCells(QTableView):
    """In a doubtful row, a number can be dragged, or moved with Shift and an arrow key."""

    # The doubt with a number moved.
    slid = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setAccessibleName("Cells as they were read")
        self.setModel(self._model)
        self.setFont(label_font())
        self.setHorizontalHeader(_Header(HORIZONTAL, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.verticalHeader().setDefaultSectionSize(cells.row_height())
        self.verticalHeader().setFixedWidth(48)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)

    @property
    def selected_area(self) -> Area | None:
        for span in cells.selected_spans(self):
            if span.height() > 1 and span.width() > 1:
                rows = range(span.top(), span.bottom() + 1)
                return Area(rows, range(span.left(), span.right() + 1))
        return None

    def show_cells(self, grid: Grid, marks: Marks) -> None:
        model = self._model
        is_same_shape = len(grid) == len(model.grid) and grid[:1] == model.grid[:1]
        if is_same_shape:
            model.grid, model.marks = grid, marks
            self.viewport().update()
            self.horizontalHeader().viewport().update()
            self.verticalHeader().viewport().update()
        else:
            model.beginResetModel()
            model.grid, model.marks = grid, marks
            model.endResetModel()
            self.clearSpans()
            for row, texts in enumerate(grid[:200]):
                if len(texts) > 1 and len(texts[0]) > 12 and not any(texts[1:]):
                    self.setSpan(row, 0, 1, len(texts))
        self._fit_columns(grid, marks)
        if not is_same_shape and marks.uses:
            self.scrollTo(model.index(0, min(marks.uses)))

    def slide(self, step: int) -> None:
        """Move the current cell one place, if it is a doubtful number and has room."""
        doubt, index = self._model.marks.doubt, self.currentIndex()
        if (
            doubt
            and (moved := doubt.slid(index.row(), index.column(), step)).sheet.rows
            != doubt.sheet.rows
        ):
            self.slid.emit(moved)
            place = moved.columns[moved.columns.index(index.column()) + step]
            self.setCurrentIndex(self._model.index(index.row(), place))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self._model.marks.doubt and step and is_shifted:
            self.slide(step)
        else:
            super().keyPressEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._model.marks.doubt and event.buttons():
            self._drag_to(event.position().toPoint())
        else:
            super().mouseMoveEvent(event)

    def _drag_to(self, point: QPoint) -> None:
        target = self.columnAt(point.x())
        distance = 0 if target < 0 else target - self.currentIndex().column()
        for _ in range(abs(distance)):
            self.slide(1 if distance > 0 else -1)

    def _fit_columns(self, grid: Grid, marks: Marks) -> None:
        metrics = QFontMetrics(self.font())
        rows = [row for row in grid[:40] if any(row[1:])]
        for column in range(min(self._model.columnCount(), 300)):
            texts = [marks.uses.get(column, ""), *(row[column][:40] for row in rows)]
            width = metrics.horizontalAdvance(max(texts, key=len)) * 1.1 + 20
            self.setColumnWidth(column, round(min(max(width, 46), 200)))

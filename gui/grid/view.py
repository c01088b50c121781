"""The grid itself: what it shows, and how the cursor and the selection move."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, override

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTableView

from misheard.core import edits
from misheard.core.arrays import Bools, stretches
from misheard.core.feature_set import FeatureSet
from misheard.core.table import COLUMNS, ROWS, Axis
from misheard.gui import theme
from misheard.gui.document import AnyTable, Document
from misheard.gui.grid import clipboard
from misheard.gui.grid.commands import COMMANDS
from misheard.gui.grid.delegate import CellDelegate
from misheard.gui.grid.header import LabelHeader
from misheard.gui.grid.model import Display, GridModel
from misheard.gui.grid.sizes import Widths, column_widths
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import Index

_Key = Qt.Key
_Trigger = QAbstractItemView.EditTrigger
_Select = QItemSelectionModel.SelectionFlag
_KEYPAD = Qt.KeyboardModifier.KeypadModifier


class TableGrid(QTableView):
    """A spreadsheet on one table of the study. Its edits go to the document."""

    # The cell under the mouse, or (-1, -1).
    hovered = Signal(int, int)
    # A mask of the selected cells.
    picked = Signal(object)
    # The user has begun to type while percentages are shown.
    wants_counts = Signal()
    # Several rows were refused as a block of cells; they may be a whole table with its labels.
    paste_refused = Signal()

    def __init__(self, document: Document, name: str = "Matrix") -> None:
        super().__init__()
        self.document = document
        self.cells = GridModel(self)
        self.was_refused = False
        self._delegate = CellDelegate(self)
        self._needed = Widths(0, 0, 0)
        # Where a run of Tabs began: Enter goes back there, on the next row.
        self._run_start: int | None = None
        self.setAccessibleName(name)
        self.headers = LabelHeader(self, ROWS), LabelHeader(self, COLUMNS)
        self.setModel(self.cells)
        self.setItemDelegate(self._delegate)
        self.setVerticalHeader(self.headers[ROWS])
        self.setHorizontalHeader(self.headers[COLUMNS])
        self.setEditTriggers(
            _Trigger.AnyKeyPressed | _Trigger.DoubleClicked | _Trigger.EditKeyPressed
        )
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.selectionModel().selectionChanged.connect(lambda: self.picked.emit(self.chosen()))

    @property
    def table(self) -> AnyTable:
        return self.cells.table

    @property
    def holds_numbers(self) -> bool:
        return not isinstance(self.cells.table, FeatureSet)

    @property
    def place(self) -> tuple[int, int]:
        """The cursor's row and column, which may be in a margin."""
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def show_table(self, table: AnyTable, display: Display | None = None) -> None:
        display = display or Display()
        old, old_display, place = self.table, self.cells.display, self.place
        if table is old and display == old_display:
            return
        is_another = table.name != old.name
        is_new_layout = self.cells.replace_table(table, display)
        needed = column_widths(self.cells)
        if not (is_new_layout or is_another or display != old_display):
            # Columns don't shrink back while the user types.
            needed = Widths(*map(max, needed, self._needed, strict=True))
        if is_new_layout or needed != self._needed:
            self._needed = needed
            self._fit()
        if is_another:
            self.go_to(0, 0)
        elif is_new_layout:
            self.go_to(*(min(n, size - 1) for n, size in zip(place, self.cells.shape, strict=True)))

    def change(self, step: str, edit: Callable[[Any], AnyTable]) -> bool:
        """Put an edit of this table to the document."""
        if not self.cells.display.editable:
            self.document.refused.emit(
                f"“{self.table.name}” follows from other data, so it can't be edited. "
                "Make a copy to change it."
            )
        self.was_refused = not (
            self.cells.display.editable and self.document.edit_table(step, self.table, edit)
        )
        return not self.was_refused

    def enter(self, row: int, column: int, text: str) -> None:
        if printed := self.cells.printed_place(row, column):
            self.change("Type a printed total", lambda m: edits.print_totals(m, *printed, [text]))
        else:
            where = f"{self.cells.label(ROWS, row)} → {self.cells.label(COLUMNS, column)}"
            self.change(f"Type in {where}", lambda table: edits.fill(table, (row, column), text))

    def move_lines(self, axis: Axis, lines: Collection[int], to: int) -> None:
        to = min(max(to, 0), self.cells.shape[axis] - len(lines))
        step = f"Move {self.table.SIDES[axis]}"
        alongside = self.chosen().any(axis=axis)
        if self.change(step, lambda table: edits.move_lines(table, axis, lines, to)):
            moved = np.zeros(self.cells.shape, dtype=bool)
            moved.swapaxes(0, axis)[to : to + len(lines)] = alongside
            self.select(moved)

    def chosen(self) -> Bools:
        """The selected cells, margins aside."""
        mask = np.zeros(self.cells.shape, dtype=bool)
        for span in cells.selected_spans(self):
            mask[span.top() : span.bottom() + 1, span.left() : span.right() + 1] = True
        return mask

    def chosen_lines(self, axis: Axis) -> list[int]:
        lines: list[int] = np.flatnonzero(self.chosen().any(axis=1 - axis)).tolist()
        return lines

    def select(self, mask: Bools) -> None:
        selection = QItemSelection()
        # Rows that are alike go as one range, since Qt is slow with many.
        firsts = np.flatnonzero(np.diff(mask, axis=0, prepend=~mask[:1]).any(axis=1)).tolist()
        for top, stop in zip(firsts, [*firsts[1:], len(mask)], strict=True):
            for left, right in stretches(mask[top]):
                selection.select(self.cells.index(top, left), self.cells.index(stop - 1, right))
        if not selection.isEmpty():
            self.selectionModel().setCurrentIndex(selection.first().topLeft(), _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def go_to(self, row: int, column: int) -> None:
        self.selectionModel().setCurrentIndex(self.cells.index(row, column), _Select.ClearAndSelect)

    def set_hover(self, row: int, column: int) -> None:
        for place in (self._delegate.hover, (row, column)):
            if place is not None:
                self.update(self.cells.index(*place))
        self._delegate.hover = (row, column) if row >= 0 else None

    def go_on(self, key: QKeyEvent) -> bool:
        """Move as a spreadsheet does for Tab, Enter or an arrow. Returns whether it moved."""
        row, column = start = self.place
        run_start = self._run_start
        rows, columns = self.cells.shape
        is_back = bool(key.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key.key() in (_Key.Key_Tab, _Key.Key_Backtab):
            step = -1 if is_back or key.key() == _Key.Key_Backtab else 1
            run_start = column if run_start is None else run_start
            if 0 <= column + step < columns:
                column += step
            elif 0 <= row + step < rows:
                row, column, run_start = row + step, 0 if step > 0 else columns - 1, None
        elif key.key() in (_Key.Key_Return, _Key.Key_Enter):
            if 0 <= (next_row := row + (-1 if is_back else 1)) < rows:
                row, column = next_row, column if run_start is None else run_start
            run_start = None
        else:
            super().keyPressEvent(key)
            return True
        self.go_to(row, column)
        self._run_start = run_start
        return (row, column) != start

    def copy(self) -> None:
        clipboard.copy(self)

    def cut(self) -> None:
        clipboard.cut(self)

    def paste(self) -> None:
        clipboard.paste(self)

    def show_menu(self, at: QPoint, axis: Axis | None = None) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, act in (("Cut", self.cut), ("Copy", self.copy), ("Paste", self.paste)):
            menu.addAction(text, act)
        group = 0
        for command in COMMANDS:
            if command.applies_to(self) and command.axis == axis:
                if command.place // 10 + 1 != group:
                    menu.addSeparator()
                group = command.place // 10 + 1
                menu.addAction(f"{command.text}\t{command.shortcut}", partial(command.run, self))
        menu.popup(at)

    @override
    def edit(  # type: ignore[override]
        self, index: Index, trigger: QAbstractItemView.EditTrigger, event: QEvent
    ) -> bool:
        has_opened = super().edit(index, trigger, event)
        if has_opened and self.state() == QAbstractItemView.State.EditingState:
            self._delegate.is_amending = trigger != _Trigger.AnyKeyPressed
            if self.cells.display.percentages:
                self.wants_counts.emit()
        return has_opened

    @override
    def event(self, event: QEvent) -> bool:
        # Qt would give Tab to the next widget. It still does from the last cell.
        is_press = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent)
        if is_press and isinstance(event, QKeyEvent) and self.hasFocus():
            is_tab = event.key() in (_Key.Key_Tab, _Key.Key_Backtab)
            if is_tab and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return self.go_on(event) or self._leave(event.key() == _Key.Key_Tab)
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self.go_on(event)
        elif (
            event.key() in (_Key.Key_Delete, _Key.Key_Backspace)
            and not event.modifiers() & ~_KEYPAD
        ):
            clipboard.clear(self)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.text().isalnum() and not self.cells.display.editable:
            self.change("", lambda table: table)
        else:
            super().keyPressEvent(event)

    @override
    def currentChanged(self, current: Index, previous: Index) -> None:
        self._run_start = None
        super().currentChanged(current, previous)
        for header, old, new in (
            (self.headers[ROWS], previous.row(), current.row()),
            (self.headers[COLUMNS], previous.column(), current.column()),
        ):
            if old != new:
                header.updateSection(old)
                header.updateSection(new)

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt would repaint every cell, twice for each number typed; only the cursor changes.
        self.update(self.currentIndex())

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.update(self.currentIndex())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.scheme = theme.colours()
        self._delegate.cursor = self.place if self.hasFocus() else None
        super().paintEvent(event)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        place = index.row(), index.column()
        self.hovered.emit(*(place if self.cells.is_cell(*place) else (-1, -1)))
        super().mouseMoveEvent(event)

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(-1, -1)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())

    def _leave(self, forward: bool) -> bool:
        self.setTabKeyNavigation(False)
        self.focusNextPrevChild(forward)
        self.setTabKeyNavigation(True)
        return True

    def _fit(self) -> None:
        """One size for all cells: roomy for a small table, tight for a large one."""
        needed, (rows, columns) = self._needed, self.cells.shape
        margins = self.cells.columnCount() - columns
        room = self.contentsRect().adjusted(needed.labels, self.headers[COLUMNS].height(), -1, -1)
        across = (room.width() - margins * needed.margin) // max(columns, 1)
        down = room.height() // max(rows + margins, 1)
        usual = cells.row_height()
        self.headers[COLUMNS].setDefaultSectionSize(max(needed.cell, min(across, 2 * usual + 8)))
        self.headers[ROWS].setDefaultSectionSize(max(usual - 7, min(down, usual + 5)))
        for margin in range(columns, columns + margins):
            width = needed.margin if across < 3 * usual else max(needed.margin, 2 * usual + 8)
            self.headers[COLUMNS].resizeSection(margin, width)
        self.headers[ROWS].setFixedWidth(needed.labels)
        self.updateGeometries()

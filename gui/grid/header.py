"""The labels of the grid: double-click to rename, drag to move."""

from collections.abc import Callable
from typing import TYPE_CHECKING, override

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent

from misheard.core import edits
from misheard.core.table import COLUMNS, Axis
from misheard.gui.dialogs.label_editor import LabelEdit
from misheard.gui.widgets import cells

if TYPE_CHECKING:
    from misheard.gui.grid.view import TableGrid


class LabelHeader(cells.FlatHeader):
    def __init__(self, grid: TableGrid, axis: Axis) -> None:
        super().__init__(cells.HORIZONTAL if axis == COLUMNS else Qt.Orientation.Vertical, grid)
        self._grid, self._axis = grid, axis
        self.setAccessibleName(("Row labels", "Column labels")[axis])
        self.setSectionsClickable(True)
        self.setSectionsMovable(True)
        self.setMinimumSectionSize(1)
        self.sectionDoubleClicked.connect(self.rename)
        self.sectionMoved.connect(self._move)

    @override
    def alignment(self, section: int) -> float:
        return cells.CENTRE

    @override
    def is_label(self, section: int) -> bool:
        return section < self._grid.cells.shape[self._axis]

    @override
    def is_lit(self, section: int) -> bool:
        index = self._grid.currentIndex()
        return section == (index.row(), index.column())[self._axis]

    @override
    def sectionSizeFromContents(self, section: int) -> QSize:
        """The grid sets every size itself; Qt's own reckoning would read each label."""
        return QSize(self.width(), self.height())

    def rename(self, line: int, this_side_only: bool = False) -> None:
        grid, axis = self._grid, self._axis
        if not self.is_label(line) or not grid.cells.display.editable:
            return
        old = grid.table.labels(axis)[line]
        relabel = edits.relabel if this_side_only else edits.relabel_category

        def finish(label: str) -> None:
            if label != old and old in (labels := grid.table.labels(axis)):
                place = labels.index(old)
                grid.change(f"Rename {old}", lambda table: relabel(table, axis, place, label))

        editor = _RenameEditor(grid, old, finish)
        editor.setAccessibleName(f"Label of the {grid.table.SIDES[axis]}")
        start, size = self.sectionViewportPosition(line), self.sectionSize(line)
        if axis == COLUMNS:
            place = QRect(self.x() + start, self.y(), max(size, 130), self.height())
        else:
            place = QRect(self.x(), self.y() + start, max(self.width(), 130), size)
        place.moveRight(min(place.right(), grid.width() - 1))
        editor.setGeometry(place.adjusted(0, 0, 0, 4))
        editor.show()
        editor.setFocus()

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        line = self.logicalIndexAt(event.pos())
        if line >= 0 and line not in self._grid.chosen_lines(self._axis):
            (self._grid.selectRow, self._grid.selectColumn)[self._axis](line)
        self._grid.show_menu(event.globalPos(), self._axis)

    def _move(self, line: int, was_at: int, now_at: int) -> None:
        # The table is the only truth about order, so Qt's own move is taken back.
        with QSignalBlocker(self):
            self.moveSection(now_at, was_at)
        self._grid.viewport().update()
        if self.is_label(line):
            self._grid.move_lines(self._axis, [line], now_at)


class _RenameEditor(LabelEdit):
    def __init__(self, grid: TableGrid, label: str, finish: Callable[[str], None]) -> None:
        super().__init__(grid)
        self._grid = grid
        self._finish: Callable[[str], None] | None = finish
        self.setText(label)
        self.selectAll()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._finish = None
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._grid.setFocus()
        else:
            super().keyPressEvent(event)

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # The IPA palette is a popup, and looking a symbol up in another window is not leaving.
        reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
        if event.reason() in reasons:
            return
        finish, self._finish = self._finish, None
        self.hide()
        self.deleteLater()
        if finish is not None:
            finish(self.text())

"""How a cell of the grid looks, and the editor that opens on it."""

from typing import TYPE_CHECKING, override

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QBrush, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from misheard.gui import theme
from misheard.gui.fonts import label_font
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import Index

if TYPE_CHECKING:
    from misheard.gui.grid.view import TableGrid

_SELECTED = QStyle.StateFlag.State_Selected
_Key = Qt.Key
_ALWAYS_LEAVE = {_Key.Key_Tab, _Key.Key_Backtab, _Key.Key_Return, _Key.Key_Enter}
_ALWAYS_LEAVE |= {_Key.Key_Up, _Key.Key_Down}


class CellDelegate(QStyledItemDelegate):
    def __init__(self, grid: TableGrid) -> None:
        super().__init__(grid)
        self._grid = grid
        # Set for each repaint, since asking Qt for them cell by cell is slow.
        self.scheme = theme.colours()
        self.cursor: tuple[int, int] | None = None
        self.hover: tuple[int, int] | None = None
        # After F2 the side arrows move in the text; otherwise they go to the next cell.
        self.is_amending = False

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, rect, scheme = (index.row(), index.column()), option.rect, self.scheme
        look = self._grid.cells.look(*place)
        if option.state & _SELECTED:
            painter.fillRect(rect, cells.colour(scheme.selection))
        elif look.is_doubtful:
            painter.fillRect(rect, cells.colour(scheme.warning_fill))
        elif look.is_correct or look.is_margin:
            painter.fillRect(
                rect, cells.colour(scheme.correct if look.is_correct else scheme.window)
            )
        if look.is_closed:
            painter.fillRect(rect, QBrush(cells.colour(scheme.line), Qt.BrushStyle.BDiagPattern))
        ink = scheme.faint if look.is_faint else scheme.muted if look.is_margin else scheme.text
        painter.setPen(cells.colour(scheme.warning if look.is_doubtful else ink))
        align = cells.RIGHT if self._grid.holds_numbers else cells.CENTRE
        cells.draw_text(painter, rect, look.text, align, bold=look.is_correct, padding=4)
        if place == self.cursor:
            painter.setPen(QPen(cells.colour(scheme.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))
        elif place == self.hover or look.is_doubtful:
            painter.setPen(cells.colour(scheme.warning if look.is_doubtful else scheme.accent))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))

    @override
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName("Cell")
        if self._grid.holds_numbers:
            editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        else:
            editor.setFont(label_font())
        return editor

    @override
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        # Qt calls this again whenever the cell repaints, which would wipe what is being typed.
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setText(self._grid.cells.typed_text(index.row(), index.column()))

    @override
    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self._grid.enter(index.row(), index.column(), editor.text())

    @override
    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect.adjusted(-1, -1, 1, 1))

    @override
    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if not (is_press and isinstance(event, QKeyEvent) and isinstance(editor, QLineEdit)):
            return super().eventFilter(editor, event)
        is_sideways = event.key() in (_Key.Key_Left, _Key.Key_Right) and not self.is_amending
        if event.key() not in _ALWAYS_LEAVE and not is_sideways:
            return super().eventFilter(editor, event)
        self._grid.was_refused = False
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
        if not self._grid.was_refused:
            self._grid.go_on(event)
        return True

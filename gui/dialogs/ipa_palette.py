"""A pop-up chart of IPA symbols, for the mouse or the arrow keys."""

import unicodedata
from typing import override

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from misheard.core.phonetics.symbols import PALETTE, displayed, ways_to_type
from misheard.gui.fonts import label_font

_SYMBOL = Qt.ItemDataRole.UserRole
_USAGE = "Click or Enter inserts a symbol. Esc closes."


class IpaPalette(QFrame):
    """Stays open, so that a whole inventory can be picked. It also teaches each symbol's codes."""

    picked = Signal(str)
    erased = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFont(label_font(1))
        self.chart = _Chart(self)
        self._codes = QLabel(_USAGE, textFormat=Qt.TextFormat.PlainText)
        layout = QVBoxLayout(self)
        layout.addWidget(self.chart)
        layout.addWidget(self._codes)
        self.chart.itemClicked.connect(self._pick)
        self.chart.itemEntered.connect(self._describe)
        self.chart.currentItemChanged.connect(self._describe)

    def show_at(self, corner: QPoint) -> None:
        """With its top left corner here, as far as the screen allows."""
        self.adjustSize()
        room = self.screen().availableGeometry()
        self.move(
            max(room.left(), min(corner.x(), room.right() - self.width())),
            max(room.top(), min(corner.y(), room.bottom() - self.height())),
        )
        self.show()
        # For any other reason, the editor would drop its selection or end the edit.
        self.chart.setFocus(Qt.FocusReason.PopupFocusReason)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Nothing is passed on: Enter and Esc would also end the edit underneath.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.chart.currentItem())
        elif event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F3):
            self.close()
        elif event.key() == Qt.Key.Key_Backspace:
            self.erased.emit()
        elif event.text() and event.text().isprintable():
            self.picked.emit(event.text())

    def _pick(self, item: QTableWidgetItem) -> None:
        if symbol := item.data(_SYMBOL):
            self.picked.emit(symbol)

    def _describe(self, item: QTableWidgetItem) -> None:
        symbol = item.data(_SYMBOL)
        codes = ways_to_type(symbol).items() if symbol else ()
        typed = "      ".join(f"{notation}:  {code}" for notation, code in codes)
        self._codes.setText(f"{displayed(symbol)}      {typed}" if typed else _USAGE)


class _Chart(QTableWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(len(PALETTE), max(map(len, PALETTE.values())), parent)
        self.setAccessibleName("IPA symbols")
        self.setVerticalHeaderLabels(list(PALETTE))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.horizontalHeader().hide()
        self.verticalHeader().setHighlightSections(False)
        font = label_font(1.4)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
            header.setDefaultSectionSize(round(font.pointSizeF() * 2.5))
        for row, symbols in enumerate(PALETTE.values()):
            for column, symbol in enumerate(symbols):
                item = QTableWidgetItem(displayed(symbol))
                item.setFont(font)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setData(_SYMBOL, symbol)
                item.setData(Qt.ItemDataRole.AccessibleTextRole, unicodedata.name(symbol).lower())
                self.setItem(row, column, item)
            for column in range(len(symbols), self.columnCount()):
                self.setItem(row, column, QTableWidgetItem())
        self.setCurrentCell(0, 0)
        across, down = self.horizontalHeader(), self.verticalHeader()
        frame = 2 * self.frameWidth()
        self.setFixedSize(across.length() + down.sizeHint().width() + frame, down.length() + frame)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Text goes to the label being edited, so that spaces and letters can be typed between."""
        if event.text():
            event.ignore()
        else:
            super().keyPressEvent(event)

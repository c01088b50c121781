"""Marked text painted into the cells and headers of item views, fast enough for each key press."""

from functools import lru_cache
from typing import override

from PySide6.QtCore import (
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QStaticText
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QWidget

from misheard.core.text import runs
from misheard.gui import theme
from misheard.gui.fonts import label_font
from misheard.gui.widgets.text import has_ipa

type Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

# Comparing with Qt's enums on every call made a repaint four times slower.
DISPLAY = int(Qt.ItemDataRole.DisplayRole)
EDIT = int(Qt.ItemDataRole.EditRole)
TOOLTIP = int(Qt.ItemDataRole.ToolTipRole)
SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)
HORIZONTAL = Qt.Orientation.Horizontal

PADDING = 7
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class ShapedText:
    """A line of marked text, shaped once and drawn many times."""

    def __init__(self, text: str, bold: bool, as_label: bool) -> None:
        self._pieces: list[tuple[QFont, QStaticText, float, float]] = []
        self.width = 0.0
        drop = QFontMetricsF(QApplication.font()).capHeight() / 2
        for run, is_subscript in runs(text):
            font = label_font() if as_label or has_ipa(run) else QApplication.font()
            font.setBold(bold)
            if is_subscript:
                font.setPointSizeF(font.pointSizeF() * 0.78)
            static = QStaticText(run)
            static.setTextFormat(Qt.TextFormat.PlainText)
            static.prepare(font=font)
            top = drop * (1.5 if is_subscript else 1) - QFontMetricsF(font).ascent()
            self._pieces.append((font, static, self.width, top))
            self.width += static.size().width()

    def draw(self, painter: QPainter, x: float, middle: float) -> None:
        for font, static, offset, top in self._pieces:
            painter.setFont(font)
            painter.drawStaticText(QPointF(x + offset, middle + top), static)


@lru_cache(maxsize=8192)
def shaped(text: str, bold: bool = False, as_label: bool = False) -> ShapedText:
    return ShapedText(text, bold, as_label)


@lru_cache(maxsize=1024)
def _elided(text: str, room: int, bold: bool, as_label: bool) -> ShapedText:
    keep = int(len(text) * room / shaped(text, bold, as_label).width)
    while keep > 1 and shaped(f"{text[:keep]}…", bold, as_label).width > room:
        keep -= 1
    return shaped(f"{text[:keep]}…", bold, as_label)


def draw_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    align: float,
    *,
    bold: bool = False,
    as_label: bool = False,
    padding: int = PADDING,
) -> None:
    """In the painter's pen, cut short with … if it doesn't fit."""
    room = rect.width() - 2 * padding
    line = shaped(text, bold, as_label)
    if line.width > room + 1:
        line = _elided(text, max(room, 0), bold, as_label)
    x = rect.x() + padding + (room - line.width) * align
    line.draw(painter, round(x), rect.y() + rect.height() / 2)


def selected_spans(view: QAbstractItemView) -> list[QItemSelectionRange]:
    """The selected blocks. Listing each cell instead would take seconds in a large table."""
    selection = view.selectionModel().selection()
    return [selection.at(index) for index in range(selection.count())]


def row_height() -> int:
    return round(QFontMetricsF(QApplication.font()).height()) + 8


colour = lru_cache(maxsize=64)(QColor)


class FlatHeader(QHeaderView):
    """A header of marked text, without the bevels. Subclasses say how each section looks."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._scheme = theme.colours()
        if orientation == HORIZONTAL:
            self.setFixedHeight(row_height() + 2)

    def alignment(self, section: int) -> float:
        return LEFT

    def is_label(self, section: int) -> bool:
        return False

    def is_lit(self, section: int) -> bool:
        return False

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._scheme = theme.colours()
        super().paintEvent(event)

    @override
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        scheme, as_label = self._scheme, self.is_label(section)
        painter.fillRect(rect, colour(scheme.selection if self.is_lit(section) else scheme.window))
        painter.setPen(colour(scheme.line))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomRight())
        text = self.model().headerData(section, self.orientation(), DISPLAY) or ""
        if self.isSortIndicatorShown() and self.sortIndicatorSection() == section:
            text += " ▴" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ▾"
        painter.setPen(colour(scheme.text if as_label else scheme.muted))
        align = self.alignment(section)
        padding = 2 if align == CENTRE else PADDING
        draw_text(painter, rect, text, align, as_label=as_label, padding=padding)

"""Charts on the screen, filling the widget, in its light or dark colours."""

from collections.abc import Sequence
from functools import partial
from typing import override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QPen,
    QRegion,
)
from PySide6.QtWidgets import QFrame, QWidget

from misheard.core.arrays import Bools
from misheard.core.charts.model import Chart, Heatmap, Plot, Series
from misheard.core.text import plain
from misheard.gui.charts.page import Page
from misheard.gui.charts.screen import MARGIN, Screen
from misheard.gui.jobs import Runner

# Plots with more are drawn in a job. Heatmaps never are: pointing needs their layout at once.
_MOST_POINTS_AT_ONCE = 1000


class _Picture(pg.GraphicsObject):  # type: ignore[misc]
    """The drawn charts, under the marks of the selection and the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.outlines: list[tuple[QRegion, QPen]] = []

    @override
    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.drawImage(0, 0, self.image)
        for region, pen in self.outlines:
            painter.strokePath(_outline(region), pen)


def _outline(region: QRegion) -> QPainterPath:
    path = QPainterPath()
    path.addRegion(region)
    return path.simplified()


class ChartCanvas(pg.GraphicsView):  # type: ignore[misc]
    """Pointing and selecting apply to the first chart, if it is a heatmap."""

    # The cell under the pointer, or -1, -1.
    hovered = Signal(int, int)
    # The cells that were clicked or dragged over, as a mask.
    picked = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        self._charts: Sequence[Chart] = ()
        self._message = ""
        # For the charts that are shown next, as in `FigureStyle`.
        self.shade_max: float | None = None
        self._page: Page | None = None
        # What the picture was last drawn for. It is drawn again only when it is next painted.
        self._drawn_for: object = None
        self._hover = self._anchor = (-1, -1)
        self._selection: Bools | None = None
        self._kept: Bools | None = None
        super().__init__(parent, background=None)
        # pyqtgraph's own exporters are not fit for papers, so its menu must never appear.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setPalette(QPalette())
        self.viewport().setAutoFillBackground(False)
        self.setMinimumSize(160, 140)
        self.setAccessibleName("Chart")
        self._runner = Runner(self)
        self._picture = _Picture()
        self.addItem(self._picture)

    @property
    def charts(self) -> Sequence[Chart]:
        return self._charts

    @property
    def message(self) -> str:
        return self._message

    @override
    def sizeHint(self) -> QSize:
        return QSize(460, 380)

    def show_charts(self, charts: Sequence[Chart]) -> None:
        self._show(charts, "")

    def show_message(self, message: str) -> None:
        """Marked text in place of the charts."""
        self._show((), plain(message))

    def _show(self, charts: Sequence[Chart], message: str) -> None:
        self._charts, self._message, self._drawn_for = charts, message, None
        self._runner.cancel()
        self._picture.setOpacity(1)
        self.setAccessibleDescription(message or ", ".join(plain(c.title) for c in charts[:9]))
        self.viewport().update()

    def mark_stale(self) -> None:
        """Fade the charts until new ones are shown."""
        self._picture.setOpacity(0.3)

    def set_hover(self, row: int, column: int) -> None:
        if (row, column) != self._hover:
            self._hover = (row, column)
            self.viewport().update()

    def set_selection(self, mask: Bools | None) -> None:
        self._selection = mask
        self.viewport().update()

    def cell_box(self, row: int, column: int) -> QRectF:
        """In the widget's pixels. Empty unless a heatmap is shown."""
        area, (rows, columns) = self._area(), self._shape()
        width, height = area.width() / max(columns, 1), area.height() / max(rows, 1)
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def _shape(self) -> tuple[int, ...]:
        first = self._charts[0] if self._charts else None
        return first.values.shape if isinstance(first, Heatmap) else (0, 0)

    def _area(self) -> QRectF:
        self._refresh()
        if self._page is None or not any(self._shape()):
            return QRectF()
        area, scale = self._page.areas[0], self.logicalDpiX() / 72
        return QRectF(area.topLeft() * scale + QPointF(MARGIN, MARGIN), area.size() * scale)

    def _cell_at(self, point: QPointF, nearest: bool = False) -> tuple[int, int]:
        area, (rows, columns) = self._area(), self._shape()
        if area.isEmpty() or not (nearest or area.contains(point)):
            return -1, -1
        row = int((point.y() - area.top()) / area.height() * rows)
        column = int((point.x() - area.left()) / area.width() * columns)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell, keys = self._cell_at(event.position()), event.modifiers()
        self._kept = None
        if event.button() != Qt.MouseButton.LeftButton or cell == (-1, -1):
            return
        if not keys & Qt.KeyboardModifier.ShiftModifier or self._anchor == (-1, -1):
            self._anchor = cell
        self._kept = np.zeros(self._shape(), bool)
        if (
            keys & Qt.KeyboardModifier.ControlModifier
            and (selected := self._selected()) is not None
        ):
            self._kept |= selected
        self._pick(cell)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position(), nearest=self._kept is not None)
        if cell != self._hover:
            self._point_at(cell)
            self._pick(cell)

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._kept = None

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self._point_at((-1, -1))

    @override
    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def _point_at(self, cell: tuple[int, int]) -> None:
        self.set_hover(*cell)
        self.hovered.emit(*cell)

    def _pick(self, cell: tuple[int, int]) -> None:
        """The block from the anchor to this cell, while the button is down."""
        if self._kept is not None and self._kept.shape == self._shape():
            (top, bottom), (left, right) = map(sorted, zip(self._anchor, cell, strict=True))
            mask = self._kept.copy()
            mask[top : bottom + 1, left : right + 1] = True
            self.picked.emit(mask)

    def _selected(self) -> Bools | None:
        fits = self._selection is not None and self._selection.shape == self._shape()
        return self._selection if fits else None

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._refresh()
        self._picture.outlines = self._outlines() if self._page else []
        super().paintEvent(event)

    def _outlines(self) -> list[tuple[QRegion, QPen]]:
        palette, outlines = self.palette(), []
        if (selected := self._selected()) is not None:
            region = self._region(selected)
            # A rim of the background sets the line off from every shade.
            outlines += [(region, QPen(palette.base(), 4)), (region, QPen(palette.text(), 2))]
        if all(0 <= at < size for at, size in zip(self._hover, self._shape(), strict=True)):
            area, cell = self._area(), self.cell_box(*self._hover)
            row = QRectF(area.left(), cell.top(), area.width(), cell.height())
            column = QRectF(cell.left(), area.top(), cell.width(), area.height())
            pen = QPen(palette.link(), 1)
            outlines += [(QRegion(box.toRect()), pen) for box in (row, column)]
        return outlines

    def _region(self, mask: Bools) -> QRegion:
        """A box for each run of cells, in each band of rows that are selected alike."""
        region, area = QRegion(), self._area()
        xs = np.linspace(area.left(), area.right(), mask.shape[1] + 1).round().astype(int).tolist()
        ys = np.linspace(area.top(), area.bottom(), len(mask) + 1).round().astype(int).tolist()
        starts = [0, *(np.flatnonzero((mask[1:] != mask[:-1]).any(axis=1)) + 1).tolist()]
        for top, bottom in zip(starts, [*starts[1:], len(mask)], strict=True):
            edges = np.flatnonzero(np.diff(mask[top], prepend=False, append=False))
            for left, right in edges.reshape(-1, 2).tolist():
                width, height = max(xs[right] - xs[left], 1), max(ys[bottom] - ys[top], 1)
                region |= QRegion(xs[left], ys[top], width, height)
        return region

    def _refresh(self) -> None:
        paper, ink = self.palette().base().color(), self.palette().text().color()
        ratio, dpi, em = self.devicePixelRatioF(), self.logicalDpiX(), self.font().pointSizeF()
        screen = Screen(self.size(), ratio, dpi, em, paper, ink, self.shade_max)
        if screen == self._drawn_for:
            return
        self._drawn_for = screen
        work = partial(screen.picture, self._charts, self._message)
        if _points_in(self._charts) > _MOST_POINTS_AT_ONCE:
            self.mark_stale()
            self._runner.start(work, self._receive, self.show_message)
        else:
            self._picture.image, self._page = work()

    def _receive(self, drawn: tuple[QImage, Page | None]) -> None:
        self._picture.image, self._page = drawn
        self._picture.setOpacity(1)
        self.viewport().update()


def _points_in(charts: Sequence[Chart]) -> int:
    layers = (layer for chart in charts if isinstance(chart, Plot) for layer in chart.layers)
    return sum(len(layer.x) for layer in layers if isinstance(layer, Series))

"""A drawing onto a QPainter: the one path to the screen and to every file."""

import math
import threading
from collections import defaultdict
from functools import lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from misheard.gui.charts.drawing import Cells, Colour, Drawing, Label, Shape, rectangles
from misheard.gui.charts.lettering import SHAPING_SIZE, Text, shaping_font

# "screen" keeps to whole pixels. "outlines" turns text into shapes, and "text" leaves it as text.
Medium = Literal["screen", "outlines", "text"]

# Viewers show a hairline of paper between shapes that merely touch.
_SEAM = 0.3
# Threads share cached paths, which Qt changes when it first paints them.
_ONE_AT_A_TIME = threading.Lock()


def paint(painter: QPainter, drawing: Drawing, medium: Medium) -> None:
    """The painter's unit must be the point."""
    with _ONE_AT_A_TIME:
        _paint(painter, drawing, medium)


def _paint(painter: QPainter, drawing: Drawing, medium: Medium) -> None:
    page = painter.transform()
    parts = list(drawing.walk())
    for part, x, y in parts:
        if part.shapes:
            painter.save()
            painter.translate(x, y)
            _paint_shapes(painter, part, medium)
            painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for part, x, y in parts:
        if medium == "screen":
            painter.resetTransform()
            _stamp_labels(painter, part.labels, x, y, page.m11())
            continue
        for label in part.labels:
            painter.setTransform(page)
            painter.translate(x + label.x, y + label.y)
            _paint_text(painter, label.text, label.colour, label.turned, medium == "text")
    painter.setTransform(page)


def _paint_shapes(painter: QPainter, drawing: Drawing, medium: Medium) -> None:
    if drawing.clip is not None:
        painter.setClipRect(drawing.clip)
    for shape in drawing.shapes:
        if isinstance(shape, Cells):
            _paint_cells(painter, shape)
        elif not shape.path.isEmpty():
            snapped = shape.square and medium == "screen"
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not snapped)
            if shape.fill is not None:
                painter.fillPath(shape.path, QColor.fromRgba(shape.fill))
            if shape.stroke is not None:
                painter.strokePath(shape.path, _pen(shape, shape.stroke))


def _pen(shape: Shape, colour: Colour) -> QPen:
    pen = QPen(QColor.fromRgba(colour), shape.width)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap if shape.square else Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin if shape.square else Qt.PenJoinStyle.RoundJoin)
    if shape.dashes:
        pen.setDashPattern(list(shape.dashes))
    return pen


def _paint_cells(painter: QPainter, cells: Cells) -> None:
    rows, columns = cells.colours.shape
    if isinstance(painter.device(), QImage):
        pixels = np.ascontiguousarray(cells.colours)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(cells.box, QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32))
        return
    box = cells.box
    width, height = box.width() / columns, box.height() / rows
    seam = min(_SEAM, width / 4, height / 4)
    runs: dict[Colour, list[QRectF]] = defaultdict(list)
    for row, colours in enumerate(cells.colours):
        starts = np.flatnonzero(np.diff(colours, prepend=~colours[0])).tolist()
        for start, end in zip(starts, [*starts[1:], columns], strict=True):
            left, top = box.left() + start * width, box.top() + row * height
            run = QRectF(left, top, (end - start) * width + seam, height + seam)
            runs[int(colours[start])].append(run & box)
    for colour, boxes in runs.items():
        path = rectangles(boxes)
        path.setFillRule(Qt.FillRule.WindingFill)
        painter.fillPath(path, QColor.fromRgba(colour))


def _paint_text(painter: QPainter, text: Text, colour: Colour, turned: bool, live: bool) -> None:
    if turned:
        painter.rotate(-90)
    if not live:
        painter.fillPath(text.outline, QColor.fromRgba(colour))
        return
    painter.setPen(QColor.fromRgba(colour))
    origin = painter.transform()
    for run in text.runs:
        painter.setTransform(origin)
        painter.translate(run.x, run.y)
        painter.scale(run.font.size / SHAPING_SIZE, run.font.size / SHAPING_SIZE)
        painter.setFont(shaping_font(run.font))
        painter.drawText(QPointF(), run.string)


def _stamp_labels(painter: QPainter, labels: list[Label], x: float, y: float, scale: float) -> None:
    """Each text is drawn once and then copied, so that a thousand numbers take milliseconds."""
    for text, right, down, colour, turned in labels:
        image, left, top = _stamp(text, colour, turned, scale)
        painter.drawImage(round((x + right) * scale) + left, round((y + down) * scale) + top, image)


@lru_cache(maxsize=4096)
def _stamp(text: Text, colour: Colour, turned: bool, scale: float) -> tuple[QImage, int, int]:
    """The text's picture, and the offset of its corner from the text's origin."""
    box = Label(text, 0, 0, colour, turned).box
    left, top = math.floor(box.left() * scale) - 1, math.floor(box.top() * scale) - 1
    width, height = (math.ceil(side * scale) + 3 for side in (box.width(), box.height()))
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    # A baseline between two rows of pixels would blur.
    baseline = text.runs[0].y * scale if text.runs else 0.0
    nudge = round(baseline) - baseline
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-left + nudge * turned, -top + nudge * (not turned))
        painter.scale(scale, scale)
        _paint_text(painter, text, colour, turned, live=False)
    return image, left, top

"""Symbols, bars and hatching, as plots and their legends both draw them."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform

from misheard.gui.charts.drawing import Colour, Shape, disc, lines, polyline, rectangles
from misheard.gui.charts.look import Look, Pen, mix

# In ems.
SYMBOL_RADIUS = 0.27
DOT_RADIUS = 0.14
LINE_WIDTH = 0.125
_HATCH_SPACING = 0.4

# The angle of the first corner and the radius of each, chosen so that all look equally large.
_CORNERS = {
    "square": (45, [1.25] * 4),
    "triangle": (-90, [1.35] * 3),
    "diamond": (0, [1.3] * 4),
    "wedge": (90, [1.35] * 3),
    "cross": (-18, [1.3, 1.3, 0.55] * 4),
    "star": (-90, [1.5, 0.65] * 5),
}


def symbol(pen: Pen, x: float, y: float, radius: float) -> Shape:
    path = QTransform(radius, 0, 0, radius, x, y).map(_unit_symbol(pen.symbol))
    return Shape(path, pen.centre, pen.colour)


def dot(pen: Pen, x: float, y: float, doubtful: bool, look: Look) -> Shape:
    colour = look.tone(0.5) if look.grey else mix(pen.colour, look.ink, 0.4 * look.dark)
    if doubtful:
        return Shape(disc(x, y, DOT_RADIUS * look.em), look.paper, colour)
    return Shape(disc(x, y, DOT_RADIUS * look.em), colour)


def bar(pen: Pen, box: QRectF, look: Look) -> list[Shape]:
    outline = rectangles([box])
    shapes = [Shape(outline, pen.bar, square=True)]
    if pen.hatch:
        shapes.append(_hatching(box, pen.hatch, look.ink, look.em))
    if look.grey and min(box.width(), box.height()) > 1:
        shapes.append(Shape(outline, stroke=look.ink, square=True))
    return shapes


def _hatching(box: QRectF, strokes: str, colour: Colour, em: float) -> Shape:
    """Real lines, because Qt writes its brush patterns into a PDF as bitmaps."""
    left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    spacing, ends = _HATCH_SPACING * em, []
    if "-" in strokes:
        ends += [(left, y, right, y) for y in _multiples(top, bottom, spacing / 1.4)]
    for total in _multiples(left + top, right + bottom, spacing):
        x0, x1 = max(left, total - bottom), min(right, total - top)
        if "/" in strokes:
            ends.append((x0, total - x0, x1, total - x1))
        if "\\" in strokes:
            ends.append((left + right - x0, total - x0, left + right - x1, total - x1))
    return Shape(lines(ends), stroke=colour)


def flag(right: float, top: float, size: float, colour: Colour) -> Shape:
    """The turned-down corner of a marked cell, set in so that it shows against the paper too."""
    right, top = right - size / 6, top + size / 6
    return Shape(polyline([(right - size, top), (right, top), (right, top + size)], True), colour)


def minus(x: float, y: float, cell: float, colour: Colour) -> Shape:
    """Marks a negative cell where there is neither colour nor a number to say so."""
    half = min(0.22 * cell, 3.0)
    return Shape(lines([(x - half, y, x + half, y)]), stroke=colour, width=0.7)


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step), math.ceil(high / step))]


@cache
def _unit_symbol(name: str) -> QPainterPath:
    if name == "circle":
        return disc(0, 0, 1)
    start, radii = _CORNERS[name]
    angles = np.radians(start + np.linspace(0, 360, len(radii), endpoint=False))
    return polyline(zip(radii * np.cos(angles), radii * np.sin(angles), strict=True), closed=True)

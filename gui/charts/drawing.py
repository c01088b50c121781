"""A laid-out chart: shapes, cells and labels, in points, with y running down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from misheard.gui.charts.lettering import Text

# 0xAARRGGBB, which numpy, QImage and QColor all take.
type Colour = int
type Colours = NDArray[np.uint32]

POINTS_PER_MM = 72 / 25.4
# The thinnest line that journals accept.
HAIRLINE = 0.5


class Shortfall(Enum):
    """What had to give way for lack of room."""

    NO_NUMBERS = "The numbers in the cells are left out."
    SMALL_NUMBERS = "The numbers are set smaller than the other text."
    NO_TOTALS = "The totals are left out."
    FEWER_LABELS = "Some of the categories' labels are left out."
    SMALL_LABELS = "The categories' labels are set smaller than the other text."
    NO_POINT_LABELS = "Some of the labels beside the values are left out."
    SHORTENED = "Some long labels or titles are shortened."
    NO_LEGEND = "The keys of the legend are left out."
    BLOCKS = "Neighbouring cells are drawn as one, in the shade of the largest."


class Shape(NamedTuple):
    path: QPainterPath
    fill: Colour | None = None
    stroke: Colour | None = None
    width: float = HAIRLINE
    # Dash and gap lengths, in line widths.
    dashes: tuple[float, ...] = ()
    # All level and upright lines, which a screen shows best on whole pixels.
    square: bool = False


class Cells(NamedTuple):
    """A box evenly divided among rows and columns of colours."""

    box: QRectF
    colours: Colours


class Label(NamedTuple):
    """Text with its origin at (x, y). Turned text reads upwards."""

    text: Text
    x: float
    y: float
    colour: Colour
    turned: bool = False

    @property
    def box(self) -> QRectF:
        text = self.text
        if self.turned:
            return QRectF(self.x - text.above, self.y - text.width, text.height, text.width)
        return QRectF(self.x, self.y - text.above, text.width, text.height)


@dataclass(eq=False)
class Drawing:
    """Shapes are painted in order, then the parts' shapes, then all labels."""

    shapes: list[Shape | Cells] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    parts: list[tuple[Drawing, float, float]] = field(default_factory=list)
    shortfalls: set[Shortfall] = field(default_factory=set)
    # Cuts off this drawing's own shapes.
    clip: QRectF | None = None

    def place(self, part: Drawing, x: float = 0.0, y: float = 0.0) -> None:
        self.parts.append((part, x, y))
        self.shortfalls |= part.shortfalls

    def write(self, text: Text, x: float, y: float, colour: Colour, turned: bool = False) -> None:
        self.labels.append(Label(text, x, y, colour, turned))
        if text.shortened:
            self.shortfalls.add(Shortfall.SHORTENED)

    def walk(self, x: float = 0.0, y: float = 0.0) -> Iterator[tuple[Drawing, float, float]]:
        """This drawing and all within it, each with its offset."""
        yield self, x, y
        for part, right, down in self.parts:
            yield from part.walk(x + right, y + down)

    @cached_property
    def bounds(self) -> QRectF:
        """Around everything. Ask only once the drawing is complete."""
        bounds = QRectF()
        for shape in self.shapes:
            bounds |= shape.box if isinstance(shape, Cells) else shape.path.boundingRect()
        for label in self.labels:
            bounds |= label.box
        for part, x, y in self.parts:
            bounds |= part.bounds.translated(x, y)
        return bounds


def lines(ends: Iterable[Iterable[float]]) -> QPainterPath:
    """Separate strokes, each given as x0, y0, x1, y1."""
    path = QPainterPath()
    for x0, y0, x1, y1 in ends:
        path.moveTo(x0, y0)
        path.lineTo(x1, y1)
    return path


def polyline(points: Iterable[Iterable[float]], closed: bool = False) -> QPainterPath:
    path = QPainterPath()
    for index, (x, y) in enumerate(points):
        (path.lineTo if index else path.moveTo)(x, y)
    if closed:
        path.closeSubpath()
    return path


def rectangles(boxes: Iterable[QRectF]) -> QPainterPath:
    path = QPainterPath()
    for box in boxes:
        path.addRect(box)
    return path


def disc(x: float, y: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(x - radius, y - radius, 2 * radius, 2 * radius)
    return path


def rules(ends: Iterable[Iterable[float]], colour: Colour, width: float = HAIRLINE) -> Shape:
    """Level and upright lines."""
    return Shape(lines(ends), stroke=colour, width=width, square=True)

"""The data of a plot: bars, points, lines, whiskers, segments and regions."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from misheard.core.arrays import Bools, Floats
from misheard.core.charts.model import Plot, Regions, Segments, Series
from misheard.gui.charts.drawing import HAIRLINE, Cells, Drawing, Shape, lines, polyline
from misheard.gui.charts.lettering import shape
from misheard.gui.charts.look import Look, Pen, mix, translucent
from misheard.gui.charts.placement import Caption, place_captions
from misheard.gui.charts.symbols import LINE_WIDTH, SYMBOL_RADIUS, bar, dot, symbol

# From values on the two axes to rows of x, y on the page.
type Projection = Callable[[Floats, Floats], Floats]

SEGMENT_DASHES = (4.0, 3.0)
BAND_OPACITY = 0.16
WHISKER_WIDTH = 0.6
# The share of a category's width that its bars take, and the widest bar in ems.
GROUP_WIDTH, WIDEST_BAR = 0.76, 2.6
# Symbols shrink when there are more than this.
_MANY_POINTS = 150
_REGION_NAME_SIZE = 1.4
_ORDER = ("bars", "dots", "curve", "line", "points", "ticks")


class LayerPainter:
    """Draws one plot's layers into an area, keeping track of what labels must stay clear of."""

    def __init__(
        self, plot: Plot, project: Projection, base: float, pens: Mapping[str, Pen], look: Look
    ) -> None:
        """Bars rise from the value `base`."""
        self._plot, self._project, self._base = plot, project, base
        self._pens, self._look = pens, look
        self._series = [layer for layer in plot.layers if isinstance(layer, Series)]
        self._drawing = Drawing()
        self._solid: list[Floats] = [np.empty((0, 4))]
        self._strokes: list[Floats] = [np.empty((0, 4))]
        self._captions: list[Caption] = []
        count = sum(len(series.x) for series in self._series if series.form in ("points", "line"))
        shrink = np.clip((_MANY_POINTS / max(count, 1)) ** 0.3, 0.5, 1)
        self._radius = float(SYMBOL_RADIUS * look.em * shrink)
        self._slot, self._shifts = self._side_by_side()

    def draw(self, area: QRectF, clipped: bool) -> Drawing:
        for layer in self._plot.layers:
            if isinstance(layer, Regions):
                self._regions(layer)
        for layer in self._plot.layers:
            if isinstance(layer, Segments):
                self._segments(layer)
        for series in sorted(self._series, key=_stacking):
            self._draw_series(series)
        for layer in self._plot.layers:
            if isinstance(layer, Regions) and layer.centres is not None:
                self._name_regions(layer.names, layer.centres, area)
        self._drawing.clip = area if clipped else None
        reach = area.adjusted(-1, -1, 1, 1)
        captions = [caption for caption in self._captions if reach.intersects(caption.anchor)]
        solid, strokes = np.vstack(self._solid), np.vstack(self._strokes)
        self._drawing.place(place_captions(captions, solid, strokes, area, self._look))
        return self._drawing

    def _side_by_side(self) -> tuple[float, dict[str, float]]:
        """The width of one bar's slot and each name's shift, in units of x."""
        standing = [series for series in self._series if series.form in ("bars", "points")]
        places: dict[str, set[float]] = {}
        for series in standing:
            if self._plot.x.categories or series.form == "bars":
                places.setdefault(series.name, set()).update(series.x.tolist())
        taken = sorted(set().union(*places.values()))
        step = (
            1.0 if self._plot.x.categories else min((b - a for a, b in pairwise(taken)), default=1)
        )
        count = len(places) if sum(map(len, places.values())) > len(taken) else 1
        unit = float(np.hypot(*np.diff(self._project(np.array([0, step]), np.ones(2)), axis=0)[0]))
        widest = (WIDEST_BAR if any(s.form == "bars" for s in standing) else 1.3) * self._look.em
        slot = step * float(np.fmin(GROUP_WIDTH / count, widest / unit))
        return slot, {name: (i % count - (count - 1) / 2) * slot for i, name in enumerate(places)}

    def _draw_series(self, series: Series) -> None:
        look, add = self._look, self._drawing.shapes.append
        pen = look.emphasis if series.emphasis else self._pens[series.name]
        x = series.x + self._shifts.get(series.name, 0.0)
        points = self._project(x, series.y)
        known = _known(points)
        boxes = np.hstack([points - self._radius * 1.3, points + self._radius * 1.3])
        if series.form == "ticks":
            half = 0.5 * self._slot
            ends = np.hstack([self._project(x - half, series.y), self._project(x + half, series.y)])
            add(
                Shape(
                    lines(ends[known].tolist()), stroke=look.ink, width=1.2 * LINE_WIDTH * look.em
                )
            )
            boxes = _boxes(ends[:, :2], ends[:, 2:], HAIRLINE)
        elif series.form == "bars":
            half = 0.46 * self._slot
            foot = self._project(x - half, np.full(len(x), self._base))
            boxes = _boxes(foot, self._project(x + half, series.y), 0)
            for box in boxes[known].tolist():
                self._drawing.shapes += bar(pen, _rectangle(box), look)
        reach = boxes
        if series.low is not None and series.high is not None:
            low, high = self._project(x, series.low), self._project(x, series.high)
            if series.form == "curve":
                self._band(low, high, pen)
            else:
                colour = look.ink if series.form in ("bars", "ticks") else pen.colour
                whiskers = self._whiskers(low, high, colour)
                starts, ends = np.fmin(boxes, whiskers), np.fmax(boxes, whiskers)
                reach = np.hstack([starts[:, :2], ends[:, 2:]])
        if series.form in ("line", "curve"):
            dashes = pen.dashes if look.grey or series.form == "curve" else ()
            width = LINE_WIDTH * look.em * (1.3 if series.emphasis else 1)
            for run in _unbroken(points):
                add(Shape(polyline(run.tolist()), stroke=pen.colour, width=width, dashes=dashes))
                self._strokes.append(np.hstack([run[:-1], run[1:]]))
        if series.form in ("line", "points"):
            radius = self._radius * (1.15 if series.emphasis else 1)
            self._drawing.shapes += [symbol(pen, a, b, radius) for a, b in points[known].tolist()]
        if series.form == "dots":
            doubtful = np.zeros(len(x), bool) if series.doubtful is None else series.doubtful
            for (a, b), is_open in zip(points[known].tolist(), doubtful[known], strict=True):
                add(dot(pen, a, b, is_open, look))
        if series.form != "curve":
            self._solid.append(reach[known])
        for index, label in enumerate(series.labels):
            if label and known[index]:
                self._captions.append(self._caption(label, series, index, boxes, reach))

    def _caption(
        self, label: str, series: Series, index: int, own: Floats, reach: Floats
    ) -> Caption:
        if series.form != "bars":
            return Caption(label, _rectangle(own[index]))
        at = np.full(2, series.x[index])
        foot, tip = self._project(at, np.array([self._base, series.y[index]]))
        if (foot == tip).all():
            foot, tip = self._project(at, np.array([self._base, self._base + 1]))
        across, down = np.sign(tip - foot).astype(int).tolist()
        return Caption(label, _rectangle(reach[index]).adjusted(-1, 0, 1, 0), (across, down))

    def _whiskers(self, low: Floats, high: Floats, colour: int) -> Floats:
        """Draws them, and gives the box of each."""
        known = _known(low + high)
        cap = np.abs(np.sign(high - low))[:, ::-1] * 0.7 * self._radius
        ends = [
            np.hstack(pair)
            for pair in ((low, high), (low - cap, low + cap), (high - cap, high + cap))
        ]
        path = lines(np.vstack([strokes[known] for strokes in ends]).tolist())
        self._drawing.shapes.append(Shape(path, stroke=colour, width=WHISKER_WIDTH, square=True))
        return _boxes(low - cap, high + cap, HAIRLINE)

    def _band(self, low: Floats, high: Floats, pen: Pen) -> None:
        for run in _unbroken(np.hstack([low, high])):
            outline = polyline([*run[:, :2].tolist(), *run[::-1, 2:].tolist()], closed=True)
            self._drawing.shapes.append(Shape(outline, translucent(pen.colour, BAND_OPACITY)))

    def _segments(self, segments: Segments) -> None:
        look, ends = self._look, segments.ends.reshape(-1, 4)
        starts, tips = self._project(ends[:, 0], ends[:, 1]), self._project(ends[:, 2], ends[:, 3])
        weights = np.full(len(ends), 0.15) if segments.weights is None else segments.weights
        colour, dashes = segment_colour(segments, look), SEGMENT_DASHES if segments.dashed else ()
        for start, tip, weight in zip(starts, tips, weights.tolist(), strict=True):
            if not np.isfinite(start + tip + weight).all():
                continue
            width = HAIRLINE + 0.15 * look.em * weight
            if segments.arrows:
                self._drawing.shapes += arrow(start, tip, width, 1.7 * self._radius, colour)
            else:
                square = not dashes and bool((start == tip).any())
                path = lines([(*start, *tip)])
                self._drawing.shapes.append(Shape(path, None, colour, width, dashes, square))
            self._strokes.append(np.hstack([start, tip])[np.newaxis])

    def _regions(self, regions: Regions) -> None:
        look = self._look
        corners = self._project(regions.x[[0, -1]], regions.y[[0, -1]])
        box = _rectangle(_boxes(corners[:1], corners[1:], 0)[0])
        flip_x, flip_y = np.where(corners[0] > corners[1], -1, 1).tolist()
        winners = regions.winners[::flip_y, ::flip_x]
        if not look.grey:
            tints = [mix(look.paper, self._pens[name].colour, 0.16) for name in regions.names]
            self._drawing.shapes.append(Cells(box, np.array(tints, np.uint32)[winners]))
        self._drawing.shapes.append(Shape(lines(_borders(winners, box)), stroke=look.tone(0.5)))

    def _name_regions(self, names: Sequence[str], centres: Floats, area: QRectF) -> None:
        """Each on a plate that clears the points. One with no room is left to the legend."""
        look = self._look
        font = look.font.bolder().sized(_REGION_NAME_SIZE * look.em)
        taken: list[QRectF] = []
        for name, (x, y) in zip(names, self._project(*centres.T).tolist(), strict=True):
            text = shape(name, font)
            width = max(text.width + 0.4 * look.em, 1.15 * font.size)
            height = max(text.height, 1.15 * font.size)
            box = QRectF(x - width / 2, y - height / 2, width, height)
            if area.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                plate = QPainterPath()
                plate.addRoundedRect(box, height / 2, height / 2)
                self._drawing.shapes.append(Shape(plate, look.paper, self._pens[name].colour))
                self._drawing.write(text, x - text.width / 2, y, look.ink)


def _stacking(series: Series) -> tuple[bool, int]:
    return series.emphasis and series.form != "bars", _ORDER.index(series.form)


def segment_colour(segments: Segments, look: Look) -> int:
    return look.tone(0.5 if segments.arrows or segments.dashed else 0.85)


def arrow(start: Floats, tip: Floats, width: float, clearance: float, colour: int) -> list[Shape]:
    """Stops short of both ends, and keeps to its right so that the arrow back has room."""
    length, head = float(np.hypot(*(tip - start))), 2.2 + 1.6 * width
    if length < 2 * clearance + head:
        return []
    along = (tip - start) / length
    side = np.array([-along[1], along[0]])
    aside = side * (0.3 * clearance + width / 2) * (clearance > 0)
    start, tip = start + along * clearance + aside, tip - along * clearance + aside
    neck = tip - along * head
    barbs = [neck + side * head * 0.38, tip, neck - side * head * 0.38]
    shaft = lines([(*start, *(neck + along * 0.2))])
    return [Shape(shaft, stroke=colour, width=width), Shape(polyline(barbs, closed=True), colour)]


def _borders(winners: np.ndarray, box: QRectF) -> list[list[float]]:
    """Marching squares: in each square of four neighbours, joins the sides on which they differ."""
    a, b, c, d = winners[:-1, :-1], winners[:-1, 1:], winners[1:, :-1], winners[1:, 1:]
    crossed = np.stack([a != b, a != c, b != d, c != d], axis=-1)
    sides = np.array([(0.5, 0), (0, 0.5), (1, 0.5), (0.5, 1)])
    step = np.array([box.width(), box.height()]) / winners.shape[::-1]
    ends = []
    for row, column in np.argwhere(crossed.any(axis=-1)).tolist():
        points = (sides[crossed[row, column]] + (column + 0.5, row + 0.5)) * step
        points += (box.left(), box.top())
        ends += [[*points[0], *point] for point in points[1:]]
    return ends


def _known(points: Floats) -> Bools:
    return np.asarray(np.isfinite(points).all(axis=1))


def _unbroken(points: Floats) -> list[Floats]:
    """The stretches of at least two points between missing ones."""
    known = _known(points)
    stretches = np.split(np.arange(len(points)), np.flatnonzero(np.diff(known)) + 1)
    return [points[stretch] for stretch in stretches if len(stretch) > 1 and known[stretch[0]]]


def _boxes(corners: Floats, opposite: Floats, margin: float) -> Floats:
    return np.hstack(
        [np.minimum(corners, opposite) - margin, np.maximum(corners, opposite) + margin]
    )


def _rectangle(box: Floats | list[float]) -> QRectF:
    return QRectF(QPointF(box[0], box[1]), QPointF(box[2], box[3]))

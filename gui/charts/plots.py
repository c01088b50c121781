"""A plot as a panel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.arrays import Floats
from misheard.core.charts.model import Plot, Regions, Scale, Segments, Series
from misheard.gui.charts.axes import Axis, axis_for
from misheard.gui.charts.brackets import drawn_brackets
from misheard.gui.charts.categories import are_symbols, fit_upright, widest
from misheard.gui.charts.drawing import Drawing, Shape, rectangles, rules
from misheard.gui.charts.layers import GROUP_WIDTH, WIDEST_BAR, LayerPainter
from misheard.gui.charts.lettering import shape, wrap
from misheard.gui.charts.look import Look, Pen
from misheard.gui.charts.panel import Slot, add_axis_title
from misheard.gui.charts.plot_keys import pens_for, plot_keys

# Height over width.
_ASPECT, _REGIONS_ASPECT = 0.66, 0.85
_FLATTEST_MAP = 0.6
# In ems.
_TALLEST = 26.0
# Two of these don't fit one column of a journal, so there they are stacked.
_NARROWEST = 14.0
_TALLEST_ON_ITS_SIDE = 70.0


def plot_panels(plots: Sequence[Plot], look: Look) -> list[PlotPanel]:
    """Axes of the same quantity share their span, unless the style says not."""
    pens = pens_for(plots, look)
    keys = plot_keys(plots, pens, look)
    panels = []
    for plot in plots:
        peers = plots if look.style.shared_scales else [plot]
        x = _axis([peer for peer in peers if _alike(peer.x, plot.x)], "x", look)
        y = _axis([peer for peer in peers if _alike(peer.y, plot.y)], "y", look)
        if plot.equal_units:
            x, y = x.spanning(y.high - y.low), y.spanning(_FLATTEST_MAP * (x.high - x.low))
        panels.append(PlotPanel(plot, x, y, pens, keys, look))
    for panel in panels:
        panel.fellows = panels
    return panels


def _alike(one: Scale, other: Scale) -> bool:
    return replace(one, includes=(), categories=tuple(one.categories)) == replace(
        other, includes=(), categories=tuple(other.categories)
    )


def _axis(plots: Sequence[Plot], name: Literal["x", "y"], look: Look) -> Axis:
    scale: Scale = getattr(plots[0], name)
    layers = [layer for plot in plots for layer in plot.layers]
    series = [layer for layer in layers if isinstance(layer, Series)]
    includes = [value for plot in plots for value in getattr(plot, name).includes]
    has_bars = any(layer.form == "bars" for layer in series)
    has_regions = any(isinstance(layer, Regions) for layer in layers)
    if has_bars and name == "y":
        includes.append(0.0)
    values = np.concatenate([np.empty(0), *(_values(layer, name) for layer in layers)])
    rounded = name == "y" and not (plots[0].equal_units or has_regions or scale.hidden)
    axis = axis_for(replace(scale, includes=tuple(sorted(set(includes)))), values, rounded)
    style, em = look.style, look.em
    axis = axis.limited(getattr(style, f"{name}_min"), getattr(style, f"{name}_max"))
    if scale.categories or has_regions:
        return axis
    labelled = any(any(layer.labels) for layer in series)
    if name == "x" or plots[0].equal_units:
        margin = (2.0 if has_bars else 1.7 if labelled else 0.8) * em
        return replace(axis, margins=(margin, margin))
    stands = axis.low == 0 and (has_bars or any(isinstance(it, Segments) for it in layers))
    end = (1.3 if labelled else 0.45) * em
    return replace(axis, margins=(0.0 if stands else end if has_bars else 0.45 * em, end))


def _values(layer: Series | Segments | Regions, name: Literal["x", "y"]) -> Floats:
    if isinstance(layer, Segments):
        return layer.ends.reshape(-1, 2)[:, "xy".index(name)]
    if name == "x":
        return layer.x
    bounds = (layer.low, layer.high) if isinstance(layer, Series) else ()
    return np.concatenate([layer.y, *(bound for bound in bounds if bound is not None)])


class PlotPanel:
    """A plot whose categories' names don't fit under it is laid on its side."""

    def __init__(
        self, plot: Plot, x: Axis, y: Axis, pens: Mapping[str, Pen], keys: list[Drawing], look: Look
    ) -> None:
        self._plot, self._x, self._y = plot, x, y
        self._pens, self._keys, self._look = pens, keys, look
        self._series = [layer for layer in plot.layers if isinstance(layer, Series)]
        self._categories = tuple(plot.x.categories)
        self._standing = max(1, len({s.name for s in self._series if s.form in ("bars", "points")}))
        self._has_regions = any(isinstance(layer, Regions) for layer in plot.layers)
        labels = [label for s in self._series if s.form == "bars" for label in s.labels[:100]]
        self._widest_label = max((shape(label, look.font).width for label in labels), default=0.0)
        self._on_its_side = False
        # All the figure's plots, with which it keeps its height and its left title in line.
        self.fellows: Sequence[PlotPanel] = [self]

    @property
    def least_width(self) -> float:
        em, remark = self._look.em, shape(self._plot.remark, self._look.font)
        names = min(widest(self._categories, self._look.font), 3.5 * em) if self._categories else 0
        marks = len(self._categories) * max(1.3 * names, 1.3 * em, 0.7 * self._standing * em)
        least = (16 if self._plot.equal_units or self._has_regions else _NARROWEST) * em
        return 3.5 * em + max(marks, least, remark.width / 2)

    def size(self, width: float, height: float | None) -> tuple[float, float]:
        em = self._look.em
        if self._plot.equal_units:
            margins = min(sum(self._x.margins), 0.5 * width, 0.5 * (height or np.inf))
            aspect = (self._y.high - self._y.low) / (self._x.high - self._x.low)
            inner = min(width - margins, np.inf if height is None else (height - margins) / aspect)
            return inner + margins, inner * aspect + margins
        # Once on its side it stays so, or the search for the margins might never settle.
        if not self._on_its_side and self._is_crowded(width):
            self._on_its_side = True
            # The bars' labels now run along the values, so they need room at the ends.
            if room := self._widest_label and self._widest_label + em / 2:
                start = room if self._y.low < 0 else self._y.margins[0]
                self._y = replace(self._y, margins=(start, room))
        if self._on_its_side:
            pitch = max(2.8, (1.7 if self._widest_label else 0.9) * self._standing) * em
            natural = max(len(self._categories) * pitch, 6 * em)
            tallest = _TALLEST_ON_ITS_SIDE * em if height is None else height
            return width, min(tallest, natural if height is None else 2 * natural)
        if height is None and self._has_regions:
            height = _REGIONS_ASPECT * width
        elif height is None:
            titles = {self._look.style.y_title or it._y.scale.title for it in self.fellows}
            longest = max(shape(title, self._look.font).width for title in titles)
            height = min(max(_ASPECT * width, 10 * em, min(longest, 13 * em)), _TALLEST * em)
        return width, height

    def _is_crowded(self, width: float) -> bool:
        """Whether the categories' names, or the labels on their bars, would not fit across."""
        categories, look = self._categories, self._look
        if not categories or self._plot.y.categories:
            return False
        room = width / len(categories)
        if self._standing > 1:
            room = min(GROUP_WIDTH * room / self._standing, WIDEST_BAR * look.em)
        upright = are_symbols(categories, look.font) or fit_upright(categories, look.font, width)
        return self._widest_label > room or not upright

    def _sides(self) -> tuple[Axis, Axis]:
        """The axes at the bottom and on the left."""
        return (self._y, self._x) if self._on_its_side else (self._x, self._y)

    def frame(self, width: float, height: float, slot: Slot) -> Drawing:
        look, style, frame = self._look, self._look.style, Drawing()
        bottom, left = self._sides()
        titles = [style.x_title or self._x.scale.title, style.y_title or self._y.scale.title]
        bottom_title, left_title = reversed(titles) if self._on_its_side else titles
        repeats = isinstance(slot.left, PlotPanel) and slot.left._sides()[1] == left
        beside = left.drawn("left", height, 1.3 * slot.room_beside, look, named=not repeats)
        under = bottom.drawn("bottom", width, slot.room_above, look, named=True)
        frame.place(beside)
        frame.place(under, 0, height)
        around = QRectF(0, 0, width, height) | beside.bounds | under.bounds.translated(0, height)
        if slot.left is None:
            around.setLeft(min(around.left(), self._leftmost_number(height)))
        if not repeats:
            add_axis_title(frame, left_title, "left", height, around, look)
        if not (isinstance(slot.below, PlotPanel) and slot.below._sides()[0] == bottom):
            add_axis_title(frame, bottom_title, "bottom", width, around, look)
        if brackets := self._plot.brackets:
            upright = self._on_its_side
            marks = drawn_brackets(brackets, self._x, height if upright else width, upright, look)
            frame.place(marks, width * upright)
            around |= marks.bounds.translated(width * upright, 0)
        if self._plot.remark:
            text = wrap(self._plot.remark, look.font, width, most_lines=5)
            frame.write(text, 0, around.top() - 0.35 * look.em - text.below, look.tone(0.72))
        return frame

    def _leftmost_number(self, height: float) -> float:
        """How far the numbers beside any of the plots reach."""
        axes = (fellow._sides()[1] for fellow in self.fellows)
        unlike = {(a.low, a.high, a.scale.style): a for a in axes if not a.scale.categories}
        drawn = (axis.drawn("left", height, 0, self._look, named=True) for axis in unlike.values())
        return min((drawing.bounds.left() for drawing in drawn), default=0.0)

    def contents(self, width: float, height: float) -> Drawing:
        def project(x: Floats, y: Floats) -> Floats:
            if self._on_its_side:
                return np.column_stack([self._y.place(y, width), self._x.place(x, height)])
            down = self._y.place(y, height)
            down = down if self._y.scale.categories else height - down
            return np.column_stack([self._x.place(x, width), down])

        style, area = self._look.style, QRectF(0, 0, width, height)
        base = self._y.low if self._y.scale.log else 0.0
        limits = (style.x_min, style.x_max, style.y_min, style.y_max)
        layers = LayerPainter(self._plot, project, base, self._pens, self._look)
        drawing = Drawing(list(self._guides(area)))
        drawing.place(layers.draw(area, clipped=any(limit is not None for limit in limits)))
        return drawing

    def _guides(self, area: QRectF) -> list[Shape]:
        """Faint lines at the ticks of the values, or a border if there are no axes to look at."""
        look, width, height = self._look, area.width(), area.height()
        if self._x.scale.hidden and self._y.scale.hidden:
            return [Shape(rectangles([area]), stroke=look.tone(0.3), square=True)]
        if self._plot.equal_units or self._has_regions or self._widest_label or not self._series:
            return []
        shapes = []
        length = width if self._on_its_side else height
        for tick in self._y.ticks(length, "bottom" if self._on_its_side else "left", look):
            at = float(self._y.place(tick, length))
            ends = (
                (at, 0, at, height) if self._on_its_side else (0, height - at, width, height - at)
            )
            if at > 0:
                shapes.append(rules([ends], look.tone(0.55 if tick == 0 > self._y.low else 0.1)))
        return shapes

    def legend_keys(self) -> list[Drawing]:
        return self._keys

"""One axis of a plot: the span that it covers, and its line, ticks and numbers."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from misheard.core.arrays import Floats
from misheard.core.charts.model import Scale
from misheard.core.charts.ticks import (
    linear_ticks,
    log_ticks,
    round_span,
    shown_per_unit,
    tick_labels,
)
from misheard.core.errors import MisheardError
from misheard.gui.charts.categories import GAP, category_labels
from misheard.gui.charts.drawing import Drawing, rules
from misheard.gui.charts.lettering import shape
from misheard.gui.charts.look import Look

# In ems.
_TICK = 0.3
_TICK_SPACING = {"left": 2.0, "bottom": 3.4}
# Up to this many values, such as the levels of an SNR, each gets a tick.
_MOST_LEVELS = 9


@dataclass(frozen=True)
class Axis:
    scale: Scale
    low: float
    high: float
    # Room beyond each end, in points, so that a symbol there is whole.
    margins: tuple[float, float] = (0.0, 0.0)
    # The values that were measured, where they are few and round enough to be the ticks.
    levels: tuple[float, ...] = ()

    def place(self, values: ArrayLike, length: float) -> Floats:
        """Distances from the left or the bottom. NaN where a value has no place."""
        given = np.asarray(values, dtype=float)
        given, low, high = np.where(np.isfinite(given), given, np.nan), self.low, self.high
        if self.scale.log:
            given = np.log(np.where(given > 0, given, np.nan))
            low, high = math.log(low), math.log(high)
        start, end = np.multiply(self.margins, min(1, 0.6 * length / (sum(self.margins) or 1)))
        places = start + (given - low) / (high - low) * (length - start - end)
        return np.asarray(length - places if self.scale.reverse else places)

    def ticks(self, length: float, side: Literal["left", "bottom"], look: Look) -> list[float]:
        if self.scale.hidden or self.scale.categories:
            return []
        if self.levels and self._are_clear(list(self.levels), length, side, look):
            return list(self.levels)
        steps = min(length / (_TICK_SPACING[side] * look.em), 8)
        ticks = (log_ticks if self.scale.log else linear_ticks)(self.low, self.high, steps)
        while not self._are_clear(ticks, length, side, look):
            ticks = ticks[::2]
        return ticks

    def _are_clear(self, ticks: list[float], length: float, side: str, look: Look) -> bool:
        texts = [shape(label, look.font) for label in tick_labels(ticks, self.scale.style)]
        needed = max(text.height if side == "left" else text.width for text in texts) + look.em / 2
        return all(abs(b - a) >= needed for a, b in pairwise(self.place(ticks, length)))

    def drawn(
        self, side: Literal["left", "bottom"], length: float, room: float, look: Look, named: bool
    ) -> Drawing:
        """Along an edge at 0, from its top or left end. Unless `named`, only the line and ticks."""
        drawing, em, upright = Drawing(), look.em, side == "left"
        if self.scale.hidden:
            return drawing
        ticks = self.ticks(length, side, look)
        places = self.place(ticks, length).tolist()
        ends: list[tuple[float, ...]]
        if upright:
            places = [length - place for place in places]
            ends = [(0, 0, 0, length), *((-_TICK * em, y, 0, y) for y in places)]
        else:
            ends = [(0, 0, length, 0), *((x, 0, x, _TICK * em) for x in places)]
        drawing.shapes.append(rules(ends, look.tone(0.85)))
        if not named:
            return drawing
        if categories := tuple(self.scale.categories):
            drawing.place(category_labels(categories, look.font, side, length, room, look.ink))
        out = (_TICK + 0.7 * GAP) * em
        for place, label in zip(places, tick_labels(ticks, self.scale.style), strict=True):
            text = shape(label, look.font)
            x, y = (-out - text.width, place) if upright else (place - text.width / 2, out + em / 2)
            drawing.write(text, x, y, look.ink)
        return drawing

    def limited(self, low: float | None, high: float | None) -> Axis:
        """With the user's limits, which are in the units that the axis shows."""
        if self.scale.categories or (low is None and high is None):
            return self
        unit = shown_per_unit(self.scale.style)
        low, high = (
            self.low if low is None else low / unit,
            self.high if high is None else high / unit,
        )
        if not high - low > 1e-9 * max(abs(low), abs(high)):
            raise MisheardError("An axis must end above where it starts. Change its limits.")
        if self.scale.log and low <= 0:
            raise MisheardError("A logarithmic axis must start above zero. Change its limits.")
        return replace(self, low=low, high=high, levels=())

    def spanning(self, span: float) -> Axis:
        """Widened about its middle, if it is narrower."""
        extra = max(0.0, span - (self.high - self.low)) / 2
        return replace(self, low=self.low - extra, high=self.high + extra)


def axis_for(scale: Scale, values: Floats, rounded: bool) -> Axis:
    """Taking in the values. If `rounded`, it ends on ticks; otherwise on the values."""
    if scale.categories:
        return Axis(scale, -0.5, len(scale.categories) - 0.5)
    levels = np.unique(values[np.isfinite(values) & ((values > 0) | (not scale.log))]).tolist()
    known = [*levels[:1], *levels[-1:], *(v for v in scale.includes if v > 0 or not scale.log)]
    low, high = min(known, default=1.0), max(known, default=1.0)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = sorted((low / 2, low * 1.5)) if abs(low) > 1e-9 or scale.log else (0.0, 1.0)
    elif not rounded and 2 < len(levels) <= _MOST_LEVELS and all(v == int(v) for v in levels):
        return Axis(scale, low, high, levels=tuple(levels))
    return Axis(scale, *(round_span(low, high) if rounded and not scale.log else (low, high)))

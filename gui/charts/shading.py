"""From a heatmap's values to shades or bubbles, with the keys that explain them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.arrays import Bools, Floats
from misheard.core.charts.model import Heatmap
from misheard.core.charts.ticks import round_up, shown_per_unit, tick_labels
from misheard.core.numbers import NumberStyle
from misheard.gui.charts import legend
from misheard.gui.charts.drawing import Colours, Drawing, Shape, disc, rectangles
from misheard.gui.charts.look import SHADES, Hue, Look
from misheard.gui.charts.symbols import flag, minus

# Ends of a scale whose halves are round too.
_ROUND_ENDS = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8)
CORRECT_FRAME = 0.7


@dataclass(frozen=True)
class Shading:
    """One scale, which several panels may share."""

    title: str
    style: NumberStyle
    low: float
    high: float
    # The top of the correct cells' own scale, if they have one.
    correct_high: float | None
    # Whether some value lies beyond the top that the user set.
    exceeded: bool
    look: Look

    def colours(self, values: Floats, correct: Bools | None) -> Colours:
        colours = self._shades(values, self.high, "warm")
        if self.low < 0:
            colours = np.where(values < 0, self._shades(values, self.high, "cool"), colours)
        if self.correct_high is not None and correct is not None:
            colours[correct] = self._shades(values[correct], self.correct_high, "cool")
        colours[np.isnan(values)] = self.look.paper
        return colours

    def _shades(self, values: Floats, top: float, hue: Hue) -> Colours:
        # Rounding up keeps a single error apart from none.
        steps = np.fmin(np.ceil(np.abs(values) * (SHADES / top)), SHADES)
        return self.look.ramp(hue)[steps.astype(np.intp)]

    def bubble(self, value: float, x: float, y: float, cell: float, apart: bool) -> Shape:
        """Its area is the value. Correct and negative ones are `apart`: open, and not warm."""
        path = disc(x, y, 0.48 * cell * math.sqrt(min(abs(value) / self.high, 1)))
        look = self.look
        if apart:
            cool = look.ramp("cool")
            return Shape(path, look.paper if look.grey else int(cool[20]), int(cool[-1]))
        return Shape(path, int(look.ramp("warm")[-1 if look.grey else 75]))


def shading_for(
    charts: Sequence[Heatmap], shown: Sequence[tuple[Floats, Bools]], look: Look
) -> Shading:
    """The scale that takes in all these charts, given the values and correct cells of each."""
    first, style = charts[0], look.style
    apart = style.correct_apart and not first.bubbles and any(c.any() for _, c in shown)
    largest = max(_largest(values[~correct] if apart else values) for values, correct in shown)
    high = _round_end(largest)
    if style.shade_max is not None:
        high = style.shade_max / shown_per_unit(first.scale_style)
    correct_high = None
    if apart:
        correct_high = _round_end(max(_largest(values[correct]) for values, correct in shown))
        correct_high = max(correct_high, 1.0) if first.scale_style == "percent" else correct_high
    signed = first.scale == "diverging" or any((values < 0).any() for values, _ in shown)
    low, exceeded = -high if signed else 0.0, largest > high * (1 + 1e-9)
    return Shading(first.scale_title, first.scale_style, low, high, correct_high, exceeded, look)


def _largest(values: Floats) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _round_end(value: float) -> float:
    return round_up(value, _ROUND_ENDS) if value > 0 else 1.0


@lru_cache(maxsize=64)
def shade_key(shading: Shading) -> Drawing:
    # In greyscale a shade shows the size alone, and the sign is written.
    span = (0.0 if shading.look.grey else shading.low, shading.high)
    colours = shading.colours(np.linspace(*span, SHADES), None)
    name = shading.title if shading.correct_high is None else _qualified("Errors", shading.title)
    name += " (capped)" if shading.exceeded else ""
    return legend.colour_bar(name, colours, span, shading.style, shading.look)


@lru_cache(maxsize=64)
def correct_key(high: float, style: NumberStyle, look: Look) -> Drawing:
    key = legend.colour_bar("Correct", look.ramp("cool"), (0.0, high), style, look)
    outline = rectangles([legend.bar_box(look)])
    key.shapes.append(Shape(outline, stroke=look.ink, width=CORRECT_FRAME, square=True))
    return key


def _qualified(name: str, title: str) -> str:
    return f"{name}, {title[:1].lower()}{title[1:]}" if title else name


@lru_cache(maxsize=64)
def bubble_keys(shading: Shading, cell: float, has_correct: bool) -> list[Drawing]:
    look = shading.look
    values = [shading.high / 20, shading.high / 4, shading.high]
    keys = [legend.words(f"{shading.title}:", look)] if shading.title else []
    for value in values:
        name = tick_labels([value], shading.style)[0]
        keys.append(legend.key([shading.bubble(value, 0, 0, cell, False)], name, look))
    if has_correct or shading.low < 0:
        sample = shading.bubble(shading.high, 0, 0, look.em, True)
        keys.append(legend.key([sample], "Correct" if has_correct else "Negative", look))
    return keys


@lru_cache(maxsize=64)
def cell_key(name: str, mark: Literal["frame", "flag", "minus"], look: Look) -> Drawing:
    side = 1.1 * look.em
    outline = rectangles([QRectF(0, -side / 2, side, side)])
    if mark == "frame":
        frame = Shape(outline, stroke=look.ink, width=CORRECT_FRAME, square=True)
        return legend.key([frame], name, look)
    corner, dash = flag(side, -side / 2, side / 2, look.ink), minus(side / 2, 0, side, look.ink)
    cell = Shape(outline, stroke=look.tone(0.45), square=True)
    return legend.key([cell, corner if mark == "flag" else dash], name, look)

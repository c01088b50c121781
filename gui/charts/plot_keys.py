"""Which pen each series gets, and the legend's entries for them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.charts.model import Plot, Regions, Segments, Series
from misheard.gui.charts import legend
from misheard.gui.charts.drawing import Drawing, Shape, Shortfall, lines, rectangles, rules
from misheard.gui.charts.layers import (
    BAND_OPACITY,
    SEGMENT_DASHES,
    WHISKER_WIDTH,
    arrow,
    segment_colour,
)
from misheard.gui.charts.look import Look, Pen, translucent
from misheard.gui.charts.symbols import LINE_WIDTH, SYMBOL_RADIUS, bar, dot, symbol

# Beyond this, series no longer all look different.
_MOST_KEYS = 77


def pens_for(plots: Sequence[Plot], look: Look) -> dict[str, Pen]:
    """By name, in order of first appearance, and the same in every panel."""
    names: list[str] = []
    others: list[str] = []
    for layer in (layer for plot in plots for layer in plot.layers):
        if isinstance(layer, Regions):
            names += layer.names
        elif isinstance(layer, Series):
            (others if layer.emphasis or layer.form == "ticks" else names).append(layer.name)
    pens = {name: look.pen(index) for index, name in enumerate(dict.fromkeys(names))}
    return dict.fromkeys(others, look.emphasis) | pens


def plot_keys(plots: Sequence[Plot], pens: Mapping[str, Pen], look: Look) -> list[Drawing]:
    em, width = look.em, legend.SAMPLE_WIDTH * look.em
    stroke = lines([(0, 0, width, 0)])
    series: dict[str, dict[str, list[Shape]]] = defaultdict(dict)
    others: dict[str, list[Shape]] = {}
    for layer in (layer for plot in plots for layer in plot.layers):
        if isinstance(layer, Segments) and layer.name:
            colour, dashes = segment_colour(layer, look), SEGMENT_DASHES if layer.dashed else ()
            others[layer.name] = [Shape(stroke, None, colour, 0.75, dashes)]
            if layer.arrows:
                others[layer.name] = arrow(np.zeros(2), np.array([width, 0]), 1, 0, colour)
        elif isinstance(layer, Series) and layer.form == "ticks" and layer.meaning:
            tick = lines([(0, 0, em, 0)])
            others[layer.meaning] = [Shape(tick, stroke=look.ink, width=1.2 * LINE_WIDTH * em)]
        elif isinstance(layer, Series) and layer.form != "ticks" and layer.name:
            pen = look.emphasis if layer.emphasis else pens[layer.name]
            series[layer.name][layer.form] = _sample(layer, pen, look)
            if layer.form == "dots" and layer.meaning:
                others[layer.meaning] = [dot(pen, 0, 0, True, look)]
    samples = {name: [s for form in forms.values() for s in form] for name, forms in series.items()}
    entries = [*samples.items(), *others.items()]
    if len(entries) > _MOST_KEYS:
        return [Drawing(shortfalls={Shortfall.NO_LEGEND})]
    keys = [legend.key(shapes, name, look) for name, shapes in entries]
    keys += _whisker_keys(plots, look) + _bracket_keys(plots, look)
    title = next((plot.legend_title for plot in plots if plot.legend_title), "")
    return [legend.words(f"{title}:", look), *keys] if title and samples else keys


def _whisker_keys(plots: Sequence[Plot], look: Look) -> list[Drawing]:
    if not any(plot.has_whiskers for plot in plots):
        return []
    half, cap = 0.4 * look.em, 0.7 * SYMBOL_RADIUS * look.em
    ends = [(0, -half, 0, half), (-cap, -half, cap, -half), (-cap, half, cap, half)]
    return [legend.key([rules(ends, look.ink, WHISKER_WIDTH)], "95% interval", look)]


def _bracket_keys(plots: Sequence[Plot], look: Look) -> list[Drawing]:
    meanings = {(bracket.label, bracket.meaning) for plot in plots for bracket in plot.brackets}
    return [legend.words(f"{label}\xa0{meaning}", look) for label, meaning in sorted(meanings)]


def _sample(series: Series, pen: Pen, look: Look) -> list[Shape]:
    em, middle = look.em, legend.SAMPLE_WIDTH * look.em / 2
    if series.form == "bars":
        return bar(pen, QRectF(middle - 0.55 * em, -0.42 * em, 1.1 * em, 0.84 * em), look)
    if series.form == "dots":
        return [dot(pen, 0, 0, False, look)]
    shapes = []
    if series.form == "curve" and series.low is not None:
        band = rectangles([QRectF(-0.2 * em, -0.4 * em, 2 * middle + 0.4 * em, 0.8 * em)])
        shapes.append(Shape(band, translucent(pen.colour, BAND_OPACITY)))
    if series.form != "points":
        dashes = pen.dashes if look.grey or series.form == "curve" else ()
        stroke = lines([(-0.2 * em, 0, 2 * middle + 0.2 * em, 0)])
        shapes.append(Shape(stroke, None, pen.colour, LINE_WIDTH * em, dashes))
    if series.form != "curve":
        shapes.append(symbol(pen, middle, 0, SYMBOL_RADIUS * em))
    return shapes

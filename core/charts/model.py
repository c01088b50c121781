"""The two forms that every chart takes: a grid of shaded cells, or layers on two axes.

All text is marked text (see `text`), and NaN is a value that is left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.numbers import NumberStyle
from misheard.core.text import unused_name


@dataclass(frozen=True, eq=False)
class Heatmap:
    # What the shade of each cell stands for.
    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    title: str = ""
    row_title: str = "Stimulus"
    column_title: str = "Response"
    scale: Literal["sequential", "diverging"] = "sequential"
    scale_title: str = ""
    scale_style: NumberStyle = "decimal2"
    # Shaded on a scale of their own, so that they don't drown the errors.
    correct: Bools | None = None
    # What is printed in the cells, if not the values.
    numbers: Floats | None = None
    number_style: NumberStyle = "count"
    # Cells that carry a mark, such as a significant difference, and what it means (or, with
    # no mask, why there are no marks).
    flagged: Bools | None = None
    flag_meaning: str = ""
    # The group of each row and column; a line can be drawn where it changes.
    row_groups: Sequence[str] = ()
    column_groups: Sequence[str] = ()
    # Whether the numbers add up to totals that are worth printing.
    has_totals: bool = False
    # Printed where a number is NaN.
    missing: str = ""
    # Discs whose area is the value, in place of shades.
    bubbles: bool = False


@dataclass(frozen=True)
class Scale:
    """One axis. With categories, position k is the k-th of them."""

    title: str = ""
    categories: Sequence[str] = ()
    style: NumberStyle = "count"
    # Values that the range takes in, whatever the data: (0,) keeps the baseline.
    includes: Sequence[float] = ()
    log: bool = False
    # The high values at the left, or at the bottom.
    reverse: bool = False
    # No line, ticks or numbers, for an axis whose values mean nothing.
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    """Values at x. Series with one name share a colour, a symbol and an entry in the legend.

    On a categorical x axis, differently named bars and points stand side by side. A `line` joins
    its points; a `curve` has none; `ticks` are short strokes across the bar or point of that name;
    `dots` are small and stay where they are put, for the many listeners behind a pool.
    """

    form: Literal["bars", "points", "line", "curve", "ticks", "dots"]
    x: Floats
    y: Floats
    name: str = ""
    # The 95% interval of each value: whiskers, or a band around a curve.
    low: Floats | None = None
    high: Floats | None = None
    # Text beside each value, such as a category's label or a p.
    labels: Sequence[str] = ()
    # Drawn in black rather than a palette colour: the pool among its speakers.
    emphasis: bool = False
    # The dots that are drawn open, because they say little.
    doubtful: Bools | None = None
    # What ticks or open dots mean, in the legend.
    meaning: str = ""


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight lines, each a row (x0, y0, x1, y1): a dendrogram, or arrows between points."""

    ends: Floats
    arrows: bool = False
    # From 0 to 1: how heavy each line is.
    weights: Floats | None = None
    dashed: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class Regions:
    """The plane in tints of the series' colours: `winners[j, i]` indexes `names` at x[i], y[j]."""

    x: Floats
    y: Floats
    winners: Indices
    names: Sequence[str]
    # Where each name is written in large type, as rows of x, y.
    centres: Floats | None = None


@dataclass(frozen=True)
class Bracket:
    """Joins two places on a categorical x axis. The legend gives each label its meaning."""

    start: float
    end: float
    label: str
    meaning: str


type Layer = Series | Segments | Regions


@dataclass(frozen=True, eq=False)
class Plot:
    x: Scale
    y: Scale
    layers: Sequence[Layer]
    title: str = ""
    legend_title: str = ""
    # A line of results that belongs with the picture: a correlation, a stress.
    remark: str = ""
    # A unit of x is as long as a unit of y, as on a map.
    equal_units: bool = False
    brackets: Sequence[Bracket] = ()
    # Sentences for a caption, on what the legend has no room to explain.
    explanation: Sequence[str] = ()

    @property
    def has_whiskers(self) -> bool:
        """Bands and ticks don't count: their own keys say that they are intervals."""
        return any(
            isinstance(layer, Series)
            and layer.form not in ("curve", "ticks")
            and layer.low is not None
            and np.isfinite(layer.low).any()
            for layer in self.layers
        )


type Chart = Heatmap | Plot


def panel_names(charts: Sequence[Chart]) -> list[str]:
    """A different name for each, by which a style gives it another title."""
    names, taken = [], set[str]()
    for chart in charts:
        names.append(unused_name(chart.title or "Untitled", taken))
        taken.add(names[-1])
    return names

"""How wide the grid's columns must be for nothing to be cut short."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from misheard.core.cost_matrix import CostMatrix
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import show
from misheard.core.table import COLUMNS, ROWS
from misheard.gui.grid.model import GridModel
from misheard.gui.widgets.cells import shaped

_WIDEST_LABEL = 150
_NARROWEST_CELL = 28
_SPACE = 9
_COSTS_MEASURED = 50


class Widths(NamedTuple):
    cell: int
    margin: int
    labels: int


def column_widths(model: GridModel) -> Widths:
    table, margins = model.table, []
    if isinstance(table, ConfusionMatrix):
        # No cell is larger than its column's total.
        totals = np.nansum(table.counts, axis=0) if np.isnan(table.total) else table.column_totals
        texts = ["≠ " * model.display.printed_totals + _longest(totals.max(), table.is_whole)]
        texts += ["100.0%"] * model.display.percentages
        margins = ["Total", _longest(totals.sum(), table.is_whole)]
        margins += ["Printed"] * model.display.printed_totals
    elif isinstance(table, CostMatrix):
        texts = [show(cost, "count") for cost in np.unique(table.costs)[-_COSTS_MEASURED:]]
    else:
        texts = [str(value) for value in set(table.values.flat)]
    cell = max(shaped(text, True).width for text in texts)
    margin = max((shaped(text).width for text in margins), default=0)
    return Widths(
        cell=max(int(max(cell, _widest(table.labels(COLUMNS)))) + _SPACE, _NARROWEST_CELL),
        margin=int(margin) + _SPACE,
        labels=int(max(margin, _widest(table.labels(ROWS)))) + _SPACE + 2,
    )


def _longest(largest: float, is_whole: bool) -> str:
    return f"{largest:.0f}" if is_whole else f"{largest:.{3 if largest < 10 else 2}f}"


@lru_cache(maxsize=16)
def _widest(labels: Labels) -> float:
    longest = sorted(labels, key=len)[-20:]
    return min(max(shaped(label, False, True).width for label in longest), _WIDEST_LABEL)

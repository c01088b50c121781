"""How wide the grid's columns must be for nothing to be cut short."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, ROWS
from misheard.gui.grid.model import GridModel
from misheard.gui.widgets.cells import shaped

_WIDEST_LABEL = 150
_NARROWEST_CELL = 28
_SPACE = 9


class Widths(NamedTuple):
    cell: int
    margin: int
    labels: int


def column_widths(model: GridModel) -> Widths:
    table = model.table
    if table.cells.dtype == object:
        texts = set(table.cells.flat)
    else:
        largest = np.unravel_index(np.nan_to_num(table.cells).argmax(), model.shape)
        text = "100.0%" if model.display.percentages else model.look(*map(int, largest)).text
        is_whole = model.display.percentages or not (np.floor(table.cells) < table.cells).any()
        texts = {text} if is_whole else {f"{text.partition('.')[0]}.00", "0.000"}
    margins = ["Total", "Printed"][: model.rowCount() - model.shape[ROWS]]
    total = ""
    if isinstance(table, ConfusionMatrix):
        total = f"{np.nansum(table.counts):.{0 if table.is_whole else 2}f}"
    cell = max(shaped(text, True).width for text in texts)
    if isinstance(table, ConfusionMatrix):
        digits = f"{np.nansum(table.counts, axis=0).max():.0f}" + ".00" * (not table.is_whole)
        cell = max(cell, shaped("≠ " * model.display.printed_totals + digits).width)
    margin = max((shaped(text).width for text in margins), default=0)
    return Widths(
        cell=max(int(max(cell, _widest(table.labels(COLUMNS)))) + _SPACE, _NARROWEST_CELL),
        margin=int(max(margin, shaped(total).width)) + _SPACE,
        labels=int(max(margin, _widest(table.labels(ROWS)))) + _SPACE + 2,
    )


@lru_cache(maxsize=16)
def _widest(labels: Labels) -> float:
    longest = sorted(labels, key=len)[-20:]
    return min(max(shaped(label, False, True).width for label in longest), _WIDEST_LABEL)

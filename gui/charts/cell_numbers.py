"""The numbers printed in a heatmap's cells, and its totals."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.arrays import Bools, Floats
from misheard.core.charts.model import Heatmap
from misheard.core.numbers import NumberStyle, show
from misheard.gui.charts.categories import GAP, category_labels
from misheard.gui.charts.drawing import Colours, Drawing, Label, Shortfall
from misheard.gui.charts.lettering import Font, shape
from misheard.gui.charts.look import Look, ink_on

# With more cells than this, the numbers are not even measured.
MOST_NUMBERED = 100 * 100
# In ems: the space that a number needs beside it, and the height of its cell.
_PADDING, _HEIGHT = 0.22, 1.1


class CellNumbers:
    """Correct cells are in bold. Each distinct number is formatted and shaped only once."""

    def __init__(self, chart: Heatmap, correct: Bools, look: Look) -> None:
        style = look.style
        numbers, number_style = chart.numbers, chart.number_style
        if numbers is None:
            numbers = chart.values
            number_style = chart.scale_style if number_style == "count" else number_style
        whole_percent = style.cell_numbers == "percentages" and chart.scale_style == "percent"
        printed = (numbers != 0) | correct if style.blank_zeros else np.ones(numbers.shape, bool)
        if not chart.missing:
            printed &= ~np.isnan(numbers)
        if whole_percent:
            # A row with no trials has no percentages.
            printed &= np.isnan(numbers) | ~np.isnan(chart.values)
            numbers = chart.values
        self._rows, self._columns = np.nonzero(printed)
        distinct, kinds = np.unique(numbers[printed], return_inverse=True)
        used, self._kinds = np.unique(2 * kinds + correct[printed], return_inverse=True)
        strings = [
            chart.missing if math.isnan(number) else _string(number, number_style, whole_percent)
            for number in distinct.tolist()
        ]
        self._strings = [(strings[kind // 2], kind % 2 == 1) for kind in used.tolist()]
        self._font, self._bold = look.font, look.font.bolder()
        widths = (shape(s, self._bold if bold else self._font).width for s, bold in self._strings)
        # How wide a cell must be at full size.
        self.cell_width = max(widths, default=0) + _PADDING * look.em

    def font_for(self, cell_width: float, cell_height: float) -> Font | None:
        """The largest readable font at which all fit."""
        largest = min(self._font.size * cell_width / self.cell_width, cell_height / _HEIGHT)
        return next((font for font in self._font.shrinking() if font.size <= largest + 1e-9), None)

    def labels(self, font: Font, width: float, height: float, fills: Colours) -> list[Label]:
        """Centred in cells of this size, in black or white to suit their fills."""
        texts = [shape(string, font.bolder() if bold else font) for string, bold in self._strings]
        half_widths = np.array([text.width / 2 for text in texts])
        xs = (self._columns + 0.5) * width - half_widths[self._kinds]
        ys = (self._rows + 0.5) * height + 0.04 * font.size
        colours = ink_on(fills[self._rows, self._columns])
        each = [texts[kind] for kind in self._kinds.tolist()]
        return list(map(Label, each, xs.tolist(), ys.tolist(), colours.tolist(), strict=True))


def totals_around(
    chart: Heatmap, numbers: Floats, around: QRectF, width: float, height: float, look: Look
) -> Drawing:
    """To the right of the area and below it, clear of the box `around` its labels."""
    rows, columns, whole = (
        tuple(chart.missing if math.isnan(n) else show(n, chart.number_style) for n in sums)
        for sums in (numbers.sum(axis=1), numbers.sum(axis=0), [numbers.sum()])
    )
    right = category_labels(rows, look.font, "right", height, math.inf, look.ink)
    below = category_labels(columns, look.font, "bottom", width, math.inf, look.ink)
    crowding = right.shortfalls | below.shortfalls
    if Shortfall.FEWER_LABELS in crowding:
        return Drawing(shortfalls={Shortfall.NO_TOTALS})
    gap, font = GAP * look.em, right.labels[0].text.runs[0].font
    word, total = shape("Total", font), shape(whole[0], font)
    edge = max(around.right(), below.bounds.right()) + gap
    edge += max(word.width, total.width, right.bounds.width())
    foot = max(around.bottom(), right.bounds.bottom())
    drawing = Drawing(parts=[(right, edge - right.bounds.right(), 0), (below, 0, foot)])
    if crowding:
        drawing.shortfalls.add(Shortfall.SMALL_NUMBERS)
    drawing.write(word, edge - word.width, min(0, right.bounds.top()) - gap - word.below, look.ink)
    y = foot + gap + word.above
    drawing.write(word, min(0, below.bounds.left()) - gap - word.width, y, look.ink)
    drawing.write(total, edge - total.width, y, look.ink)
    return drawing


@lru_cache(maxsize=4096)
def _string(number: float, style: NumberStyle, whole_percent: bool) -> str:
    if not whole_percent:
        return show(number, style)
    # The legend carries the % sign. Something must never be rounded to nothing.
    return "<1" if 0 < number < 0.005 else show(float(np.floor(100 * number + 0.5)), "count")

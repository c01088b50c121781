"""The numbers printed in a heatmap's cells."""

import math
from functools import lru_cache

import numpy as np

from misheard.core.arrays import Bools
from misheard.core.charts.model import Heatmap
from misheard.core.numbers import NumberStyle, show
from misheard.gui.charts.drawing import Colours, Label
from misheard.gui.charts.lettering import Font, shape
from misheard.gui.charts.look import BLACK, WHITE, Look, is_dark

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
        if whole_percent:
            numbers = np.where(numbers == 0, 0, chart.values)
        printed = (numbers != 0) | correct if style.blank_zeros else np.ones(numbers.shape, bool)
        if not chart.missing:
            printed &= ~np.isnan(numbers)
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
        colours = np.where(is_dark(fills[self._rows, self._columns]), WHITE, BLACK)
        each = [texts[kind] for kind in self._kinds.tolist()]
        return list(map(Label, each, xs.tolist(), ys.tolist(), colours.tolist()))


@lru_cache(maxsize=4096)
def _string(number: float, style: NumberStyle, whole_percent: bool) -> str:
    if not whole_percent:
        return show(number, style)
    # The legend carries the % sign. Something must never be rounded to nothing.
    return "<1" if 0 < number < 0.005 else show(float(np.floor(100 * number + 0.5)), "count")

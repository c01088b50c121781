"""A heatmap or bubble chart as a panel."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.arrays import Bools, Floats
from misheard.core.charts.model import Heatmap
from misheard.gui.charts import legend
from misheard.gui.charts.categories import are_symbols, category_labels, column_pitch, widest
from misheard.gui.charts.cell_numbers import MOST_NUMBERED, CellNumbers, totals_around
from misheard.gui.charts.drawing import Cells, Colours, Drawing, Shape, Shortfall, rectangles, rules
from misheard.gui.charts.lettering import LEADING
from misheard.gui.charts.look import Look, ink_on
from misheard.gui.charts.panel import Slot, add_axis_title
from misheard.gui.charts.shading import (
    CORRECT_FRAME,
    Shading,
    bubble_keys,
    cell_key,
    correct_key,
    shade_key,
    shading_for,
)
from misheard.gui.charts.symbols import flag, minus

# A longer side is drawn in blocks, since single cells could not be seen.
_MOST_DRAWN = 400
# In ems: the largest cell in print, and the smallest that has lines around it.
_LARGEST_CELL, _RULED_CELL = 4.5, 0.6


def heatmap_panels(charts: Sequence[Heatmap], look: Look) -> list[HeatmapPanel]:
    """Charts of the same quantity share a scale."""
    shown = [_shown(chart) for chart in charts]
    alike = defaultdict(list)
    for index, chart in enumerate(charts):
        alike[chart.scale, chart.scale_title, chart.scale_style, chart.bubbles].append(index)
    panels: dict[int, HeatmapPanel] = {}
    for group in alike.values():
        shading = shading_for([charts[i] for i in group], [shown[i] for i in group], look)
        panels |= {i: HeatmapPanel(charts[i], *shown[i], shading) for i in group}
    return [panels[index] for index in range(len(charts))]


def _shown(chart: Heatmap) -> tuple[Floats, Bools]:
    """The values and correct cells, in blocks if there are too many. A block shows its extreme."""
    values = chart.values
    correct = np.zeros(values.shape, bool) if chart.correct is None else chart.correct
    if max(values.shape) <= _MOST_DRAWN:
        return values, correct
    high = low = values
    for axis, length in enumerate(values.shape):
        count = min(length, _MOST_DRAWN)
        starts = np.arange(count) * length // count
        high, low = _blocks(np.fmax, high, starts, axis), _blocks(np.fmin, low, starts, axis)
        correct = _blocks(np.logical_or, correct, starts, axis)
    return np.where(-low > high, low, high), correct


def _blocks(combine: np.ufunc, cells: np.ndarray, starts: np.ndarray, axis: int) -> np.ndarray:
    """Like `reduceat`, which is ten times slower down the rows."""
    return np.stack(
        [combine.reduce(part, axis) for part in np.split(cells, starts[1:], axis)], axis
    )


class HeatmapPanel:
    def __init__(self, chart: Heatmap, values: Floats, correct: Bools, shading: Shading) -> None:
        self._chart, self._values, self._correct, self._shading = chart, values, correct, shading
        self._look = look = shading.look
        self._rows, self._columns = tuple(chart.rows), tuple(chart.columns)
        self._in_blocks = values.shape != chart.values.shape
        self._bubbles = chart.bubbles and values.size <= MOST_NUMBERED and not self._in_blocks
        self._wants_numbers = look.style.cell_numbers != "none" and not self._bubbles
        self._numbers = None
        if self._wants_numbers and values.size <= MOST_NUMBERED and not self._in_blocks:
            self._numbers = CellNumbers(chart, correct, look)
        number_width = self._numbers.cell_width if self._numbers else 0.0
        self._least_cell = max(number_width, column_pitch(self._columns, look.font), look.em)
        # Settled by `contents`, for the keys.
        self._cell = look.em
        self._correct_shaded, self._signed = True, False

    @property
    def least_width(self) -> float:
        em = self._look.em
        labels = min(widest(self._rows, self._look.font), 8 * em) + 2 * em
        return labels + max(0.8 * self._least_cell * len(self._columns), 7 * em)

    def size(self, width: float, height: float | None) -> tuple[float, float]:
        """Square cells, stretched only as far as their numbers and labels need."""
        rows, columns, em = len(self._rows), len(self._columns), self._look.em
        widest_cell = width / columns
        # Left to itself, a long matrix may be up to twice as tall as it is wide.
        tallest_cell = (2 * width if height is None else height) / rows
        side = min(
            widest_cell, tallest_cell, (_LARGEST_CELL if height is None else 2 * _LARGEST_CELL) * em
        )
        least_height = LEADING * em if height is not None or rows != columns else 0.0
        cell_width = min(widest_cell, max(side, min(self._least_cell, 2.5 * side)))
        cell_height = min(tallest_cell, max(side, min(least_height, 2.5 * side)))
        return cell_width * columns, cell_height * rows

    def frame(self, width: float, height: float, slot: Slot) -> Drawing:
        look, chart, style = self._look, self._chart, self._look.style
        frame = Drawing()
        top = category_labels(self._columns, look.font, "top", width, slot.room_above, look.ink)
        left = Drawing()
        repeats = isinstance(slot.left, HeatmapPanel) and slot.left._rows == self._rows
        if not repeats or are_symbols(self._rows, look.font):
            left = category_labels(
                self._rows, look.font, "left", height, slot.room_beside, look.ink
            )
            frame.place(left)
        # Crowded labels reach past the ends of their sides, and could meet in the corner.
        meet = top.bounds.intersects(left.bounds)
        lift = left.bounds.top() - top.bounds.bottom() - 0.5 if meet else 0
        frame.place(top, 0, lift)
        around = top.bounds.translated(0, lift) | left.bounds | QRectF(0, 0, width, height)
        if style.totals and chart.has_totals and chart.numbers is not None:
            frame.place(totals := totals_around(chart, chart.numbers, around, width, height, look))
            around |= totals.bounds
        # Percentages are printed without their sign, so they could pass for counts.
        in_percent = style.cell_numbers == "percentages" and chart.scale_style == "percent"
        column_title = chart.column_title + " (%)" * (in_percent and bool(chart.column_title))
        add_axis_title(frame, style.x_title or column_title, "top", width, around, look)
        if not repeats:
            add_axis_title(frame, style.y_title or chart.row_title, "left", height, around, look)
        return frame

    def contents(self, width: float, height: float) -> Drawing:
        look, (rows, columns) = self._look, self._values.shape
        cell_width, cell_height = width / columns, height / rows
        self._cell = min(cell_width, cell_height)
        drawing = Drawing(shortfalls={Shortfall.BLOCKS} if self._in_blocks else set())
        font = self._numbers.font_for(cell_width, cell_height) if self._numbers else None
        if self._wants_numbers and font != look.font:
            drawing.shortfalls.add(Shortfall.SMALL_NUMBERS if font else Shortfall.NO_NUMBERS)
        frames = []
        if self._bubbles:
            fills = np.full((rows, columns), look.paper, np.uint32)
            drawing.shapes += self._bubble_shapes(cell_width, cell_height)
        else:
            # Two scales of grey would be confused, so a number stands alone where there is one.
            self._correct_shaded = not (look.grey and font and self._shading.correct_high)
            fills = self._shading.colours(self._values, self._correct)
            if not self._correct_shaded:
                fills[self._correct] = look.paper
            drawing.shapes.append(Cells(QRectF(0, 0, width, height), fills))
            self._signed = look.grey and not font and self._shading.low < 0
            if self._signed:
                drawing.shapes += self._minus_signs(fills, cell_width, cell_height)
            if self._cell >= _RULED_CELL * look.em:
                ruled, framed = _rulings(self._correct.tobytes(), rows, width, height, look)
                drawing.shapes.append(ruled)
                frames.append(framed)
        if self._numbers and font:
            drawing.labels = self._numbers.labels(font, cell_width, cell_height, fills)
        if self._chart.flagged is not None and not self._in_blocks:
            size = min((0.24 if font else 0.36) * self._cell, 0.7 * look.em)
            for row, column in np.argwhere(self._chart.flagged).tolist():
                right, top = (column + 1) * cell_width, row * cell_height
                drawing.shapes.append(flag(right, top, size, int(ink_on(fills[row, column]))))
        # Frames come last, or the paler border would cover their outer sides.
        drawing.shapes += [*self._outlines(width, height), *frames]
        return drawing

    def _bubble_shapes(self, cell_width: float, cell_height: float) -> list[Shape]:
        rows, columns = self._values.shape
        xs, ys = (np.arange(columns) + 0.5) * cell_width, (np.arange(rows) + 0.5) * cell_height
        guides = [(x, 0.0, x, rows * cell_height) for x in xs.tolist()]
        guides += [(0.0, y, columns * cell_width, y) for y in ys.tolist()]
        shapes = [rules(guides, self._look.tone(0.1))]
        for row, column in np.argwhere(np.abs(self._values) > 0).tolist():
            value = self._values[row, column]
            apart = value < 0 or self._correct[row, column]
            shapes.append(self._shading.bubble(value, xs[column], ys[row], self._cell, apart))
        return shapes

    def _minus_signs(self, fills: Colours, width: float, height: float) -> list[Shape]:
        return [
            minus((c + 0.5) * width, (r + 0.5) * height, self._cell, int(ink_on(fills[r, c])))
            for r, c in np.argwhere(self._values < 0).tolist()
        ]

    def _outlines(self, width: float, height: float) -> list[Shape]:
        look = self._look
        shapes = [
            Shape(rectangles([QRectF(0, 0, width, height)]), None, look.tone(0.45), square=True)
        ]
        if look.style.group_lines:
            ends = [(0.0, y, width, y) for y in _changes(self._chart.row_groups, height)]
            ends += [(x, 0.0, x, height) for x in _changes(self._chart.column_groups, width)]
            shapes.append(rules(ends, look.tone(0.7)))
        return shapes

    def legend_keys(self) -> list[Drawing]:
        look, chart, shading = self._look, self._chart, self._shading
        has_correct = bool(self._correct.any())
        if self._bubbles:
            keys = [*bubble_keys(shading, round(self._cell, 1), has_correct)]
        elif self._correct_shaded and shading.correct_high is not None:
            keys = [shade_key(shading), correct_key(shading.correct_high, shading.style, look)]
        elif has_correct and self._cell >= _RULED_CELL * look.em:
            keys = [shade_key(shading), cell_key("Correct", "frame", look)]
        else:
            keys = [shade_key(shading)]
        if self._signed:
            keys.append(cell_key("Negative", "minus", look))
        if chart.flagged is not None and chart.flag_meaning:
            keys.append(cell_key(chart.flag_meaning, "flag", look))
        elif chart.flag_meaning:
            keys.append(legend.words(chart.flag_meaning, look))
        return keys


def _changes(groups: Sequence[str], length: float) -> list[float]:
    pairs = enumerate(pairwise(groups), start=1)
    return [index * length / len(groups) for index, (one, other) in pairs if one != other]


@lru_cache(maxsize=32)
def _rulings(correct: bytes, rows: int, width: float, height: float, look: Look) -> list[Shape]:
    """Lines between the cells, and a frame around each correct one."""
    cells = np.frombuffer(correct, bool).reshape(rows, -1)
    across, down = width / cells.shape[1], height / rows
    ends = [(0.0, row * down, width, row * down) for row in range(1, rows)]
    ends += [(column * across, 0.0, column * across, height) for column in range(1, cells.shape[1])]
    frames = rectangles(QRectF(c * across, r * down, across, down) for r, c in np.argwhere(cells))
    return [
        rules(ends, look.tone(0.12) if look.grey else look.paper),
        Shape(frames, stroke=look.tone(1 if look.grey else 0.8), width=CORRECT_FRAME, square=True),
    ]

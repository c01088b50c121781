"""Charts laid out as one figure: lettered panels in a grid, a title and one legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from misheard.core import progress
from misheard.core.charts.model import Chart, Heatmap, Plot
from misheard.core.errors import MisheardError
from misheard.core.text import counted
from misheard.gui.charts import legend
from misheard.gui.charts.drawing import POINTS_PER_MM, Drawing, Shortfall
from misheard.gui.charts.heatmaps import heatmap_panels
from misheard.gui.charts.lettering import shape, wrap
from misheard.gui.charts.look import Look
from misheard.gui.charts.painting import Medium, paint
from misheard.gui.charts.panel import Panel, Slot
from misheard.gui.charts.plots import plot_panels

MOST_PANELS = 100
# What a journal's page holds.
PAGE_HEIGHT_MM = 235
# In points, around everything.
_EDGE = 1.5
# In ems: between panels, around the legend, and the least room in which data can be drawn.
_PANEL_GAP, _LEGEND_GAP, _LEAST_AREA = 1.2, 1.0, 3.0


class TooSmallError(MisheardError):
    """The labels would leave no room for the data."""


@dataclass(frozen=True)
class Page:
    drawing: Drawing
    width: float
    height: float
    look: Look
    # Where each chart's data lie.
    areas: Sequence[QRectF]

    def image(self, scale: float, medium: Medium) -> QImage:
        """With `scale` pixels to the point."""
        size = round(self.width * scale), round(self.height * scale)
        image = QImage(*size, QImage.Format.Format_RGB32)
        image.fill(self.look.paper)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            paint(painter, self.drawing, medium)
        return image


class _Grid(NamedTuple):
    drawing: Drawing
    width: float
    height: float
    areas: list[QRectF]


def lay_out(charts: Sequence[Chart], look: Look) -> Page:
    """At the style's width and height. With no height, as tall as the charts need."""
    if not charts:
        raise MisheardError("There is nothing to draw yet.")
    if len(charts) > MOST_PANELS:
        raise MisheardError(
            f"That would be {len(charts):,} panels, and a figure holds up to {MOST_PANELS}. "
            "Choose fewer matrices, or pool them."
        )
    style, em, page = look.style, look.em, Drawing()
    width = style.width_mm * POINTS_PER_MM
    height = None if style.height_mm is None else style.height_mm * POINTS_PER_MM
    top, gap = _EDGE, _LEGEND_GAP * em
    if style.title:
        title = wrap(style.title, look.font.bolder(), width - 2 * _EDGE - em / 2, align=0.5)
        page.write(title, (width - title.width) / 2, top + title.above, look.ink)
        top += title.height + gap
    room = QRectF(_EDGE, top, width - 2 * _EDGE, (height or math.inf) - top - _EDGE)
    grid, keys = _grid_and_legend(charts, room, look)
    box, beside = keys.bounds, style.legend == "right"
    extra = 0.0 if box.isEmpty() else gap + (box.width() if beside else box.height())
    block_width = grid.width + extra if beside else grid.width
    block_height = max(grid.height, box.height()) if beside else grid.height + extra
    left = (width - block_width) / 2
    top += 0.0 if height is None else (room.height() - block_height) / 2
    page.place(grid.drawing, left, top)
    data = QRectF()
    for area in (areas := [area.translated(left, top) for area in grid.areas]):
        data |= area
    if beside:
        y = min(data.top(), top + block_height - box.height())
        page.place(keys, left + grid.width + gap - box.left(), y - box.top())
    else:
        x = max(_EDGE, min(data.center().x() - box.width() / 2, width - _EDGE - box.width()))
        page.place(keys, x - box.left(), top + grid.height + gap - box.top())
    return Page(page, width, height or top + block_height + _EDGE, look, areas)


def _grid_and_legend(charts: Sequence[Chart], room: QRectF, look: Look) -> tuple[_Grid, Drawing]:
    """Each takes room from the other, and bubbles' keys are as large as the cells allow."""
    heatmaps = iter(heatmap_panels([c for c in charts if isinstance(c, Heatmap)], look))
    plots = iter(plot_panels([c for c in charts if isinstance(c, Plot)], look))
    panels: list[Panel] = [next(heatmaps if isinstance(c, Heatmap) else plots) for c in charts]
    titles = [_title(chart, index, len(charts), look) for index, chart in enumerate(charts)]
    beside, gap = look.style.legend == "right", _LEGEND_GAP * look.em
    keys, taken = _legend(panels, room, look), 0.0
    while True:
        if not keys.bounds.isEmpty():
            taken = max(taken, gap + (keys.bounds.width() if beside else keys.bounds.height()))
        width, height = room.width() - taken * beside, room.height() - taken * (not beside)
        grid = _grid(panels, titles, width, height, look)
        keys = _legend(panels, room, look)
        needed = gap + (keys.bounds.width() if beside else keys.bounds.height())
        if keys.bounds.isEmpty() or needed <= taken or (math.isinf(height) and not beside):
            return grid, keys


def _legend(panels: Sequence[Panel], room: QRectF, look: Look) -> Drawing:
    if look.style.legend == "none":
        return Drawing()
    beside = look.style.legend == "right"
    keys = list(dict.fromkeys(key for panel in panels for key in panel.keys()))  # noqa: SIM118
    drawing = legend.arrange(keys, 0 if beside else room.width(), look)
    tallest = min(room.height(), PAGE_HEIGHT_MM * POINTS_PER_MM) * (1 if beside else 0.4)
    if drawing.bounds.height() > tallest or drawing.bounds.width() > room.width() / (1 + beside):
        return Drawing(shortfalls={Shortfall.NO_LEGEND})
    return drawing


def _title(chart: Chart, index: int, count: int, look: Look) -> tuple[str, str]:
    """A panel's letter and title."""
    style, letter = look.style, ""
    if style.lettered_panels and count > 1:
        rounds, place = divmod(index, len(ascii_lowercase))
        letter = f"({ascii_lowercase[place] * (rounds + 1)})"
    title = dict(style.panel_titles).get(chart.title, chart.title)
    return letter, title if style.titled_panels else ""


def _columns(panels: Sequence[Panel], width: float, height: float, look: Look) -> int:
    count, em = len(panels), look.em
    if look.style.columns or count == 1:
        return min(look.style.columns or 1, count)
    # Only numbers of columns that leave the last row as full as it can be.
    choices = sorted({math.ceil(count / rows) for rows in range(1, count + 1)})
    least = max(panel.least_width for panel in panels)
    if math.isinf(height):
        fitting = [c for c in choices if c * least <= width + 2 * em * (c - 1)] or [1]
        # Too many panels for one page are better small than off its foot.
        page = PAGE_HEIGHT_MM * POINTS_PER_MM
        short = next(c for c in choices if c == count or math.ceil(count / c) * width / c <= page)
        full = [c for c in fitting if count % c == 0 and 2 * c >= fitting[-1]]
        return max((full or fitting)[-1], min(short, max(1, int(width / (11 * em)))))
    return max(choices, key=lambda c: min(width / c, 1.15 * (height / math.ceil(count / c) - em)))


def _grid(
    panels: Sequence[Panel], titles: list[tuple[str, str]], width: float, height: float, look: Look
) -> _Grid:
    """Labels need room that depends on the areas' size, so margins grow until they suffice."""
    count, em, gap = len(panels), look.em, _PANEL_GAP * look.em
    columns = _columns(panels, width, height, look)
    rows = math.ceil(count / columns)
    slots = [
        Slot(
            0.33 * width / min(columns, 1.5),
            min(0.33 * width / columns, 0.25 * height / rows),
            panels[index - 1] if index % columns else None,
            panels[index + columns] if index + columns < count else None,
        )
        for index in range(count)
    ]
    lefts, rights = [0.0] * columns, [0.0] * columns
    heads, tops, bottoms = [0.0] * rows, [0.0] * rows, [0.0] * rows
    settled = False
    while not settled:
        across = (width - sum(lefts + rights) - gap * (columns - 1)) / columns
        down = (height - sum(heads + tops + bottoms) - gap * (rows - 1)) / rows
        if min(across, down) < _LEAST_AREA * em:
            raise TooSmallError(
                f"There is no room for {counted(count, 'panel')} at this size. Make the figure "
                f"{'wider' if across < down else 'taller'}, or its text smaller."
            )
        settled, drawn = True, []
        for index, (panel, slot) in enumerate(zip(panels, slots, strict=True)):
            progress.report()
            row, column = divmod(index, columns)
            size = panel.size(across, None if math.isinf(down) else down, slot)
            frame = panel.frame(*size, slot)
            heading = _heading(*titles[index], max(size[0], min(across, 12 * em)), look)
            drawn.append((size, frame, heading))
            box = frame.bounds
            for margins, at, needed in (
                (lefts, column, -box.left()),
                (rights, column, max(box.right() - size[0], heading.bounds.right() - across)),
                (heads, row, heading.bounds.bottom() + em / 2 if heading.labels else 0),
                (tops, row, -box.top()),
                (bottoms, row, box.bottom() - size[1]),
            ):
                if needed > margins[at]:
                    # Whole points, so that the search ends soon.
                    margins[at], settled = math.ceil(needed), False
    widths = [
        max(
            max(size[0] + rights[column], heading.bounds.right())
            for size, _, heading in drawn[column::columns]
        )
        for column in range(columns)
    ]
    grid, areas, y = Drawing(), [], 0.0
    for row in range(rows):
        x, tallest = 0.0, 0.0
        for index in range(row * columns, min((row + 1) * columns, count)):
            size, frame, heading = drawn[index]
            area = QRectF(x + lefts[index % columns], y + heads[row] + tops[row], *size)
            grid.place(heading, area.left(), y)
            grid.place(panels[index].contents(*size, slots[index]), area.left(), area.top())
            grid.place(frame, area.left(), area.top())
            areas.append(area)
            x, tallest = area.left() + widths[index % columns] + gap, max(tallest, size[1])
        y += heads[row] + tops[row] + tallest + bottoms[row] + gap
    return _Grid(grid, sum(lefts + widths) + gap * (columns - 1), y - gap, areas)


def _heading(letter: str, title: str, width: float, look: Look) -> Drawing:
    """The letter in bold and then the title, hanging from y = 0."""
    heading, bold = Drawing(), look.font.bolder()
    mark = shape(letter, bold)
    indent = mark.width + 0.35 * look.em if letter else 0.0
    text = wrap(title, look.font if letter else bold, max(width - indent, look.em))
    y = max(mark.above, text.above, 0.6 * look.em)
    if letter:
        heading.write(mark, 0, y, look.ink)
    if title:
        heading.write(text, indent, y, look.ink)
    return heading

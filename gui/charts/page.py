"""Charts laid out as one figure: lettered panels in a grid, a title and one legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from misheard.core.charts.model import Chart, Heatmap, Plot, panel_names
from misheard.core.errors import MisheardError
from misheard.core.figure import PAGE_HEIGHT_MM, FigureStyle
from misheard.gui.charts import legend
from misheard.gui.charts.drawing import POINTS_PER_MM, Drawing, Shortfall
from misheard.gui.charts.heatmaps import heatmap_panels
from misheard.gui.charts.lettering import wrap
from misheard.gui.charts.look import Look
from misheard.gui.charts.painting import Medium, paint
from misheard.gui.charts.panel import Panel
from misheard.gui.charts.panel_grid import Grid, Heading, panel_grid
from misheard.gui.charts.plots import plot_panels

MOST_PANELS = 100
# In points, around everything.
_EDGE = 1.5
# In ems: under the title, and before the legend.
_GAP = 1.0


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
    top, gap = _EDGE, _GAP * em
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


def _grid_and_legend(charts: Sequence[Chart], room: QRectF, look: Look) -> tuple[Grid, Drawing]:
    """Each takes room from the other, and bubbles' keys are as large as the cells allow."""
    heatmaps = iter(heatmap_panels([c for c in charts if isinstance(c, Heatmap)], look))
    plots = iter(plot_panels([c for c in charts if isinstance(c, Plot)], look))
    panels: list[Panel] = [
        next(heatmaps) if isinstance(c, Heatmap) else next(plots) for c in charts
    ]
    headings = _headings(charts, look.style)
    beside, gap = look.style.legend == "right", _GAP * look.em
    keys, taken = _legend(panels, room, look), 0.0
    while True:
        if not keys.bounds.isEmpty():
            taken = max(taken, gap + (keys.bounds.width() if beside else keys.bounds.height()))
        width, height = room.width() - taken * beside, room.height() - taken * (not beside)
        grid = panel_grid(panels, headings, width, height, look)
        keys = _legend(panels, room, look)
        needed = gap + (keys.bounds.width() if beside else keys.bounds.height())
        if keys.bounds.isEmpty() or needed <= taken or (math.isinf(height) and not beside):
            return grid, keys


def _legend(panels: Sequence[Panel], room: QRectF, look: Look) -> Drawing:
    if look.style.legend == "none":
        return Drawing()
    beside = look.style.legend == "right"
    keys = list(dict.fromkeys(key for panel in panels for key in panel.legend_keys()))
    drawing = legend.arrange(keys, 0 if beside else room.width(), look)
    tallest = min(room.height(), PAGE_HEIGHT_MM * POINTS_PER_MM) * (1 if beside else 0.4)
    if drawing.bounds.height() > tallest or drawing.bounds.width() > room.width() / (1 + beside):
        return Drawing(shortfalls={Shortfall.NO_LEGEND})
    return drawing


def _headings(charts: Sequence[Chart], style: FigureStyle) -> list[Heading]:
    titles, headings = dict(style.panel_titles), []
    for index, (chart, name) in enumerate(zip(charts, panel_names(charts), strict=True)):
        rounds, place = divmod(index, len(ascii_lowercase))
        letter = f"({ascii_lowercase[place] * (rounds + 1)})"
        headings.append(
            Heading(
                letter if style.lettered_panels and len(charts) > 1 else "",
                titles.get(name, chart.title) if style.titled_panels else "",
            )
        )
    return headings

"""Charts as a picture that fills a widget. It works on any thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from misheard.core.charts.comparisons import comparable_numbers
from misheard.core.charts.model import Chart
from misheard.core.errors import MisheardError
from misheard.core.figure import FigureStyle
from misheard.core.text import plain
from misheard.gui.charts.drawing import POINTS_PER_MM
from misheard.gui.charts.look import Look
from misheard.gui.charts.page import Page, lay_out
from misheard.gui.charts.panel_grid import TooSmallError
from misheard.gui.fonts import label_font

# In pixels, around the charts.
MARGIN = 8
# In ems: the least room that a panel is given, before later ones are left off.
_LEAST_PANEL = 13
_MOST_PANELS = 24


@dataclass(frozen=True)
class Screen:
    """Everything about a widget that its picture depends on."""

    size: QSize
    pixel_ratio: float
    dpi: int
    font_size: float
    paper: QColor
    ink: QColor
    # As in `FigureStyle`.
    shade_max: float | None

    def picture(self, charts: Sequence[Chart], message: str) -> tuple[QImage, Page | None]:
        room = QRectF(
            MARGIN, MARGIN, self.size.width() - 2 * MARGIN, self.size.height() - 2 * MARGIN
        )
        page, note, place = None, message, Qt.AlignmentFlag.AlignCenter
        try:
            page = self._fitted(charts, room) if charts else None
        except TooSmallError:
            note = "There is too little room for the chart. Make the window larger."
        except MisheardError as error:
            note = plain(str(error))
        image = QImage(self.size * self.pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.pixel_ratio)
        image.fill(self.paper)
        with QPainter(image) as painter:
            if page:
                drawn = page.image(self.dpi / 72 * self.pixel_ratio, "screen")
                drawn.setDevicePixelRatio(self.pixel_ratio)
                painter.drawImage(MARGIN, MARGIN, drawn)
                if len(page.areas) < len(charts):
                    note = f"The first {len(page.areas)} of {len(charts):,} are shown."
                    place = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
            if note:
                painter.setFont(label_font())
                painter.setPen(self.ink)
                painter.drawText(room, place | Qt.TextFlag.TextWordWrap, note)
        return image, page

    def _fitted(self, charts: Sequence[Chart], room: QRectF) -> Page:
        """As many of the charts as have room."""
        em = round(self.font_size * 2) / 2
        width, height = (side * 72 / self.dpi for side in (room.width(), room.height()))
        fitting = max(1, width // (_LEAST_PANEL * em)) * max(1, height // (_LEAST_PANEL * em))
        count = min(len(charts), max(int(fitting), 2), _MOST_PANELS)
        while True:
            has_note = count < len(charts)
            style = FigureStyle(
                width_mm=width / POINTS_PER_MM,
                height_mm=(height - 2.2 * em * has_note) / POINTS_PER_MM,
                font_size=em,
                legend="right" if count == 1 and width > height + 3 * em else "below",
                lettered_panels=False,
                cell_numbers=comparable_numbers(charts[:count]),
                shade_max=self.shade_max,
            )
            try:
                return lay_out(charts[:count], Look(style, self.paper.rgba(), self.ink.rgba()))
            except TooSmallError:
                if count == 1:
                    raise
                count //= 2

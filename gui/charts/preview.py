"""A figure on the screen at its printed size, drawn by the code that exports it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, override

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QImage, QPalette, QPixmap, QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from misheard.core.charts.model import Chart
from misheard.core.figure import ChartSpec, Figure
from misheard.core.numbers import show
from misheard.core.study import Study
from misheard.gui.charts.drawing import POINTS_PER_MM
from misheard.gui.charts.figures import charts_of, draw, notes_on
from misheard.gui.charts.page import Page
from misheard.gui.jobs import Runner
from misheard.gui.widgets.controls import STRETCH, Choice, column, row
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.text import plain_label

_ZOOMS = {"1": "True size", "1.5": "150%", "2": "200%", "3": "300%"}
_MOST_PIXELS = 30_000_000
# Projectors and virtual screens report sizes that can't be true.
_CREDIBLE_DPI = (60, 250)


class _Proof(NamedTuple):
    page: Page
    image: QImage
    notes: list[str]


class Preview(QWidget):
    """The charts are built only when the data or the recipe change, not for a new style."""

    # `charts` is new.
    built = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self)
        self.page: Page | None = None
        self.charts: Sequence[Chart] = ()
        self._wanted: tuple[Study, Figure] | None = None
        self._built_from: tuple[Study, tuple[ChartSpec, ...]] | None = None
        self._was_interrupted = False
        self._sheet = QLabel()
        self._sheet.setAccessibleName("Preview of the figure")
        self._desk = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        self._desk.setAccessibleName("Preview")
        self._desk.setBackgroundRole(QPalette.ColorRole.Mid)
        self._desk.setWidget(self._sheet)
        self.notice = Notice()
        self.size_label = plain_label(muted=True)
        self.zoom = Choice("Zoom", _ZOOMS)
        self.zoom.chosen.connect(self._redraw)
        layout = column(row(self.size_label, STRETCH, self.zoom), self._desk, self.notice)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @override
    def sizeHint(self) -> QSize:
        return QSize(720, 520)

    def show_figure(self, study: Study, figure: Figure) -> None:
        wanted = replace(study, figures=()), figure
        if wanted != self._wanted:
            self._wanted = wanted
            self._redraw()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        if self._was_interrupted:
            self._redraw()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._was_interrupted = self.runner.busy
        self.runner.cancel()

    def _redraw(self) -> None:
        if self._wanted is None:
            return
        study, figure = self._wanted
        self.size_label.setText("Drawing…")
        if self._built_from == (study, figure.charts):
            self._draw(figure)
            return

        def built(charts: Sequence[Chart]) -> None:
            self.charts, self._built_from = charts, (study, figure.charts)
            self.built.emit()
            self._draw(figure)

        self.charts, self._built_from = (), None
        self.runner.start(lambda: charts_of(study, figure.charts), built, self._explain)

    def _draw(self, figure: Figure) -> None:
        charts, ratio, dpi = (
            self.charts,
            self.devicePixelRatioF(),
            self.screen().physicalDotsPerInch(),
        )
        dpi = dpi if _CREDIBLE_DPI[0] <= dpi <= _CREDIBLE_DPI[1] else self.logicalDpiX()
        scale = float(self.zoom.key) * ratio * dpi / 72

        def proof() -> _Proof:
            page = draw(charts, figure.style)
            drawn = min(scale, (_MOST_PIXELS / (page.width * page.height)) ** 0.5)
            image = page.image(drawn, "outlines")
            image.setDevicePixelRatio(ratio * drawn / scale)
            return _Proof(page, image, notes_on(page, charts))

        self.runner.start(proof, self._show, self._explain)

    def _show(self, proof: _Proof) -> None:
        self.page = page = proof.page
        self._sheet.setPixmap(QPixmap.fromImage(proof.image))
        self._sheet.resize(proof.image.deviceIndependentSize().toSize())
        sides = (
            show(round(side / POINTS_PER_MM, 1), "count") for side in (page.width, page.height)
        )
        self.size_label.setText("{} × {} mm".format(*sides))
        self.notice.say("\n".join(proof.notes))

    def _explain(self, message: str) -> None:
        self.page = None
        self._sheet.clear()
        self.size_label.setText("The figure can't be drawn")
        self.notice.say(message)

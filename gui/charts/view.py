"""The widget by which every panel shows a chart."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from misheard.core.charts.kinds import build
from misheard.core.charts.model import Chart
from misheard.core.figure import ChartSpec, Figure
from misheard.core.study import Study
from misheard.gui.charts import exporting
from misheard.gui.charts.canvas import ChartCanvas
from misheard.gui.document import Document
from misheard.gui.jobs import Runner
from misheard.gui.widgets.controls import STRETCH, JobBar, button, column, row

# A job that ends sooner shows no progress, so that quick charts don't flicker.
_PATIENCE_MS = 200


class ChartView(QWidget):
    """A canvas, with the buttons that copy, export and keep what it shows."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.spec: ChartSpec | None = None
        self._built_from: Study | None = None
        self.canvas = ChartCanvas()
        self.runner = Runner(self)
        self._progress = JobBar(self.runner, "Drawing")
        self.runner.busy_changed.disconnect(self._progress.setVisible)
        self.runner.busy_changed.connect(self._follow_job)
        self._progress.cancelled.connect(lambda: self.show_message("Cancelled."))
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_waiting)
        self.copy_button = button("Copy", self._copy, "Copy the chart, for Word or PowerPoint")
        self.export_button = button("Export…", self._export, "Write a PDF, SVG, PNG or TIFF file")
        self.keep_button = button(
            "Add to figures", self._keep, "Keep the chart in the study, as a figure for a paper"
        )
        self._buttons = (self.copy_button, self.export_button, self.keep_button)
        layout = column(self.canvas, row(self._progress, STRETCH, *self._buttons))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._enable_buttons()

    def show_spec(self, spec: ChartSpec, delay_ms: int = 0) -> None:
        """Build the charts in a job, and show them or why they can't be built."""
        study = replace(self._document.study, figures=())
        if (spec, study) != (self.spec, self._built_from):
            self.spec, self._built_from = spec, study
            self.runner.start(lambda: build(study, spec), self._show, self._explain, delay_ms)

    def show_built(self, spec: ChartSpec, charts: Sequence[Chart]) -> None:
        """At once, for a caller that already has the spec's charts."""
        self.spec, self._built_from = spec, None
        self.runner.cancel()
        self._show(charts)

    def show_message(self, message: str) -> None:
        self.spec = None
        self.runner.cancel()
        self._explain(message)

    def _show(self, charts: Sequence[Chart]) -> None:
        self.canvas.show_charts(charts)
        self._enable_buttons()

    def _explain(self, message: str) -> None:
        self.canvas.show_message(message)
        self._enable_buttons()

    def _follow_job(self, busy: bool) -> None:
        self._progress.hide()
        if busy:
            self._patience.start()
        else:
            self._patience.stop()

    def _show_waiting(self) -> None:
        self._progress.show()
        self.canvas.mark_stale()

    def _enable_buttons(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self.canvas.charts))

    def _figure(self) -> Figure:
        """From the spec, never from the canvas, which may be out of date."""
        assert self.spec is not None
        return exporting.new_figure(self.spec)

    def _copy(self) -> None:
        exporting.copy_figure(self, self._document, self._figure())

    def _export(self) -> None:
        exporting.export_chart(self, self._document, self._figure())

    def _keep(self) -> None:
        if self._document.add("Add figure", self._figure()):
            name = self._document.study.figures[-1].name
            self._document.announced.emit(f"Added “{name}” to the Figures panel")

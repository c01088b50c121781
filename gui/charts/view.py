"""The widget by which every panel shows a chart."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import override

from misheard.core.charts.kinds import build
from misheard.core.charts.model import Chart
from misheard.core.figure import ChartSpec, Figure
from misheard.core.study import Study
from misheard.gui.charts import exporting
from misheard.gui.charts.canvas import ChartCanvas
from misheard.gui.document import Document
from misheard.gui.widgets.controls import row
from misheard.gui.widgets.frame import ResultFrame

# The charts, and notes on them.
type _Built = tuple[Sequence[Chart], Sequence[str]]


class ChartView(ResultFrame[_Built]):
    def __init__(
        self, document: Document, notes: Callable[[Study, ChartSpec], Sequence[str]] | None = None
    ) -> None:
        super().__init__("Chart")
        self._document, self._notes_on = document, notes
        self.spec = ChartSpec("")
        self.canvas = ChartCanvas()
        self.keep_button = self.add_button(
            "Add to figures", self._keep, "Keep the chart in the study, as a figure for a paper"
        )
        self.lay_out(row(self.canvas))

    def show_spec(self, spec: ChartSpec, *, quick: bool = False) -> None:
        self.spec, study, notes_on = spec, self._document.study, self._notes_on
        self.compute(
            lambda: (build(study, spec), notes_on(study, spec) if notes_on else ()),
            inputs=(spec, replace(study, figures=())),
            quick=quick,
        )

    def show_built(self, spec: ChartSpec, charts: Sequence[Chart]) -> None:
        """For a caller that already has the spec's charts."""
        self.spec = spec
        self.show_result((charts, ()))

    @override
    def present(self, result: _Built) -> bool:
        charts, notes = result
        self.canvas.show_charts(charts)
        self.show_notes(notes)
        return bool(charts)

    @override
    def explain(self, message: str) -> None:
        self.canvas.show_message(message)

    @override
    def fade(self) -> None:
        self.canvas.mark_stale()

    @override
    def copy(self) -> None:
        exporting.copy_figure(self, self._document, self._figure())

    @override
    def export(self) -> None:
        exporting.export_chart(self, self._document, self._figure())

    def _figure(self) -> Figure:
        return exporting.new_figure(self.spec, self.canvas.charts)

    def _keep(self) -> None:
        if self._document.add("Add figure", self._figure()):
            name = self._document.study.figures[-1].name
            self._document.announced.emit(f"Added “{name}” to the Figures panel")

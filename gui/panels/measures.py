"""A matrix's measures under its grid: observed ones at once, corrected ones when they are ready."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget

from misheard.core.analysis.summary import MAIN_MEASURES, OTHER_MEASURES, measure_sheet
from misheard.core.inference.estimates import EXPLANATION, Estimates, estimate
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.breakdown import breakdown
from misheard.core.measures.measuring import Measures, measure
from misheard.core.results import ResultTable
from misheard.core.table import COLUMNS, ROWS
from misheard.gui.document import Document
from misheard.gui.panels.about_matrix import AboutMatrix
from misheard.gui.widgets.cells import row_height
from misheard.gui.widgets.controls import row
from misheard.gui.widgets.frame import are_small
from misheard.gui.widgets.result_grid import NOTHING, ResultGrid
from misheard.gui.widgets.results import ResultView, TableFrame

_PAUSE_MS = 250
_NO_ESTIMATES = Estimates({}, {})

# A draft has no estimates.
_Found = tuple[Measures, Estimates | None]


class MeasuresTabs(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Measures of the matrix")
        self._document = document
        self.main = _Sheet()
        self.breakdowns = ResultView("Errors by stimulus"), ResultView("Errors by response")
        self._about = AboutMatrix(document)
        self.addTab(self.main, "Measures")
        self.addTab(self.breakdowns[ROWS], "By stimulus")
        self.addTab(self.breakdowns[COLUMNS], "By response")
        self.addTab(self._about, "Source and notes")

    def preferred_height(self) -> int:
        """Room for the tabs, the headings, the main measures and a note."""
        return (row_height() - 4) * (len(MAIN_MEASURES) + 4) + 8

    def show_matrix(self, matrix: ConfusionMatrix) -> None:
        seed, quick = self._document.study.seed, are_small([matrix])
        self.main.compute(
            lambda: (measure(matrix), estimate(matrix, seed)),
            draft=lambda: (measure(matrix), None),
            inputs=(matrix, seed),
            quick=quick,
            delay_ms=_PAUSE_MS,
        )
        for axis in (ROWS, COLUMNS):
            work = partial(breakdown, matrix, axis)
            self.breakdowns[axis].compute(work, inputs=matrix, quick=quick)
        self._about.show_matrix(matrix)
        count = len(matrix.notes)
        title = f"Source and notes ({count})" if count else "Source and notes"
        if title != self.tabText(3):  # Setting it lays the tabs out again, at every key press.
            self.setTabText(3, title)


class _Sheet(TableFrame[_Found]):
    """One table in two halves. While the user types, the last estimates stay, greyed."""

    def __init__(self) -> None:
        super().__init__("Measures")
        self._observed: Measures | None = None
        self._estimates = _NO_ESTIMATES
        self.view, self.others = (
            ResultGrid(name, self.copy_button, self.export_button, sortable=False)
            for name in ("Main measures", "Other measures")
        )
        halves = row()
        halves.addWidget(self.view, 7)
        halves.addWidget(self.others, 5)
        self.lay_out(halves)

    @property
    def table(self) -> ResultTable:
        assert self._observed is not None
        return measure_sheet(self._observed, self._estimates, (*MAIN_MEASURES, *OTHER_MEASURES))

    def present(self, result: _Found) -> bool:
        observed, estimates = result
        if self._observed is None or self._observed.matrix.name != observed.matrix.name:
            self._estimates = _NO_ESTIMATES
        self._observed, self._estimates = observed, estimates or self._estimates
        sheet = measure_sheet(observed, self._estimates, MAIN_MEASURES)
        self.view.show_table(sheet, stale=() if estimates else ("corrected", "interval"))
        self.others.show_table(measure_sheet(observed, None, OTHER_MEASURES))
        self.show_notes([" ".join(sheet.notes) or EXPLANATION])
        return True

    def explain(self, message: str) -> None:
        for half in (self.view, self.others):
            half.show_table(replace(NOTHING, notes=[message]))

    def fade(self) -> None:
        self.view.fade()
        self.others.fade()

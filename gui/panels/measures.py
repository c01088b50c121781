"""A matrix's measures under its grid: observed ones at once, corrected ones when they are ready."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget

from misheard.core.analysis.summary import MAIN_MEASURES, OTHER_MEASURES, measure_sheet
from misheard.core.inference.estimates import EXPLANATION, Estimates, estimate
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.breakdown import breakdown
from misheard.core.measures.measuring import measure
from misheard.core.table import COLUMNS, ROWS
from misheard.gui.document import Document
from misheard.gui.jobs import Runner
from misheard.gui.panels.about_matrix import AboutMatrix
from misheard.gui.widgets.cells import row_height
from misheard.gui.widgets.controls import boxed, column, row
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import TextLabel

_PAUSE_MS = 250
_NO_ESTIMATES = Estimates({}, {})


class MeasuresTabs(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Measures of the matrix")
        self._document = document
        self._matrix: ConfusionMatrix | None = None
        self._estimates = _NO_ESTIMATES
        self._estimated: tuple[ConfusionMatrix, int] | None = None
        self.runner = Runner(self)
        self.main = ResultView("Main measures", sortable=False)
        self.others = ResultView("Other measures", sortable=False)
        self.breakdowns = ResultView("Errors by stimulus"), ResultView("Errors by response")
        self._about = AboutMatrix(document)
        self._note = TextLabel(muted=True)
        sheets = row()
        sheets.addWidget(self.main, 7)
        sheets.addWidget(self.others, 5)
        self.addTab(boxed(column(sheets, self._note)), "Measures")
        self.addTab(self.breakdowns[ROWS], "By stimulus")
        self.addTab(self.breakdowns[COLUMNS], "By response")
        self.addTab(self._about, "Source and notes")
        self.currentChanged.connect(lambda: self._fill())

    def preferred_height(self) -> int:
        """Room for the tabs, the headings, the main measures and a note."""
        return (row_height() - 4) * (len(MAIN_MEASURES) + 4) + 4

    def show_matrix(self, matrix: ConfusionMatrix) -> None:
        wanted = matrix, self._document.study.seed
        if self._matrix is None or self._matrix.name != matrix.name:
            self._estimates = _NO_ESTIMATES
        self._matrix = matrix
        if self._estimated != wanted:
            self._estimated = wanted
            failed = self._note.show_text
            self.runner.start(partial(estimate, *wanted), self._receive, failed, _PAUSE_MS)
        count = len(matrix.notes)
        self.setTabText(3, f"Source and notes ({count})" if count else "Source and notes")
        self._fill()

    def _receive(self, estimates: Estimates) -> None:
        self._estimates = estimates
        self._fill()

    def _fill(self) -> None:
        matrix, page = self._matrix, self.currentWidget()
        if matrix is None:
            return
        if page is self._about:
            self._about.show_matrix(matrix)
        elif page in self.breakdowns:
            axis = ROWS if page is self.breakdowns[ROWS] else COLUMNS
            self.breakdowns[axis].show_table(breakdown(matrix, axis))
        else:
            observed = measure(matrix)
            sheet = measure_sheet(observed, self._estimates, MAIN_MEASURES)
            stale = ("corrected", "interval") if self.runner.busy else ()
            self.main.show_table(replace(sheet, notes=()), stale)
            self.others.show_table(measure_sheet(observed, None, OTHER_MEASURES))
            self._note.show_text(" ".join(sheet.notes) or EXPLANATION)

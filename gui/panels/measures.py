"""A matrix's measures under its grid: observed ones at once, corrected ones when they are ready."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple, override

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
from misheard.gui.widgets.frame import are_small, shared
from misheard.gui.widgets.result_grid import NOTHING, ResultGrid
from misheard.gui.widgets.results import ResultView, TableFrame

_PAUSE_MS = 250
_NO_ESTIMATES = Estimates({}, {})


class _Halves(NamedTuple):
    main: ResultTable
    others: ResultTable
    estimates: Estimates
    # Both as one table. A draft has none.
    whole: ResultTable | None


def _draft(observed: Measures, estimates: Estimates) -> _Halves:
    main = measure_sheet(observed, estimates, MAIN_MEASURES)
    return _Halves(main, measure_sheet(observed, None, OTHER_MEASURES), estimates, None)


def _finished(observed: Measures, seed: int) -> _Halves:
    estimates = estimate(observed.matrix, seed)
    whole = measure_sheet(observed, estimates, (*MAIN_MEASURES, *OTHER_MEASURES))
    return _draft(observed, estimates)._replace(whole=whole)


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
        observed, earlier = shared(lambda: measure(matrix)), self.main.estimates_of(matrix.name)
        self.main.compute(
            lambda: _finished(observed(), seed),
            draft=lambda: _draft(observed(), earlier),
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


class _Sheet(TableFrame[_Halves]):
    """One table in two halves. While the user types, the last estimates stay, greyed."""

    def __init__(self) -> None:
        super().__init__("Measures")
        self._shown = _Halves(NOTHING, NOTHING, _NO_ESTIMATES, None)
        self.view, self.others = (
            ResultGrid(name, self.copy_button, self.export_button, sortable=False)
            for name in ("Main measures", "Other measures")
        )
        halves = row()
        halves.addWidget(self.view, 7)
        halves.addWidget(self.others, 5)
        self.lay_out(halves)

    @property
    @override
    def table(self) -> ResultTable:
        assert self._shown.whole is not None
        return self._shown.whole

    def estimates_of(self, name: str) -> Estimates:
        return self._shown.estimates if self._shown.main.title == name else _NO_ESTIMATES

    @override
    def present(self, result: _Halves) -> bool:
        self._shown = result
        self.view.show_table(result.main, stale=() if result.whole else ("corrected", "interval"))
        self.others.show_table(result.others)
        self.show_notes([" ".join(result.main.notes) or EXPLANATION])
        return True

    @override
    def explain(self, message: str) -> None:
        for half in (self.view, self.others):
            half.show_table(replace(NOTHING, notes=[message]))

    @override
    def fade(self) -> None:
        self.view.fade()
        self.others.fade()

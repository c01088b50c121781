"""The Study panel's table of measures and table of tests, both made in the background."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from misheard.core.analysis.choices import analysis_of
from misheard.core.analysis.summary import pairs_table
from misheard.core.analysis.table import ROW_KINDS, study_table
from misheard.core.analysis.testing import differences, study_tests
from misheard.core.figure import ChartSpec
from misheard.core.inference.chance import EXPLANATION
from misheard.core.results import ResultTable
from misheard.core.study import Study
from misheard.core.text import compact, html
from misheard.gui.document import Document
from misheard.gui.exporting import copy_text
from misheard.gui.jobs import Runner
from misheard.gui.panels.study.choices import choose
from misheard.gui.widgets.controls import STRETCH, Choice, JobBar, button, column, row
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import TextLabel


class ResultsPage(QWidget):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[Study, ChartSpec] | None = None
        self.results = ResultView(name)
        self.runner = Runner(self)
        progress = JobBar(self.runner, "Working")
        progress.cancelled.connect(self._forget)
        self._outlets = [
            button("Copy table", self.results.view.copy),
            button("Export…", self.results.export),
        ]
        self._buttons = row(progress, STRETCH, *self._outlets)

    def show_spec(self, spec: ChartSpec) -> None:
        study = replace(self._document.study, figures=())
        if (study, spec) != self._shown:
            self._shown = study, spec
            self.results.mark_stale()
            self._offer_outlets(False)
            self._compute(study, spec)

    def stop(self) -> None:
        """Drop unfinished work, which starts again when the page is next shown."""
        if self.runner.busy:
            self.runner.cancel()
            self._forget()

    def _compute(self, study: Study, spec: ChartSpec) -> None:
        raise NotImplementedError

    def _start(self, work: Callable[[], ResultTable], done: Callable[[ResultTable], None]) -> None:
        self.runner.start(work, done, lambda reason: self._show(ResultTable("", (), (), [reason])))

    def _show(self, table: ResultTable) -> None:
        self.results.show_table(table)
        self._offer_outlets(bool(table.rows))

    def _offer_outlets(self, offered: bool) -> None:
        """A table that is out of date or unfinished must not end up in a paper."""
        for outlet in self._outlets:
            outlet.setEnabled(offered)

    def _forget(self) -> None:
        self._shown = None

    def _lay_out(self, *above: QWidget, below: QWidget | None = None) -> None:
        layout = column(*above, self.results, *([below] if below else []), self._buttons)
        layout.setStretch(len(above), 1)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)


class MeasuresPage(ResultsPage):
    """Observed values come first, and the estimates follow."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Measures by factor")
        self.rows = Choice("Rows of the table", ROW_KINDS)
        self.rows.chosen.connect(lambda key: choose(document, "Choose the rows", rows=key))
        self._lay_out(self.rows)

    def _compute(self, study: Study, spec: ChartSpec) -> None:
        self.rows.pick(str(spec.options["rows"]))
        self.rows.setEnabled(bool(spec.options["across"]))
        rows = self.rows.key

        def table(quick: bool) -> ResultTable:
            return study_table(analysis_of(study, spec), rows, quick)

        def go_on(observed: ResultTable) -> None:
            self.results.show_table(observed)
            self._start(lambda: table(quick=False), self._show)

        self._start(lambda: table(quick=True), go_on)


class DifferencesPage(ResultsPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Difference between each pair of conditions")
        self._lay_out(below=TextLabel(EXPLANATION, muted=True))

    def _compute(self, study: Study, spec: ChartSpec) -> None:
        self._start(lambda: pairs_table(differences(analysis_of(study, spec))), self._show)


class TestsPage(ResultsPage):
    """Shows the chosen test as a sentence."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Tests between conditions")
        self._sentences: list[str] = []
        self._row = 0
        self.sentence = TextLabel()
        self.copy_button = button("Copy sentence", self._copy, "The chosen test, for a paper")
        self._outlets.append(self.copy_button)
        self._buttons.insertWidget(2, self.copy_button)
        self.results.row_chosen.connect(self._choose)
        self._lay_out(below=self.sentence)

    def _compute(self, study: Study, spec: ChartSpec) -> None:
        self.sentence.show_text("")
        self._start(lambda: study_tests(analysis_of(study, spec)), self._show)

    def _show(self, table: ResultTable) -> None:
        super()._show(table)
        self._sentences = list(table.row_help)
        self._choose(self._row if self.results.view.currentIndex().isValid() else 0)

    def _choose(self, index: int) -> None:
        self._row = index
        self.sentence.show_text("".join(self._sentences[index : index + 1]))

    def _copy(self) -> None:
        sentence = self.sentence.marked_text
        copy_text(compact(sentence), html(sentence))
        self._document.announced.emit("Copied the sentence.")

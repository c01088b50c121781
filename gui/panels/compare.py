"""The Compare panel: δ between the selected matrices, and charts of how they differ."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import override

from misheard.core.analysis import summary
from misheard.core.analysis.verdict import Verdict, verdict
from misheard.core.charts.kinds import shown_matrices
from misheard.core.inference.chance import EXPLANATION, Chances, chance
from misheard.core.inference.pairs import compare_pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import compare
from misheard.core.pools import grouped
from misheard.core.problems import problems
from misheard.core.results import ResultTable
from misheard.core.text import listing
from misheard.gui.charts.view import ChartView
from misheard.gui.document import AnyTable, Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.acts import window_of
from misheard.gui.widgets.controls import Choice, boxed, column, row, splitter, tabs
from misheard.gui.widgets.frame import are_small, shared
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.results import ResultView, TableFrame
from misheard.gui.widgets.scope import Scope, headed_by_factor
from misheard.gui.widgets.sentence_view import SentenceView
from misheard.gui.widgets.text import TextLabel

_CHARTS = {
    "error-difference": "Where errors differ",
    "side-by-side": "Side by side",
    "dispersion": "d plot",
    "difference": "δ plot",
    "pooled": "Pooled heatmap",
}
_BESIDE_EACH = ("n", "error_rate", "d_s", "d_r", "transmitted")
_MOST_CHECKED = 200


class ComparePanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._heading, self.notice = TextLabel(), Notice()
        self.scope = Scope(document, compares=True)
        self.weights = Choice("Weights", {"equal": "Equal weights", "trials": "Weights by trials"})
        self.weights.setToolTip(
            "The paper weights matrices equally. By trials equals summing them."
        )
        self.sheet = _Sheet("Difference between the matrices", sortable=False)
        self.sheet.fit_height()
        self.sheet.give_notes_a_line()
        self.sheet.body.addWidget(TextLabel(EXPLANATION, muted=True))
        self.each = ResultView("Measures of each matrix and of the pool")
        self.pairs = ResultView("Difference between each pair")
        self.pooled = _Pooled(document)
        self.details = tabs(
            "Details of the comparison",
            {"Each matrix": self.each, "Each pair": self.pairs, "Pooled matrix": self.pooled},
        )
        self.views = {kind: ChartView(document) for kind in _CHARTS}
        self.among = Choice("Shares compared", {"": "Share of trials", "errors": "Share of errors"})
        self.among.setToolTip("Shares of each row's errors show the pattern, whatever the rate.")
        self.views["error-difference"].add_choice(self.among)
        pages = {title: self.views[kind] for kind, title in _CHARTS.items()}
        self.charts = tabs("Charts of the comparison", pages)
        top = row(self._heading, self.weights, self.scope)
        numbers = column(self.sheet, self.details)
        top.setStretch(0, 1)
        numbers.setStretch(1, 1)
        self.set_content(column(top, self.notice, splitter({boxed(numbers): 1, self.charts: 1})))
        self.main_control = self.weights
        self.among.chosen.connect(self.invalidate)
        self.weights.chosen.connect(self._weigh)

    @override
    def refresh(self) -> None:
        study = self.document.study
        if len(study) < 2 and len(self.document.selection) < 2:
            raise self.matrix_needed("A comparison needs two or more matrices.")
        self.scope.follow_document()
        spec, weights, seed = self.scope.spec(""), study.weights, study.seed
        sources = study.named(spec.matrices)
        inputs, quick = (sources, self.scope.key, study.unit, weights, seed), are_small(sources)
        shown = shared(lambda: shown_matrices(study, spec))
        compared = shared(lambda: compare(shown(), weights))

        def each() -> ResultTable:
            rows = [*shown(), compared().pooled]
            table = summary.measures_table(rows, _BESIDE_EACH, with_factors=False)
            return headed_by_factor(table, spec)

        self.weights.pick(weights)
        self.sheet.compute(
            lambda: verdict(compared(), chance(shown(), weights, seed), seed),
            draft=lambda: summary.comparison_sheet(compared(), Chances({}, {})),
            inputs=inputs,
            quick=quick,
        )
        self.each.compute(each, inputs=inputs, quick=quick)
        self.pairs.compute(
            lambda: summary.pairs_table(compare_pairs(shown(), weights, seed)), inputs=inputs
        )
        self.pooled.compute(lambda: compared().pooled, inputs=inputs, quick=quick)
        for kind, view in self.views.items():
            among = self.among.key if kind == "error-difference" else ""
            view.show_spec(self.scope.spec(kind, among=among))
        self._show_heading(sources)
        self._show_doubt(sources)

    def _show_heading(self, sources: Sequence[ConfusionMatrix]) -> None:
        factor = self.scope.key
        groups = grouped(sources, [factor]) if factor else {(m.name,): (m,) for m in sources}
        names = [f"“{name or f'no {factor}'}”" for (name,) in groups]
        has_choice = len(self.document.selection) == 1 and len(self.document.study.by_name) > 2
        hint = " Ctrl-click in the list to choose others." * has_choice
        self._heading.show_text(f"Comparing {listing(names, 4)}.{hint}")
        self.charts.setTabEnabled(0, len(names) == 2)
        self.charts.setTabToolTip(0, "" if len(names) == 2 else "Select exactly two matrices.")

    def _show_doubt(self, sources: Sequence[ConfusionMatrix]) -> None:
        """A typing error that was never mended would otherwise go unseen here."""
        doubts = ((m.name, found) for m in sources[:_MOST_CHECKED] for found in problems(m))
        name, problem = next(doubts, ("", None))
        message = f"“{name}”: {problem.message}" if problem else ""
        self.notice.say(message, "Show the matrix", partial(self._show_matrix, name))

    def _show_matrix(self, name: str) -> None:
        self.document.select([name, *self.document.selection])
        window_of(self).show_panel("Matrix").setFocus()

    def _weigh(self, key: str) -> None:
        study = replace(self.document.study, weights="trials" if key == "trials" else "equal")
        self.document.commit("Change the weights", study)


class _Sheet(SentenceView):
    @override
    def sentence_in(self, table: ResultTable, place: int) -> str:
        return table.sentence if isinstance(table, Verdict) else "Testing…" * bool(table.rows)


class _Pooled(TableFrame[ConfusionMatrix]):
    def __init__(self, document: Document) -> None:
        super().__init__("Pooled matrix")
        self.grid = TableGrid(document, "Pooled matrix")
        self.keep_button = self.add_button(
            "Add to the study",
            lambda: document.add("Add the pooled matrix", self.table),
            "Add the pooled matrix as it is now",
        )
        self.lay_out(row(self.grid))

    @property
    @override
    def table(self) -> AnyTable:
        return self.grid.table

    @override
    def present(self, result: ConfusionMatrix) -> bool:
        self.grid.show_table(result, Display(editable=False))
        self.grid.show()
        self.show_notes([])
        return True

    @override
    def explain(self, message: str) -> None:
        self.fade()
        self.show_notes([message])

    @override
    def fade(self) -> None:
        self.grid.hide()

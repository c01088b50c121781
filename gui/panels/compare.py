"""The Compare panel: δ between the selected matrices, and charts of how they differ."""

from dataclasses import replace

from misheard.core.analysis import summary
from misheard.core.figure import ChartSpec
from misheard.core.inference.chance import EXPLANATION, Chances, chance
from misheard.core.inference.pairs import compare_pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import compare
from misheard.core.results import ResultTable
from misheard.core.text import listing
from misheard.gui.charts.view import ChartView
from misheard.gui.document import AnyTable, Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.controls import Choice, boxed, column, row, splitter, tabs
from misheard.gui.widgets.frame import are_small, shared
from misheard.gui.widgets.results import ResultView, TableFrame
from misheard.gui.widgets.text import TextLabel

_CHARTS = {
    "error-difference": "Where errors differ",
    "dispersion": "d plot",
    "difference": "δ plot",
    "pooled": "Pooled heatmap",
}
_BESIDE_EACH = ("n", "error_rate", "d_s", "d_r", "transmitted")


class ComparePanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._heading = TextLabel()
        self.weights = Choice("Weights", {"equal": "Equal weights", "trials": "Weights by trials"})
        self.weights.setToolTip(
            "The paper weights matrices equally. By trials equals summing them."
        )
        self.sheet = ResultView("Difference between the matrices", sortable=False, key=EXPLANATION)
        self.sheet.fit_height()
        self.each = ResultView("Measures of each matrix and of the pool")
        self.pairs = ResultView("Difference between each pair")
        self.pooled = _Pooled(document)
        self.details = tabs(
            "Details of the comparison",
            {"Each matrix": self.each, "Each pair": self.pairs, "Pooled matrix": self.pooled},
        )
        self.views = {kind: ChartView(document) for kind in _CHARTS}
        pages = {title: self.views[kind] for kind, title in _CHARTS.items()}
        self.charts = tabs("Charts of the comparison", pages)
        top, numbers = row(self._heading, self.weights), column(self.sheet, self.details)
        top.setStretch(0, 1)
        numbers.setStretch(1, 1)
        self.set_content(column(top, splitter({boxed(numbers): 1, self.charts: 1})))
        self.setFocusProxy(self.weights)
        self.weights.chosen.connect(self._weigh)

    def refresh(self) -> None:
        study, names = self.document.study, self._names()
        matrices, weights, seed = study.named(names), study.weights, study.seed
        inputs, quick = (matrices, weights, seed), are_small(matrices)
        compared = shared(lambda: compare(matrices, weights))

        def each() -> ResultTable:
            rows = [*matrices, compared().pooled]
            return summary.measures_table(rows, _BESIDE_EACH, with_factors=False)

        self.weights.pick(weights)
        self.sheet.compute(
            lambda: summary.comparison_sheet(compared(), chance(matrices, weights, seed)),
            draft=lambda: summary.comparison_sheet(compared(), Chances({}, {})),
            inputs=inputs,
            quick=quick,
        )
        self.each.compute(each, inputs=inputs, quick=quick)
        self.pairs.compute(lambda: summary.pairs_table(compare_pairs(*inputs)), inputs=inputs)
        self.pooled.compute(lambda: compared().pooled, inputs=inputs, quick=quick)
        for kind, view in self.views.items():
            view.show_spec(ChartSpec(kind, names))
        self.charts.setTabEnabled(0, len(names) == 2)
        self.charts.setTabToolTip(0, "" if len(names) == 2 else "Select exactly two matrices.")

    def _names(self) -> tuple[str, ...]:
        """The selected matrices or, until two are selected, all of them."""
        study, names = self.document.study, self.document.selected
        if len(names) > 1:
            self._heading.show_text(f"Comparing {listing((f'“{name}”' for name in names), 4)}.")
            return names
        if len(study) < 2:
            raise self.matrix_needed("A comparison needs two or more matrices.")
        hint = " Ctrl-click in the list to choose among them." * (len(study.by_name) > 2)
        self._heading.show_text(f"Comparing the study's {len(study):,} matrices.{hint}")
        return tuple(matrix.name for matrix in study)

    def _weigh(self, key: str) -> None:
        study = replace(self.document.study, weights="trials" if key == "trials" else "equal")
        self.document.commit("Change the weights", study)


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
    def table(self) -> AnyTable:
        return self.grid.table

    def present(self, result: ConfusionMatrix) -> bool:
        self.grid.show_table(result, Display(editable=False))
        self.grid.show()
        self.show_notes([])
        return True

    def explain(self, message: str) -> None:
        self.fade()
        self.show_notes([message])

    def fade(self) -> None:
        self.grid.hide()

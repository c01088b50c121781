"""The Compare panel: δ between the selected matrices, and charts of how they differ."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from misheard.core.analysis import summary
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.inference.chance import EXPLANATION, Chances, chance
from misheard.core.inference.pairs import compare_pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Comparison, compare
from misheard.core.results import ResultTable
from misheard.core.text import listing
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.jobs import Runner
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.widgets.controls import STRETCH, Choice, boxed, button, column, row, splitter
from misheard.gui.widgets.results import ResultView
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
        self.runner, self._pairs_runner = Runner(self), Runner(self)
        self._comparison: Comparison | None = None
        self._heading = TextLabel()
        self.weights = Choice("Weights", {"equal": "Equal weights", "trials": "Weights by trials"})
        self.weights.setToolTip(
            "The paper weights matrices equally. By trials equals summing them."
        )
        self.sheet = ResultView("Difference between the matrices", sortable=False)
        self.each = ResultView("Measures of each matrix and of the pool")
        self.pairs = ResultView("Difference between each pair")
        self.pooled = TableGrid(document, "Pooled matrix")
        self.details = QTabWidget(documentMode=True)
        self.details.setAccessibleName("Details of the comparison")
        self.details.addTab(self.each, "Each matrix")
        self.details.addTab(self.pairs, "Each pair")
        keep = button("Add to the study", self._add_pool, "Add the pooled matrix as it is now.")
        self.details.addTab(boxed(column(self.pooled, row(STRETCH, keep))), "Pooled matrix")
        self.charts = QTabWidget(documentMode=True)
        self.charts.setAccessibleName("Charts of the comparison")
        self.views = {kind: ChartView(document) for kind in _CHARTS}
        for kind, title in _CHARTS.items():
            self.charts.addTab(self.views[kind], title)
        top = row()
        top.addWidget(self._heading, 1)
        top.addWidget(self.weights)
        numbers = column(self.sheet, TextLabel(EXPLANATION, muted=True))
        numbers.addWidget(self.details, 1)
        self.sheet.fit_height()
        self.set_content(column(top, splitter({boxed(numbers): 1, self.charts: 1})))
        self.setFocusProxy(self.weights)
        self.weights.chosen.connect(self._weigh)
        self.details.currentChanged.connect(self.invalidate)
        self.charts.currentChanged.connect(self.invalidate)

    def refresh(self) -> None:
        self.runner.cancel()
        self._pairs_runner.cancel()
        names = self._names()
        matrices, seed = self.document.study.named(names), self.document.study.seed
        weights = self.document.study.weights
        self.weights.pick(weights)
        try:
            comparison = self._comparison = compare(matrices, weights)
        except MisheardError as error:
            offers = {"Use equal weights": lambda: self._weigh("equal")}
            raise NeedsError(str(error), offers if weights == "trials" else {}) from error
        self.sheet.show_table(summary.comparison_sheet(comparison, Chances({}, {})))
        self.runner.start(
            lambda: summary.comparison_sheet(comparison, chance(matrices, weights, seed)),
            self.sheet.show_table,
            self.document.refused.emit,
        )
        self._show_details(matrices, comparison)
        self._show_chart(names)

    def _names(self) -> tuple[str, ...]:
        """The selected matrices or, until two are selected, all of them."""
        study, names = self.document.study, self.document.selected
        if len(names) > 1:
            self._heading.show_text(f"Comparing {listing((f'“{name}”' for name in names), 4)}.")
            return names
        if len(study) < 2:
            raise NeedsError("A comparison needs two or more matrices. Add another to the study.")
        hint = " Ctrl-click in the list to choose among them." * (len(study.by_name) > 2)
        self._heading.show_text(f"Comparing the study's {len(study):,} matrices.{hint}")
        return tuple(matrix.name for matrix in study)

    def _show_details(
        self,
        matrices: Sequence[ConfusionMatrix],
        comparison: Comparison,
    ) -> None:
        page, study = self.details.currentWidget(), self.document.study
        if page is self.each:
            table = summary.measures_table(
                [*matrices, comparison.pooled], _BESIDE_EACH, with_factors=False
            )
            self.each.show_table(table)
        elif page is self.pairs:
            self.pairs.mark_stale()
            self._pairs_runner.start(
                lambda: summary.pairs_table(compare_pairs(matrices, study.weights, study.seed)),
                self.pairs.show_table,
                lambda reason: self.pairs.show_table(ResultTable("", (), (), [reason])),
            )
        else:
            self.pooled.show_table(comparison.pooled, Display(editable=False))

    def _show_chart(self, names: tuple[str, ...]) -> None:
        with QSignalBlocker(self.charts):
            self.charts.setTabEnabled(0, len(names) == 2)
        self.charts.setTabToolTip(0, "" if len(names) == 2 else "Select exactly two matrices.")
        kind = list(_CHARTS)[self.charts.currentIndex()]
        self.views[kind].show_spec(ChartSpec(kind, names))

    def _weigh(self, key: str) -> None:
        study = replace(self.document.study, weights="trials" if key == "trials" else "equal")
        self.document.commit("Change the weights", study)

    def _add_pool(self) -> None:
        if self._comparison is not None:
            self.document.add("Add the pooled matrix", self._comparison.pooled)

"""The Map panel: which sounds are close, as a map or a tree, beside the numbers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import override

from PySide6.QtWidgets import QSpinBox

from misheard.core.charts.kinds import shown_matrices
from misheard.core.charts.maps import DEFAULT_ARROWS, chart_notes
from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import ResultTable
from misheard.core.similarities.methods import METHODS, default_method
from misheard.core.similarities.sensitivity import asymmetries, sensitivity
from misheard.core.similarities.tables import closest_pairs, fit_table, map_table
from misheard.core.stacking import stacked
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.controls import STRETCH, Choice, column, row, splitter, tabs
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.scope import Scope, headed_by_factor

type Matrices = Sequence[ConfusionMatrix]

_CHARTS = {"map": "Map", "dendrogram": "Dendrogram", "similarity": "Similarities"}
# Each takes the matrices and the method.
_TABLES: dict[str, Callable[[Matrices, str], ResultTable]] = {
    "Pairs": lambda shown, method: stacked(partial(closest_pairs, method=method), shown),
    "d′ and bias": lambda shown, _: stacked(sensitivity, shown),
    "Asymmetries": lambda shown, _: stacked(asymmetries, shown),
    "Luce fit": lambda shown, _: stacked(fit_table, shown),
    "Points": map_table,
}


class MapPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scope = Scope(document)
        names = {id: method.name for id, method in METHODS.items()}
        self.method = Choice("Measure of similarity", {"": "Automatic"} | names)
        self.method.setToolTip(
            "Automatic is Shepard's, or overlap if some stimulus has no response of its own."
        )
        self.arrows = QSpinBox(minimum=0, maximum=99, value=DEFAULT_ARROWS)
        self.arrows.setKeyboardTracking(False)
        self.arrows.setAccessibleName("Arrows for the commonest confusions")
        self.views = {kind: ChartView(document, chart_notes) for kind in _CHARTS}
        self.results = {title: ResultView(title) for title in _TABLES}
        self.charts = tabs("Charts", {title: self.views[kind] for kind, title in _CHARTS.items()})
        self.tables = tabs("Tables", self.results)
        controls = row("Similarity", self.method, "Arrows", self.arrows, STRETCH, self.scope)
        halves = splitter({self.charts: 3, self.tables: 2})
        halves.setCollapsible(1, True)
        self.set_content(column(controls, halves))
        self.main_control = self.method
        self.method.chosen.connect(self.invalidate)
        self.charts.currentChanged.connect(lambda index: self.arrows.setEnabled(index == 0))
        self.arrows.valueChanged.connect(self.invalidate)

    @override
    def refresh(self) -> None:
        self.require_matrix()
        self.scope.follow_document()
        study, method, spec = self.document.study, self.method.key, self.scope.spec("")
        for kind, view in self.views.items():
            arrows = float(self.arrows.value()) if kind == "map" else ""
            view.show_spec(self.scope.spec(kind, similarity=method, arrows=arrows))

        def table(title: str) -> ResultTable:
            shown = shown_matrices(study, spec)
            return headed_by_factor(_TABLES[title](shown, method or default_method(shown)), spec)

        for title, results in self.results.items():
            results.compute(partial(table, title), inputs=(study, spec, method))

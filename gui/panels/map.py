"""The Map panel: which sounds are close, as a map or a tree, beside the numbers."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QSpinBox, QTabBar

from misheard.core.charts.kinds import shown_matrices
from misheard.core.charts.maps import DEFAULT_ARROWS, chart_notes
from misheard.core.figure import Option
from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import ResultTable
from misheard.core.similarities.methods import METHODS, default_method
from misheard.core.similarities.sensitivity import asymmetries, sensitivity
from misheard.core.similarities.tables import closest_pairs, fit_table, map_table
from misheard.core.stacking import stacked
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.jobs import Runner
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.controls import STRETCH, Choice, boxed, column, row, splitter
from misheard.gui.widgets.live_table import LiveTable
from misheard.gui.widgets.scope import Scope
from misheard.gui.widgets.text import TextLabel

Matrices = Sequence[ConfusionMatrix]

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
        self.charts, self.tables = _tabs("Chart", [*_CHARTS.values()]), _tabs("Table", [*_TABLES])
        self.chart = ChartView(document)
        self.notes, self.runner = TextLabel(muted=True), Runner(self)
        self.table = LiveTable("Similarity results")
        left, right = column(self.charts, self.chart, self.notes), column(self.tables, self.table)
        left.setStretch(1, 1)
        controls = row("Similarity", self.method, "Arrows", self.arrows, STRETCH, self.scope)
        halves = splitter({boxed(left): 3, boxed(right): 2})
        halves.setCollapsible(1, True)
        self.set_content(column(controls, halves))
        self.setFocusProxy(self.method)
        self.scope.chosen.connect(self.invalidate)
        self.method.chosen.connect(self.invalidate)
        self.arrows.valueChanged.connect(self.invalidate)
        self.charts.currentChanged.connect(self.invalidate)
        self.tables.currentChanged.connect(self.invalidate)

    def refresh(self) -> None:
        self.scope.follow_document()
        study, method = self.document.study, self.method.key
        kind = list(_CHARTS)[self.charts.currentIndex()]
        self.arrows.setEnabled(kind == "map")
        options: dict[str, Option] = {"arrows": float(self.arrows.value())} if kind == "map" else {}
        spec = self.scope.spec(kind, similarity=method, **options)
        table_of = list(_TABLES.values())[self.tables.currentIndex()]

        def table() -> ResultTable:
            shown = shown_matrices(study, spec)
            return table_of(shown, method or default_method(shown))

        self.chart.show_spec(spec)
        self.table.compute(table)
        self.runner.start(
            lambda: "\n".join(chart_notes(study, spec)),
            self.notes.show_text,
            lambda _: self.notes.show_text(""),  # The chart says why there is none.
        )


def _tabs(name: str, titles: Sequence[str]) -> QTabBar:
    tabs = QTabBar(documentMode=True, expanding=False)
    tabs.setAccessibleName(name)
    for title in titles:
        tabs.addTab(title)
    return tabs

"""The Features panel: a feature set beside a chart of what gets through, over the numbers."""

from collections.abc import Sequence
from functools import partial
from typing import override

from PySide6.QtWidgets import QTabBar

from misheard.core.charts.kinds import shown_matrices
from misheard.core.errors import MisheardError
from misheard.core.features.merging import check_cover
from misheard.core.features.tables import merged_table, sinfa_table, transmission_table
from misheard.core.features.transmission import FEATURE_MEASURES
from misheard.core.figure import Option
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.features import distinct, with_missing_segments
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.panels.features.sets import SetEditor
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.controls import STRETCH, Choice, boxed, column, row, splitter
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.scope import Scope, headed_by_factor

# By the kind of chart.
_VIEWS = {
    "features": ("Transmission", "How much of each feature gets through"),
    "sinfa": ("SINFA", "What each feature adds, once the better-heard ones are known"),
    "merged": ("Merged", "The matrix with its rows and columns merged by each feature"),
}
_WAITING = "Results appear once every stimulus has a value for each feature."


class FeaturesPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sets = SetEditor(document)
        self.scope = Scope(document)
        self.views = QTabBar(documentMode=True, expanding=False, drawBase=False)
        self.views.setAccessibleName("Analysis")
        for title, tip in _VIEWS.values():
            self.views.setTabToolTip(self.views.addTab(title), tip)
        names = {id: record.name.capitalize() for id, record in FEATURE_MEASURES.items()}
        self.measure = Choice("Measure in the chart", names)
        self.order = Choice("Order of SINFA", {"": "Automatic order", "fixed": "Fixed order"})
        self.order.setToolTip(
            "The fixed order is that of the set's columns. Drag them to change it."
        )
        self.notice = Notice()
        self.chart = ChartView(document)
        self.table = ResultView("Feature results")
        self._results = splitter({self.chart: 8, self.table: 5}, vertical=True)
        right = column(row(self.views, STRETCH, self.measure, self.order), self._results)
        right.setSpacing(0)
        halves = splitter({self.sets: 5, boxed(right): 9})
        self.set_content(column(row(self.sets.bar, STRETCH, self.scope), self.notice, halves))
        self.main_control = self.sets.bar.chooser
        for control in (self.sets.bar.chooser, self.measure, self.order):
            control.chosen.connect(self.invalidate)
        self.views.currentChanged.connect(self._turn)

    @override
    def refresh(self) -> None:
        self.require_matrix()
        self.scope.follow_document()
        study, kind = self.document.study, list(_VIEWS)[self.views.currentIndex()]
        self.measure.setVisible(kind == "features")
        self.order.setVisible(kind == "sinfa")
        plain_spec = self.scope.spec(kind)
        sources = distinct(study.named(plain_spec.matrices))
        self.sets.show_for(sources)
        if not self._is_covered(sources):
            self.chart.show_message(_WAITING)
            self.table.show_message(_WAITING)
            return
        features, options = self.sets.bar.item, dict[str, Option]()
        if kind == "features":
            options["measure"] = self.measure.key
            table_of = partial(transmission_table, seed=study.seed)
        elif kind == "sinfa":
            order = options["order"] = features.features if self.order.key else ()
            table_of = partial(sinfa_table, order=order)
        else:
            table_of = partial(merged_table)
        self.chart.show_spec(self.scope.spec(kind, features=features.name, **options))
        self.table.compute(
            lambda: headed_by_factor(
                table_of(shown_matrices(study, plain_spec), features), plain_spec
            )
        )

    def _turn(self, index: int) -> None:
        # The merged matrices need the room, and show the table's numbers themselves.
        self._results.setSizes([8000, 1 if list(_VIEWS)[index] == "merged" else 5000])
        self.invalidate()

    def _is_covered(self, matrices: Sequence[ConfusionMatrix]) -> bool:
        """If not, the notice names what is missing, and offers rows for it."""
        features = self.sets.bar.item
        try:
            for matrix in matrices:
                check_cover(matrix, features)
        except MisheardError as error:
            fuller = with_missing_segments(features, matrices)
            add = partial(self.sets.change, "Add missing segments", lambda _: fuller)
            self.notice.say(str(error), "Add rows for them", add if fuller != features else None)
            return False
        self.notice.say("")
        return True

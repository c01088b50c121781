"""The panel itself: the choices above, and tables beside charts."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from misheard.core.charts.kinds import kind_of
from misheard.core.figure import ChartSpec, Option
from misheard.core.levels import level_numbers
from misheard.core.pools import listener_factor
from misheard.core.text import listed
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.panels.study.choices import Choices, choose
from misheard.gui.panels.study.factor_table import FactorsPage
from misheard.gui.panels.study.pages import DifferencesPage, MeasuresPage, TestsPage
from misheard.gui.widgets.controls import STRETCH, LabelChoice, boxed, column, row, splitter

_CHARTS = {
    "by-condition": ("By condition", "Each measure by condition, for the listeners and their pool"),
    "trend": ("Trend", "Each measure against a factor whose levels are numbers"),
    "against-error-rate": ("d and ε", "Does the dispersion go with the error rate?"),
    "confusion-pattern": ("Confusions", "What one stimulus is heard as, in each condition"),
    "group-difference": ("δ", "How far the conditions' confusions differ"),
    "planning": ("Planning", "How many trials d needs, going by the matrix chosen in the list"),
}


class StudyPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.choices = Choices(document)
        self.tests, self.table = TestsPage(document), MeasuresPage(document)
        self.differences, self.factors = DifferencesPage(document), FactorsPage(document)
        self.pages = QTabWidget(documentMode=True)
        self.pages.setAccessibleName("Tables of the study")
        self.pages.addTab(self.tests, "Tests")
        self.pages.addTab(self.table, "Measures")
        self.pages.addTab(self.differences, "Differences δ")
        self.pages.addTab(self.factors, "Factors")
        self.stimulus = LabelChoice("Stimulus")
        self.views = {kind: ChartView(document) for kind in _CHARTS}
        self.charts = QTabWidget(documentMode=True)
        self.charts.setAccessibleName("Charts of the study")
        for kind, (title, tip) in _CHARTS.items():
            page = column(self.views[kind])
            if kind == "confusion-pattern":
                page.insertLayout(0, row("Stimulus", self.stimulus, STRETCH))
            page.setContentsMargins(0, 6, 0, 0)
            self.charts.setTabToolTip(self.charts.addTab(boxed(page), title), tip)
        self.set_content(column(self.choices, splitter({self.pages: 1, self.charts: 1})))
        self.setFocusProxy(self.choices)
        if not listener_factor(list(document.study.factors), document.study.unit):
            self.pages.setCurrentWidget(self.table if document.study.factors else self.factors)
        self.pages.currentChanged.connect(self.invalidate)
        self.charts.currentChanged.connect(self.invalidate)
        self.stimulus.chosen.connect(
            lambda key: choose(document, "Choose a stimulus", stimulus=key)
        )

    @property
    def chart_kind(self) -> str:
        return list(_CHARTS)[self.charts.currentIndex()]

    def refresh(self) -> None:
        if not self.document.study.matrices:
            raise NeedsError(
                "This panel compares conditions across listeners. Open their data first."
            )
        self.choices.follow()
        options = self.choices.options
        for page in (self.tests, self.table, self.differences):
            if page is self.pages.currentWidget():
                page.show_spec(ChartSpec("", (), dict(options)))
            else:
                page.stop()
        if self.pages.currentWidget() is self.factors:
            self.factors.follow()
        numbers = level_numbers(self.document.study.factors.get(str(options["across"]), ()))
        with QSignalBlocker(self.charts):
            self.charts.setTabEnabled(list(_CHARTS).index("trend"), numbers is not None)
        for kind, view in self.views.items():
            if kind == self.chart_kind:
                view.show_spec(self._spec(kind, options))
            elif view.runner.busy:
                view.show_message("")

    def edit_factors(self) -> None:
        self.pages.setCurrentWidget(self.factors)
        self.factors.grid.setFocus()

    def _spec(self, kind: str, options: Mapping[str, Option]) -> ChartSpec:
        if kind == "planning":
            ids = listed(options["measures"])
            id = "d_r" if "d_r" in ids and "d_s" not in ids else "d_s"
            return ChartSpec(kind, self.document.selection[:1], {"measure": id})
        if kind == "confusion-pattern":
            sides = {matrix.stimuli: None for matrix in self.document.study}
            self.stimulus.offer(list({label: None for side in sides for label in side}))
            self.stimulus.pick(str(options.get("stimulus", "")))
            options = {**options, "stimulus": self.stimulus.key}
        return ChartSpec(kind, (), {k: v for k, v in options.items() if k in kind_of(kind).options})

"""The panel itself: the choices above, and tables beside charts."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtWidgets import QCheckBox

from misheard.core.analysis.choices import analysis_of
from misheard.core.analysis.summary import pairs_table
from misheard.core.analysis.table import ROW_KINDS, study_table
from misheard.core.analysis.testing import differences, study_tests
from misheard.core.charts.kinds import kind_of
from misheard.core.figure import ChartSpec, Option
from misheard.core.inference.chance import EXPLANATION
from misheard.core.levels import level_numbers
from misheard.core.pools import listener_factor
from misheard.core.text import listed
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.panels.panel import Panel
from misheard.gui.panels.study.choices import Choices
from misheard.gui.panels.study.factor_table import FactorsPage
from misheard.gui.widgets.controls import Choice, column, splitter, tabs
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.scope import choose
from misheard.gui.widgets.sentence_view import SentenceView

_CHARTS = {
    "by-condition": ("By condition", "Each measure by condition, for the listeners and their pool"),
    "trend": ("Trend", "Each measure against a factor whose levels are numbers"),
    "against-error-rate": ("d and ε", "Does the dispersion go with the error rate?"),
    "confusion-pattern": ("Confusions", "What one stimulus is heard as, in each condition"),
    "group-difference": ("δ plot", "How far the conditions' confusions differ"),
    "planning": ("Planning", "How many trials d needs, going by the matrix chosen in the list"),
}


class StudyPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.choices = Choices(document)
        self.tests = SentenceView("Tests between conditions")
        self.table = ResultView("Measures by factor")
        self.differences = ResultView("Difference between each pair of conditions", key=EXPLANATION)
        self.factors = FactorsPage(document)
        self.rows = Choice("Rows of the table", ROW_KINDS)
        self.table.add_choice(self.rows)
        self.pages = tabs(
            "Tables of the study",
            {
                "Tests": self.tests,
                "Measures": self.table,
                "Each pair": self.differences,
                "Factors": self.factors,
            },
        )
        self.brackets = QCheckBox("Brackets")
        self.brackets.setToolTip("Join the conditions that differ significantly")
        self.stimulus = Choice("Stimulus")
        self.views = {kind: ChartView(document) for kind in _CHARTS}
        self.charts = tabs("Charts of the study", {})
        for kind, (title, tip) in _CHARTS.items():
            self.charts.setTabToolTip(self.charts.addTab(self.views[kind], title), tip)
        self.views["by-condition"].add_choice(self.brackets)
        self.views["confusion-pattern"].add_choice(self.stimulus, "Stimulus")
        self.set_content(column(self.choices, splitter({self.pages: 1, self.charts: 1})))
        self.main_control = self.choices.measures
        if not listener_factor(list(document.study.factors), document.study.unit):
            first = self.table if document.study.factors else self.factors
            self.pages.setCurrentWidget(first)
        self.rows.chosen.connect(lambda key: choose(document, "Choose the rows", rows=key))
        self.brackets.clicked.connect(lambda on: choose(document, "Switch brackets", brackets=on))
        self.stimulus.chosen.connect(
            lambda key: choose(document, "Choose a stimulus", stimulus=key)
        )

    @override
    def refresh(self) -> None:
        if not self.document.study.matrices:
            raise self.matrix_needed(
                "This panel compares conditions across listeners. Open their data first."
            )
        self.choices.follow()
        self.factors.follow()
        options = self.choices.options
        self.brackets.setChecked(bool(options.get("brackets", True)))
        self.rows.pick(str(options["rows"]))
        self.rows.setEnabled(bool(options["across"]))
        self._show_tables(ChartSpec("", (), dict(options)), self.rows.key)
        for kind, view in self.views.items():
            view.show_spec(self._spec(kind, options))
        numbers = level_numbers(self.document.study.factors.get(str(options["across"]), ()))
        self.charts.setTabEnabled(list(_CHARTS).index("trend"), numbers is not None)

    def _show_tables(self, spec: ChartSpec, rows: str) -> None:
        inputs = replace(self.document.study, figures=()), spec
        analysis = partial(analysis_of, *inputs)
        self.tests.compute(lambda: study_tests(analysis()), inputs=inputs)
        self.table.compute(
            lambda: study_table(analysis(), rows, quick=False),
            draft=lambda: study_table(analysis(), rows, quick=True),
            inputs=inputs,
        )
        self.differences.compute(lambda: pairs_table(differences(analysis())), inputs=inputs)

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

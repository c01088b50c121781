"""The decision calculator: posteriors in, each answer's risk out."""

from typing import override

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from misheard.core.cost_matrix import CostMatrix, parse_amount
from misheard.core.costs.cost_tables import decision_table
from misheard.core.costs.decisions import decide
from misheard.core.errors import MisheardError
from misheard.core.text import listing
from misheard.gui.widgets.cells import HORIZONTAL, FlatHeader, row_height
from misheard.gui.widgets.controls import STRETCH, column, row
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import TextLabel

_RULE = "A posterior must be a number, zero or more."
_HINT = (
    "For one token, type how probable each stimulus is, as proportions or percentages. The risk "
    "of an answer is its expected cost."
)


class _Labels(FlatHeader):
    @override
    def is_label(self, section: int) -> bool:
        return True


class Calculator(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._costs: CostMatrix | None = None
        self.posteriors = QTableWidget(1, 0)
        self.posteriors.setAccessibleName("Posterior of each stimulus")
        self.posteriors.setHorizontalHeader(_Labels(HORIZONTAL, self.posteriors))
        self.posteriors.horizontalHeader().setDefaultSectionSize(52)
        self.posteriors.verticalHeader().hide()
        self.posteriors.setFixedHeight(3 * row_height())
        self.posteriors.setTabKeyNavigation(False)
        self.verdict = TextLabel()
        self.risks = ResultView("Risk of each answer")
        layout = row(column(TextLabel(_HINT, muted=True), self.posteriors, self.verdict, STRETCH))
        layout.setStretch(0, 3)
        layout.addWidget(self.risks, 2)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self.posteriors.itemChanged.connect(self._decide)

    def show_costs(self, costs: CostMatrix) -> None:
        if self._costs is None or costs.stimuli != self._costs.stimuli:
            with QSignalBlocker(self.posteriors):
                self.posteriors.setColumnCount(len(costs.stimuli))
                self.posteriors.setHorizontalHeaderLabels(costs.stimuli)
                for place in range(len(costs.stimuli)):
                    self.posteriors.setItem(0, place, QTableWidgetItem())
        self._costs = costs
        self._decide()

    def _decide(self) -> None:
        items = (self.posteriors.item(0, k) for k in range(self.posteriors.columnCount()))
        texts = [item.text().strip().removesuffix("%") if item else "" for item in items]
        try:
            if self._costs is None or not any(texts):
                raise MisheardError("No posteriors yet. A blank one is zero.")
            decision = decide(self._costs, [parse_amount(text, _RULE) for text in texts])
        except MisheardError as error:
            self.verdict.show_text("")
            self.risks.show_message(str(error))
            return
        self.verdict.show_text(
            f"Most probable: {listing(decision.most_probable)}. "
            f"Least risky: {listing(decision.least_risky)}."
        )
        self.risks.show_result(decision_table(decision))

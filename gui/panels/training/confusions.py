"""One classifier's confusions, from which the user picks those that should cost more."""

import numpy as np
from PySide6.QtWidgets import QWidget

from misheard.core.arrays import Bools
from misheard.core.charts.matrices import heatmap
from misheard.core.costs import cost_tables, costing
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.recognition.training import Classifier
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.widgets.controls import column, splitter
from misheard.gui.widgets.multiplier import Multiplier
from misheard.gui.widgets.results import ResultView


class Confusions(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.matrix = ConfusionMatrix(np.zeros((1, 1)))
        self.chosen: Bools = np.zeros((1, 1), dtype=bool)
        self._before: ConfusionMatrix | None = None
        self.list = ResultView("Confusions")
        self.chart = ChartView(document)
        self.multiplier = Multiplier("Raise the cost and retrain")
        layout = column(splitter({self.chart: 10, self.list: 9}), self.multiplier)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self.chart.canvas.picked.connect(self.choose)
        self.list.view.row_chosen.connect(self._choose_listed)

    def show_classifier(self, model: Classifier, before: ConfusionMatrix | None) -> None:
        """`before` is the same classifier's matrix from the last training, if labels are alike."""
        if model.matrix.stimuli != self.matrix.stimuli:
            self.chosen = np.zeros(model.matrix.counts.shape, dtype=bool)
        self.matrix, self._before = model.matrix, before
        spec = ChartSpec("classifier", (), {"tokens": model.training.name, "model": model.id})
        self.chart.show_built(spec, [heatmap(self.matrix)])
        self.list.show_result(cost_tables.confusion_changes(self.matrix, model.costs, before))
        self.choose(self.chosen)

    def choose(self, chosen: Bools) -> None:
        self.chosen = chosen
        self.chart.canvas.set_selection(chosen)
        self.multiplier.describe(
            cost_tables.selection_count(chosen, self.matrix, self._before),
            "Click a confusion that you want less of.",
        )

    def _choose_listed(self) -> None:
        stimulus, response, *_ = self.list.table.rows[self.list.view.currentIndex().row()]
        self.choose(costing.cell_at(self.matrix, str(stimulus), str(response)))

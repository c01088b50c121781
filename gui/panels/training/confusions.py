"""One classifier's confusions, from which the user picks those that should cost more."""

import numpy as np
from PySide6.QtWidgets import QWidget

from misheard.core.arrays import Bools
from misheard.core.charts.matrices import heatmap
from misheard.core.costs import cost_tables, costing
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.recognition.overview import shading_top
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
        self.chart.canvas.picked.connect(self._pick)
        self.list.view.row_chosen.connect(self._choose_listed)

    def show_classifier(self, model: Classifier, before: ConfusionMatrix | None) -> None:
        """`before` is the same classifier's matrix from the last training, if labels are alike."""
        if model.matrix.stimuli != self.matrix.stimuli:
            self.chosen = np.zeros(model.matrix.counts.shape, dtype=bool)
        # Held across trainings, so that a cell that stays the same keeps its shade.
        held = (
            self.chart.canvas.shade_max
            if before is not None and model.matrix.name == self.matrix.name
            else 0
        )
        self.chart.canvas.shade_max = max(held or 0, shading_top(model.matrix))
        self.matrix, self._before = model.matrix, before
        spec = ChartSpec("classifier", (), {"tokens": model.training.name, "model": model.id})
        self.chart.show_built(spec, [heatmap(self.matrix)])
        self.list.show_result(cost_tables.confusion_changes(self.matrix, model.costs, before))
        self._pick(self.chosen)

    def choose(self, chosen: Bools) -> None:
        self.chosen = chosen
        self.chart.canvas.set_selection(chosen)
        self.multiplier.describe(
            cost_tables.selection_count(chosen, self.matrix, self._before),
            "Click a confusion that you want less of.",
        )

    def _pick(self, chosen: Bools) -> None:
        """The list follows the heatmap."""
        stimuli, responses = self.matrix.stimuli, self.matrix.responses
        cells = [(stimuli[row], responses[column]) for row, column in np.argwhere(chosen)[:2]]
        listed = [(stimulus, response) for stimulus, response, *_ in self.list.table.rows]
        self.list.view.selectionModel().clear()
        if len(cells) == 1 and cells[0] in listed:
            self.list.view.selectRow(listed.index(cells[0]))
        self.choose(chosen)

    def _choose_listed(self) -> None:
        stimulus, response, *_ = self.list.table.rows[self.list.view.currentIndex().row()]
        self.choose(costing.cell_at(self.matrix, str(stimulus), str(response)))

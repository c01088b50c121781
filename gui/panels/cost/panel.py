"""The grid of costs beside where the cost comes from, over the figures."""

from functools import partial
from typing import override

from misheard.core.arrays import Bools
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs import cost_tables, costing
from misheard.core.costs.empirical import Cost
from misheard.core.figure import ChartSpec
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.panels.cost import making
from misheard.gui.panels.cost.calculator import Calculator
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.widgets.acts import menu_button
from misheard.gui.widgets.controls import STRETCH, boxed, column, row, splitter, tabs
from misheard.gui.widgets.frame import are_small
from misheard.gui.widgets.item_bar import ItemBar
from misheard.gui.widgets.multiplier import Multiplier
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import plain_label

_INTRODUCTION = (
    "Not all errors are equal. A cost matrix says what each confusion costs, so that you can see "
    "which errors matter most. Start with every error at 1 and raise the ones that matter."
)


class CostPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.maker = making.CostMaker(self, document)
        new = menu_button("New", lambda: [self.maker.ways()])
        self.bar = ItemBar(
            document, CostMatrix, "Cost matrix", new, extras={"Export…": self._export}
        )
        self.grid, self.counts = TableGrid(document, "Costs"), TableGrid(document, "Counts")
        # The grid that the user last selected in. The other, and the heatmap, follow it.
        self._leader, self._is_following = self.grid, False
        self.grids = tabs(
            "Costs or counts", {"Cost of each error": self.grid, "Counts": self.counts}
        )
        self.grids.setCornerWidget(plain_label("Stimulus ↓   Response →", muted=True))
        self.multiplier = Multiplier("Multiply")
        self.chart = ChartView(document)
        self.each = ResultView("Cost of each matrix")
        self.costliest = ResultView("Costliest confusions")
        self.readings = ResultView("Least risky readings")
        self.calculator = Calculator()
        self.details = tabs(
            "Figures of cost",
            {
                "Each matrix": self.each,
                "Costliest confusions": self.costliest,
                "Least risky readings": self.readings,
                "Decision calculator": self.calculator,
            },
        )
        upper = splitter({boxed(column(self.grids, self.multiplier)): 5, self.chart: 4})
        whole = splitter({upper: 2, self.details: 1}, vertical=True)
        self.set_content(column(row(self.bar, STRETCH), whole))
        self.main_control = self.grid

        self.bar.chooser.chosen.connect(self.invalidate)
        self.details.currentChanged.connect(self.invalidate)
        self.multiplier.applied.connect(self._multiply)
        self.each.view.row_chosen.connect(self._choose_matrix)
        self.costliest.view.row_chosen.connect(self._choose_confusion)
        for grid in (self.grid, self.counts):
            grid.picked.connect(partial(self._follow, grid))
        self.chart.canvas.picked.connect(self.counts.select)

    @override
    def refresh(self) -> None:
        matrix = self.shown_matrix()
        if not self.bar.follow():
            ways = self.maker.ways()
            offers = {title: ways.pop(title) for title in (making.UNIFORM, making.OPEN)}
            raise NeedsError(_INTRODUCTION, {**offers, "From weights, words or a paste": [ways]})
        study, costs, quick = self.document.study, self.bar.item, are_small([matrix])
        result = Cost(matrix, costs)
        self._is_following = True
        self.grid.show_table(costs)
        self.counts.show_table(matrix, Display(editable=self.document.current is not None))
        self._is_following = False
        self.chart.show_spec(ChartSpec("cost", (matrix.name,), {"costs": costs.name}), quick=quick)
        self._follow(self._leader, self._leader.chosen())
        self.each.compute(
            partial(cost_tables.study_cost_table, study, costs),
            inputs=(study, costs),
            quick=are_small(study.matrices),
        )
        self.costliest.compute(partial(cost_tables.costliest_confusions, result), quick=quick)
        self.readings.compute(partial(cost_tables.readings_table, result), quick=quick)
        if self.details.currentWidget() is self.calculator:
            self.calculator.show_costs(costs)

    def _follow(self, leader: TableGrid, chosen: Bools) -> None:
        if self._is_following:
            return
        self._leader, self._is_following = leader, True
        other = self.counts if leader is self.grid else self.grid
        other.select(costing.carried(chosen, leader.table, other.table))
        self._is_following = False
        self.chart.canvas.set_selection(self.counts.chosen())
        self.multiplier.describe(
            costing.errors_named(chosen, leader.table),
            "Select cells, rows or columns to make them cost more.",
        )

    def _multiply(self, factor: float) -> None:
        table, chosen = self._leader.table, self._leader.chosen()
        self.document.edit_table(
            "Multiply costs", self.bar.item, lambda c: costing.multiplied(c, table, chosen, factor)
        )

    def _choose_matrix(self, index: int) -> None:
        self.document.select(list(self.document.study.by_name)[index : index + 1])

    def _choose_confusion(self) -> None:
        stimulus, response, *_ = self.costliest.table.rows[self.costliest.view.currentIndex().row()]
        self.counts.select(costing.cell_at(self.counts.table, str(stimulus), str(response)))

    def _export(self) -> None:
        from misheard.gui.exporting import export_tables

        export_tables(self, [self.bar.item])

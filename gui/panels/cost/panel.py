"""The grid of costs beside where the cost comes from, over the figures."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from misheard.core.arrays import Bools
from misheard.core.charts.costs import cost_heatmap
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs import cost_tables, costing
from misheard.core.costs.empirical import Cost
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import ResultTable
from misheard.core.study import Study
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.jobs import Runner
from misheard.gui.panels.cost import making
from misheard.gui.panels.cost.calculator import Calculator
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.widgets.controls import STRETCH, boxed, button, column, row, splitter
from misheard.gui.widgets.item_bar import ItemBar, guarded, menu_button
from misheard.gui.widgets.multiplier import Multiplier
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import plain_label

_INTRODUCTION = (
    "Not all errors are equal. A cost matrix says what each confusion costs, so that you can see "
    "which errors matter most. Start with every error at 1 and raise the ones that matter."
)
# Up to here the figures are worked out within the repaint. Beyond, they are a job.
_QUICK_MATRICES, _QUICK_CELLS = 12, 20_000


class CostPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.maker = making.CostMaker(self, document)
        self.bar = ItemBar(document, CostMatrix, "Costs", menu_button("New", self.maker.ways))
        self.runner = Runner(self)
        self.grid, self.counts = TableGrid(document, "Costs"), TableGrid(document, "Counts")
        # The grid that the user last selected in. The other, and the heatmap, follow it.
        self._leader, self._is_following = self.grid, False
        self.grids = QTabWidget(documentMode=True)
        self.grids.setAccessibleName("Costs or counts")
        self.grids.addTab(self.grid, "Cost of each error")
        self.grids.addTab(self.counts, "Counts")
        self.grids.setCornerWidget(plain_label("Stimulus ↓   Response →", muted=True))
        self.multiplier = Multiplier("Multiply")
        self.chart = ChartView(document)
        self.each = ResultView("Cost of each matrix")
        self.costliest = ResultView("Costliest confusions")
        self.readings = ResultView("Least risky readings")
        self.calculator = Calculator()
        self.details = QTabWidget(documentMode=True)
        self.details.setAccessibleName("Figures of cost")
        self.details.addTab(self.each, "Each matrix")
        self.details.addTab(self.costliest, "Costliest confusions")
        self.details.addTab(self.readings, "Least risky readings")
        self.details.addTab(self.calculator, "Decision calculator")
        export = button("Export costs…", self._export, "Write them as Excel, CSV, Word or LaTeX")
        upper = splitter({boxed(column(self.grids, self.multiplier)): 5, self.chart: 4})
        whole = splitter({upper: 2, self.details: 1}, vertical=True)
        self.set_content(column(row(self.bar, export, STRETCH), whole))
        self.setFocusProxy(self.grid)

        self.bar.chooser.chosen.connect(self.invalidate)
        self.details.currentChanged.connect(self.invalidate)
        self.multiplier.applied.connect(self._multiply)
        self.each.row_chosen.connect(self._choose_matrix)
        self.costliest.row_chosen.connect(self._choose_confusion)
        for grid in (self.grid, self.counts):
            grid.picked.connect(partial(self._follow, grid))
        self.chart.canvas.picked.connect(self.counts.select)

    def refresh(self) -> None:
        matrix = self.shown_matrix()
        if not self.bar.follow():
            ways = self.maker.ways()
            offers = {title: guarded(self, ways[title]) for title in (making.UNIFORM, making.OPEN)}
            raise NeedsError(_INTRODUCTION, offers | {"More ways…": self._show_ways})
        result = Cost(matrix, self.bar.item)
        self._is_following = True
        self.grid.show_table(result.costs)
        self.counts.show_table(matrix, Display(editable=self.document.current is not None))
        self._is_following = False
        if result.misfit:
            self.chart.show_message(f"“{matrix.name}” has no cost: {result.misfit}.")
        else:
            spec = ChartSpec("cost", (matrix.name,), {"costs": result.costs.name})
            self.chart.show_built(spec, [cost_heatmap(result)])
        self._follow(self._leader, self._leader.chosen())
        self._show_details(self.document.study, result)

    def _show_details(self, study: Study, result: Cost) -> None:
        self.runner.cancel()
        view, work = self.details.currentWidget(), list[ConfusionMatrix]([result.matrix])
        if not isinstance(view, ResultView):
            self.calculator.show_costs(result.costs)
            return
        table: Callable[[], ResultTable] = partial(cost_tables.readings_table, result)
        if view is self.costliest:
            table = partial(cost_tables.costliest_confusions, result)
        elif view is self.each:
            table, work = partial(cost_tables.study_cost_table, study, result.costs), list(study)
        if len(work) <= _QUICK_MATRICES and sum(m.counts.size for m in work) <= _QUICK_CELLS:
            view.show_table(table())
        else:
            view.mark_stale()
            self.runner.start(table, view.show_table, self.document.refused.emit)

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

    def _show_ways(self) -> None:
        if (menu := self.bar.new_button.menu()) is not None:
            menu.popup(self.mapToGlobal(self.rect().center()))

    def _export(self) -> None:
        from misheard.gui.exporting import export_tables

        export_tables(self, [self.bar.item])

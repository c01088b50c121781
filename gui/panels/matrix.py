"""The Matrix panel: the grid and its heatmap, over the measures."""

from functools import partial
from typing import override

from PySide6.QtWidgets import QCheckBox

from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.problems import Problem, problems
from misheard.core.text import counted
from misheard.gui.actions import file, perform
from misheard.gui.actions.labels import PROBLEM_DIALOGS
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.panels.measures import MeasuresTabs
from misheard.gui.panels.panel import Panel
from misheard.gui.widgets.acts import window_of
from misheard.gui.widgets.controls import STRETCH, Choice, boxed, column, row, splitter
from misheard.gui.widgets.frame import are_small
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.text import plain_label

_NUMBERS = {"counts": "Counts", "percent": "Row percentages"}


class MatrixPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grid = TableGrid(document)
        self.chart = ChartView(document)
        self.measures = MeasuresTabs(document)
        self.notice = Notice()
        self.numbers = Choice("Numbers shown", _NUMBERS)
        self.printed = QCheckBox("Printed totals")
        self.printed.setToolTip(
            "Type in the totals that the source prints, to catch typing errors."
        )
        self._wants_printed = False
        axes = plain_label("Stimulus ↓   Response →", muted=True)
        table = column(row(axes, STRETCH, self.printed, self.numbers), self.grid, self.notice)
        upper = splitter({boxed(table): 3, self.chart: 2})
        whole = splitter({upper: 1, self.measures: 0}, vertical=True)
        whole.setSizes([10_000, self.measures.preferred_height()])
        self.set_content(column(whole))
        self.main_control = self.grid

        self.numbers.chosen.connect(self.invalidate)
        self.printed.clicked.connect(self._show_printed)
        self.grid.wants_counts.connect(self._show_counts)
        self.grid.paste_refused.connect(self._offer_new_matrix)
        canvas = self.chart.canvas
        self.grid.hovered.connect(canvas.set_hover)
        self.grid.picked.connect(canvas.set_selection)
        canvas.hovered.connect(self.grid.set_hover)
        canvas.picked.connect(self.grid.select)

    @override
    def refresh(self) -> None:
        matrix, is_editable = self.shown_matrix(), self.document.current is not None
        found = problems(matrix)
        has_printed = (
            matrix.printed_row_totals is not None or matrix.printed_column_totals is not None
        )
        self.printed.setChecked(has_printed or self._wants_printed)
        self.printed.setEnabled(is_editable and not has_printed)
        self.numbers.offer(_NUMBERS | ({"counts": "As printed"} if matrix.is_shares else {}))
        display = Display(
            percentages=self.numbers.key == "percent",
            printed_totals=self.printed.isChecked(),
            editable=is_editable,
            suspect=found[0].cell if found else None,
        )
        self.grid.show_table(matrix, display)
        self.chart.show_spec(ChartSpec("heatmap", (matrix.name,)), quick=are_small([matrix]))
        self.chart.canvas.set_selection(self.grid.chosen())
        self.measures.show_matrix(matrix)
        self._show_problems(matrix, found)

    def _show_problems(self, matrix: ConfusionMatrix, found: list[Problem]) -> None:
        if not found:
            self.notice.say("")
            return
        first, more = found[0], f" ({counted(len(found) - 1, 'more problem')})" * bool(found[1:])
        can_fix = first.fix_title and self.document.current is not None
        fix = partial(self._fix, matrix, first) if can_fix else None
        self.notice.say(first.message + more, first.fix_title, fix)

    def _fix(self, matrix: ConfusionMatrix, problem: Problem) -> None:
        if problem.fix is not None:
            self.document.edit_table(problem.fix_title, matrix, problem.fix)
        elif problem.kind is not None:
            perform(window_of(self), PROBLEM_DIALOGS[problem.kind])
        self.grid.setFocus()

    def _show_printed(self, is_wanted: bool) -> None:
        self._wants_printed = is_wanted
        self.invalidate()

    def _show_counts(self) -> None:
        self.numbers.pick("counts")
        self.invalidate()

    def _offer_new_matrix(self) -> None:
        window = window_of(self)
        toast, paste = window.toast, partial(perform, window, file.PASTE_TABLE)
        toast.say(toast.message, "Paste as a new matrix…", paste)

"""A table of results that is computed in a job, and greyed until the new one is ready."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from misheard.core.results import ResultTable
from misheard.gui.jobs import Runner
from misheard.gui.widgets.controls import STRETCH, JobBar, button, column, row
from misheard.gui.widgets.results import ResultView

# Qt's QWIDGETSIZE_MAX.
_ANY_HEIGHT = 2**24 - 1


class LiveTable(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.results = ResultView(name)
        self.runner = Runner(self)
        progress = JobBar(self.runner, "Computing")
        progress.cancelled.connect(lambda: self.show_message("Cancelled."))
        self._buttons = (
            button("Copy table", self.results.view.copy, "Copy the table, for Word or Excel"),
            button("Export table…", self.results.export, "Write a Word, Excel, LaTeX or CSV file"),
        )
        layout = column(self.results, row(progress, STRETCH, *self._buttons))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def compute(self, work: Callable[[], ResultTable]) -> None:
        self.results.mark_stale()
        self._enable_buttons(False)
        self.runner.start(work, self._show, self.show_message)

    def fold(self, is_folded: bool) -> None:
        """Down to its buttons, while a chart shows the same numbers."""
        self.results.setHidden(is_folded)
        self.setMaximumHeight(self._buttons[0].sizeHint().height() if is_folded else _ANY_HEIGHT)

    def show_message(self, message: str) -> None:
        self.runner.cancel()
        self._show(ResultTable("", (), (), [message]))

    def _show(self, table: ResultTable) -> None:
        self.results.show_table(table)
        self._enable_buttons(bool(table.rows))

    def _enable_buttons(self, enabled: bool) -> None:
        for each in self._buttons:
            each.setEnabled(enabled)

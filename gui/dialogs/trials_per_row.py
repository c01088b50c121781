"""The trials behind a table of percentages, with the counts that they would give."""

from collections.abc import Callable
from itertools import zip_longest
from typing import TYPE_CHECKING, override

from PySide6.QtWidgets import QCheckBox, QLineEdit

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import show
from misheard.core.progress import tracked
from misheard.core.shares import Recovery, parse_trials, recover_counts
from misheard.core.study import Study
from misheard.core.text import counted
from misheard.gui.dialogs.change_dialog import ChangeDialog, LabelTable
from misheard.gui.widgets.controls import row
from misheard.gui.widgets.text import TextLabel

if TYPE_CHECKING:
    from misheard.gui.window import Window

_GUIDE = "One number for all rows, or one for each row with spaces between them."
_MOST_COUNTS_SHOWN = 40


def give_trials_per_row(window: Window) -> None:
    if (matrix := window.document.current) is None:
        raise MisheardError("A pool follows its matrices. Select one of them to give its trials.")
    TrialsDialog(window, matrix).exec()


class TrialsDialog(ChangeDialog):
    def __init__(self, window: Window, matrix: ConfusionMatrix) -> None:
        super().__init__(window, window.document, "Turn percentages into counts", "Use the counts")
        self._matrix = matrix
        self._alike = [
            other
            for other in self.document.study
            if other is not matrix and other.is_shares and other.stimuli == matrix.stimuli
        ]
        self.trials = QLineEdit()
        self.trials.setAccessibleName("Trials per row")
        self.table = LabelTable("Counts by row", "Stimulus", "Trials", "Whole", "Counts")
        self.table.setRowCount(len(matrix.stimuli))
        self.table.horizontalHeader().setDefaultSectionSize(80)
        for line, stimulus in enumerate(matrix.stimuli):
            self.table.put(line, 0, stimulus)
        self.rounding = QCheckBox("&Round counts that can't be whole")
        self.rounding.setEnabled(False)
        others = counted(len(self._alike), "other table")
        self.everywhere = QCheckBox(f"&Also in the {others} of percentages with these stimuli")
        self.lay_out(
            row("Trials per row", self.trials),
            TextLabel(_GUIDE, muted=True),
            self.table,
            self.rounding,
            self.everywhere,
        )
        self.everywhere.setVisible(bool(self._alike))
        self.trials.textChanged.connect(self.refresh)
        self.rounding.toggled.connect(self.refresh)
        self.resize(640, min(640, 310 + 30 * len(matrix.stimuli)))
        self.refresh()

    @override
    def preview(self) -> str:
        trials = parse_trials(self.trials.text())
        self._show_rows(trials, None)
        if not trials:
            return ""
        recovery = recover_counts(self._matrix, trials, self.rounding.isChecked())
        self._show_rows(trials, recovery)
        self.rounding.setEnabled(bool(recovery.misfits.any()))
        self.notice.say(" ".join(recovery.cautions))
        exact = "" if recovery.cautions else " These counts give back every printed value."
        return f"N = {show(recovery.matrix.total, 'count')}.{exact}"

    @override
    def change(self) -> Callable[[Study], Study]:
        trials, rounding = parse_trials(self.trials.text()), self.rounding.isChecked()
        matrices = [self._matrix, *(self._alike if self.everywhere.isChecked() else ())]
        return lambda study: study.update(
            *(recover_counts(matrix, trials, rounding).matrix for matrix in tracked(matrices))
        )

    def _show_rows(self, trials: list[float], recovery: Recovery | None) -> None:
        lines = range(self.table.rowCount())
        each = trials * len(lines) if len(trials) == 1 else trials[: len(lines)]
        for line, number in zip_longest(lines, each):
            texts = ["" if number is None else show(number, "count"), "", ""]
            if recovery is not None:
                counts = recovery.matrix.counts[line, :_MOST_COUNTS_SHOWN]
                texts[1] = "no" if recovery.misfits[line] else "yes"
                texts[2] = "  ".join(show(count, "count") for count in counts)
            for column, text in enumerate(texts, start=1):
                self.table.put(line, column, text)

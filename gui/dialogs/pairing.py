"""Stimuli that match no response, each with a list of responses to pair it with."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, override

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCheckBox, QComboBox

from misheard.core.categories.pairing import pair, suggest_pairs, unpaired
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.progress import tracked
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS
from misheard.core.text import counted, listing
from misheard.gui.dialogs.change_dialog import ChangeDialog, LabelTable
from misheard.gui.widgets.text import TextLabel

if TYPE_CHECKING:
    from misheard.gui.window import Window

# Otherwise each list would measure every response.
_UNMEASURED = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
_LISTS_AT_A_TIME = 80


def pair_labels(window: Window) -> None:
    if (matrix := window.document.current) is None:
        raise MisheardError("A pool follows its matrices. Select one of them to pair its labels.")
    if not unpaired(matrix, ROWS):
        raise MisheardError(
            f"No stimulus of “{matrix.name}” is unmatched. For labels that differ between "
            "matrices, use Labels ▸ Rename, merge, group or drop."
        )
    PairingDialog(window, matrix).exec()


class PairingDialog(ChangeDialog):
    def __init__(self, window: Window, matrix: ConfusionMatrix) -> None:
        super().__init__(window, window.document, "Pair labels", "Pair")
        self._matrix = matrix
        stimuli, self._free = unpaired(matrix, ROWS), unpaired(matrix, COLUMNS)
        self._responses = list(dict.fromkeys([*self._free, *matrix.responses]))
        self._options = QStringListModel(["(none)", *self._responses], self)
        suggested = suggest_pairs(matrix)
        # Each stimulus's response, or None.
        self._chosen = {stimulus: suggested.get(stimulus) for stimulus in stimuli}
        self.table = table = LabelTable("Unmatched stimuli", "Stimulus", "Correct response")
        table.setSelectionMode(LabelTable.SelectionMode.NoSelection)
        table.setRowCount(len(stimuli))
        for line, stimulus in enumerate(stimuli):
            table.put(line, 0, stimulus)
        table.verticalScrollBar().valueChanged.connect(self._offer_lists)
        self._offer_lists(0)
        table.setColumnWidth(0, 160)
        self.rename = QCheckBox("Give each response the &label of its stimulus")
        self.rename.setChecked(True)
        self._alike = [
            other
            for other in self.document.study
            if other is not matrix and not set(stimuli).isdisjoint(unpaired(other, ROWS))
        ]
        others = counted(len(self._alike), "other matrix", "other matrices")
        self.everywhere = QCheckBox(f"&Also in the {others} where they are unmatched")
        guide = TextLabel(
            "No response has the label of these stimuli. Choose the correct response to each."
            + (" The suggestions go by case or by order: check them." if suggested else ""),
            muted=True,
        )
        self.lay_out(guide, table, self.rename, self.everywhere)
        self.everywhere.setVisible(bool(self._alike))
        self.resize(460, min(640, 250 + 30 * len(stimuli)))
        self.refresh()

    @override
    def preview(self) -> str:
        if not (pairs := self._pairs()):
            return ""
        taken = set(pairs.values())
        left = [response for response in self._free if response not in taken]
        errors = f" Always an error: {listing(left)}." if left else ""
        return f"Pairs {counted(len(pairs), 'stimulus', 'stimuli')}.{errors}"

    @override
    def change(self) -> Callable[[Study], Study]:
        pairs, rename = self._pairs(), self.rename.isChecked()
        matrices = [self._matrix, *(self._alike if self.everywhere.isChecked() else ())]
        return lambda study: study.update(*(pair(m, pairs, rename) for m in tracked(matrices)))

    def _offer_lists(self, top: int) -> None:
        """Only as they come into view, because a list for each of 2,000 stimuli takes seconds."""
        for line, stimulus in list(enumerate(self._chosen))[top : top + _LISTS_AT_A_TIME]:
            if self.table.cellWidget(line, 1) is None:
                choice = QComboBox(sizeAdjustPolicy=_UNMEASURED)
                choice.setAccessibleName(f"Correct response to {stimulus}")
                choice.setModel(self._options)
                choice.setCurrentIndex([None, *self._responses].index(self._chosen[stimulus]))
                choice.currentIndexChanged.connect(partial(self._choose, stimulus))
                self.table.setCellWidget(line, 1, choice)

    def _choose(self, stimulus: str, index: int) -> None:
        self._chosen[stimulus] = self._responses[index - 1] if index else None
        self.refresh()

    def _pairs(self) -> dict[str, str]:
        return {stimulus: response for stimulus, response in self._chosen.items() if response}

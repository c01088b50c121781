"""Stimuli that match no response, each with a list of responses to pair it with."""

from collections.abc import Callable
from typing import TYPE_CHECKING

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


def pair_labels(window: "Window") -> None:
    if (matrix := window.document.current) is None:
        raise MisheardError("A pool follows its matrices. Select one of them to pair its labels.")
    if not unpaired(matrix, ROWS):
        raise MisheardError(
            f"No stimulus of “{matrix.name}” is unmatched. For labels that differ between "
            "matrices, use Labels ▸ Rename, merge, group or drop."
        )
    PairingDialog(window, matrix).exec()


class PairingDialog(ChangeDialog):
    def __init__(self, window: "Window", matrix: ConfusionMatrix) -> None:
        super().__init__(window, window.document, "Pair labels", "Pair")
        self._matrix = matrix
        stimuli, self._free = unpaired(matrix, ROWS), unpaired(matrix, COLUMNS)
        self._responses = list(dict.fromkeys([*self._free, *matrix.responses]))
        options = QStringListModel(["(none)", *self._responses], self)
        suggested = suggest_pairs(matrix)
        table = LabelTable("Unmatched stimuli", "Stimulus", "Correct response")
        table.setSelectionMode(LabelTable.SelectionMode.NoSelection)
        table.setRowCount(len(stimuli))
        self.choices: dict[str, QComboBox] = {}
        for line, stimulus in enumerate(stimuli):
            choice = self.choices[stimulus] = QComboBox()
            choice.setAccessibleName(f"Correct response to {stimulus}")
            choice.setSizeAdjustPolicy(_UNMEASURED)
            choice.setModel(options)
            if stimulus in suggested:
                choice.setCurrentIndex(1 + self._responses.index(suggested[stimulus]))
            choice.currentIndexChanged.connect(self.refresh)
            table.put(line, 0, stimulus)
            table.setCellWidget(line, 1, choice)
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

    def preview(self) -> str:
        if not (pairs := self._pairs()):
            return ""
        left = [response for response in self._free if response not in pairs.values()]
        errors = f" Always an error: {listing(left)}." if left else ""
        return f"Pairs {counted(len(pairs), 'stimulus', 'stimuli')}.{errors}"

    def change(self) -> Callable[[Study], Study]:
        pairs, rename = self._pairs(), self.rename.isChecked()
        matrices = [self._matrix, *(self._alike if self.everywhere.isChecked() else ())]
        return lambda study: study.update(*(pair(m, pairs, rename) for m in tracked(matrices)))

    def _pairs(self) -> dict[str, str]:
        return {
            stimulus: self._responses[choice.currentIndex() - 1]
            for stimulus, choice in self.choices.items()
            if choice.currentIndex() > 0
        }

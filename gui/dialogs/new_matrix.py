"""An empty matrix to type into: its labels, Enter, and the cursor is in the first cell."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, override

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit

from misheard.core.matrix import ConfusionMatrix, Holds
from misheard.core.phonetics.inventories import (
    INVENTORIES,
    blank_like,
    blank_matrix,
    join_labels,
    split_labels,
)
from misheard.core.study import Study
from misheard.core.text import counted, listing
from misheard.gui.dialogs.change_dialog import ChangeDialog
from misheard.gui.dialogs.label_editor import TYPING_HINT, LabelEdit
from misheard.gui.fonts import label_font
from misheard.gui.widgets.controls import STRETCH, Choice
from misheard.gui.widgets.text import TextLabel

if TYPE_CHECKING:
    from misheard.gui.window import Window


def new_matrix(window: Window) -> None:
    if NewMatrixDialog(window).exec():
        window.show_panel("Matrix").setFocus()


class NewMatrixDialog(ChangeDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, window.document, "New matrix", "Create")
        # One matrix for each distinct set of labels, and the current one first.
        current = self.document.current
        models: dict[tuple[object, ...], ConfusionMatrix] = {}
        for matrix in [*([current] if current else []), *self.document.study]:
            models.setdefault((matrix.stimuli, matrix.responses), matrix)
        self._starts: dict[str, ConfusionMatrix] = {
            **{f"The labels of “{matrix.name}”": matrix for matrix in models.values()},
            **{title: blank_matrix(split_labels(text)) for title, text in INVENTORIES.items()},
        }
        self.start = Choice("Start from", ["Typed labels", *self._starts])
        self.start.setMaximumWidth(520)
        self.stimuli, self.responses, self.name = LabelEdit(), LabelEdit(), QLineEdit()
        self.name.setFont(label_font())
        self.shares = QCheckBox("The table gives &percentages or proportions, not counts")
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Start &from", self.start)
        for caption, field, example in (
            ("&Stimuli", self.stimuli, "with spaces between them, such as i ɪ e ɛ ʌ"),
            ("&Responses", self.responses, "the same as the stimuli"),
            ("&Name", self.name, "optional"),
        ):
            field.setAccessibleName(caption.replace("&", ""))
            field.setPlaceholderText(example)
            field.textChanged.connect(self.refresh)
            form.addRow(caption, field)
        form.addRow("", self.shares)
        self.lay_out(form, TextLabel(TYPING_HINT, muted=True), STRETCH)
        self.start.chosen.connect(self._start_from)
        self.stimuli.setFocus()
        self.resize(600, 310)
        self.refresh()

    @override
    def preview(self) -> str:
        if not split_labels(self.stimuli.text()):
            return ""
        matrix = self._matrix()
        rows, columns = matrix.counts.shape
        sides = f"{counted(rows, 'stimulus', 'stimuli')} by {counted(columns, 'response')}"
        return f"{sides}: {listing(matrix.stimuli, most=16)}."

    @override
    def change(self) -> Callable[[Study], Study]:
        holds: Holds | None = "shares" if self.shares.isChecked() else None
        matrix = replace(self._matrix(), name=self.name.text(), holds=holds)
        return lambda study: study.add(matrix)

    def _matrix(self) -> ConfusionMatrix:
        typed = self.stimuli.text(), self.responses.text()
        model = self._starts.get(self.start.key)
        if model is not None and typed == _as_typed(model):
            return blank_like(model)
        return blank_matrix(*map(split_labels, typed))

    def _start_from(self, title: str) -> None:
        stimuli, responses = _as_typed(self._starts[title]) if title in self._starts else ("", "")
        self.stimuli.setText(stimuli)
        self.responses.setText(responses)


def _as_typed(matrix: ConfusionMatrix) -> tuple[str, str]:
    responses = () if matrix.responses == matrix.stimuli else matrix.responses
    return join_labels(matrix.stimuli), join_labels(responses)

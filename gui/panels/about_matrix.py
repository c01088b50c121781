"""Where a matrix comes from, and what reading it did or left out."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from misheard.core.matrix import ConfusionMatrix
from misheard.core.text import without_options
from misheard.gui.document import Document
from misheard.gui.widgets.controls import column, row
from misheard.gui.widgets.text import TextLabel


class AboutMatrix(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._name = ""
        self.source = QLineEdit(placeholderText="Author (year), journal, table")
        self.source.setAccessibleName("Source of the matrix")
        self.source.editingFinished.connect(self._commit)
        self._notes = TextLabel()
        self._notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes.setMargin(6)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("Notes on the matrix")
        scroller.setWidget(self._notes)
        layout = column(row("Source", self.source), scroller)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def show_matrix(self, matrix: ConfusionMatrix) -> None:
        self._name = matrix.name
        if self.source.text() != matrix.source:
            self.source.setText(matrix.source)
            self.source.setCursorPosition(0)
        self.source.setEnabled(self._document.current is not None)
        factors = [f"{factor}: {level}" for factor, level in matrix.factors.items()]
        notes = map(without_options, matrix.notes)
        self._notes.show_text("\n".join([*factors, *notes]) or "There are no notes.")

    def _commit(self) -> None:
        matrix, text = self._document.study.find(ConfusionMatrix, self._name), self.source.text()
        if matrix is not None:
            self._document.edit_table(
                "Change the source", matrix, lambda m: replace(m, source=text)
            )

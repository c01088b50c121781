"""The matrices that an import would add."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QScrollArea, QWidget

from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.numbers import show
from misheard.core.problems import problems
from misheard.core.study import Study
from misheard.core.text import clean_text, counted, listing, without_options
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.grid.model import Display
from misheard.gui.grid.view import TableGrid
from misheard.gui.widgets.controls import STRETCH, boxed, column, row, splitter
from misheard.gui.widgets.text import TextLabel, heading


class Results(QWidget):
    # The user has typed another name for the one matrix.
    renamed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._study = Study()
        self._heading = heading()
        self._design = TextLabel(muted=True)
        self.name = QLineEdit()
        self.name.setAccessibleName("Name of the matrix")
        self.name.setFixedSize(320, self.name.sizeHint().height())
        self.name.setFont(label_font())
        self.name.textEdited.connect(self.renamed)
        self.names = QListWidget()
        self.names.setFont(label_font())
        self.names.setUniformItemSizes(True)
        self.names.setAccessibleName("Matrices to import")
        self.names.currentRowChanged.connect(self._show_current)
        # The grid is only looked at, so it gets a document that nothing else follows.
        self.grid = TableGrid(Document(parent=self), "The matrix as it will be imported")
        self.notes = TextLabel()
        notes = QScrollArea(widgetResizable=True)
        notes.setFrameShape(QScrollArea.Shape.NoFrame)
        notes.setWidget(boxed(column(self.notes, STRETCH)))
        notes.setAccessibleName("Notes on the matrix")
        notes.setMinimumWidth(170)
        side = splitter({self.names: 1, notes: 1}, vertical=True)
        title = row(self._heading, self.name, self._design, STRETCH)
        title.setStretch(2, 100)
        self.setLayout(column(title, splitter({self.grid: 5, side: 2})))
        self.hide()

    @property
    def study(self) -> Study:
        """Under the name that the user has typed, if it is one matrix."""
        study, name = self._study, clean_text(self.name.text())
        if len(study) == 1 and name and name not in study.by_name:
            return study.rename(study[0], name)
        return study

    def show_study(self, study: Study) -> None:
        self._study = study
        self._heading.setText(f"{len(study):,} matrices" if len(study) > 1 else "Name")
        self.name.setVisible(len(study) == 1)
        if len(study) == 1 and not self.name.isModified():
            self.name.setText(study[0].name)
            self.name.setCursorPosition(0)
        factors = (f"{name} ({listing(levels, 4)})" for name, levels in study.factors.items())
        self._design.show_text(" × ".join(factors))
        current = min(max(self.names.currentRow(), 0), len(study) - 1)
        with QSignalBlocker(self.names):
            self.names.clear()
            self.names.addItems([matrix.name for matrix in study])
            self.names.setCurrentRow(current)
        self.names.setVisible(len(study) > 1)
        self.setVisible(bool(study))
        self._show_current()

    def _show_current(self) -> None:
        if not self._study:
            return
        matrix = self._study[max(self.names.currentRow(), 0)]
        self.grid.show_table(matrix, Display(editable=False))
        notes = [problem.message for problem in problems(matrix)]
        notes += map(without_options, matrix.notes)
        self.notes.show_text("\n".join([_summary(matrix), *(f"• {n}" for n in notes)]))


def _summary(matrix: ConfusionMatrix) -> str:
    measures = measure(matrix)
    trials = [] if measures.n is None else [counted(measures.n, "trial")]
    errors = (
        [] if measures.error_rate is None else [f"{show(measures.error_rate, 'percent')} errors"]
    )
    return ", ".join([f"{len(matrix.stimuli)} × {len(matrix.responses)}", *trials, *errors])

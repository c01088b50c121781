"""The table in which each matrix's factors are edited."""

from collections.abc import Mapping
from typing import override

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from misheard.core import factors
from misheard.core.blocks import block_text, split_block
from misheard.core.errors import MisheardError
from misheard.core.study import Study
from misheard.gui.dialogs.factors import FromNamesDialog
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import DISPLAY, EDIT, HORIZONTAL, ROOT, Index
from misheard.gui.widgets.controls import STRETCH, button, column, row
from misheard.gui.widgets.question import ask_name
from misheard.gui.widgets.text import TextLabel

_Trigger = QAbstractItemView.EditTrigger
# Blank columns that a study without factors starts with.
_SUGGESTED = ("listener", "condition")


class FactorsPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.grid = FactorGrid(document)
        self.add_button = button("Add factor…", self._add)
        self.rename_button = button("Rename…", self._rename)
        self.remove_button = button("Delete", self._remove)
        from_names = button(
            "From names…", self._from_names, "Take factors from the matrices' names"
        )
        hint = TextLabel(
            "Factors say whose matrix it is, and in which condition. Type or paste levels; what "
            "you type goes into every selected cell.",
            muted=True,
        )
        buttons = row(self.add_button, self.rename_button, self.remove_button, STRETCH, from_names)
        layout = column(self.grid, hint, buttons)
        self.setLayout(layout)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        self.grid.selectionModel().currentChanged.connect(self._enable_buttons)

    def follow(self) -> None:
        self.grid.follow()
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for each in (self.rename_button, self.remove_button):
            each.setEnabled(self.grid.currentIndex().isValid())

    def _ask_name(self, title: str, old: str = "") -> str:
        """Empty if the user cancels, or is told why the name won't do."""
        if (name := ask_name(self, title, old)) is None:
            return ""
        try:
            return factors.checked_factor_name(name, set(self.grid.columns) - {old})
        except MisheardError as error:
            self._document.refused.emit(str(error))
            return ""

    def _add(self) -> None:
        if name := self._ask_name("Add a factor"):
            self.grid.follow([*self.grid.columns, name])
            self.grid.setCurrentIndex(self.grid.model().index(0, self.grid.columns.index(name)))
            self.grid.setFocus()

    def _rename(self) -> None:
        old = self.grid.columns[self.grid.currentIndex().column()]
        if new := self._ask_name("Rename the factor", old):
            columns = [new if name == old else name for name in self.grid.columns]
            self._document.edit(f"Rename “{old}”", lambda s: factors.rename_factor(s, old, new))
            self.grid.follow(columns)

    def _remove(self) -> None:
        old = self.grid.columns[self.grid.currentIndex().column()]
        self._document.edit(f"Delete “{old}”", lambda study: factors.remove_factor(study, old))
        self.grid.follow([name for name in self.grid.columns if name != old])
        self._enable_buttons()

    def _from_names(self) -> None:
        FromNamesDialog(self, self._document).exec()


class FactorGrid(QTableView):
    """A row for each matrix. A factor that has no level yet is a column here and nowhere else."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = _Model(self)
        self.setAccessibleName("Factors of each matrix")
        self.setModel(self._model)
        self.setHorizontalHeader(_Header(HORIZONTAL, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.verticalHeader().setDefaultSectionSize(cells.row_height() + 2)
        self.verticalHeader().setFixedWidth(180)
        self.horizontalHeader().setDefaultSectionSize(110)
        self.setFont(label_font())
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(
            _Trigger.AnyKeyPressed | _Trigger.DoubleClicked | _Trigger.EditKeyPressed
        )

    @property
    def columns(self) -> list[str]:
        return self._model.columns

    def follow(self, columns: list[str] | None = None) -> None:
        """Show the study's factors and, of the given or present columns, those still blank."""
        study, before = self._document.study, self._model.study
        if columns is None:
            columns = [f for f in self.columns if f in study.factors or f not in before.factors]
        wanted = list(dict.fromkeys([*columns, *study.factors])) or list(_SUGGESTED)
        self._model.show(study, wanted)

    def fill(self, text: str) -> None:
        self._write({(index.row(), index.column()): text for index in self.selectedIndexes()})

    def enter(self, index: Index, text: str) -> None:
        """What was typed in one cell goes into all that are selected with it."""
        if self.selectionModel().isSelected(index):
            self.fill(text)
        else:
            self._write({(index.row(), index.column()): text})

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The view would take this shortcut from the Edit menu, and copy one cell only.
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.fill("")
        else:
            super().keyPressEvent(event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._step_down()

    def copy(self) -> None:
        rows, columns = self._selected_lines()
        texts = ((self._model.level(row, place) for place in columns) for row in rows)
        QGuiApplication.clipboard().setText(block_text(texts))

    def paste(self) -> None:
        block = split_block(QGuiApplication.clipboard().text(), numbers=False)
        rows, columns = self._selected_lines()
        height, width = len(block), max(map(len, block))
        if not rows or height == width == 1:
            self.fill(block[0][0])
        elif rows[0] + height > len(self._model.study) or columns[0] + width > len(self.columns):
            self._document.refused.emit(
                "Nothing was pasted: the copied block doesn't fit from this cell. Start further "
                "up and left, or add a factor first."
            )
        else:
            self._write(
                {
                    (row, place): text
                    for row, texts in enumerate(block, rows[0])
                    for place, text in enumerate(texts, columns[0])
                }
            )

    def _step_down(self) -> None:
        editor = self.indexWidget(self.currentIndex())
        if editor is not None:
            self.commitData(editor)
        rows, _ = self._selected_lines()
        if rows and rows[-1] + 1 < len(self._model.study):
            self.setCurrentIndex(self.currentIndex().siblingAtRow(rows[-1] + 1))

    def _selected_lines(self) -> tuple[list[int], list[int]]:
        chosen = self.selectedIndexes()
        return sorted({i.row() for i in chosen}), sorted({i.column() for i in chosen})

    def _write(self, texts: Mapping[tuple[int, int], str]) -> None:
        levels: dict[str, dict[str, str]] = {}
        for (line, place), text in texts.items():
            levels.setdefault(self._model.study.matrices[line].name, {})[self.columns[place]] = text
        columns = self.columns
        self._document.edit("Edit factors", lambda study: factors.with_levels(study, levels))
        self.follow(columns)


class _Header(cells.FlatHeader):
    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.setSectionsClickable(True)


class _Model(QAbstractTableModel):
    def __init__(self, grid: FactorGrid) -> None:
        super().__init__(grid)
        self._grid = grid
        self.study = Study()
        self.columns: list[str] = []

    def show(self, study: Study, columns: list[str]) -> None:
        if (len(study), columns) != (len(self.study), self.columns):
            self.beginResetModel()
            self.study, self.columns = study, columns
            self.endResetModel()
        elif study is not self.study:
            self.study = study
            self.dataChanged.emit(self.index(0, 0), self.index(len(study) - 1, len(columns) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(study) - 1)

    def level(self, row: int, column: int) -> str:
        return self.study.matrices[row].factors.get(self.columns[column], "")

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.study)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    @override
    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    @override
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        return self.level(index.row(), index.column()) if role in (DISPLAY, EDIT) else None

    @override
    def setData(self, index: Index, value: str, role: int = EDIT) -> bool:
        self._grid.enter(index, value)
        return True

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if role != DISPLAY:
            return None
        if orientation == HORIZONTAL:
            return self.columns[section] if 0 <= section < len(self.columns) else None
        return self.study.matrices[section].name if 0 <= section < len(self.study) else None

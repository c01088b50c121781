"""The list of the study's matrices and pools, with ε and d_s for each."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, override

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QDropEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from misheard.core.arrays import stretches
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.numbers import UNDEFINED, show
from misheard.core.pools import Pool
from misheard.core.problems import problems
from misheard.core.study import Study
from misheard.core.text import clean_text, compact, counted
from misheard.gui import theme
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import DISPLAY, EDIT, HORIZONTAL, ROOT, TOOLTIP, Index
from misheard.gui.widgets.text import rich

_SHOWN = (MEASURES["error_rate"], MEASURES["d_s"])
_CONTEXT_ACTIONS = (
    "Rename matrix", "Duplicate matrix", "Move matrix up", "Move matrix down", "Delete matrix",
)  # fmt: skip
_Flag = Qt.ItemFlag


class StudyList(QTableView):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = _Model(document, self)
        self._menu = QMenu(self)
        self._is_following = False
        self.setAccessibleName("Matrices in the study")
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self._set_look()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setDragDropOverwriteMode(False)
        self.setTabKeyNavigation(False)
        document.changed.connect(self._follow_document)
        self.selectionModel().selectionChanged.connect(self._tell_document)

    def offer_actions(self, actions: Mapping[str, QAction]) -> None:
        self._menu.addActions([actions[text] for text in _CONTEXT_ACTIONS])

    def rename(self) -> None:
        self.setFocus()
        self.edit(self._model.index(self._current_row(), 0))

    def duplicate(self) -> None:
        def with_copies(study: Study) -> Study:
            originals = study.named(self._document.selected)
            return study.add(*(replace(m, name=f"{m.name} copy", parts=()) for m in originals))

        self._document.grow(f"Duplicate {self._described()}", with_copies)

    def delete(self) -> None:
        doomed, names = self._document.selected, self._model.names
        following = [name for name in names[self._current_row() :] if name not in doomed]
        nearest = following[:1] or [name for name in names if name not in doomed][-1:]
        self._document.edit(
            f"Delete {self._described()}",
            lambda study: study.remove(*(study.by_name[name] for name in doomed)),
            select=nearest,
        )

    def shift(self, by: int) -> None:
        self._move_to(self._model.names.index(self._document.selected[0]) + by)

    def step(self, by: int) -> None:
        if names := self._model.names:
            self._document.select([names[(self._current_row() + by) % len(names)]])

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self._document.selection:
            self.delete()
        else:
            super().keyPressEvent(event)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        gap = self.rowAt(event.position().toPoint().y() + self.rowHeight(0) // 2)
        above = self._model.names[: gap if gap >= 0 else None]
        self._move_to(len(set(above) - set(self._document.selection)))
        # The document has moved them; Qt must not go on to remove the dragged rows.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()

    def _move_to(self, place: int) -> None:
        names = set(self._document.selection)
        self._document.edit(f"Move {self._described()}", lambda study: study.move(names, place))

    def _described(self) -> str:
        names = self._document.selection
        return f"“{names[0]}”" if len(names) == 1 else counted(len(names), "matrix", "matrices")

    def _current_row(self) -> int:
        return self._model.names.index(self._document.selection[0])

    def _chosen_names(self) -> list[str]:
        spans = cells.selected_spans(self)
        return [name for s in spans for name in self._model.names[s.top() : s.bottom() + 1]]

    def _tell_document(self) -> None:
        if not self._is_following:
            names, current = self._chosen_names(), self._model.names[self.currentIndex().row()]
            self._document.select(sorted(names, key=lambda name: name != current) or [current])
            self._follow_document()

    def _follow_document(self) -> None:
        self._is_following = True
        self._model.follow()
        chosen = set(self._document.selection)
        if chosen and set(self._chosen_names()) != chosen:
            selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
            for first, last in stretches([name in chosen for name in self._model.names]):
                selection.select(self._model.index(first, 0), self._model.index(last, len(_SHOWN)))
            current = self._model.index(self._current_row(), 0)
            self.selectionModel().setCurrentIndex(current, flag.NoUpdate)
            self.selectionModel().select(selection, flag.ClearAndSelect)
        self._is_following = False

    def _set_look(self) -> None:
        header = _Header(HORIZONTAL, self)
        self.setHorizontalHeader(header)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, widest in enumerate(("100.0%", "10.00"), start=1):
            header.resizeSection(place, int(cells.shaped(widest).width) + cells.PADDING + 3)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(cells.row_height() + 2)
        self.setShowGrid(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumWidth(190)


class _Entry(NamedTuple):
    matrix: ConfusionMatrix | None
    values: list[str]
    doubts: list[str]


class _Model(QAbstractTableModel):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self._study = Study()
        self.names: list[str] = []
        # Measured when a row is first painted, and again only when its matrix is another.
        self._measured: dict[str, _Entry] = {}

    def follow(self) -> None:
        old, new = self._study, self._document.study
        if old is new:
            return
        if list(new.by_name) != self.names:
            self.beginResetModel()
            self._study, self.names, self._measured = new, list(new.by_name), {}
            self.endResetModel()
            return
        self._study = new
        for row, (name, item) in enumerate(new.by_name.items()):
            if item is not old.by_name[name] or isinstance(item, Pool):
                self.dataChanged.emit(self.index(row, 0), self.index(row, len(_SHOWN)))

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(_SHOWN)

    @override
    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.ItemIsDropEnabled
        usual = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDragEnabled
        return usual if index.column() else usual | _Flag.ItemIsEditable

    @override
    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    @override
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        if role not in (DISPLAY, EDIT, TOOLTIP):
            return None
        name = self.names[index.row()]
        item = self._study.by_name[name]
        if role == TOOLTIP:
            about = ["A pool, which follows its sources"] if isinstance(item, Pool) else []
            if isinstance(item, ConfusionMatrix):
                about = [f"{factor}: {level}" for factor, level in item.factors.items()]
            return rich("\n".join([name, *about, *self._entry(name).doubts]))
        if index.column():
            return self._entry(name).values[index.column() - 1]
        signs = "⚠ " * bool(self._entry(name).doubts) + "Σ " * isinstance(item, Pool)
        return signs + name if role == DISPLAY else name

    @override
    def setData(self, index: Index, value: str, role: int = EDIT) -> bool:
        old = self.names[index.row()]
        return self._document.edit(
            f"Rename “{old}”",
            lambda study: study.rename(study.by_name[old], value),
            select=[clean_text(value)],
        )

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if orientation != HORIZONTAL or role not in (DISPLAY, TOOLTIP, cells.SPOKEN):
            return None
        if section == 0:
            return "Ctrl-click or Shift-click to select several" if role == TOOLTIP else "Matrix"
        record = _SHOWN[section - 1]
        texts = {DISPLAY: record.symbol, TOOLTIP: rich(f"Observed. {record.help}")}
        return texts.get(role, compact(record.symbol))

    def _entry(self, name: str) -> _Entry:
        try:
            matrix = self._study[name]
        except MisheardError as error:
            return _Entry(None, [UNDEFINED] * len(_SHOWN), [str(error)])
        if name not in self._measured or self._measured[name].matrix is not matrix:
            values = measure(matrix)
            self._measured[name] = _Entry(
                matrix,
                [show(values[record.id], record.style) for record in _SHOWN],
                # Percentages without their trials limit what can be said, but are not wrong.
                [found.message for found in problems(matrix) if found.kind != "trials_per_row"],
            )
        return self._measured[name]


class _Header(cells.FlatHeader):
    @override
    def alignment(self, section: int) -> float:
        return cells.RIGHT if section else cells.LEFT


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, rect = theme.colours(), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, cells.colour(scheme.selection))
        painter.setPen(cells.colour(scheme.muted if index.column() else scheme.text))
        if index.column():
            cells.draw_text(
                painter, rect.adjusted(-cells.PADDING, 0, 0, 0), index.data(), cells.RIGHT
            )
        else:
            # Among several that are selected, the one that the Matrix panel shows.
            is_current = index.row() == self._view.currentIndex().row()
            room = rect.adjusted(0, 0, cells.PADDING, 0)
            cells.draw_text(painter, room, index.data(), cells.LEFT, bold=is_current)

    @override
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)
        editor.setFont(label_font())
        editor.setAccessibleName("Name of the matrix")
        return editor

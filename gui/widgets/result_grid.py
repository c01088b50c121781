"""The rows and columns of a `ResultTable`, sortable, with each interval in one cell."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from misheard.core.numbers import show_interval
from misheard.core.results import Column, ResultTable, Value
from misheard.core.text import compact
from misheard.gui import theme
from misheard.gui.widgets import cells
from misheard.gui.widgets.acts import Entries, Menu
from misheard.gui.widgets.cells import DISPLAY, HORIZONTAL, ROOT, TOOLTIP, Index
from misheard.gui.widgets.controls import column
from misheard.gui.widgets.text import TextLabel, rich

NOTHING = ResultTable("", (), ())

_ROWS_MEASURED = 60
_WIDEST_COLUMN = 340
# Columns with these ids hold labels, and are set wholly in the IPA font.
_LABEL_COLUMNS = {"stimulus", "response", "segment", "category", "commonest", "label"}
_INTERVAL = {"title": "95% interval", "help": "Where the true value probably lies."}
_SELECTED = QStyle.StateFlag.State_Selected
_UP, _DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class ResultGrid(QTableView):
    """Its keys and its menu press the two buttons, and so do nothing while those are off."""

    # The user has moved to this row of the table as it was given, whatever the sorting.
    row_chosen = Signal(int)

    def __init__(self, name: str, copy: QPushButton, export: QPushButton, sortable: bool) -> None:
        super().__init__()
        self._model = model = _Model(self)
        self._copy, self._export = copy, export
        self._message = TextLabel(muted=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(8)
        self.viewport().setLayout(column(self._message))
        self.setAccessibleName(name)
        self.setModel(model)
        self.setItemDelegate(_Delegate(model, self))
        header = _Header(model, self)
        self.setHorizontalHeader(header)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, _UP)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(sortable)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(cells.row_height() - 4)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentRowChanged.connect(self._announce_row)

    def sorted_table(self) -> ResultTable:
        table, order = self._model.table, self._model.order
        helps = [table.row_help[row] for row in order] if table.row_help else ()
        return replace(table, rows=[table.rows[row] for row in order], row_help=helps)

    def chosen_rows(self) -> list[int]:
        spans = cells.selected_spans(self)
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def show_table(self, table: ResultTable, stale: Collection[str] = ()) -> None:
        """`stale` greys the columns with these ids. Without rows, the notes take their place."""
        was_reset = self._model.replace_table(table, set(stale))
        self._fit_columns(only_widen=not was_reset)
        self._message.show_text("" if table.rows else "\n".join(table.notes) or "None.")
        self.horizontalHeader().setVisible(bool(table.rows))

    def fade(self) -> None:
        self._model.stale = {heading.id for heading in self._model.headings}
        self.viewport().update()

    def copy(self) -> None:
        self._copy.click()

    @override
    def sizeHint(self) -> QSize:
        header, frame = self.horizontalHeader(), 2 * self.frameWidth()
        rows = self.verticalHeader().defaultSectionSize() * (self._model.rowCount() or 2)
        return QSize(header.length(), header.height() + rows + frame)

    @override
    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(100, self.sizeHint().height()))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The Menu key opens it too, which is how to sort without a mouse."""
        outlets = {b.text(): b.click if b.isEnabled() else None for b in (self._copy, self._export)}
        sorts: Entries = {
            f"Sort by {heading.title}": partial(self._sort_by, place)
            for place, heading in enumerate(self._model.headings)
            if self.isSortingEnabled() and not self._model.is_interval(place)
        }
        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.fill([outlets, sorts])
        menu.popup(event.globalPos())

    def _sort_by(self, place: int) -> None:
        self.sortByColumn(place, _DOWN if self._model.sorting == (place, _UP) else _UP)

    def _announce_row(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_chosen.emit(self._model.order[current.row()])

    def _fit_columns(self, only_widen: bool) -> None:
        model = self._model
        rows = range(0, len(model.order), max(1, len(model.order) // _ROWS_MEASURED))
        # A last column of prose takes whatever room is left, rather than forcing a scroll bar.
        stretches = bool(model.headings) and model.headings[-1].id == "meaning"
        self.horizontalHeader().setStretchLastSection(stretches)
        for place, heading in enumerate(model.headings[: -1 if stretches else None]):
            is_label = heading.id in _LABEL_COLUMNS
            widths = [cells.shaped(model.shown(row, place), False, is_label).width for row in rows]
            title = cells.shaped(heading.title).width + 12 * self.isSortingEnabled()
            width = min(int(max([title, *widths])) + 2 * cells.PADDING + 4, _WIDEST_COLUMN)
            if not only_widen or width > self.columnWidth(place):
                self.setColumnWidth(place, width)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = NOTHING
        self.order: list[int] = []
        self.stale: set[str] = set()
        self.sorting = -1, _UP
        self.headings: list[Column] = []
        # For each heading, its columns in the table: one, or the two ends of an interval.
        self._sources: list[slice] = []

    def replace_table(self, table: ResultTable, stale: set[str]) -> bool:
        """Returns whether the layout changed; if not, only the columns that differ repaint."""
        old, old_order, faded = self.table, self.order, self.stale ^ stale
        if list(table.columns) != list(old.columns) or len(table.rows) != len(old.rows):
            self.beginResetModel()
            self._sources = _sources(table)
            self.headings = [
                replace(first, **_INTERVAL) if others else first  # type: ignore[arg-type]
                for first, *others in (table.columns[source] for source in self._sources)
            ]
            self.table, self.stale, self.order = table, stale, self._sorted_rows(table)
            self.endResetModel()
            return True
        self.table, self.stale, self.order = table, stale, self._sorted_rows(table)
        for place, source in enumerate(self._sources if table.rows else ()):
            pairs = zip(old_order, self.order, strict=True)
            differs = (old.rows[was][source] != table.rows[now][source] for was, now in pairs)
            if self.headings[place].id in faded or len(table.rows) > _ROWS_MEASURED or any(differs):
                self.dataChanged.emit(self.index(0, place), self.index(len(self.order) - 1, place))
        return False

    def is_interval(self, place: int) -> bool:
        return len(self.table.columns[self._sources[place]]) > 1

    def shown(self, row: int, place: int) -> str:
        source = self._sources[place]
        if self.is_interval(place):
            low, high = self.table.rows[self.order[row]][source]
            if not (isinstance(low, str) or isinstance(high, str)):
                return show_interval(low, high, self.headings[place].style_of(low))
        return self.table.shown(self.order[row], source.start)

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    @override
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        if role == DISPLAY:
            return compact(self.shown(index.row(), index.column()))
        if role == TOOLTIP and self.table.row_help:
            return rich(self.table.row_help[self.order[index.row()]])
        if role == TOOLTIP and self.headings[index.column()].style == "text":
            return rich(self.shown(index.row(), index.column()))
        return None

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if role not in (DISPLAY, TOOLTIP, cells.SPOKEN) or orientation != HORIZONTAL:
            return None
        if not 0 <= section < len(self.headings):
            return None
        heading = self.headings[section]
        if role == TOOLTIP:
            return rich(heading.help)
        return heading.title if role == DISPLAY else compact(heading.title)

    @override
    def sort(self, column: int, order: Qt.SortOrder = _UP) -> None:
        self.beginResetModel()
        self.sorting = column, order
        self.order = self._sorted_rows(self.table)
        self.endResetModel()

    def _sorted_rows(self, table: ResultTable) -> list[int]:
        place, order = self.sorting
        rows = list(range(len(table.rows)))
        if 0 <= place < len(self._sources):
            values = [row[self._sources[place].start] for row in table.rows]
            keys = {value: _sort_key(value) for value in set(values)}
            rows.sort(key=lambda row: keys[values[row]], reverse=order == _DOWN)
            rows.sort(key=lambda row: values[row] is None)
        return rows


def _sources(table: ResultTable) -> list[slice]:
    """`x_low` and `x_high` go together. They stay apart in files, where they must be numbers."""
    sources: list[slice] = []
    for place, heading in enumerate(table.columns):
        before = table.columns[place - 1].id if place else ""
        is_end = before.endswith("_low") and heading.id == f"{before.removesuffix('low')}high"
        sources.append(slice(sources.pop().start if is_end else place, place + 1))
    return sources


def _sort_key(value: Value) -> list[str | float]:
    """Numbers inside text sort as numbers: L2 before L10, −12 before −6."""
    if not isinstance(value, str):
        return ["", value or 0.0]
    pieces = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", value.replace("−", "-").casefold())
    return [float(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


class _Header(cells.FlatHeader):
    def __init__(self, model: _Model, parent: QWidget) -> None:
        super().__init__(HORIZONTAL, parent)
        self._model = model

    @override
    def alignment(self, section: int) -> float:
        return cells.LEFT if self._model.headings[section].style == "text" else cells.RIGHT


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, place, scheme, rect = self._model, index.column(), theme.colours(), option.rect
        if option.state & _SELECTED:
            painter.fillRect(rect, cells.colour(scheme.selection))
        heading = model.headings[place]
        ink = scheme.muted if heading.id == "meaning" else scheme.text
        painter.setPen(cells.colour(scheme.faint if heading.id in model.stale else ink))
        align = cells.LEFT if heading.style == "text" else cells.RIGHT
        is_label = heading.id in _LABEL_COLUMNS
        cells.draw_text(painter, rect, model.shown(index.row(), place), align, as_label=is_label)

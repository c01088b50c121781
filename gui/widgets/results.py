"""Any `ResultTable` in the window: sortable, copyable and exportable."""

import re
from collections.abc import Collection
from dataclasses import replace
from pkgutil import resolve_name

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QMenu,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from misheard.core.results import ResultTable, Value
from misheard.core.text import compact
from misheard.gui import theme
from misheard.gui.widgets import cells
from misheard.gui.widgets.cells import DISPLAY, HORIZONTAL, ROOT, TOOLTIP, Index
from misheard.gui.widgets.controls import column
from misheard.gui.widgets.text import TextLabel, rich

_NOTHING = ResultTable("", (), ())
_ROWS_MEASURED = 60
_WIDEST_COLUMN = 340
# Columns with these ids hold labels, and are set wholly in the IPA font.
_LABEL_COLUMNS = {"stimulus", "response", "segment", "category", "commonest", "label"}
_SELECTED = QStyle.StateFlag.State_Selected


class ResultView(QWidget):
    """The table with its notes beneath."""

    # The user has moved to this row of the table as it was given, whatever the sorting.
    row_chosen = Signal(int)

    def __init__(self, name: str, *, sortable: bool = True) -> None:
        super().__init__()
        self._model = _Model(self)
        self.view = _View(self._model, name, sortable)
        self._notes = TextLabel(muted=True)
        self.setLayout(column(self.view, self._notes))
        self.setFocusProxy(self.view)
        self.view.selectionModel().currentRowChanged.connect(self._announce_row)

    @property
    def table(self) -> ResultTable:
        """The table in the order shown."""
        return self._model.sorted_table()

    def show_table(self, table: ResultTable, stale: Collection[str] | bool = False) -> None:
        """`stale` greys the columns with these ids, or all, while new values are on their way."""
        ids = [column.id for column in table.columns]
        greyed = set(ids if stale is True else stale or ())
        was_reset = self._model.replace_table(table, [id in greyed for id in ids])
        self.view.fit_columns(only_widen=not was_reset)
        self._notes.show_text("\n".join(table.notes))

    def fit_height(self) -> None:
        """For a short table: always as tall as its rows, and no taller."""
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._model.modelReset.connect(self.view.updateGeometry)

    def mark_stale(self) -> None:
        self.show_table(self._model.table, stale=True)

    def clear(self) -> None:
        self.show_table(_NOTHING)

    def export(self) -> None:
        self.view.export()

    def _announce_row(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_chosen.emit(self._model.order[current.row()])


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = _NOTHING
        self.order: list[int] = []
        self.stale: list[bool] = []
        self._sorting = -1, Qt.SortOrder.AscendingOrder

    def replace_table(self, table: ResultTable, stale: list[bool]) -> bool:
        """Returns whether the layout changed; if not, only the cells that differ repaint."""
        old, old_order, old_stale = self.table, self.order, self.stale
        if list(table.columns) != list(old.columns) or len(table.rows) != len(old.rows):
            self.beginResetModel()
            self.table, self.stale, self.order = table, stale, self._sorted_rows(table)
            self.endResetModel()
            return True
        self.table, self.stale, self.order = table, stale, self._sorted_rows(table)
        for place in range(len(table.columns)):
            before = [old.rows[row][place] for row in old_order]
            after = [table.rows[row][place] for row in self.order]
            if after and (before != after or old_stale[place] != stale[place]):
                self.dataChanged.emit(self.index(0, place), self.index(len(after) - 1, place))
        return False

    def sorted_table(self) -> ResultTable:
        return replace(self.table, rows=[self.table.rows[row] for row in self.order], row_help=())

    def shown(self, row: int, place: int) -> str:
        return self.table.shown(self.order[row], place)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        if role == DISPLAY:
            return compact(self.shown(index.row(), index.column()))
        if role == TOOLTIP and self.table.row_help:
            return rich(self.table.row_help[self.order[index.row()]])
        if role == TOOLTIP and self.table.columns[index.column()].style == "text":
            return rich(self.shown(index.row(), index.column()))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = DISPLAY
    ) -> str | None:
        if role not in (DISPLAY, TOOLTIP, cells.SPOKEN) or orientation != HORIZONTAL:
            return None
        if not 0 <= section < len(self.table.columns):
            return None
        heading = self.table.columns[section]
        if role == TOOLTIP:
            return rich(heading.help)
        return heading.title if role == DISPLAY else compact(heading.title)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = column, order
        self.order = self._sorted_rows(self.table)
        self.endResetModel()

    def _sorted_rows(self, table: ResultTable) -> list[int]:
        place, order = self._sorting
        rows = list(range(len(table.rows)))
        if 0 <= place < len(table.columns):
            descending = order == Qt.SortOrder.DescendingOrder
            rows.sort(key=lambda row: _sort_key(table.rows[row][place]), reverse=descending)
            rows.sort(key=lambda row: table.rows[row][place] is None)
        return rows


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

    def alignment(self, section: int) -> float:
        return cells.LEFT if self._model.table.columns[section].style == "text" else cells.RIGHT


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, place, scheme, rect = self._model, index.column(), theme.colours(), option.rect
        if option.state & _SELECTED:
            painter.fillRect(rect, cells.colour(scheme.selection))
        heading = model.table.columns[place]
        ink = scheme.muted if heading.id == "meaning" else scheme.text
        painter.setPen(cells.colour(scheme.faint if model.stale[place] else ink))
        align = cells.LEFT if heading.style == "text" else cells.RIGHT
        is_label = heading.id in _LABEL_COLUMNS
        cells.draw_text(painter, rect, model.shown(index.row(), place), align, as_label=is_label)


class _View(QTableView):
    def __init__(self, model: _Model, name: str, sortable: bool) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName(name)
        self.setModel(model)
        self.setItemDelegate(_Delegate(model, self))
        header = _Header(model, self)
        self.setHorizontalHeader(header)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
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

    def fit_columns(self, only_widen: bool) -> None:
        table = self._model.table
        rows = range(0, len(table.rows), max(1, len(table.rows) // _ROWS_MEASURED))
        # A last column of prose takes whatever room is left, rather than forcing a scroll bar.
        stretches = bool(table.columns) and table.columns[-1].id == "meaning"
        self.horizontalHeader().setStretchLastSection(stretches)
        for place, heading in enumerate(table.columns[: -1 if stretches else None]):
            is_label = heading.id in _LABEL_COLUMNS
            widths = [cells.shaped(table.shown(row, place), False, is_label).width for row in rows]
            title = cells.shaped(heading.title).width + 12 * self.isSortingEnabled()
            width = min(int(max([title, *widths])) + 2 * cells.PADDING + 4, _WIDEST_COLUMN)
            if not only_widen or width > self.columnWidth(place):
                self.setColumnWidth(place, width)

    def sizeHint(self) -> QSize:
        header, frame = self.horizontalHeader(), 2 * self.frameWidth()
        rows = self.verticalHeader().defaultSectionSize() * self._model.rowCount()
        return QSize(header.length(), header.height() + rows + frame)

    def copy(self) -> None:
        """The selected rows if there are several, otherwise the whole table."""
        table = self._model.sorted_table()
        chosen = sorted(index.row() for index in self.selectionModel().selectedRows())
        if len(chosen) > 1:
            table = replace(table, rows=[table.rows[row] for row in chosen])
        resolve_name("misheard.gui.exporting:copy_table")(table)

    def export(self) -> None:
        resolve_name("misheard.gui.exporting:export_tables")(self, [self._model.sorted_table()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy table", self.copy)
        menu.addAction("Export table…", self.export)
        menu.popup(event.globalPos())

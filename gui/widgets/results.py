"""The widget by which every panel shows a table of results."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from misheard.core.results import ResultTable
from misheard.core.table import Table
from misheard.gui.widgets.controls import row
from misheard.gui.widgets.frame import ResultFrame
from misheard.gui.widgets.result_grid import NOTHING, ResultGrid


class TableFrame[T](ResultFrame[T]):
    """The writers load only when they are first used."""

    @property
    def table(self) -> ResultTable | Table:
        raise NotImplementedError

    def copied(self) -> ResultTable | Table:
        return self.table

    @override
    def copy(self) -> None:
        resolve_name("misheard.gui.exporting:copy_table")(self, self.copied())

    @override
    def export(self) -> None:
        resolve_name("misheard.gui.exporting:export_tables")(self, [self.table])


class ResultView(TableFrame[ResultTable]):
    """`key` says how to read the table. It stands under the table's own notes."""

    def __init__(self, name: str, *, sortable: bool = True, key: str = "") -> None:
        super().__init__(name)
        self._key = [key] if key else []
        self.view = ResultGrid(name, self.copy_button, self.export_button, sortable)
        self.body = row(self.view)
        self.lay_out(self.body)
        self.setFocusProxy(self.view)

    @property
    @override
    def table(self) -> ResultTable:
        """The table in the order shown."""
        return self.view.sorted_table()

    def fit_height(self) -> None:
        """For a short table: always as tall as its rows, and no taller."""
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.model().modelReset.connect(self.view.updateGeometry)

    @override
    def present(self, result: ResultTable) -> bool:
        self.view.show_table(result)
        self.show_notes([*result.notes, *self._key] if result.rows else [])
        return bool(result.rows)

    @override
    def explain(self, message: str) -> None:
        self.view.show_table(replace(NOTHING, notes=[message]))

    @override
    def fade(self) -> None:
        self.view.fade()

    @override
    def copied(self) -> ResultTable:
        """The selected rows if there are several, otherwise the whole table."""
        table, chosen = self.table, self.view.chosen_rows()
        return replace(table, rows=[table.rows[row] for row in chosen]) if chosen[1:] else table

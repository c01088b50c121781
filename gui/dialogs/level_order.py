"""The order of a factor's levels in tables and charts, which is that of their matrices."""

from collections.abc import Callable
from typing import override

from PySide6.QtWidgets import QListWidget

from misheard.core.analysis.choices import settled_options
from misheard.core.levels import level_numbers
from misheard.core.pools import has_levels
from misheard.core.study import Study
from misheard.gui.dialogs.change_dialog import ChangeDialog
from misheard.gui.widgets.controls import STRETCH, Choice, button, column, row
from misheard.gui.window import Window


class LevelOrderDialog(ChangeDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, window.document, "Order the conditions", "Put in this order")
        study = self.document.study
        self.factor = Choice("Factor", list(study.factors))
        self.factor.pick(str(settled_options(study)["across"]))
        self.levels = QListWidget()
        self.levels.setAccessibleName("Levels, in order")
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.up = button("Move &up", lambda: self._shift(-1))
        self.down = button("Move &down", lambda: self._shift(1))
        moves = column(self.up, self.down, STRETCH)
        self.lay_out(row("Factor", self.factor, STRETCH), row(self.levels, moves))
        self.factor.chosen.connect(self._list_levels)
        self._list_levels()
        self.levels.setFocus()

    @override
    def preview(self) -> str:
        if level_numbers(self._order()) is not None:
            return "The list of matrices will follow this order. Charts keep numbers in their own."
        return "Tables, charts and the list of matrices will follow this order."

    @override
    def change(self) -> Callable[[Study], Study]:
        factor, order = self.factor.key, self._order()

        def reordered(study: Study) -> Study:
            for level in reversed(order):
                study = study.move({m.name for m in study if has_levels(m, {factor: level})}, 0)
            return study

        return reordered

    def _order(self) -> list[str]:
        return [self.levels.item(place).text() for place in range(self.levels.count())]

    def _list_levels(self) -> None:
        self.levels.clear()
        self.levels.addItems(self.document.study.factors[self.factor.key])
        self.levels.setCurrentRow(0)
        self.refresh()

    def _shift(self, by: int) -> None:
        place = self.levels.currentRow()
        if 0 <= place + by < self.levels.count():
            self.levels.insertItem(place + by, self.levels.takeItem(place))
            self.levels.setCurrentRow(place + by)


def order_levels(window: Window) -> None:
    LevelOrderDialog(window).exec()

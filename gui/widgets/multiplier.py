"""How many times as much the selected errors should cost."""

from typing import override

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from misheard.core.numbers import cell_text
from misheard.gui.widgets.controls import button, row
from misheard.gui.widgets.text import TextLabel


class _Factor(QDoubleSpinBox):
    @override
    def textFromValue(self, value: float) -> str:
        return cell_text(round(value, 2)).replace(".", self.locale().decimalPoint())


class Multiplier(QWidget):
    """A line about the selection, a factor and a button."""

    applied = Signal(float)

    def __init__(self, verb: str) -> None:
        super().__init__()
        self.about = TextLabel()
        self.factor = _Factor(prefix="× ", minimum=0, maximum=1000, value=3)
        self.factor.setAccessibleName("Multiply the cost by")
        self.button = button(verb, lambda: self.applied.emit(self.factor.value()))
        layout = row(self.about, "Cost", self.factor, self.button)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def describe(self, selection: str, hint: str) -> None:
        """With nothing selected, the hint shows and the button is off."""
        self.about.show_text(selection or hint)
        self.button.setEnabled(bool(selection))

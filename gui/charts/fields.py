"""Controls for the fields of a figure's style and export settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, override

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSizePolicy, QWidget

from misheard.core.errors import MisheardError
from misheard.core.figure import FORMATS, JOURNAL_WIDTHS, Export
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.text import clean_text
from misheard.gui.widgets.controls import Choice, Part, row, text_line
from misheard.gui.widgets.text import plain_label, rich


class Form(QWidget):
    """Shows a frozen dataclass, with a control for each field, and announces edited copies."""

    # The name of the control, and the value with its field changed.
    edited = Signal(str, object)
    refused = Signal(str)

    def __init__(self, value: Any) -> None:
        super().__init__()
        self.value = value
        self.controls: dict[str, Any] = {}
        self._showers: dict[str, Callable[[Any], object]] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def show_value(self, value: Any) -> None:
        self.value = value
        for field, show in self._showers.items():
            with QSignalBlocker(self.controls[field]):
                show(getattr(value, field))

    def add(self, caption: str, *parts: Part) -> None:
        self.rows.addRow(plain_label(caption), row(*parts))

    def text(self, field: str, name: str, hint: str = "") -> QLineEdit:
        def show(text: str) -> None:
            # Setting the same text again would move the cursor.
            if text != line.text():
                line.setText(text)

        line = text_line(name, hint)
        line.editingFinished.connect(lambda: self._set(field, clean_text(line.text())))
        self._adopt(field, line, show)
        return line

    def number(self, field: str, name: str, hint: str = "") -> QLineEdit:
        """With a hint, it may be left empty."""
        line = QLineEdit(placeholderText=hint)
        line.setAccessibleName(name)
        line.setMinimumWidth(48)
        self._bind_number(field, line, line, optional=bool(hint))
        return line

    def number_among(self, field: str, name: str, usual: Mapping[float, str]) -> QComboBox:
        """Any number, with the usual ones and what each is for in a list."""
        box = QComboBox(editable=True, minimumContentsLength=5)
        box.setAccessibleName(name)
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setCompleter(None)  # type: ignore[arg-type]
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.addItems([f"{cell_text(number)}   {use}".strip() for number, use in usual.items()])
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        box.activated.connect(lambda index: self._set(field, list(usual)[index]))
        line = box.lineEdit()
        assert line is not None
        self._bind_number(field, box, line, optional=False)
        return box

    def choice(self, field: str, name: str, options: Mapping[Any, str]) -> Choice:
        values = {str(value): value for value in options}
        box = Choice(name, {str(value): title for value, title in options.items()})
        box.chosen.connect(lambda key: self._set(field, values[key]))
        self._adopt(field, box, lambda value: box.pick(str(value)))
        return box

    def tick(
        self, field: str, name: str, tip: str = "", values: tuple[object, object] = (False, True)
    ) -> QCheckBox:
        """`values` are the field's when it is unticked and ticked."""
        box = QCheckBox(name)
        box.setAccessibleName(name)
        box.setToolTip(rich(tip))
        box.toggled.connect(lambda ticked: self._set(field, values[ticked]))
        self._adopt(field, box, lambda value: box.setChecked(value == values[1]))
        return box

    def _bind_number(self, field: str, control: QWidget, line: QLineEdit, optional: bool) -> None:
        def entered() -> None:
            typed = line.text().split("   ")[0].strip()
            try:
                number = _signed_number(typed) if typed or not optional else None
            except MisheardError as error:
                self._refuse(str(error))
            else:
                is_whole = number is not None and isinstance(getattr(type(self.value), field), int)
                self._set(field, round(number or 0) if is_whole else number)

        line.editingFinished.connect(entered)
        self._adopt(field, control, lambda n: line.setText("" if n is None else cell_text(n)))

    def _adopt(self, field: str, control: QWidget, show: Callable[[Any], object]) -> None:
        self.controls[field], self._showers[field] = control, show

    def _set(self, field: str, new: object) -> None:
        value = replace(self.value, **{field: new})
        try:
            value.check()
        except MisheardError as error:
            self._refuse(str(error))
            return
        changed = value != self.value
        self.show_value(value)
        if changed:
            self.edited.emit(self.controls[field].accessibleName(), value)

    def _refuse(self, message: str) -> None:
        self.show_value(self.value)
        self.refused.emit(message)


def _signed_number(typed: str) -> float:
    if not any(character.isdigit() for character in typed):
        raise MisheardError(f"“{typed}” is not a number." if typed else "Type a number.")
    size = parse_cell(typed.lstrip("-−").removesuffix("%").removesuffix("mm"))
    return -size if typed[0] in "-−" else size


def add_size(form: Form) -> None:
    form.add("Width", form.number_among("width_mm", "Width", JOURNAL_WIDTHS), "mm")
    form.add("Height", form.number("height_mm", "Height", "automatic"), "mm")


def add_palette(form: Form) -> None:
    tip = "Otherwise the colours are safe for colour-blind readers"
    form.add("", form.tick("palette", "Greyscale", tip, values=("colour", "greyscale")))


def add_numbers(form: Form) -> Choice:
    numbers = {"counts": "Counts", "percentages": "Percentages of the row", "none": "None"}
    choice = form.choice("cell_numbers", "Numbers in the cells", numbers)
    form.add("Numbers", choice)
    return choice


class ExportForm(Form):
    """The format, and whatever that format needs."""

    def __init__(self) -> None:
        super().__init__(Export())
        self.add("Format", self.choice("ending", "Format", FORMATS))
        self.add(
            "Resolution",
            self.number_among("dpi", "Resolution", {300: "", 600: "", 1200: ""}),
            "dpi",
        )
        tip = "Text stays editable, but needs the font wherever the file is opened"
        self.add("", self.tick("live_text", "Keep text editable", tip))
        self.show_value(self.value)

    @override
    def show_value(self, value: Export) -> None:
        super().show_value(value)
        self.rows.setRowVisible(1, value.ending in (".png", ".tif"))
        self.rows.setRowVisible(2, value.ending == ".svg")

"""A workbook written row by row, in which text always stays text."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from misheard.core.text import runs

_FONT = "Calibri"
_RULE = Side(style="thin")
_TEXT = "@"
_RIGHT = Alignment(horizontal="right")
# Indented, to stand clear of a number in the column before.
_LEFT = Alignment(horizontal="left", indent=1)
_HEADER = {
    "font": Font(name=_FONT, size=11, bold=True),
    "fill": PatternFill("solid", "E7EBF0"),
    "border": Border(bottom=_RULE),
    "number_format": _TEXT,
}
# A label is formatted as text, so that retyping 1-2 does not make a date of it.
_STYLES: dict[str, dict[str, Any]] = {
    "Table title": {
        "font": Font(name=_FONT, size=12, bold=True),
        "number_format": _TEXT,
        "alignment": _LEFT,
    },
    "Left header": {**_HEADER, "alignment": _LEFT},
    "Right header": {**_HEADER, "alignment": _RIGHT},
    "Label": {**_HEADER, "border": Border(), "alignment": Alignment(horizontal="center")},
    "Text": {"number_format": _TEXT, "alignment": _LEFT},
    "Right text": {"number_format": _TEXT, "alignment": _RIGHT},
    "Paragraph": {
        "alignment": Alignment(horizontal="left", indent=1, wrap_text=True, vertical="top")
    },
    "Term": {
        "font": _HEADER["font"],
        "alignment": Alignment(horizontal="left", indent=1, vertical="top"),
    },
    "Remark": {"font": Font(name=_FONT, size=10, color="555555"), "alignment": _LEFT},
    "Correct": {"font": _HEADER["font"], "fill": PatternFill("solid", "DDEFD9")},
    "Not offered": {"fill": PatternFill("lightUp", "BBBBBB")},
    "Sum": {"font": Font(name=_FONT, size=11, italic=True), "fill": PatternFill("solid", "F5F5F5")},
    "Count": {},
    "Percentage": {"number_format": "0.0%"},
    "Fine percentage": {"number_format": "0.00%"},
    "Two decimals": {"number_format": "0.00"},
    "Three decimals": {"number_format": "0.000"},
    "Probability": {"number_format": '[<0.001]"< 0.001";0.000'},
}

# In points, with room for tie bars and stacked diacritics.
_ROW_HEIGHT = 18
_LINE_HEIGHT = 15.5
_TALLEST_ROW = 409
_LONGEST_NAME = 31
_NOT_IN_NAMES = re.compile(r"[:/\\?*\[\]]|^'|'$|[^\x00-\uffff]")
# Excel reads _x0041_ as A, unless the underscore is itself written that way.
_CHARACTER_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class Book:
    def __init__(self) -> None:
        self._workbook = Workbook(write_only=True)
        self._workbook.properties.creator = "Misheard"
        # Excel keeps this name for itself.
        self._taken = {"history"}
        for name, look in _STYLES.items():
            settings = {"font": Font(name=_FONT, size=11), "border": Border(), **look}
            self._workbook.add_named_style(NamedStyle(name, **settings))

    def sheet(self, name: str, widths: Sequence[float], frozen: str | None = None) -> Sheet:
        """A new sheet, under a name that Excel accepts. Widths are in characters."""
        worksheet = self._workbook.create_sheet(self._free_name(name))
        for column, width in enumerate(widths, start=1):
            worksheet.column_dimensions[get_column_letter(column)].width = width
        worksheet.freeze_panes = frozen
        worksheet.sheet_format.defaultRowHeight = _ROW_HEIGHT
        worksheet.sheet_format.customHeight = True
        worksheet.page_setup.orientation = "landscape"
        worksheet.page_setup.fitToHeight = 0
        worksheet.sheet_properties.pageSetUpPr.fitToPage = True
        return Sheet(worksheet)

    def close(self) -> bytes:
        """The file. This also removes the temporary files that hold the rows."""
        content = io.BytesIO()
        self._workbook.save(content)
        return content.getvalue()

    def _free_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while True:
            ending = f" ({number})" if number > 1 else ""
            name = _NOT_IN_NAMES.sub(" ", wanted[: _LONGEST_NAME - len(ending)]).strip(" '")
            name = (name or "Table") + ending
            if name.casefold() not in self._taken:
                self._taken.add(name.casefold())
                return name
            number += 1


class Sheet:
    def __init__(self, worksheet: Any) -> None:
        self.worksheet = worksheet
        self._rows = 0

    def add(self, cells: Iterable[Cell | float | None] = (), lines: int = 1) -> None:
        """A row, tall enough for that many lines of text."""
        self._rows += 1
        if lines > 1:
            height = _ROW_HEIGHT + _LINE_HEIGHT * (lines - 1)
            self.worksheet.row_dimensions[self._rows].height = min(height, _TALLEST_ROW)
        self.worksheet.append(list(cells))

    def add_texts(self, texts: Iterable[str], style: str) -> None:
        self.add(self.cell(text, style) for text in texts)

    def cell(self, value: str | float | None, style: str) -> Cell:
        """A number, or marked text (see `text`)."""
        cell = WriteOnlyCell(self.worksheet)
        cell.style = style
        if not isinstance(value, str):
            cell.value = value
        elif value:
            cell.value = _rich_text(_CHARACTER_CODE.sub("_x005F_", value), style)
            # Or =1+1 would be a formula, and #N/A an error.
            cell.data_type = "s"
        return cell


def _rich_text(text: str, style: str) -> Any:
    pieces = runs(text)
    if not any(is_subscript for _, is_subscript in pieces):
        return text
    font = _STYLES[style].get("font", Font(size=11))
    look = {"rFont": _FONT, "sz": font.size, "b": font.bold, "color": font.color}
    return CellRichText(
        [
            TextBlock(InlineFont(**look, vertAlign="subscript" if is_subscript else None), run)
            for run, is_subscript in pieces
        ]
    )

"""Spreadsheets (xlsx, xls, ods), and the tables of a Word document."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import python_calamine as calamine

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Grid, Sheet, Unusable, column_number

_DAMAGED = "It is damaged or incomplete, or it is not a spreadsheet. Save or download it again."
_DATE = (
    "is a date. Excel turns text such as 1-2 into one: format the cell as text and type it again"
)
_UNCOMPUTED = "is a formula with no stored value. Open the file in a spreadsheet and save it again"
_FORMULA_WITHOUT_VALUE = re.compile(rb"<f(?: [^>]*/>|\b[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>")
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?(table|table-row|table-cell)([ />][^<]{0,500})")
_REPEATED = re.compile(rb'-repeated="(\d{1,18})"')
_PERCENT_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%')
_CELL_ROW = re.compile(rb' r="[A-Z]*(\d{1,9})"')


def office_sheets(content: bytes) -> list[Sheet]:
    try:
        has_uncomputed = has_percentages = False
        if zipfile.is_zipfile(io.BytesIO(content)) and content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.FILE_BYTES.check(sum(part.file_size for part in archive.infolist()))
                if "word/document.xml" in archive.namelist():
                    return _word_sheets(content)
                for name in archive.namelist():
                    if name == "content.xml":
                        _check_repeats(archive.read(name))
                    if name == "xl/styles.xml":
                        has_percentages = bool(_PERCENT_FORMAT.search(archive.read(name)))
                    if name.startswith("xl/worksheets/"):
                        xml = archive.read(name)
                        _check_extent(xml)
                        has_uncomputed |= _has_uncomputed(xml)
        sheets = list(_spreadsheet(content))
        written = cache(partial(_as_written, content))
        if has_percentages:
            sheets = [replace(s, number_format=partial(_format, written, s.name)) for s in sheets]
        return [_with_formulas(s, written()[s.name]) for s in sheets] if has_uncomputed else sheets
    except MisheardError, progress.CancelledError, KeyboardInterrupt:
        raise
    except calamine.PasswordError as error:
        raise MisheardError("It is protected by a password. Save a copy without one.") from error
    except BaseException as error:  # A panic in calamine is not an Exception.
        raise MisheardError(_DAMAGED) from error


def _has_uncomputed(xml: bytes) -> bool:
    """A formula whose result is empty text has no value either, but its cell has that type."""
    starts = (match.start() for match in _FORMULA_WITHOUT_VALUE.finditer(xml))
    return any(b't="str"' not in xml[xml.rfind(b"<", 0, start) : start] for start in starts)


def _check_extent(xml: bytes) -> None:
    """calamine takes memory for the whole rectangle, and aborts the process if there is none."""
    last_cell = xml.rfind(b' r="', 0, max(xml.rfind(b"</c>"), 0))
    if last_row := _CELL_ROW.match(xml, max(last_cell, 0)):
        far = {match[1] for match in _FAR_CELL.finditer(xml)}
        width = max((column_number(letters.decode()) for letters in far), default=26)
        limits.CELLS.check(int(last_row[1]) * width)


def _check_repeats(xml: bytes) -> None:
    """The same for ods, in which a few bytes can repeat a row or cell a million times."""
    height = width = column = 0
    for kind, attributes in (match.groups() for match in _ODS_TAG.finditer(xml)):
        repeated = _REPEATED.search(attributes)
        times = int(repeated[1]) if repeated else 1
        if kind == b"table":
            height = width = 0
        elif kind == b"table-row":
            height, column = height + times, 0
        else:
            column += times
            if b"value-type" in attributes:
                width = max(width, column)
                limits.CELLS.check(height * width)


def _spreadsheet(content: bytes) -> Iterator[Sheet]:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    cells = 0
    for about in progress.tracked(book.sheets_metadata):
        if about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.end is not None:
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                limits.CELLS.check(cells)
                yield Sheet(about.name, partial(_rows, sheet), _text, sheet.height, typed=True)


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Sequence[Any]]:
    """calamine leaves out the empty columns on the left, but cells must keep their names."""
    margin = [""] * (sheet.start or (0, 0))[1]
    rows = sheet.iter_rows(preserve_errors=True)
    return ([*margin, *row] for row in rows) if margin else rows


def _text(value: object) -> str:
    match value:
        case str():
            return value.strip()
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
        case calamine.CellError():
            return Unusable.showing(value.value, "is a spreadsheet error. Mend its formula")
        case datetime.date() | datetime.time() | datetime.timedelta():
            return Unusable.showing(str(value).removesuffix(" 00:00:00"), _DATE)
    return str(value)


def _as_written(content: bytes) -> Any:
    """openpyxl's view of a workbook, for the formulas and formats that calamine doesn't give."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # About the parts that it doesn't support.
        return load_workbook(io.BytesIO(content), read_only=True)


def _format(written: Callable[[], Any], name: str, row: int, column: int) -> str:
    try:
        return str(written()[name].cell(row + 1, column + 1).number_format)
    except Exception as error:
        raise MisheardError(_DAMAGED) from error


def _with_formulas(sheet: Sheet, written: Any) -> Sheet:
    """Formulas that were never computed read as empty cells, which would count as zero."""
    written.reset_dimensions()
    grid = sheet.rows
    for row, values in enumerate(written.iter_rows(values_only=True)):
        for column, value in enumerate(values):
            if isinstance(value, str) and value.startswith("="):
                grid += [[] for _ in range(row + 1 - len(grid))]
                grid[row] += [""] * (column + 1 - len(grid[row]))
                grid[row][column] = grid[row][column] or Unusable.showing(value, _UNCOMPUTED)
    return sheet.with_rows(grid, None)


def _word_sheets(content: bytes) -> list[Sheet]:
    """Each table, under the paragraph before it, which is usually its caption."""
    import docx
    from docx.table import Table

    grid: Grid = []
    caption = ""
    for block in docx.Document(io.BytesIO(content)).iter_inner_content():
        if not isinstance(block, Table):
            # The paragraph's own text lacks fields, such as the table's number.
            caption = "".join(block._p.xpath(".//w:t/text()")).strip() or caption
            continue
        grid += [[], [caption]]
        caption = ""
        for row in block.rows:
            cells = row.cells
            # A merged cell is given again for each column that it spans.
            texts = [
                "" if index and cell._tc is cells[index - 1]._tc else cell.text
                for index, cell in enumerate(cells)
            ]
            grid.append([""] * row.grid_cols_before + texts)
    return [Sheet.of(grid[1:])]

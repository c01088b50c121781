"""Laying out the workbook: results, then each table, then the definitions."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest
from textwrap import wrap

import numpy as np
from openpyxl.cell import Cell

from misheard.core import __version__, progress
from misheard.core.arrays import or_none
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.typeset.fitting import text_width
from misheard.core.formats.typeset.layout import (
    key_to,
    measures_line,
    total_caption,
    with_totals,
)
from misheard.core.formats.workbook import scheme
from misheard.core.formats.workbook.sheets import Book, Sheet
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.numbers import UNDEFINED, NumberStyle, cell_text
from misheard.core.report.model import Report
from misheard.core.results import Column, ResultTable, Value
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS, Table
from misheard.core.text import plain

# With more matrices than this, tabs are no longer a way to find one, so they are stacked.
_MOST_TABS = 40
# This many of the tallest matrices stay within a sheet's million rows.
_MATRICES_A_SHEET = 250
_NARROWEST_COLUMN, _WIDEST_COLUMN = 6, 50
_NUMBER_STYLES: dict[NumberStyle, str] = {
    "text": "Count",
    "count": "Count",
    "percent": "Percentage",
    "percent2": "Fine percentage",
    "decimal2": "Two decimals",
    "decimal3": "Three decimals",
    "p": "Probability",
}
_EDITING = (
    "You may correct the counts, labels, names, factors, sources and notes on the sheets of "
    "matrices, costs and features, and add or delete rows, columns and sheets. Leave captions such "
    "as “Matrix 1” as they are. Misheard reads your changes when it opens this workbook."
)
_COMPUTED = (
    "Totals, pools and results were computed when the workbook was written. They don't follow "
    "your changes here, and changes to them are not read back. Numbers are stored unrounded."
)
_HIDDEN = (
    "A hidden sheet keeps the rest of the study: which cells are correct, pools, figures, and any "
    "transcripts and tokens."
)


def encode(study: Study, report: Report) -> bytes:
    """The study's tables, which read back, and the report's results, which are only shown."""
    book = Book()
    try:
        _fill(book, study, report)
    finally:
        content = book.close()
    return content


def _fill(book: Book, study: Study, report: Report) -> None:
    tables = scheme.captioned_tables(study)
    computed = [
        _results_sheet(book, table.title if place else section.title, table)
        for section in report.sections
        for place, table in enumerate(section.tables)
    ]
    for name, blocks in progress.tracked(_by_sheet(tables)):
        _tables_sheet(book, name, blocks)
    for name, blocks in _by_sheet({f"Pool {n}": pool for n, pool in enumerate(report.pools, 1)}):
        computed.append(_tables_sheet(book, name, blocks))
    if definitions := _definitions(report.tables):
        header = [("Symbol", "Name in CSV and JSON", "Definition")]
        computed.append(_text_sheet(book, "Definitions", [26, 24, 100], definitions, header))
    about = [("Written by", f"Misheard {__version__}")]
    about += [("Methods", report.methods)] if report.methods else []
    about += [("Left out", remark) for section in report.sections for remark in section.remarks]
    about += [("Reference", reference) for reference in report.references]
    about += [("Editing", _EDITING), ("Results", _COMPUTED), ("Hidden", _HIDDEN)] if tables else []
    computed.append(_text_sheet(book, "About", [14, 110], about))
    if tables:
        hidden = book.sheet(scheme.HIDDEN_SHEET, [])
        hidden.worksheet.sheet_state = "hidden"
        names = [sheet.worksheet.title for sheet in computed]
        for row in [scheme.HIDDEN_HEADER, *zip_longest(scheme.pack(study), names, fillvalue="")]:
            hidden.add_texts(row, "Count")


def _by_sheet(tables: dict[str, Table]) -> list[tuple[str, list[tuple[str, Table]]]]:
    """Each sheet's name, and its tables with their captions."""
    blocks = list(tables.items())
    count = sum(isinstance(table, ConfusionMatrix) for table in tables.values())
    stacked = blocks[:count] if count > _MOST_TABS else []
    stacks = [stacked[n : n + _MATRICES_A_SHEET] for n in range(0, len(stacked), _MATRICES_A_SHEET)]
    return [
        *((f"{stack[0][0]} to {stack[-1][0].split()[1]}", stack) for stack in stacks),
        *((table.name, [(caption, table)]) for caption, table in blocks[len(stacked) :]),
    ]


def _tables_sheet(book: Book, name: str, blocks: Sequence[tuple[str, Table]]) -> Sheet:
    widths = _widths(_column_texts(table) for _, table in blocks)
    sheet = book.sheet(name, widths, "B1" if blocks[1:] else "B3")
    for caption, table in progress.tracked(blocks):
        sheet.add_texts([caption, table.name], "Table title")
        if isinstance(table, ConfusionMatrix):
            _add_matrix(sheet, table)
        else:
            _add_plain_table(sheet, table)
        sheet.add()
    return sheet


def _add_header(sheet: Sheet, table: Table, *more: str) -> None:
    style = "Left header" if isinstance(table, FeatureSet) else "Right header"
    labels = (sheet.cell(label, style) for label in (*table.labels(COLUMNS), *more))
    sheet.add([sheet.cell(scheme.corner(table), "Left header"), *labels])


def _add_plain_table(sheet: Sheet, table: Table) -> None:
    style = "Text" if isinstance(table, FeatureSet) else "Count"
    _add_header(sheet, table)
    for label, line in zip(table.labels(ROWS), table.cells.tolist(), strict=True):
        sheet.add([sheet.cell(label, "Label"), *(sheet.cell(value, style) for value in line)])


def _add_matrix(sheet: Sheet, matrix: ConfusionMatrix) -> None:
    total = total_caption(matrix, scheme.TOTAL)
    printed = total_caption(matrix, scheme.PRINTED_TOTAL)
    _add_header(sheet, matrix, total, *[printed] * (matrix.printed_row_totals is not None))
    numbers = with_totals(matrix)
    styles = np.full(numbers.shape, "Sum", dtype=object)
    styles[:-1, :-1] = np.select(
        [np.isnan(matrix.counts), matrix.correct, matrix.marked(Mark.NOT_OFFERED)],
        ["Right text", "Correct", "Not offered"],
        default="",
    )

    def cell(number: float, style: str) -> Cell | float:
        if math.isnan(number):
            return sheet.cell(cell_text(number), "Right text")
        return sheet.cell(number, style) if style else number

    beside = [*map(or_none, matrix.printed_totals(ROWS).tolist()), None]
    for row, label in enumerate([*matrix.stimuli, total]):
        progress.report()
        cells = map(cell, numbers[row].tolist(), styles[row], strict=True)
        sheet.add([sheet.cell(label, "Label"), *cells, beside[row]])
    if matrix.printed_column_totals is not None:
        beneath = map(or_none, matrix.printed_column_totals.tolist())
        sheet.add([sheet.cell(printed, "Label"), *beneath])
    sheet.add()
    details = [(scheme.FACTOR + factor, level) for factor, level in matrix.factors.items()]
    details += [(scheme.SOURCE, matrix.source)] if matrix.source else []
    details += [(scheme.NOTE, note) for note in matrix.notes]
    for line in details:
        sheet.add_texts(line, "Text")
    key = " ".join(filter(None, [measures_line(matrix), key_to(matrix, "A hatched")]))
    sheet.add_texts([scheme.KEY, key], "Remark")


def _results_sheet(book: Book, name: str, table: ResultTable) -> Sheet:
    texts = [
        [column.title, *(table.shown(row, place) for row in range(len(table.rows)))]
        for place, column in enumerate(table.columns)
    ]
    sheet = book.sheet(plain(name), _widths([texts]), "B3")
    sheet.add_texts([table.title], "Table title")
    sheet.add(
        sheet.cell(column.title, "Left header" if column.style == "text" else "Right header")
        for column in table.columns
    )
    for row in table.rows:
        progress.report()
        sheet.add(map(partial(_result_cell, sheet), row, table.columns, strict=True))
    sheet.add()
    for note in table.notes:
        sheet.add_texts([note], "Remark")
    return sheet


def _result_cell(sheet: Sheet, value: Value, column: Column) -> Cell:
    style = column.style_of(value)
    if isinstance(value, str) or value is None or not math.isfinite(value):
        text = value if isinstance(value, str) else UNDEFINED
        return sheet.cell(text, "Text" if style == "text" else "Right text")
    return sheet.cell(value, _NUMBER_STYLES[style])


def _definitions(tables: Sequence[ResultTable]) -> list[tuple[str, str, str]]:
    columns = (column for table in tables for column in table.columns if column.help)
    return list({column.id: (column.title, column.id, column.help) for column in columns}.values())


def _text_sheet(
    book: Book,
    name: str,
    widths: Sequence[int],
    rows: Iterable[Sequence[str]],
    header: Sequence[Sequence[str]] = (),
) -> Sheet:
    sheet = book.sheet(name, widths, "A2" if header else None)
    sheet.worksheet.sheet_view.showGridLines = False
    for titles in header:
        sheet.add_texts(titles, "Left header")
    for term, *texts in rows:
        cells = [sheet.cell(term, "Term"), *(sheet.cell(text, "Paragraph") for text in texts)]
        sheet.add(cells, sum(len(wrap(line, widths[-1] - 8)) for line in texts[-1].split("\n")))
    return sheet


def _column_texts(table: Table) -> list[list[str]]:
    """For each column, the texts that it must be wide enough for."""
    stubs = [scheme.corner(table), *table.labels(ROWS)]
    if not isinstance(table, ConfusionMatrix):
        columns = zip(table.labels(COLUMNS), table.cells.T.tolist(), strict=True)
        return [stubs, *([label, *(f"{v:.4}" for v in values)] for label, values in columns)]
    widest = f"{np.nansum(table.counts):.{0 if table.is_whole else 2}f}"
    return [
        [*stubs, *(scheme.FACTOR + factor for factor in table.factors)],
        *([label, widest] for label in (*table.responses, scheme.TOTAL, scheme.PRINTED_TOTAL)),
    ]


def _widths(tables: Iterable[Sequence[Sequence[str]]]) -> list[float]:
    """For tables that share their columns. Excel's unit is a digit, which is half an em."""
    ems = (
        max(text_width(text) for texts in column for text in texts)
        for column in zip_longest(*tables, fillvalue=())
    )
    return [min(max(2 * width + 2, _NARROWEST_COLUMN), _WIDEST_COLUMN) for width in ems]

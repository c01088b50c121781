"""Reading our own workbook. Whatever is visible wins over the hidden copy of the study."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Grid, Sheet, Unusable, cell_name
from misheard.core.formats.typeset.layout import total_caption
from misheard.core.formats.workbook import scheme
from misheard.core.labels import Labels, checked_labels
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.numbers import parse_cell
from misheard.core.study import Item, Study
from misheard.core.table import COLUMNS, NEW, ROWS, Table
from misheard.core.text import listing

# How far a number may move by being kept to a spreadsheet's 15 digits.
_ROUNDING = 1e-14


@dataclass(frozen=True)
class _Block:
    """The cells from one caption down to the next. Rows and columns count from the sheet's."""

    grid: Grid
    # The rows that have anything in them: the caption's, the header, and so on.
    rows: Sequence[int]
    left: int

    def stub(self, row: int) -> str:
        return self.grid[row][self.left]

    def beside(self, row: int, start: int) -> list[str]:
        return [text for text in self.grid[row][start:] if text]

    def read[T](self, row: int, column: int, parse: Callable[[str], T]) -> T:
        text = self.grid[row][column]
        if isinstance(text, Unusable):
            raise MisheardError(f"Cell {cell_name(row, column)} {text.why}.")
        try:
            return parse(text)
        except MisheardError as error:
            raise MisheardError(f"Cell {cell_name(row, column)}: {error}") from error


def read_workbook(sheets: Sequence[Sheet]) -> Study | None:
    """The study with any edits made in the workbook, or None if we did not write it."""
    hidden = next((sheet for sheet in sheets if sheet.name == scheme.HIDDEN_SHEET), None)
    if hidden is None or tuple(hidden.rows[0][:2]) != scheme.HIDDEN_HEADER:
        return None
    written = scheme.unpack(row[0] for row in hidden.rows[1:])
    computed = {hidden.name, *(row[1] for row in hidden.rows[1:])}
    originals = scheme.captioned_tables(written)
    found: list[tuple[Table, Table]] = []
    strangers = []
    for sheet in progress.tracked([sheet for sheet in sheets if sheet.name not in computed]):
        try:
            edits = [(old, _edited(old, block)) for old, block in _blocks(sheet.rows, originals)]
        except MisheardError as error:
            raise MisheardError(f"Sheet “{sheet.name}”. {error}") from error
        found += edits
        strangers += [] if edits else [f"“{sheet.name}”"]
    study = _merged(written, cast("list[tuple[Item, Item]]", found))
    if strangers and study.matrices:
        note = (
            f"Not read from the workbook, for want of a caption such as “Matrix 1”: "
            f"{listing(strangers)}. To add a table from there, copy and paste it."
        )
        study = study.update(replace(study.matrices[0], notes=(*study.matrices[0].notes, note)))
    return study if found else None


def _blocks(grid: Grid, originals: Mapping[str, Table]) -> Iterator[tuple[Table, _Block]]:
    firsts = {
        row: next(column for column, text in enumerate(cells) if text)
        for row, cells in enumerate(grid)
        if any(cells)
    }
    rows = list(firsts)
    starts = [place for place, row in enumerate(rows) if grid[row][firsts[row]] in originals]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        top = rows[start]
        yield originals[grid[top][firsts[top]]], _Block(grid, rows[start:end], firsts[top])


def _edited(old: Table, block: _Block) -> Table:
    if len(block.rows) < 3:
        raise MisheardError(f"There is no table under “{block.stub(block.rows[0])}”.")
    top, header, *below = block.rows
    if any(block.stub(row) == scheme.corner(old) for row in below):
        raise MisheardError(
            f"A table below “{block.stub(top)}” has lost its caption. Put the caption back."
        )
    name = next(iter(block.beside(top, block.left + 1)), old.name)
    named: Table = replace(old, name=name)
    if isinstance(named, ConfusionMatrix):
        return _edited_matrix(named, block, header, below)
    return _with_visible_cells(named, block, header, below, len(block.grid[header]), named.parse)


def _with_visible_cells[TableT: Table](
    old: TableT,
    block: _Block,
    header: int,
    rows: Sequence[int],
    right: int,
    parse: Callable[[str], Any],
) -> TableT:
    columns = _used_columns(block, [header, *rows], right)
    table = old
    for axis, labels in (
        (ROWS, [block.read(row, block.left, _label) for row in rows]),
        (COLUMNS, [block.read(header, column, _label) for column in columns]),
    ):
        if not labels:
            raise MisheardError(f"“{old.name}” has no {old.SIDES[axis]} left.")
        if (new := checked_labels(tuple(labels), old.SIDES[axis])) != old.labels(axis):
            table = table.rearranged(axis, _picks(old.labels(axis), new), new)
    cells = np.array(
        [[block.read(row, column, parse) for column in columns] for row in rows], table.cells.dtype
    )
    return table.with_cells(_unrounded(cells, table.cells) if cells.dtype == float else cells)


def _edited_matrix(
    old: ConfusionMatrix, block: _Block, header: int, below: Sequence[int]
) -> ConfusionMatrix:
    total, printed = total_caption(old, scheme.TOTAL), total_caption(old, scheme.PRINTED_TOTAL)
    titles, stubs = block.grid[header], [block.stub(row) for row in below]
    right = next((c for c, text in enumerate(titles) if text in (total, printed)), len(titles))
    height = next((n for n, text in enumerate(stubs) if text in (total, printed)), None)
    if height is None:  # The totals were deleted, so the first empty row ends the matrix.
        height = sum(row == below[0] + n for n, row in enumerate(below))
    rows, beneath = below[:height], below[height:]
    matrix = _with_visible_cells(old, block, header, rows, right, _count)

    beside = titles.index(printed) if printed in titles else None
    row_totals = [math.nan if beside is None else block.read(r, beside, _total) for r in rows]
    matrix = matrix.with_printed_totals(ROWS, _unrounded(row_totals, matrix.printed_totals(ROWS)))
    under = next((row for row in beneath if block.stub(row) == printed), None)
    column_totals = [
        math.nan if under is None else block.read(under, column, _total)
        for column in _used_columns(block, [header, *rows], right)
    ]
    matrix = matrix.with_printed_totals(
        COLUMNS, _unrounded(column_totals, matrix.printed_totals(COLUMNS))
    )
    # A response that someone has now counted was on offer after all.
    answered = (matrix.counts > 0) & matrix.marked(Mark.NOT_OFFERED)
    if answered.any():
        matrix = matrix.with_mark(Mark.NOT_OFFERED, matrix.marked(Mark.NOT_OFFERED) & ~answered)

    margin = 1 + max([right, *(c for c, text in enumerate(titles) if text == printed)])
    remarks = [
        f"Beside “{block.stub(row)}” in the workbook: {' '.join(texts)}"
        for row in (header, *rows)
        if (texts := block.beside(row, margin))
    ]
    details = [row for row in beneath if block.stub(row) not in (total, printed, scheme.KEY)]
    return _with_details(matrix, block, details, remarks)


def _with_details(
    matrix: ConfusionMatrix, block: _Block, rows: Sequence[int], remarks: Sequence[str]
) -> ConfusionMatrix:
    """Whatever else was written beneath or beside the matrix becomes a note, so none is lost."""
    factors, source, notes = {}, "", []
    for row in rows:
        stub, text = block.stub(row), " ".join(block.beside(row, block.left + 1))
        if stub.startswith(scheme.FACTOR):
            factors[stub.removeprefix(scheme.FACTOR)] = block.read(row, block.left + 1, str)
        elif stub == scheme.SOURCE:
            source = text
        elif stub == scheme.NOTE:
            notes.append(text)
        else:
            notes.append(f"Beneath the matrix in the workbook: {' '.join(block.beside(row, 0))}")
    return replace(matrix, factors=factors, source=source, notes=(*notes, *remarks))


def _used_columns(block: _Block, rows: Sequence[int], right: int) -> list[int]:
    columns = range(block.left + 1, right)
    return [column for column in columns if any(block.grid[row][column] for row in rows)]


def _picks(old: Labels, new: Labels) -> list[int]:
    """Where each line was: by its label or, if the label is retyped, by the line before it."""
    places = {label: place for place, label in enumerate(old)}
    vanished = set(places.values()) - {places[label] for label in new if label in places}
    picks, last = [], -1
    for label in new:
        pick = places.get(label, last + 1 if last + 1 in vanished else NEW)
        vanished.discard(pick)
        last = last if pick == NEW else pick
        picks.append(pick)
    return picks


def _unrounded(visible: Floats | Sequence[float], hidden: Floats) -> Floats:
    return np.where(np.abs(visible - hidden) <= _ROUNDING * hidden, hidden, visible)


def _label(text: str) -> str:
    if not text:
        raise MisheardError("Its row or column has numbers but no label.")
    return text


_count = lru_cache(maxsize=4096)(parse_cell)


def _total(text: str) -> float:
    return parse_cell(text) if text else math.nan


def _merged(written: Study, found: Sequence[tuple[Item, Item]]) -> Study:
    """The study with its tables as found. Pools and figures follow renamed and deleted ones."""
    # A table that was copied is found twice. The first stands for the original.
    firsts = {id(old): new for old, new in reversed(found)}
    originals: list[Item] = [*written.matrices, *written.costs, *written.feature_sets]
    deleted = [old for old in originals if id(old) not in firsts]
    study = written.remove(*deleted) if deleted else written
    renamed = [old for old in originals if firsts.get(id(old), old).name != old.name]
    # By way of names that nothing has, in case two were swapped.
    for old in renamed:
        study = study.rename(old, str(id(old)))
    for old in renamed:
        study = study.rename(replace(old, name=str(id(old))), firsts[id(old)].name)
    emptied = replace(study, matrices=(), costs=(), feature_sets=())
    return emptied.add(*(new for _, new in found))

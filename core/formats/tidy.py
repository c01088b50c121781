"""Tidy CSV for R: one row for each cell of each matrix. It reads back as the same matrices."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product, repeat
from operator import itemgetter

import numpy as np

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.results import ResultTable, Value
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS, Table
from misheard.core.text import plain, unused_name

type _Texts = tuple[str, ...]

_MISSING = "NA"
_CELL_COLUMNS = ["stimulus", "response", "count", "correct"]
# Written only when some matrix needs them.
_RARE_COLUMNS = ["offered", "holds"]
# A factor that has the name of one of our columns gets this before it.
_FACTOR = "factor_"
_OUR_NAMES = re.compile(f"({_FACTOR})*({'|'.join(['matrix', *_CELL_COLUMNS, *_RARE_COLUMNS])})")
_TRUTHS = {"TRUE": True, "FALSE": False}

# What a spreadsheet takes for a formula or a date. A signed number or a lone sign is harmless.
_EVALUATED = re.compile(r"'*(?:(?![+-]\d*\.?\d+$)[=+@-].|\d+[-/:]\d+(?:[-/:]\d+)?$)")


@lru_cache(maxsize=4096)
def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would evaluate it, as it would =1+1 or 1-2."""
    return f"'{text}" if _EVALUATED.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _EVALUATED.match(text) else text


def encode(tables: Sequence[ResultTable | Table]) -> bytes:
    """Either matrices, or other tables, which are stacked with their titles in a first column."""
    matrices = [table for table in tables if isinstance(table, ConfusionMatrix)]
    rows = _matrix_rows(matrices) if matrices else _stacked_rows(tables)
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel needs the byte order mark to see that this is UTF-8.
    return text.getvalue().encode("utf-8-sig")


def read_tidy(rows: Iterable[Sequence[str]]) -> Study | None:
    """The matrices of a file that `encode` wrote, or None if the header is not ours."""
    lines = iter(rows)
    header = list(next(lines, ()))
    ours = [name for name in header if name in ("matrix", *_CELL_COLUMNS)]
    if ours != ["matrix", *_CELL_COLUMNS] or len(set(header)) < len(header):
        return None
    of_cell = [name for name in header if name in (*_CELL_COLUMNS, "offered")]
    of_matrix = [name for name in header if name not in of_cell]
    # The first column is picked twice, because `itemgetter` gives no tuple for one item.
    pick_matrix = itemgetter(0, *map(header.index, of_matrix))
    pick_cell = itemgetter(*map(header.index, of_cell))
    grouped: dict[_Texts, list[_Texts]] = {}
    # Matrices repeat the same few cells, which are kept once.
    cells: dict[_Texts, _Texts] = {}
    for line in filter(any, lines):
        if len(line) < len(header):
            raise MisheardError(f"The row “{','.join(line)}” has fewer cells than the header.")
        cell = pick_cell(line)
        grouped.setdefault(pick_matrix(line), []).append(cells.setdefault(cell, cell))
    limits.MATRICES.check(len(grouped))
    sizes = (len({c[0] for c in own}) * len({c[1] for c in own}) for own in grouped.values())
    limits.CELLS.check(sum(sizes))
    matrices = []
    for about, own in progress.tracked(list(grouped.items())):
        details = dict(zip(of_matrix, map(unguarded, about[1:]), strict=True))
        try:
            matrix = _read_cells(dict(zip(of_cell, zip(*own, strict=True), strict=True)))
        except MisheardError as error:
            raise MisheardError(f"In “{details['matrix']}”: {error}") from error
        matrices.append(_with_details(matrix, details))
    return Study().add(*matrices) if matrices else None


def _matrix_rows(matrices: Sequence[ConfusionMatrix]) -> Iterator[Sequence[str]]:
    factors = list(dict.fromkeys(factor for matrix in matrices for factor in matrix.factors))
    closed = any(matrix.marked(Mark.NOT_OFFERED).any() for matrix in matrices)
    declared = any(matrix.is_shares or not matrix.is_whole for matrix in matrices)
    names = [_FACTOR + name if _OUR_NAMES.fullmatch(name) else guarded(name) for name in factors]
    yield ["matrix", *names, *_CELL_COLUMNS, *["offered"] * closed, *["holds"] * declared]
    for matrix in progress.tracked(matrices):
        about = [guarded(matrix.name), *(guarded(matrix.factors.get(name, "")) for name in factors)]
        columns = [
            map(_number, matrix.counts.ravel().tolist()),
            np.where(matrix.correct, "TRUE", "FALSE").ravel().tolist(),
        ]
        if closed:
            columns.append(np.where(matrix.marked(Mark.NOT_OFFERED), "FALSE", "TRUE").flat)
        if declared:
            columns.append(repeat("shares" if matrix.is_shares else "counts", matrix.counts.size))
        pairs = product(map(guarded, matrix.stimuli), map(guarded, matrix.responses))
        for pair, *cell in zip(pairs, *columns, strict=True):
            yield [*about, *pair, *cell]


def _stacked_rows(tables: Sequence[ResultTable | Table]) -> Iterator[Sequence[str]]:
    parts = [_fields(table) for table in tables]
    names = list(dict.fromkeys(chain.from_iterable(header for _, header, _ in parts)))
    titled = len(parts) > 1
    yield [*[unused_name("table", names)] * titled, *map(guarded, names)]
    for title, header, rows in parts:
        for row in rows:
            values = dict(zip(header, row, strict=True))
            yield [_field(value) for value in (*[title] * titled, *map(values.get, names))]


def _fields(table: ResultTable | Table) -> tuple[str, list[str], Sequence[Sequence[Value]]]:
    """A table's title, its columns' names (no two alike) and its rows."""
    if isinstance(table, ResultTable):
        title, names, rows = table.title, [column.id for column in table.columns], table.rows
    else:
        title, names = table.name, [table.SIDES[ROWS], *table.labels(COLUMNS)]
        lines = zip(table.labels(ROWS), table.cells.tolist(), strict=True)
        rows = [[label, *line] for label, line in lines]
    unique: list[str] = []
    for name in names:
        unique.append(unused_name(name, unique))
    return title, unique, rows


def _field(value: Value) -> str:
    if isinstance(value, str):
        return guarded(plain(value))
    return _MISSING if value is None else _number(value)


def _number(value: float) -> str:
    return cell_text(value) if math.isfinite(value) else _MISSING


def _read_cells(columns: Mapping[str, _Texts]) -> ConfusionMatrix:
    """Cells whose rows were filtered out are zero, and are correct if their labels match."""
    stimuli, rows = _places(columns["stimulus"])
    responses, places = _places(columns["response"])
    if len(set(zip(rows, places, strict=True))) < len(rows):
        raise MisheardError("A stimulus and a response occur together in two rows.")
    counts = np.zeros((len(stimuli), len(responses)))
    counts[rows, places] = list(map(_parsed, columns["count"]))
    matrix = ConfusionMatrix(counts, stimuli, responses)
    correct, offered = matrix.correct.copy(), np.ones(counts.shape, dtype=bool)
    correct[rows, places] = _truths(columns["correct"])
    offered[rows, places] = _truths(columns.get("offered", ["TRUE"]))
    return matrix.with_correct(correct).with_mark(Mark.NOT_OFFERED, ~offered)


def _with_details(matrix: ConfusionMatrix, details: dict[str, str]) -> ConfusionMatrix:
    name, holds = details.pop("matrix"), details.pop("holds", "")
    factors = {_factor_name(column): level for column, level in details.items()}
    # It is declared only where the cells alone would be taken for the other kind.
    if holds in ("counts", "shares") and matrix.is_shares != (holds == "shares"):
        matrix = replace(matrix, holds="counts" if matrix.is_shares else "shares")
    return replace(matrix, name=name, factors=factors)


def _factor_name(column: str) -> str:
    return column.removeprefix(_FACTOR) if _OUR_NAMES.fullmatch(column) else unguarded(column)


_parsed = lru_cache(maxsize=4096)(parse_cell)


def _places(cells: Sequence[str]) -> tuple[tuple[str, ...], list[int]]:
    """The labels in order of first appearance, and the place of each cell among them."""
    places = {label: place for place, label in enumerate(dict.fromkeys(cells))}
    limits.LABELS.check(len(places))
    return tuple(map(unguarded, places)), [places[cell] for cell in cells]


def _truths(cells: Sequence[str]) -> list[bool]:
    try:
        return [_TRUTHS[cell.upper()] for cell in cells]
    except KeyError as error:
        raise MisheardError(f"“{error.args[0]}” should be TRUE or FALSE.") from error

"""Tidy CSV for R: one row for each cell of each matrix. It reads back as the same matrices."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product, repeat

import numpy as np

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.results import ResultTable, Value
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS, Table
from misheard.core.text import plain, unused_name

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
    """The matrices if there are any. Other tables are stacked, each under its title."""
    matrices = [table for table in tables if isinstance(table, ConfusionMatrix)]
    rows = _matrix_rows(matrices) if matrices else _stacked_rows(tables)
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel needs the byte order mark to see that this is UTF-8.
    return text.getvalue().encode("utf-8-sig")


def is_tidy(header: Sequence[str]) -> bool:
    ours = [name for name in header if _OUR_NAMES.fullmatch(name) and not name.startswith(_FACTOR)]
    return [name for name in ours if name not in _RARE_COLUMNS] == ["matrix", *_CELL_COLUMNS]


def read_tidy(rows: Iterable[Sequence[str]]) -> Study | None:
    """The matrices of a file that `encode` wrote, or None if the header is not ours."""
    lines = iter(rows)
    header = list(next(lines, ()))
    if not is_tidy(header):
        return None
    about = [place for place, name in enumerate(header) if name not in (*_CELL_COLUMNS, "offered")]
    grouped: dict[tuple[str, ...], list[Sequence[str]]] = {}
    for line in filter(any, lines):
        if len(line) < len(header):
            raise MisheardError(f"The row “{','.join(line)}” has fewer cells than the header.")
        grouped.setdefault(tuple(line[place] for place in about), []).append(line)
    limits.MATRICES.check(len(grouped))
    matrices = [_read_matrix(header, lines) for lines in progress.tracked(list(grouped.values()))]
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


def _read_matrix(header: Sequence[str], lines: Sequence[Sequence[str]]) -> ConfusionMatrix:
    columns = dict(zip(header, zip(*lines, strict=False), strict=False))
    name = unguarded(columns.pop("matrix")[0])
    stimuli, rows = _places(columns.pop("stimulus"))
    responses, places = _places(columns.pop("response"))
    if len(set(zip(rows, places, strict=True))) < len(lines):
        raise MisheardError(f"In “{name}”, a stimulus and a response occur together in two rows.")
    counts = np.zeros((len(stimuli), len(responses)))
    try:
        counts[rows, places] = list(map(_parsed, columns.pop("count")))
        correct = _truths(columns.pop("correct"))
        offered = _truths(columns.pop("offered", ["TRUE"]))
    except MisheardError as error:
        raise MisheardError(f"In “{name}”: {error}") from error
    holds = columns.pop("holds", [""])[0]
    factors = {
        name.removeprefix(_FACTOR) if _OUR_NAMES.fullmatch(name) else unguarded(name): unguarded(
            levels[0]
        )
        for name, levels in columns.items()
    }
    matrix = ConfusionMatrix(counts, stimuli, responses, name=name, factors=factors)
    if holds in ("counts", "shares") and matrix.is_shares != (holds == "shares"):
        matrix = replace(matrix, holds="shares" if holds == "shares" else "counts")
    # Cells whose rows were filtered out are zero, and go by their labels.
    is_correct, is_offered = matrix.correct.copy(), np.ones(counts.shape, dtype=bool)
    is_correct[rows, places], is_offered[rows, places] = correct, offered
    return matrix.with_correct(is_correct).with_mark(Mark.NOT_OFFERED, ~is_offered)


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

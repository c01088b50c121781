"""Fitting a table to the page: wrapped text, then smaller type, then several parts."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from misheard.core.formats.typeset.layout import Printed

# 160 mm, which fits both A4 and US Letter inside margins of 25 mm.
PAGE_POINTS = 453.0

# The white space between columns, in ems: the least, and the most where there is room.
_GUTTER, _WIDE_GUTTER = 0.6, 1.4
_TYPE_SIZES = (10, 9, 8)
# Text longer than this many ems wraps before the type shrinks.
_WRAP_AT = 12.0


@dataclass(frozen=True)
class Part:
    """All or some of a table's columns. Widths are in ems, and leave out the gutter."""

    table: Printed
    points: int
    widths: Sequence[float]
    continued: bool = False

    @property
    def gutter(self) -> float:
        return min(_GUTTER + _room(self.widths, self.points) / len(self.widths), _WIDE_GUTTER)


def fitted(table: Printed) -> list[Part]:
    """The table in as few parts as fit the page. Each repeats the first column."""
    columns = list(zip(table.header, *table.rows, strict=True))
    wanted = [max(map(text_width, column)) for column in columns]
    least = [_least_width(column) for column in columns]
    if _room(wanted, _TYPE_SIZES[0]) < 0 <= _room(wanted, _TYPE_SIZES[1]):
        return [Part(table, _TYPE_SIZES[1], wanted)]  # One size smaller saves all wrapping.
    for points in _TYPE_SIZES:
        if _room(least, points) >= 0:
            return [Part(table, points, _widened(least, wanted, points))]
    runs = _runs_that_fit(least, points)
    return [
        Part(
            _with_columns(table, run, keep_notes=run is runs[-1]),
            points,
            _widened([least[c] for c in run], [wanted[c] for c in run], points),
            continued=run is not runs[0],
        )
        for run in runs
    ]


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """A slightly generous guess in ems, since the reader's fonts are unknown."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cc"):
        return 0.0
    if letter in "%mwMW@—ɱɯɰʍæœɶʤʧ" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " \xa0.,:;()ijlftrːˈˌ'-":
        return 0.36
    return 0.75 if letter.isupper() or letter in "<>=&+−" else 0.58


def _least_width(column: Sequence[str]) -> float:
    """A heading may wrap between any two words, a cell only when it is long."""
    heading, *cells = column
    return min(max(map(text_width, [*heading.split(" "), *cells, "0"])), _WRAP_AT)


def _room(widths: Sequence[float], points: int) -> float:
    return PAGE_POINTS / points - sum(widths) - _GUTTER * len(widths)


def _widened(least: Sequence[float], wanted: Sequence[float], points: int) -> list[float]:
    """The spare room shared among the columns that would otherwise wrap."""
    lacking = [max(want - width, 0.0) for width, want in zip(least, wanted, strict=True)]
    share = min(_room(least, points) / sum(lacking), 1.0) if any(lacking) else 0.0
    return [width + share * lack for width, lack in zip(least, lacking, strict=True)]


def _runs_that_fit(widths: Sequence[float], points: int) -> list[list[int]]:
    """Runs of about equal width, so that the last is not a stray column or two."""
    room = _room(widths[:1], points)
    runs = _runs(widths, room)
    while room > _WRAP_AT + _GUTTER + 1 and len(tighter := _runs(widths, room - 1)) == len(runs):
        runs, room = tighter, room - 1
    return runs


def _runs(widths: Sequence[float], room: float) -> list[list[int]]:
    runs, used = [[0]], 0.0
    for column, width in enumerate(widths[1:], start=1):
        if used + width + _GUTTER > room:
            runs.append([0])
            used = 0.0
        runs[-1].append(column)
        used += width + _GUTTER
    return runs


def _with_columns(table: Printed, kept: Sequence[int], keep_notes: bool) -> Printed:
    places = {column: place for place, column in enumerate(kept)}
    return replace(
        table,
        header=[table.header[column] for column in kept],
        rows=[[row[column] for column in kept] for row in table.rows],
        numeric=[table.numeric[column] for column in kept],
        notes=table.notes if keep_notes else (),
        bold=frozenset((row, places[column]) for row, column in table.bold if column in places),
        spanned=sum(0 < column <= table.spanned for column in kept),
    )

"""Fitting a table to the page: wrapped text, then smaller type, then several parts."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from misheard.core.formats.typeset.layout import Printed

# 160 mm, which fits both A4 and US Letter inside margins of 25 mm.
PAGE_POINTS = 453.0

# The white space between columns, in ems. A matrix's short numbers can stand closer than others.
_MATRIX_GUTTER, _GUTTER, _WIDE_GUTTER = 0.6, 1.0, 1.4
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
        return min(_least_gutter(self.table) + self.room / len(self.widths), _WIDE_GUTTER)

    @property
    def room(self) -> float:
        """The ems of the page that are left. Below zero, it does not fit."""
        gutters = _least_gutter(self.table) * len(self.widths)
        return PAGE_POINTS / self.points - sum(self.widths) - gutters

    def widened(self, wanted: Sequence[float]) -> Part:
        """With the spare room shared among the columns that would otherwise wrap."""
        lacking = [max(want - have, 0.0) for have, want in zip(self.widths, wanted, strict=True)]
        share = min(self.room / sum(lacking), 1.0) if any(lacking) else 0.0
        widths = [have + share * lack for have, lack in zip(self.widths, lacking, strict=True)]
        return replace(self, widths=widths)


def fitted(table: Printed) -> list[Part]:
    """The table in as few parts as fit the page. Each repeats the columns that name the rows."""
    columns = list(zip(table.header, *table.rows, strict=True))
    wanted = [max(map(text_width, column)) for column in columns]
    least = [_least_width(column) for column in columns]
    # One size smaller is worth it if it saves all wrapping.
    for part in (
        *(Part(table, points, wanted) for points in _TYPE_SIZES[:2]),
        *(Part(table, points, least) for points in _TYPE_SIZES),
    ):
        if part.room >= 0:
            return [part.widened(wanted)]
    runs = _even_runs(part)
    return [
        Part(
            _with_columns(table, run, keep_notes=run is runs[-1]),
            part.points,
            [least[column] for column in run],
            continued=run is not runs[0],
        ).widened([wanted[column] for column in run])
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


def _least_gutter(table: Printed) -> float:
    return _MATRIX_GUTTER if table.spanned and table.numeric[1] else _GUTTER


def _even_runs(whole: Part) -> list[list[int]]:
    """Each part's columns. The parts are about equally wide, so that none is a stray column."""
    spans = [width + _least_gutter(whole.table) for width in whole.widths]
    stubs = 2 if list(whole.table.numeric[:3]) == [False, False, True] else 1

    def runs_within(room: float) -> list[list[int]]:
        runs, used = [list(range(stubs))], 0.0
        for column, span in enumerate(spans[stubs:], start=stubs):
            if used + span > room:
                runs.append(list(range(stubs)))
                used = 0.0
            runs[-1].append(column)
            used += span
        return runs

    room = PAGE_POINTS / whole.points - sum(spans[:stubs])
    fewest = len(runs_within(room))
    while room - 1 > max(spans) and len(runs_within(room - 1)) == fewest:
        room -= 1
    return runs_within(room)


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

"""The grid of cell text that every file and paste becomes before anything is looked for in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, Self, override

from misheard.core import limits, progress
from misheard.core.errors import MisheardError

type Grid = list[list[str]]

HEAD_ROWS = 200
_BATCH = 500
_MOST_KEPT = 100_000


class Unusable(str):
    """A cell that is shown as text but must not be read, such as a label that became a date."""

    __slots__ = ("why",)
    why: str

    @classmethod
    def showing(cls, text: str, why: str) -> Self:
        cell = cls(text)
        cell.why = why
        return cell


class Area(NamedTuple):
    rows: range
    columns: range

    @classmethod
    def parse(cls, text: str) -> Self:
        """`B3:G8`, as a spreadsheet writes it."""
        corner = r"\s*\$?([A-Z]{1,3})\$?([1-9]\d{0,7})\s*"
        if not (match := re.fullmatch(f"{corner}:{corner}", text.upper())):
            raise MisheardError(f"“{text}” is not a range of cells. Write it like B3:G8.")
        top, bottom = sorted((int(match[2]), int(match[4])))
        left, right = sorted((column_number(match[1]), column_number(match[3])))
        return cls(range(top - 1, bottom), range(left - 1, right))

    @override
    def __str__(self) -> str:
        return ":".join(cell_name(self.rows[end], self.columns[end]) for end in (0, -1))


@dataclass(frozen=True, eq=False)
class Sheet:
    """`rows` is the whole grid. A long log is only ever streamed, through `head` and `tally`."""

    name: str
    stream: Callable[[], Iterable[Sequence[Any]]]
    # Turns what `stream` yields into cell text.
    text: Callable[[Any], str] = str.strip
    # About how many rows there are, for the progress bar.
    length: int = 0
    # The numbers were stored as numbers, so a point in them is a decimal point.
    typed: bool = False
    # Rows whose numbers are in order but not in their columns. None leaves it to the table finder.
    loose: frozenset[int] | None = None
    # A faster `stream` for `tally`: these columns, in stretches, from this row of this width on.
    # It may stop at any row. An empty stretch says that it has reached the end.
    stretches: Callable[[Sequence[int], int, int], Iterable[list[list[str]]]] = lambda *_: ()
    # How a spreadsheet shows the number in a row and column, such as 0.0%. It is slow.
    number_format: Callable[[int, int], str] = lambda row, column: ""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], name: str = "", **details: Any) -> Self:
        return cls(name, lambda: rows, _trimmed, len(rows), **details)

    @cached_property
    def rows(self) -> Grid:
        """Every cell, trimmed, in rows of equal length."""
        return self._grid(self.stream())

    @cached_property
    def row_lengths(self) -> list[int]:
        """How many cells each row had, before `rows` made them equal."""
        return [len(row) for row in self.stream()]

    @cached_property
    def head(self) -> Grid:
        return self._grid(islice(self.stream(), HEAD_ROWS))

    def tally(
        self, columns: Sequence[int], header: int, width: int = 0
    ) -> Iterator[tuple[tuple[str, ...], int]]:
        """The combinations in these columns, in order of first appearance, and how often.

        One may come more than once. Rows are no longer than their header, or than `width`.
        """
        counts: Counter[tuple[Any, ...]] = Counter()
        done = 0
        for size, combinations in self._batches(columns, header, width):
            counts.update(combinations)
            done += size
            limits.TRIALS.check(done)
            progress.report(min(done / max(self.length, 1), 1))
            if len(counts) > _MOST_KEPT:
                yield from self._emptied(counts)
        yield from self._emptied(counts)

    def cropped(self, area: Area) -> Self:
        """Everything outside the area blanked, so that cells keep their names."""
        left, right = area.columns.start, area.columns.stop

        def stream() -> Iterator[Sequence[Any]]:
            for index, row in enumerate(islice(self.stream(), area.rows.stop)):
                yield [*[""] * left, *row[left:right]] if index in area.rows else []

        return replace(self, stream=stream, stretches=lambda *_: ())

    def with_rows(self, rows: Grid, loose: frozenset[int] | None) -> Self:
        return self.of(
            rows, self.name, typed=self.typed, loose=loose, number_format=self.number_format
        )

    def _batches(
        self, columns: Sequence[int], header: int, width: int
    ) -> Iterator[tuple[int, Iterable[tuple[Any, ...]]]]:
        """How many rows each has, and their cells in these columns."""
        names = len(next(islice(self.stream(), header, None), ()))
        width, start = max(width, names), header + 1
        for stretch in self.stretches(columns, start, names) if max(columns) < names else ():
            if not stretch:
                return
            start += len(stretch[0])
            yield len(stretch[0]), zip(*stretch, strict=True)
        rows, padding = islice(self.stream(), start, None), [""] * (max(columns) + 1)
        while batch := list(islice(rows, _BATCH)):
            lengths = set(map(len, batch))
            if max(lengths) > width:
                self._check_width(batch, width, start + 1)
            if min(lengths) < len(padding):
                batch = [[*row, *padding] for row in batch]
            start += len(batch)
            yield len(batch), zip(*(map(itemgetter(c), batch) for c in columns), strict=True)

    def _emptied(self, counts: Counter[tuple[Any, ...]]) -> Iterator[tuple[tuple[str, ...], int]]:
        for key, count in counts.items():
            yield tuple(map(self.text, key)), count
        counts.clear()

    def _check_width(self, rows: list[Sequence[Any]], width: int, first: int) -> None:
        for number, row in enumerate(rows, start=first):
            if any(map(self.text, row[width:])):
                raise MisheardError(
                    f"Row {number} has {len(row)} cells, but there are {width} column names. "
                    "Is there a separator, such as a decimal comma, inside a cell?"
                )

    def _grid(self, rows: Iterable[Sequence[Any]]) -> Grid:
        grid: Grid = []
        width = 1
        for row in rows:
            if len(grid) % _BATCH == 0:
                progress.report()
            width = max(width, len(row))
            limits.CELLS.check(width * (len(grid) + 1))
            grid.append(list(map(self.text, row)))
        for cells in grid:
            cells += [""] * (width - len(cells))
        return grid


def column_name(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + letter)


def column_number(letters: str) -> int:
    """1 for A."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


def _trimmed(cell: str) -> str:
    return cell if isinstance(cell, Unusable) else cell.strip()

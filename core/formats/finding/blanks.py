"""Rows that lost their empty cells, as happens when a table is copied from a PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.finding.margins import end_in_sums, is_margin
from misheard.core.formats.finding.values import read_values
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.vocabulary import PERHAPS_TOTAL, label_key
from misheard.core.labels import INSERTION
from misheard.core.text import listing

# The search gives up after this many steps: about a second.
_MOST_STEPS = 400_000
_MOST_PLACEMENTS = 20
_MOST_LINES = 100

# For each row, the column of each of its numbers.
type Placement = list[list[int]]


@dataclass(frozen=True)
class Doubt:
    """A sheet with a first guess in the doubtful rows, whose cells can slide within `columns`."""

    sheet: Sheet
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    def slid(self, row: int, column: int, step: int) -> Doubt:
        """The cell one place left (-1) or right (1), pushing its neighbours. Order is kept."""
        if row not in self.rows or column not in self.columns or not self.sheet.rows[row][column]:
            return self
        path = self.columns[self.columns.index(column) :: step]
        cells = list(self.sheet.rows[row])
        gap = next((place for place, at in enumerate(path) if not cells[at]), 0)
        for place in range(gap, 0, -1):
            cells[path[place]], cells[path[place - 1]] = cells[path[place - 1]], ""
        grid = [*self.sheet.rows[:row], cells, *self.sheet.rows[row + 1 :]]
        return Doubt(self.sheet.with_rows(grid, self.sheet.loose), self.rows, self.columns)


class UnplacedError(MisheardError):
    """Only the user can say in which columns some numbers belong."""

    def __init__(self, message: str, doubt: Doubt) -> None:
        super().__init__(message)
        self.doubt = doubt


def restore_blanks(sheet: Sheet, layout: Layout) -> tuple[Grid, list[str]]:
    """The grid with every number in its column, and a note if any had to be moved."""
    filled = {r: [text for c in layout.columns if (text := sheet.rows[r][c])] for r in layout.rows}
    loose = _loose_rows(sheet, layout, filled)
    if not loose:
        return sheet.rows, []
    labels = {
        r: "" if (c := layout.label_column) is None else sheet.rows[r][c] for r in layout.rows
    }
    width = len(layout.columns)
    has_sums = end_in_sums(filled.values())
    while width > 2 and _is_margin_column(layout, width - 1, labels, has_sums):
        width -= 1
    margin = len(layout.columns) - width
    last = layout.rows[-1]
    has_totals = _is_totals_row(layout, labels[last], width)
    rows = layout.rows[: len(layout.rows) - has_totals]
    # Every row has its total, so the last numbers of a short row belong in the margin.
    lines = {r: filled[r][: max(len(filled[r]) - margin, 0)] for r in rows if r in loose}
    placements: list[Placement] = []
    is_complete = False
    if has_totals and len(filled[last]) >= width:
        placements, is_complete = _by_totals(sheet, layout, lines, filled[last][:width])
    guess = (
        placements[0] if placements else [_guess(layout, labels[r], lines[r], width) for r in lines]
    )
    grid = list(sheet.rows)
    for row, places in zip(lines, guess, strict=True):
        tail = range(width, width + len(filled[row]) - len(places))
        placed = dict(zip([*places, *tail], filled[row], strict=True))
        grid[row] = list(grid[row])
        for place, column in enumerate(layout.columns):
            grid[row][column] = placed.get(place, "")
    if not any(lines.values()):
        return grid, []
    if is_complete and len(placements) == 1:
        return grid, [
            f"The empty cells of {listing(labels[row] for row in lines)} had been lost. They were "
            "restored in the only way that meets the column totals."
        ]
    doubtful = tuple(
        row
        for line, row in enumerate(lines)
        if not (is_complete and placements and all(p[line] == guess[line] for p in placements))
    )
    if not has_totals:
        cause = "there are no column totals to show where"
    elif len(placements) > 1:
        cause = "more than one placement meets the column totals"
    elif is_complete:
        cause = "no placement meets the column totals"
    else:
        cause = "the column totals don't settle where"
    others = frozenset(sheet.loose or ()) - set(layout.rows)
    raise UnplacedError(
        f"Empty cells are missing from the {'row' if len(doubtful) == 1 else 'rows'} "
        f"{listing(labels[row] or str(row + 1) for row in doubtful)}, and {cause}. "
        "Type 0 for each, or slide the numbers into place in the import window.",
        Doubt(sheet.with_rows(grid, others), doubtful, tuple(layout.columns[:width])),
    )


def placements_meeting(
    rows: Sequence[Sequence[float]], totals: Sequence[float]
) -> tuple[list[Placement], bool]:
    """Ways to spread each row's numbers, in order, so that the columns add up to the totals.

    Also whether those are all the ways: the search is bounded.

    >>> placements_meeting([[8], [1, 9]], [1, 17])
    ([[[1], [0, 1]]], True)
    """
    if max(len(rows), len(totals)) > _MOST_LINES:
        return [], False
    search = _Search(rows, totals)
    found = list(islice(search.from_column(0, (0,) * len(rows)), _MOST_PLACEMENTS))
    placements = [
        [[column for column, taken in enumerate(steps) if row in taken] for row in range(len(rows))]
        for steps in found
    ]
    return placements, search.steps < _MOST_STEPS and len(found) < _MOST_PLACEMENTS


class _Search:
    """Column by column: which rows' next numbers add up to this column's total?"""

    def __init__(self, rows: Sequence[Sequence[float]], totals: Sequence[float]) -> None:
        self.rows, self.totals = rows, totals
        self.steps = 0
        self.dead_ends: set[tuple[int, tuple[int, ...]]] = set()
        self.latest = [self._latest_columns(row) for row in rows]

    def _latest_columns(self, row: Sequence[float]) -> list[int]:
        """The last column in which each number could stand, given those after it."""
        latest, column = [], len(self.totals) - 1
        for number in reversed(row):
            while column >= 0 and self.totals[column] < number - 1e-6:
                column -= 1
            latest.append(column)
            column -= 1
        return latest[::-1]

    def from_column(self, column: int, used: tuple[int, ...]) -> Iterator[list[set[int]]]:
        """For each remaining column, the rows that have a number in it."""
        waiting = [row for row, count in enumerate(used) if count < len(self.rows[row])]
        if (column, used) in self.dead_ends or any(
            self.latest[r][used[r]] < column for r in waiting
        ):
            return
        if column == len(self.totals):
            yield []
            return
        self.steps += len(used)
        progress.report()
        forced = {row for row in waiting if self.latest[row][used[row]] == column}
        left = self.totals[column] - sum(self.rows[row][used[row]] for row in forced)
        free = sorted(
            ((self.rows[r][used[r]], r) for r in waiting if r not in forced), reverse=True
        )
        reach = list(accumulate(number for number, _ in reversed(free)))[::-1]
        is_dead = True
        for chosen in self._subsets(free, [*reach, 0], 0, left):
            taken = forced | chosen
            after = tuple(count + (row in taken) for row, count in enumerate(used))
            for rest in self.from_column(column + 1, after):
                is_dead = False
                yield [taken, *rest]
        if is_dead:
            self.dead_ends.add((column, used))

    def _subsets(
        self, free: list[tuple[float, int]], reach: list[float], start: int, left: float
    ) -> Iterator[set[int]]:
        self.steps += 1
        if self.steps >= _MOST_STEPS or not -1e-6 <= left <= reach[start] + 1e-6:
            return
        if start == len(free):
            yield set()
            return
        number, row = free[start]
        for rest in self._subsets(free, reach, start + 1, left - number):
            yield {row, *rest}
        yield from self._subsets(free, reach, start + 1, left)


def _loose_rows(sheet: Sheet, layout: Layout, filled: dict[int, list[str]]) -> set[int]:
    short = {row for row, cells in filled.items() if 0 < len(cells) < len(layout.columns)}
    if sheet.loose is not None:
        return short & sheet.loose
    is_packed = all(all(sheet.rows[r][c] for c in layout.columns[: len(filled[r])]) for r in short)
    if not short or not is_packed or layout.label_column is None:
        return set()
    # In a table that writes out its zeros, a row that stops early has lost a cell somewhere.
    last = layout.headings.get(layout.columns[-1], "")
    if (last or layout.header is None) and any("0" in cells for cells in filled.values()):
        cut = {
            row
            for row in short
            if sheet.row_lengths[row] <= layout.columns[-1]
            and sheet.rows[row][layout.label_column] != INSERTION
        }
        if cut:
            return cut
    # Separators can hide the loss too. Then rows end before their total or their correct cell.
    ends = 0
    for row in short:
        label = sheet.rows[row][layout.label_column]
        own = _own_place(layout, label)
        ends += own is not None and own >= len(filled[row])
    ends_in_total = is_margin(last) and end_in_sums(filled[row] for row in short)
    return short if ends > 1 or (ends_in_total and len(short) > 1) else set()


def _is_margin_column(layout: Layout, place: int, labels: dict[int, str], has_sums: bool) -> bool:
    """A heading such as T, which the last row has too, may be a speech sound."""
    heading = layout.headings.get(layout.columns[place], "")
    *others, last = labels.values()
    if not heading:
        return has_sums and layout.header is not None
    is_sound = heading == last and heading in PERHAPS_TOTAL and not has_sums
    return is_margin(heading) and heading not in others and not is_sound


def _is_totals_row(layout: Layout, label: str, width: int) -> bool:
    responses = [layout.headings.get(column) for column in layout.columns[:width]]
    is_named = is_margin(label) and label not in responses
    return layout.label_column is not None and (not label or is_named)


def _by_totals(
    sheet: Sheet, layout: Layout, lines: dict[int, list[str]], totals: list[str]
) -> tuple[list[Placement], bool]:
    width = len(totals)
    settled = [
        [sheet.rows[row][column] for column in layout.columns[:width]]
        for row in layout.rows[:-1]
        if row not in lines
    ]
    padded = [line + [""] * (width - len(line)) for line in lines.values()]
    numbers = read_values([totals, *settled, *padded], None, sheet.typed).numbers
    left = numbers[0] - numbers[1 : len(settled) + 1].sum(axis=0)
    loose = numbers[len(settled) + 1 :].tolist()
    rows = [row[: len(line)] for row, line in zip(loose, lines.values(), strict=True)]
    return placements_meeting(rows, left.tolist())


def _guess(layout: Layout, label: str, line: list[str], width: int) -> list[int]:
    """Side by side, with the largest number under the row's own label."""
    largest = int(read_values([line], "point", True).numbers.argmax()) if line else 0
    start = min(max((_own_place(layout, label) or 0) - largest, 0), width - len(line))
    return list(range(start, start + len(line)))


def _own_place(layout: Layout, label: str) -> int | None:
    keys = [label_key(layout.headings.get(column, "")) for column in layout.columns]
    return keys.index(label_key(label)) if label and label_key(label) in keys else None

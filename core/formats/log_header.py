"""Whether a sheet is a log of trials, and what its columns are called."""

from collections.abc import Collection
from dataclasses import dataclass

from misheard.core.errors import MisheardError
from misheard.core.formats.options import ONE_EACH, ReadOptions, named_like
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.vocabulary import (
    BOOKKEEPING,
    COUNT,
    LISTENER,
    RESPONSE,
    STIMULUS,
    Words,
    axis_words,
    label_key,
)
from misheard.core.numbers import is_printed_number
from misheard.core.text import clean_text, listing


class ColumnsNeededError(MisheardError):
    """The sheet may be a log, but the user must say which columns to read."""


@dataclass(frozen=True)
class Header:
    row: int
    # One for each column of the sheet.
    names: tuple[str, ...]

    def index(self, name: str, option: str) -> int:
        found = named_like(name, self.names)
        if found is None:
            raise MisheardError(f"There is no column “{name}” ({option}). {self.describe()}")
        if self.names.count(found) > 1:
            raise MisheardError(f"Two columns are called “{found}”. Rename one of them.")
        return self.names.index(found)

    def only(self, words: Words, usual: str) -> str:
        """The column with the usual name, or else the one that has such a name, or else ""."""
        alike = [name for name in self.names if name in words]
        return named_like(usual, alike) or (alike[0] if len(alike) == 1 else "")

    def describe(self) -> str:
        return f"The columns are {listing(filter(None, self.names), 30)}."

    def columns_needed(self) -> ColumnsNeededError:
        return ColumnsNeededError(
            "No table of counts was found. If this is a log of trials, name its stimulus and "
            f"response columns (--stimulus, --response). {self.describe()}"
        )


def log_header(sheet: Sheet, options: ReadOptions) -> Header | None:
    """The header, if the options or the column names show that the sheet is a log."""
    head = sheet.head
    if options.response:
        wanted = [options.response, options.response.split(",")[0]]
        for row, cells in enumerate(head):
            lacks_stimulus = options.stimulus and not named_like(options.stimulus, cells)
            if not lacks_stimulus and any(named_like(name, cells) for name in wanted):
                return _header(head, row)
    header = likely_header(sheet)
    if header is None or _heads_a_table(head, header):
        return None
    has_stimulus = bool(options.stimulus) or any(name in STIMULUS for name in header.names)
    has_response = any(name in RESPONSE for name in header.names)
    is_log = (has_stimulus and has_response) or any(name in BOOKKEEPING for name in header.names)
    return header if is_log or options.response else None


def likely_header(sheet: Sheet) -> Header | None:
    """The first row of distinct names that is about as full as any. Titles are shorter."""
    head = sheet.head
    filled = [[cell for cell in row if cell] for row in head]
    usual = sorted(len(cells) for cells in filled if len(cells) > 1)
    least = max(usual[len(usual) // 2] - 1, 2) if usual else 2
    found = None
    for row, cells in enumerate(filled[:60]):
        is_names = 2 * sum(map(is_printed_number, cells)) < len(cells) <= 2 * len(set(cells))
        if len(cells) >= least and is_names and not cells[0].startswith("#"):
            if any(cell in STIMULUS or cell in RESPONSE or cell in BOOKKEEPING for cell in cells):
                return _header(head, row)
            found = found or _header(head, row)
    return found


def check_for_counts(
    sheet: Sheet, header: Header, used: Collection[object], has_repeats: bool
) -> list[str]:
    """Refuse to read a list of cells and their counts as one trial a row. In doubt, a note."""
    names = header.names
    rows = [row for row in sheet.head[header.row + 1 :] if any(row)]
    numeric = [
        place
        for place, name in enumerate(names)
        if name
        and place not in used
        and name not in LISTENER
        and 2 * sum(is_printed_number(row[place]) for row in rows) > len(rows)
    ]
    named = [place for place in numeric if names[place] in COUNT]
    if any(name in BOOKKEEPING for name in names):
        numeric = named
    elif named and has_repeats:
        # Pairs may return once for each condition.
        others = [place for place, name in enumerate(names) if name and place not in named]
        tally = sheet.tally(others, header.row, len(names))
        has_repeats = any(times > 1 for cells, times in tally if any(cells))
    if numeric and not has_repeats:
        name = names[(named or numeric)[-1]]
        raise MisheardError(
            f"No row repeats, so the column “{name}” may hold counts. Name it (--count {name}), "
            f"or say that each row is one trial (--count {ONE_EACH})."
        )
    return [
        f"Each row was read as one trial. If “{names[place]}” holds counts, name it (--count)."
        for place in named[-1:]
    ]


def _header(head: Grid, row: int) -> Header:
    names = tuple(map(clean_text, head[row]))
    numbers = [cells[0] for cells in head[row + 1 : row + 4]]
    # R writes no name over its row numbers.
    if numbers == ["1", "2", "3"] and names[0] and not names[-1] and head[row + 1][-1]:
        names = ("", *names[:-1])
    return Header(row, names)


def _heads_a_table(head: Grid, header: Header) -> bool:
    """A table's headings return as its row labels, and its axis titles stand over more cells."""
    names = {label_key(name) for name in header.names if name}
    below = [row for row in head[header.row + 1 :] if any(row) and row != head[header.row]]
    if not below or sum(map(bool, below[0])) > len(names) + (len(names) > 2):
        return bool(below)
    # Or a title is merged over the column labels, which have an empty corner beside them.
    for place, name in enumerate(header.names[1:-1], start=1):
        corner, *labels = below[0][place - 1 : place + 2]
        if axis_words(name) and not header.names[place + 1] and all(labels) and not corner:
            return True
    columns = list(zip(*below, strict=True))[:10]
    return any(
        len(names & set(map(label_key, column))) >= max(len(names) / 2, 2) for column in columns
    )

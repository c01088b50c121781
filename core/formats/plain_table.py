"""A file that is known to hold one table, such as costs, weights or tokens."""

import math
from collections.abc import Mapping, Sequence

from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Grid, Sheet, Unusable, cell_name
from misheard.core.formats.tidy import unguarded
from misheard.core.numbers import ZERO_MARKS, is_printed_number
from misheard.core.text import clean_text


def sheet_about(topic: str, sheets: Sequence[Sheet]) -> Sheet:
    """The only sheet with anything in it or, of several, the one with the topic in its name."""
    filled = [sheet for sheet in sheets if any(map(any, sheet.head))]
    if len(filled) > 1:
        filled = [sheet for sheet in filled if topic in sheet.name.lower()]
    if len(filled) != 1:
        raise MisheardError(
            f"It needs one sheet of {topic}s. If it has several sheets, call that one "
            f"“{topic.capitalize()}s”, or save it as a file of its own."
        )
    return filled[0]


def plain_table(grid: Grid) -> Grid:
    """The table's lines, without titles above it, remarks, empty lines and empty columns."""
    places = [row for row, line in enumerate(grid) if any(line) and not _is_aside(line)]
    wide = [row for row in places if not _is_one_text(grid[row])]
    if not wide:
        raise MisheardError("No table was found in it: it needs two or more columns.")
    first = wide[0]
    # Over a single column of numbers, a header with no corner cell is as narrow as a title.
    if first - 1 in places and len(grid[0]) == 2 and not grid[first - 1][0]:
        first -= 1
    # Below the table, a lone word is a row whose other cells are empty; a sentence is a remark.
    places = [
        row for row in places if first <= row and (row <= wide[-1] or " " not in "".join(grid[row]))
    ]
    columns = [k for k in range(len(grid[0])) if any(grid[row][k] for row in places)]
    cleaned: dict[str, str] = {}

    def text(row: int, column: int) -> str:
        cell = grid[row][column]
        if isinstance(cell, Unusable):
            raise MisheardError(f"Cell {cell_name(row, column)} {cell.why}.")
        if cell not in cleaned:
            cleaned[cell] = clean_text(unguarded(cell))
        return cleaned[cell]

    header, *body = ([text(row, column) for column in columns] for row in places)
    if header[0] and not header[-1] and body and all(line[-1] for line in body):
        header = ["", *header[:-1]]  # R writes no corner cell.
    return [header, *body]


def amount_in(text: str, numbers: Mapping[str, float], where: str, rule: str) -> float:
    """A cost, weight or frequency, among what `read_numbers` found. A dash is zero."""
    amount = 0.0 if text and text in ZERO_MARKS else numbers.get(text, math.nan)
    if not 0 <= amount < math.inf:
        problem = f"“{text}” can't be used" if text else "the cell is empty"
        raise MisheardError(f"{where}: {problem}. {rule}")
    return amount


def _is_aside(line: list[str]) -> bool:
    return line[0].startswith(("# ", "```"))


def _is_one_text(line: list[str]) -> bool:
    """A title in merged cells is repeated in each of them."""
    first, *others = filter(None, line)
    return not others or (
        set(others) == {first} and len(first) > 3 and not is_printed_number(first)
    )

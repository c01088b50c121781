"""Cost matrices as users keep them. The options for reading confusion matrices don't apply."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from misheard.core.cost_matrix import COST_RULE, CostMatrix
from misheard.core.costs.costing import uniform_costs
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about
from misheard.core.formats.plain_table import amount_in, plain_table, sheet_about
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.sources import open_source
from misheard.core.formats.vocabulary import RESPONSE, STIMULUS, Words, axis_words
from misheard.core.numbers import is_printed_number, read_numbers
from misheard.core.text import counted

_COST = Words("costs?|loss|penalty|weight")


def read_costs(path: str | os.PathLike[str]) -> CostMatrix:
    """A labelled table of costs, a list of stimulus, response and cost, or a study's costs."""
    return read_costs_with_notes(path)[0]


def read_costs_with_notes(path: str | os.PathLike[str]) -> tuple[CostMatrix, list[str]]:
    file = Path(path)
    source = open_source(file)
    with about(file.name):
        if source.study is not None:
            return source.study.require(CostMatrix), []
        return costs_in(source.sheets, file.stem)


def costs_in(sheets: Sequence[Sheet], name: str) -> tuple[CostMatrix, list[str]]:
    """The costs, with notes on how they were read."""
    grid, turned = _without_axis_titles(sheet_about("cost", sheets).rows)
    header, *body = plain_table(grid)
    if not body or is_printed_number(header[0]):
        raise MisheardError("Costs need labels: stimuli down the side, responses across the top.")
    if columns := _list_columns(header):
        costs, notes = _from_list([[line[k] for k in columns] for line in body]), list[str]()
        turned = False
    else:
        costs, notes = _from_table(header, body)
        turned = turned or _corner_says_turned(header[0])
    if turned:
        notes.append("The file has the responses down the side, so it was transposed.")
    return replace(costs.transposed() if turned else costs, name=name), notes


def _from_table(header: list[str], body: Grid) -> tuple[CostMatrix, list[str]]:
    costs = uniform_costs([line[0] for line in body], header[1:])
    cells = costs.costs.copy()
    numbers = read_numbers(text for line in body for text in line[1:])
    blank = np.array([[not text for text in line[1:]] for line in body])
    for row, column in np.argwhere(~blank).tolist():
        text = body[row][column + 1]
        if not (costs.correct[row, column] and text == "*"):
            cells[row, column] = _cost(text, numbers, body[row][0], header[column + 1])
    blanks = int((blank & ~costs.correct).sum())
    notes = [f"{counted(blanks, 'blank cell')}: an error with no cost costs 1."] if blanks else []
    return costs.with_cells(cells), notes


def _from_list(body: Grid) -> CostMatrix:
    labels = list(dict.fromkeys(label for line in body for label in line[:2]))
    costs = uniform_costs(labels, labels)
    cells = costs.costs.copy()
    places = {label: place for place, label in enumerate(labels)}
    numbers = read_numbers(text for _, _, text in body)
    given: dict[tuple[str, str], float] = {}
    for one, other, text in body:
        cost = cells[places[one], places[other]] = _cost(text, numbers, one, other)
        if given.setdefault((one, other), cost) != cost:
            raise MisheardError(f"{one} with {other} is given two different costs.")
    return costs.with_cells(cells)


def _cost(text: str, numbers: Mapping[str, float], row: str, column: str) -> float:
    return amount_in(text, numbers, f"At row {row}, column {column}", COST_RULE)


def _list_columns(header: list[str]) -> list[int]:
    """Where a list has its stimuli, responses and costs. Empty if this is the top of a table."""
    roles = (STIMULUS.__contains__, _names_responses, _COST.__contains__)
    found = [next((k for k, title in enumerate(header) if names(title)), None) for names in roles]
    if len(header) == 3 and (found[0] or found[1]):
        # Three columns are a list once any but the corner names a side.
        others = (k for k in range(3) if k not in found)
        found = [next(others) if k is None else k for k in found]
    columns = [k for k in found if k is not None]
    return columns if len(columns) == 3 else []


def _corner_says_turned(corner: str) -> bool:
    """The first word names the rows, unless an arrow points it at the columns."""
    first, arrow = re.split(r"([\\/↓→]|$)", corner, maxsplit=1)[:2]
    if len(sides := axis_words(corner)) == 2:
        return sides[0] == "response"
    if not arrow and first in RESPONSE:
        raise MisheardError(
            f"The corner says only “{corner}”, which could name the rows or the columns. Write "
            "stimulus\\response there or, if the rows are responses, response\\stimulus."
        )
    return first in STIMULUS if arrow == "→" else _names_responses(first)


def _without_axis_titles(grid: Grid) -> tuple[Grid, bool]:
    """Without a title above or beside the table, and whether one says that rows are responses."""
    rows, turned = [list(line) for line in grid], False
    for line in rows:
        filled = list(filter(None, line))
        if len(filled) > 1:
            break
        turned = turned or any(text in STIMULUS for text in filled)
    side = [line for line in rows if line[0] and any(line[1:])]
    if len(side) == 1 and (side[0][0] in STIMULUS or _names_responses(side[0][0])):
        turned = turned or _names_responses(side[0][0])
        side[0][0] = ""
    return rows, turned


def _names_responses(heading: str) -> bool:
    return heading in RESPONSE or heading.strip().lower().startswith("decision")

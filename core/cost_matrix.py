"""What each confusion costs (Juang). Rows are stimuli here too, unlike on Juang's slides."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import override

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, match_labels
from misheard.core.matrix import ConfusionMatrix, correct_by_label
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.table import COLUMNS, NEW, ROWS, Axis, Table, pick_lines

COST_RULE = "A cost must be a number, zero or more."


@dataclass(frozen=True, eq=False)
class CostMatrix(Table):
    """`costs[s, r]` is the cost of answering r to s.

    >>> costs = CostMatrix([[0, 5], [2, 0]], "pt", "pt")
    >>> costs.over(ConfusionMatrix([[1, 8, 1]], "p", "tpk")).tolist()
    [[5.0, 0.0, 1.0]]
    """

    BLANK = 1.0

    costs: Floats
    stimuli: Labels = ()
    responses: Labels = ()
    _: KW_ONLY
    name: str = ""

    def __post_init__(self) -> None:
        try:
            costs = np.array(self.costs, dtype=np.float64, order="C")
        except (TypeError, ValueError) as error:
            raise MisheardError("The costs must be numbers, in rows of equal length.") from error
        if not (np.isfinite(costs) & (costs >= 0)).all():
            raise MisheardError(COST_RULE)
        self._settle_grid(costs)

    @property
    def correct(self) -> Bools:
        return correct_by_label(self.stimuli, self.responses)

    def over(self, matrix: ConfusionMatrix) -> Floats:
        """The cost of each of the matrix's cells: 0 if it is correct, 1 if it is not listed."""
        rows = pick_lines(self.costs, ROWS, places(matrix, self, ROWS), self.BLANK)
        listed = pick_lines(rows, COLUMNS, places(matrix, self, COLUMNS), self.BLANK)
        return np.where(matrix.correct, 0.0, listed)

    def unlisted(self, table: Table, axis: Axis) -> Labels:
        """The table's stimuli or responses that have no costs here."""
        found = zip(table.labels(axis), places(table, self, axis), strict=True)
        return tuple(label for label, place in found if place == NEW)

    @override
    def parse(self, text: str) -> float:
        return parse_amount(text, COST_RULE)

    @override
    def text(self, row: int, column: int) -> str:
        return cell_text(self.costs[row, column])


def places(table: Table, among: Table, axis: Axis) -> list[int]:
    """Where each of the table's rows or columns is in the other, by label; NEW if it is not."""
    found = match_labels(table.labels(axis), among.labels(axis))
    return [NEW if place is None else place for place in found]


def parse_amount(text: str, rule: str) -> float:
    """A cost, weight or frequency. Unlike a count it can't be unknown; `rule` says so."""
    try:
        amount = parse_cell(text)
    except MisheardError:
        amount = math.nan
    if math.isnan(amount):
        raise MisheardError(f"“{text.strip()}” can't be used. {rule}")
    return amount

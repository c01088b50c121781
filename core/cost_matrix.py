"""What each confusion costs (Juang). Rows are stimuli here too, unlike on Juang's slides."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.table import Table


@dataclass(frozen=True, eq=False)
class CostMatrix(Table):
    """`costs[s, r]` is the cost of answering r to s."""

    BLANK = 1.0

    costs: Floats
    stimuli: Labels = ()
    responses: Labels = ()
    _: KW_ONLY
    name: str = ""

    def __post_init__(self) -> None:
        costs = np.array(self.costs, dtype=np.float64, order="C")
        if not (np.isfinite(costs) & (costs >= 0)).all():
            raise MisheardError("Every cost must be a number, zero or more.")
        self._settle_grid(costs)

    def parse(self, text: str) -> float:
        cost = parse_cell(text)
        if math.isnan(cost):
            raise MisheardError("A cost can't be unknown. Type a number, zero or more.")
        return cost

    def text(self, row: int, column: int) -> str:
        return cell_text(self.costs[row, column])

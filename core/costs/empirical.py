"""The empirical cost of a matrix's errors (Juang): Σ cost × count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from misheard.core.arrays import Floats, or_none, ratio
from misheard.core.cost_matrix import CostMatrix
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Estimate, Quantity
from misheard.core.measures.measuring import NO_CORRECT_CELL, NO_TRIALS, SHARES, UNKNOWN_COUNT
from misheard.core.measures.registry import Definition
from misheard.core.study import Study, quantity_id
from misheard.core.table import COLUMNS, ROWS
from misheard.core.text import listing

JUANG = "Juang, Not All Errors Are Created Equal"

# fmt: off
ERRORS = Definition(
    "errors", "Errors", "errors", "trials", "count", "trials outside the correct cells",
    "Σ count over the error cells", JUANG)
TOTAL_COST = Definition(
    "total_cost", "Total cost", "total cost", "cost", "count", "what all the errors cost together",
    "Σ cost × count. A correct cell costs 0, and an error that is not listed costs 1.", JUANG)
MEAN_COST = Definition(
    "mean_cost", "Mean cost", "mean cost", "cost per trial", "decimal3",
    "what the errors cost per trial",
    "Σ cost × count / N. If every error costs 1, it is the error rate.", JUANG)
# fmt: on
DEFINITIONS = (ERRORS, TOTAL_COST, MEAN_COST)


@dataclass(frozen=True)
class Cost:
    """One matrix under one cost matrix. None is undefined."""

    matrix: ConfusionMatrix
    costs: CostMatrix

    @cached_property
    def each(self) -> Floats:
        """What one trial in each cell costs."""
        return self.costs.over(self.matrix)

    @cached_property
    def cells(self) -> Floats:
        """Cost × count. An unknown count doesn't matter in a cell that costs nothing."""
        if self.misfit:
            return self.each * np.nan
        return np.where(self.each > 0, self.each * self.matrix.counts, 0.0)

    @property
    def errors(self) -> float | None:
        if self.matrix.is_shares or not self.matrix.correct.any():
            return None
        return or_none(self.matrix.counts[~self.matrix.correct].sum())

    @property
    def total_cost(self) -> float | None:
        return None if self.matrix.is_shares else or_none(self.cells.sum())

    @property
    def mean_cost(self) -> float | None:
        return or_none(self.cells.sum() / self.matrix.total) if self.matrix.total else None

    def as_dict(self) -> dict[str, float | None]:
        return {record.id: getattr(self, record.id) for record in DEFINITIONS}

    @cached_property
    def misfit(self) -> str:
        """Why the costs say nothing about this matrix, if they don't."""
        stimuli, responses = self._unlisted
        if stimuli == self.matrix.stimuli or responses == self.matrix.responses:
            ours = self.costs.stimuli if stimuli == self.matrix.stimuli else self.costs.responses
            return f"the costs “{self.costs.name}” are for other labels ({listing(ours, 4)})"
        return NO_CORRECT_CELL if (stimuli or responses) and not self.matrix.correct.any() else ""

    @property
    def undefined(self) -> dict[str, str]:
        """Why each undefined figure is so."""
        return {id: self._reason(id) for id, value in self.as_dict().items() if value is None}

    @property
    def notes(self) -> list[str]:
        """Where the costs were not simply those listed."""
        if self.misfit:
            return []
        notes = []
        if unlisted := dict.fromkeys(self._unlisted[ROWS] + self._unlisted[COLUMNS]):
            notes.append(f"No costs are listed for {listing(unlisted)}, so those errors cost 1.")
        if self.costs.costs[self.costs.correct].any():
            notes.append("A correct response costs 0, whatever is listed for it.")
        return notes

    @cached_property
    def _unlisted(self) -> list[Labels]:
        return [self.costs.unlisted(self.matrix, axis) for axis in (ROWS, COLUMNS)]

    def _reason(self, id: str) -> str:
        if id != ERRORS.id and self.misfit:
            return self.misfit
        if id != MEAN_COST.id and self.matrix.is_shares:
            return SHARES
        if id == ERRORS.id and not self.matrix.correct.any():
            return NO_CORRECT_CELL
        return UNKNOWN_COUNT if self.matrix.total else NO_TRIALS


def cost(matrix: ConfusionMatrix, costs: CostMatrix) -> Cost:
    """The errors, total cost and mean cost of a matrix, with the costs aligned by label.

    >>> matrix = ConfusionMatrix([[8, 2], [1, 9]], "pt", "pt")
    >>> cost(matrix, CostMatrix([[0, 5], [1, 0]], "pt", "pt")).total_cost
    11.0
    """
    return Cost(matrix, costs)


def mean_cost_interval(result: Cost) -> Estimate | None:
    """The mean cost, which needs no correction, with a 95% gamma interval.

    After Fay and Feuer's interval for weighted counts, with the variance of multinomial rows.
    The upper bound allows for one more of the dearest error, which a small sample may have missed.
    """
    from scipy.special import gammaincinv

    matrix, total = result.matrix, result.total_cost
    if total is None or result.mean_cost is None or not matrix.is_whole:
        return None
    squared_rows = np.nansum(ratio(result.cells.sum(axis=1) ** 2, matrix.row_totals))
    variance = (result.cells * result.each).sum() - squared_rows
    dearest = result.each[matrix.row_totals > 0].max()

    def bound(mean: float, spread: float, share: float) -> float:
        if spread <= 0:
            return mean / matrix.total
        return float(gammaincinv(mean**2 / spread, share) * spread / mean / matrix.total)

    high = min(bound(total + dearest, variance + dearest**2, 0.975), float(dearest))
    return Estimate(result.mean_cost, bound(total, variance, 0.025), high)


def cost_quantities(study: Study) -> Iterator[Quantity]:
    """The mean and total cost under each of the study's cost matrices."""
    for costs in study.costs:
        for record, estimate in (MEAN_COST, partial(_estimate, costs)), (TOTAL_COST, None):
            suffix = f" ({costs.name})" if len(study.costs) > 1 else ""
            definition = replace(
                record,
                id=quantity_id(costs, record.id),
                symbol=record.symbol + suffix,
                name=record.name + suffix,
            )
            yield Quantity(definition, partial(_observe, costs, record.id), estimate)


def _observe(costs: CostMatrix, id: str, matrices: Sequence[ConfusionMatrix]) -> list[float | None]:
    return [getattr(Cost(matrix, costs), id) for matrix in matrices]


def _estimate(costs: CostMatrix, matrix: ConfusionMatrix, seed: int) -> Estimate | None:
    return mean_cost_interval(Cost(matrix, costs))

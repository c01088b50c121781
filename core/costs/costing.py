"""Ways to make a cost matrix."""

from collections.abc import Sequence

import numpy as np

from misheard.core.arrays import Bools
from misheard.core.cost_matrix import CostMatrix, places
from misheard.core.costs.weights import Weights
from misheard.core.errors import MisheardError
from misheard.core.labels import DELETION, INSERTION, Labels, unite_labels
from misheard.core.matrix import ConfusionMatrix, correct_by_label
from misheard.core.table import COLUMNS, NEW, ROWS, Table, pick_lines


def sides_of(matrices: Sequence[ConfusionMatrix]) -> tuple[Labels, Labels]:
    """All the stimuli and all the responses of these matrices."""
    stimuli, _ = unite_labels([matrix.stimuli for matrix in matrices])
    responses, _ = unite_labels([matrix.responses for matrix in matrices])
    return stimuli, responses


def uniform_costs(stimuli: Sequence[str], responses: Sequence[str]) -> CostMatrix:
    """Every error costs 1."""
    sides = tuple(stimuli), tuple(responses)
    return CostMatrix(np.where(correct_by_label(*sides), 0.0, 1.0), *sides)


def weighted_costs(
    stimuli: Sequence[str], responses: Sequence[str], weights: Weights
) -> tuple[CostMatrix, list[str]]:
    """As in mis-information: an error costs its stimulus's weight, an insertion its response's.

    Returns notes on the labels that have no weight too.

    >>> weighted_costs("pt", "pt", Weights({"p": 5}))[0].costs.tolist()
    [[0.0, 5.0], [1.0, 0.0]]
    """
    costs = uniform_costs(stimuli, responses)
    inserted = costs.responses if INSERTION in costs.stimuli else ()
    words = [w for w in dict.fromkeys(costs.stimuli + inserted) if w not in (INSERTION, DELETION)]
    values, notes = weights.of(words)
    weight = dict(zip(words, values, strict=True))
    cells = np.array(
        [
            [weight.get(heard if said == INSERTION else said, 0.0) for heard in costs.responses]
            for said in costs.stimuli
        ]
    )
    return costs.with_cells(cells * costs.costs), notes


def stimulus_frequencies(matrix: ConfusionMatrix) -> Weights:
    """How often each stimulus was presented, for weights of −ln P."""
    if matrix.is_shares or np.isnan(matrix.total):
        raise MisheardError(f"“{matrix.name}” does not say how often each stimulus occurred.")
    totals = dict(zip(matrix.stimuli, matrix.row_totals.tolist(), strict=True))
    totals.pop(INSERTION, None)
    return Weights(totals, are_frequencies=True)


def multiplied(costs: CostMatrix, table: Table, where: Bools, factor: float) -> CostMatrix:
    """With the cells that are chosen in the table made this many times as dear.

    Labels that only the table has are added, at the cost of 1 that they had while unlisted.
    """
    grown = _covering(costs, table)
    chosen = carried(where, table, grown)
    if not grown.costs[chosen & ~grown.correct].any():
        raise MisheardError("The selected cells cost nothing, so multiplying changes nothing.")
    # Twelve digits undo the binary rounding that would show 0.1 × 3 as 0.30000000000000004.
    return grown.with_cells(np.where(chosen, (grown.costs * factor).round(12), grown.costs))


def carried(where: Bools, source: Table, target: Table) -> Bools:
    """The target's cells that have the labels of those chosen in the source."""
    rows = pick_lines(where, ROWS, places(target, source, ROWS), False)
    return pick_lines(rows, COLUMNS, places(target, source, COLUMNS), False)


def cell_at(table: Table, stimulus: str, response: str) -> Bools:
    rows, columns = (np.array(table.labels(axis)) for axis in (ROWS, COLUMNS))
    return np.outer(rows == stimulus, columns == response)


def errors_named(where: Bools, table: Table) -> str:
    """The error cells among those chosen, in words. Empty if there are none."""
    stimuli, responses = table.labels(ROWS), table.labels(COLUMNS)
    rows, columns = np.nonzero(where & ~correct_by_label(stimuli, responses))
    if len(rows) == 1:
        return f"{stimuli[rows[0]]} heard as {responses[columns[0]]}"
    return f"{len(rows):,} confusions" if len(rows) else ""


def _covering(costs: CostMatrix, table: Table) -> CostMatrix:
    grown = costs
    for axis in (ROWS, COLUMNS):
        added = costs.unlisted(table, axis)
        picks = [*range(costs.costs.shape[axis]), *[NEW] * len(added)]
        grown = grown.rearranged(axis, picks, [*costs.labels(axis), *added])
    return grown.with_cells(np.where(grown.correct, 0.0, grown.costs))

"""Bayes decisions: the least risky answer is not always the most probable one (Juang)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.arrays import Bools, Floats, or_none, ratio
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.empirical import Cost
from misheard.core.errors import MisheardError
from misheard.core.labels import DELETION, INSERTION, Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, NEW


def risks(costs: Floats, posteriors: Floats) -> Floats:
    """The risk of each answer r, Σ_s cost[s, r]·P(s|X). Stimuli run down both arguments."""
    return costs.T @ posteriors  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Decision:
    """Answers that tie are all named."""

    posteriors: dict[str, float]
    risks: dict[str, float]
    most_probable: Labels
    least_risky: Labels


def decide(costs: CostMatrix, posteriors: Sequence[float]) -> Decision:
    """The risk of each answer, given a posterior for each stimulus. They are scaled to sum to 1.

    >>> costs = CostMatrix([[0, 0.1, 0.1], [0.1, 0, 0.1], [0.5, 0.5, 0]])
    >>> decision = decide(costs, [0.35, 0.40, 0.25])
    >>> decision.most_probable, decision.least_risky
    (('2',), ('3',))
    """
    given = np.array(posteriors, dtype=np.float64)
    if given.shape != (len(costs.stimuli),):
        raise MisheardError(f"Give one posterior for each of the {len(costs.stimuli)} stimuli.")
    if not (np.isfinite(given) & (given >= 0)).all() or not given.any():
        raise MisheardError("Posteriors must be zero or more, and at least one above zero.")
    given /= given.sum()
    each = risks(np.where(costs.correct, 0.0, costs.costs), given)
    return Decision(
        dict(zip(costs.stimuli, given.tolist(), strict=True)),
        dict(zip(costs.responses, each.tolist(), strict=True)),
        tuple(np.array(costs.stimuli)[_least(-given)].tolist()),
        tuple(np.array(costs.responses)[_least(each)].tolist()),
    )


@dataclass(frozen=True)
class Reading:
    """A response, what it is best taken for, and the risk per trial before and after."""

    response: str
    best: str | None
    risk: float | None
    least_risk: float | None


@dataclass(frozen=True)
class Rereading:
    readings: tuple[Reading, ...]
    # What the matrix would cost if every response were taken for its least risky reading.
    total_cost: float | None
    mean_cost: float | None


def reread(matrix: ConfusionMatrix, costs: CostMatrix) -> Rereading:
    """Each response's least risky reading, with P(s|r) taken from its column.

    >>> matrix = ConfusionMatrix([[8, 2], [1, 9]], "pt", "pt")
    >>> reread(matrix, CostMatrix([[0, 5], [1, 0]], "pt", "pt")).total_cost
    10.0
    """
    answers = _with_every_answer(matrix)
    each = costs.over(answers)
    if INSERTION in answers.stimuli and DELETION in answers.responses:
        # To drop a word that was never said is no error.
        each[answers.stimuli.index(INSERTION), answers.responses.index(DELETION)] = 0
    observed = Cost(matrix, costs).cells.sum(axis=0)
    totals = risks(each, matrix.counts)
    own = np.arange(len(matrix.responses))
    # A tie keeps the response. So does a deletion, which leaves nothing to read.
    kept = _least(totals)[own, own] | (np.array(matrix.responses) == DELETION)
    best = np.where(kept, own, totals.argmin(axis=0))
    lowest = np.where(kept | np.isnan(observed), observed, totals[best, own])
    before, after = (ratio(sums, matrix.column_totals).tolist() for sums in (observed, lowest))
    readings = (
        Reading(label, answers.responses[answer] if now == now else None, *map(or_none, (was, now)))
        for label, answer, was, now in zip(matrix.responses, best, before, after, strict=True)
    )
    return Rereading(
        tuple(readings),
        None if matrix.is_shares else or_none(lowest.sum()),
        or_none(lowest.sum() / matrix.total) if matrix.total else None,
    )


def _with_every_answer(matrix: ConfusionMatrix) -> ConfusionMatrix:
    """With an empty column for each stimulus that has no correct response."""
    if not matrix.correct.any():
        return matrix
    lacking = [
        label
        for label, correct in zip(matrix.stimuli, matrix.correct, strict=True)
        if not correct.any() and label not in (INSERTION, *matrix.responses)
    ]
    picks = [*range(len(matrix.responses)), *[NEW] * len(lacking)]
    return matrix.rearranged(COLUMNS, picks, [*matrix.responses, *lacking]) if lacking else matrix


def _least(values: Floats) -> Bools:
    """Where the values are lowest down the first axis, rounding apart."""
    least: Bools = np.isclose(values, values.min(axis=0), rtol=1e-12, atol=0)
    return least

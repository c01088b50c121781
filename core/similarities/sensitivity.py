"""How well each category is told from the rest, and which confusions run one way."""

import numpy as np

from misheard.core.arrays import Floats, or_none, ratio
from misheard.core.features.merging import presented
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.results import Column, ResultTable, Value
from misheard.core.similarities.choice import choice_model
from misheard.core.similarities.squares import largest_cells, square
from misheard.core.text import listing, marked

# fmt: off
_CATEGORY_COLUMNS = (
    Column("category", "Category"),
    Column("hit_rate", "Hits", "percent", "The share of this stimulus's trials that are right."),
    Column("false_alarm_rate", "False alarms", "percent",
           "The share of the other stimuli's trials that got this response, where it was offered."),
    Column("d_prime", "d′", "decimal2",
           "Sensitivity, this category against the rest: z(hits) − z(false alarms)."),
    Column("unbiased_hit_rate", marked("H_u"), "percent",
           "Unbiased hit rate: hits² / (row total × column total).\nWagner (1993)"),
    Column("bias", "Bias", "decimal3",
           "The pull of this response in Luce's choice model. The biases sum to 1.\nLuce (1963)"),
)
_ASYMMETRY_COLUMNS = (
    Column("stimulus", "Stimulus"),
    Column("response", "Heard as"),
    Column("share", "This way", "percent", "The share of the stimulus's trials."),
    Column("reverse_share", "The other way", "percent", "The same, with the two sounds swapped."),
    Column("difference", "Difference", "percent"),
)
# fmt: on


def sensitivity(matrix: ConfusionMatrix) -> ResultTable:
    """For each category: hits, false alarms, d′, the unbiased hit rate and Luce's bias.

    >>> round(sensitivity(ConfusionMatrix([[84, 16], [16, 84]], "pt", "pt")).rows[0][3], 2)
    1.99
    """
    pairs, model = square(matrix), choice_model(matrix)
    hits, trials = pairs.counts.diagonal(), matrix.row_totals[pairs.rows]
    answers = matrix.counts[:, pairs.columns]
    could_mislead = (~matrix.marked(Mark.NOT_OFFERED)[:, pairs.columns] | (answers > 0)) & (
        presented(matrix)[:, np.newaxis] & ~matrix.correct[:, pairs.columns]
    )
    false_alarms = np.where(could_mislead, answers, 0).sum(axis=0)
    other_trials = np.where(could_mislead, matrix.row_totals[:, np.newaxis], 0).sum(axis=0)
    rates = np.array([hits / trials, ratio(false_alarms, other_trials)])
    z = _z_scores(rates, None if matrix.is_shares else np.array([trials, other_trials]))
    numbers = np.array([*rates, z[0] - z[1], ratio(hits**2, trials * (hits + false_alarms))])
    rows: list[list[Value]] = [
        [label, *map(or_none, values), model.biases[label]]
        for label, values in zip(pairs.labels, numbers.T.tolist(), strict=True)
    ]
    rule = (
        "d′ needs the number of trials where a rate is 0% or 100%"
        if matrix.is_shares
        else "For d′, a rate of 0% or 100% is moved inward by half a trial"
    )
    cases = {
        rule: ((rates == 0) | (rates == 1)).any(axis=0),
        marked("H_u is undefined for a response that was never given"): hits + false_alarms == 0,
        "False alarms are undefined where the other stimuli's trials are unknown": np.isnan(
            rates[1]
        ),
    }
    notes = [
        f"{text}: {listing(np.array(pairs.labels)[where])}."
        for text, where in cases.items()
        if where.any()
    ]
    return ResultTable("Sensitivity and bias", _CATEGORY_COLUMNS, rows, [*notes, *model.notes])


def asymmetries(matrix: ConfusionMatrix, most: int = 10) -> ResultTable:
    """The pairs with the largest p_ij − p_ji, in the direction that is commoner."""
    pairs = square(matrix)
    shares, labels = pairs.shares, pairs.labels
    excess = np.where(pairs.offered & pairs.offered.T, shares - shares.T, 0.0)
    rows: list[list[Value]] = [
        [labels[i], labels[j], *map(float, (shares[i, j], shares[j, i], excess[i, j]))]
        for i, j in zip(*largest_cells(excess, labels, most), strict=True)
    ]
    notes = [*pairs.notes, *([] if rows else ["No confusion is commoner in one direction."])]
    return ResultTable("Most asymmetric confusions", _ASYMMETRY_COLUMNS, rows, notes)


def _z_scores(rates: Floats, trials: Floats | None) -> Floats:
    """Only the rates of 0 and 1 are corrected, to 1/2n and 1 − 1/2n."""
    from scipy.special import ndtri

    step = np.nan if trials is None else 0.5 / np.maximum(trials, 1)
    return ndtri(np.where(rates == 0, step, np.where(rates == 1, 1 - step, rates)))

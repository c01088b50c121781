"""A matrix's errors, stimulus by stimulus or response by response."""

import numpy as np

from misheard.core.arrays import Floats, or_none, ratio
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.information import entropy
from misheard.core.results import Column, ResultTable, Value
from misheard.core.table import ROWS, Axis, across
from misheard.core.text import listing


def breakdown(matrix: ConfusionMatrix, axis: Axis = ROWS) -> ResultTable:
    """For each stimulus (axis 0) or response (axis 1): trials, ε, D and commonest confusion."""
    side = matrix.SIDES[axis]
    errors = np.where(matrix.correct, 0.0, matrix.counts).swapaxes(0, axis)
    if not matrix.correct.any():
        errors = errors * np.nan
    totals = matrix.totals(axis)
    error_totals = errors.sum(axis=1)
    numbers = np.array(
        [
            totals * np.nan if matrix.is_shares else totals,
            error_totals * np.nan if matrix.is_shares else error_totals,
            ratio(error_totals, totals),
            np.exp2(entropy(errors)),
        ]
    )
    partners = matrix.labels(across(axis))
    rows: list[list[Value]] = [
        [label, *map(or_none, values), _commonest(line, partners)]
        for label, values, line in zip(matrix.labels(axis), numbers.T.tolist(), errors, strict=True)
    ]
    spread = f"The effective number of error categories of this {side}: 2^(entropy of its errors)."
    columns = [
        Column(side, side.capitalize()),
        Column("trials", "Trials", "count"),
        Column("errors", "Errors", "count"),
        Column("error_rate", "ε", "percent", f"The share of this {side}'s trials that are wrong."),
        Column("dispersion", "D", "decimal2", spread),
        Column("commonest", "Most often heard as" if axis == ROWS else "Most often given for"),
    ]
    return ResultTable(f"{matrix.name}, by {side}", columns, rows)


def _commonest(errors: Floats, labels: tuple[str, ...]) -> str | None:
    most = errors.max()
    if not most > 0:
        return None
    return listing((labels[index] for index in np.flatnonzero(errors == most)), most=4)

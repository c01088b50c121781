"""A matrix checked against the totals that its source printed."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.matrix import ConfusionMatrix
from misheard.core.shares import rounding_error
from misheard.core.table import COLUMNS, ROWS, Axis, across

_DECIMALS = 6


@dataclass(frozen=True)
class Mend:
    """The value that the printed totals imply for one cell."""

    row: int
    column: int
    value: float

    def apply(self, matrix: ConfusionMatrix) -> ConfusionMatrix:
        counts = matrix.counts.copy()
        counts[self.row, self.column] = self.value
        return matrix.with_cells(counts)


def mismatched(matrix: ConfusionMatrix, axis: Axis) -> Bools:
    """The rows or columns that miss their printed total by more than rounding explains."""
    if (matrix.printed_row_totals if axis == ROWS else matrix.printed_column_totals) is None:
        return np.zeros(matrix.counts.shape[axis], dtype=bool)
    rounded = matrix.is_shares or not matrix.is_whole
    cells = matrix.counts.shape[across(axis)]
    allowance = rounding_error(matrix) * (cells + 1) if rounded else 0
    return np.abs(_shortfalls(matrix, axis)) > allowance


def mends(matrix: ConfusionMatrix) -> list[Mend]:
    """Each cell whose row and column, and no others, are off by one and the same amount.

    >>> typed = ConfusionMatrix(
    ...     [[8, 2], [7, 9]], printed_row_totals=[10, 10], printed_column_totals=[9, 11]
    ... )
    >>> mends(typed)
    [Mend(row=1, column=0, value=1.0)]
    """
    rows, columns = _lone_shortfalls(matrix, ROWS), _lone_shortfalls(matrix, COLUMNS)
    found = [
        Mend(row, columns[gap], round(float(matrix.counts[row, columns[gap]]) + gap, _DECIMALS))
        for gap, row in rows.items()
        if gap in columns
    ]
    return [mend for mend in found if mend.value >= 0]


def implied_counts(matrix: ConfusionMatrix) -> list[Mend]:
    """Unknown counts that a printed total fixes, unless the row's and the column's disagree."""
    unknown = np.isnan(matrix.counts)
    by_row, by_column = (
        np.where(
            unknown.sum(axis=across(axis)) == 1,
            matrix.printed_totals(axis) - np.nansum(matrix.counts, axis=across(axis)),
            np.nan,
        ).round(_DECIMALS)
        for axis in (ROWS, COLUMNS)
    )
    lowest = np.fmin.outer(by_row, by_column)
    fixed = unknown & (lowest >= 0) & (lowest == np.fmax.outer(by_row, by_column))
    return [Mend(r, c, float(lowest[r, c])) for r, c in np.argwhere(fixed).tolist()]


def _shortfalls(matrix: ConfusionMatrix, axis: Axis) -> Floats:
    return (matrix.printed_totals(axis) - matrix.totals(axis)).round(_DECIMALS)


def _lone_shortfalls(matrix: ConfusionMatrix, axis: Axis) -> dict[float, int]:
    """Each amount by which just one line is off, with that line."""
    lines = np.flatnonzero(mismatched(matrix, axis))
    gaps = _shortfalls(matrix, axis)[lines].tolist()
    times = Counter(gaps)
    return {gap: line for gap, line in zip(gaps, lines.tolist(), strict=True) if times[gap] == 1}

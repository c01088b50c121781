"""The square part of a matrix: each stimulus beside its own response, wherever that sits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.features.merging import presented
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.text import listing


@dataclass(frozen=True, eq=False)
class Square:
    """Categories in the order of the stimuli, with the correct cells on the diagonal."""

    matrix: ConfusionMatrix
    rows: Indices
    columns: Indices

    @property
    def labels(self) -> Labels:
        return tuple(self.matrix.stimuli[row] for row in self.rows)

    @property
    def counts(self) -> Floats:
        return self.matrix.counts[np.ix_(self.rows, self.columns)]

    @property
    def shares(self) -> Floats:
        """Proportions of the whole row, other responses included."""
        return self.matrix.row_shares[np.ix_(self.rows, self.columns)]

    @property
    def offered(self) -> Bools:
        closed = self.matrix.marked(Mark.NOT_OFFERED)[np.ix_(self.rows, self.columns)]
        return ~closed | (self.counts > 0)

    @property
    def notes(self) -> list[str]:
        unpaired = measurable(self.matrix)
        unpaired[self.rows] = False
        why = "for want of one correct response of their own"
        return [*unmeasurable_notes(self.matrix), *_left_out(self.matrix, unpaired, why)]


def square(matrix: ConfusionMatrix) -> Square:
    """The categories with trials and one correct cell. Refuses a matrix with fewer than two."""
    rows, columns = paired(matrix)
    if len(rows) < 2:
        check_measurable(matrix)
        raise MisheardError(
            f"“{matrix.name}” needs at least two stimuli that each have one correct response of "
            "their own. Mark the correct cells, or use overlap, which needs none."
        )
    return Square(matrix, rows, columns)


def paired(matrix: ConfusionMatrix) -> tuple[Indices, Indices]:
    """The rows and columns of the correct cells that are alone in both."""
    correct = matrix.correct & measurable(matrix)[:, np.newaxis]
    alone = np.outer(correct.sum(axis=1) == 1, correct.sum(axis=0) == 1)
    rows, columns = np.nonzero(correct & alone)
    return rows, columns


def largest_cells(values: Floats, labels: Sequence[str], most: int) -> tuple[Indices, Indices]:
    """The rows and columns of a square's largest positive values. The alphabet breaks ties."""
    rounded, names = values.round(12), np.array(labels)
    rows, columns = np.nonzero(rounded > 0)
    ranked = np.lexsort((names[columns], names[rows], -rounded[rows, columns]))[:most]
    return rows[ranked], columns[ranked]


def measurable(matrix: ConfusionMatrix) -> Bools:
    """The stimuli whose proportions are known."""
    return presented(matrix) & ~np.isnan(matrix.row_totals)


def check_measurable(matrix: ConfusionMatrix) -> None:
    if measurable(matrix).sum() < 2:
        raise MisheardError(
            f"“{matrix.name}” needs at least two stimuli that have trials and no unknown count."
        )


def unmeasurable_notes(matrix: ConfusionMatrix) -> list[str]:
    unknown = presented(matrix) & np.isnan(matrix.row_totals)
    return [
        *_left_out(matrix, matrix.row_totals == 0, "for want of trials"),
        *_left_out(matrix, unknown, "because a count is unknown"),
    ]


def _left_out(matrix: ConfusionMatrix, rows: Bools, why: str) -> list[str]:
    labels = [matrix.stimuli[row] for row in np.flatnonzero(rows)]
    return [f"Stimuli left out {why}: {listing(labels)}."] if labels else []

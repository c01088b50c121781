"""Several matrices laid over each other by label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core import limits
from misheard.core.arrays import Bools, Floats
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, unite_labels
from misheard.core.matrix import ConfusionMatrix, Mark, correct_by_label


@dataclass(frozen=True)
class Aligned:
    """Matrices on the union of their labels. `counts` is (matrices, stimuli, responses)."""

    matrices: tuple[ConfusionMatrix, ...]
    counts: Floats
    stimuli: Labels
    responses: Labels
    correct: Bools
    # Cells that no matrix offered, or that none has.
    not_offered: Bools

    def combined(self, cells: Floats, name: str) -> ConfusionMatrix:
        """A matrix of these cells, with the labels, marks and factors that the sources share."""
        first, *others = self.matrices
        matrix = ConfusionMatrix(
            cells,
            self.stimuli,
            self.responses,
            name=name,
            holds="shares" if any(source.is_shares for source in self.matrices) else "counts",
            groups=first.groups,
            factors={
                factor: level
                for factor, level in first.factors.items()
                if all(other.factors.get(factor) == level for other in others)
            },
        )
        return matrix.with_correct(self.correct).with_mark(Mark.NOT_OFFERED, self.not_offered)


def align(matrices: Sequence[ConfusionMatrix]) -> Aligned:
    """Refuses matrices that disagree on whether a cell that they share is correct."""
    stimuli, rows = unite_labels([matrix.stimuli for matrix in matrices])
    responses, columns = unite_labels([matrix.responses for matrix in matrices])
    shape = len(stimuli), len(responses)
    limits.CELLS.check(len(matrices) * shape[0] * shape[1])
    counts = np.zeros((len(matrices), *shape))
    correct = correct_by_label(stimuli, responses).copy()
    offered = np.zeros(shape, dtype=bool)
    decided_by = np.full(shape, -1)
    for index, matrix in enumerate(matrices):
        in_place = (matrix.stimuli, matrix.responses) == (stimuli, responses)
        block = np.s_[:, :] if in_place else np.ix_(rows[index], columns[index])
        disputed = (decided_by[block] >= 0) & (correct[block] != matrix.correct)
        if disputed.any():
            row, column = np.argwhere(disputed)[0]
            other = matrices[decided_by[block][row, column]]
            raise MisheardError(
                f"“{other.name}” and “{matrix.name}” disagree on whether the response "
                f"{matrix.responses[column]} to the stimulus {matrix.stimuli[row]} is correct, "
                "so they can't be pooled or compared. Mark that cell alike in both."
            )
        counts[index][block] = matrix.counts
        correct[block] = matrix.correct
        offered[block] |= ~matrix.marked(Mark.NOT_OFFERED)
        decided_by[block] = index
    return Aligned(tuple(matrices), counts, stimuli, responses, correct, ~offered)

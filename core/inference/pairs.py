"""δ between every two of several matrices, each with its chance level and p."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.alignment import align
from misheard.core.arrays import Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.inference.chance import TESTED, chance
from misheard.core.inference.ranks import holm
from misheard.core.inference.sampling import chunks
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Weights, pooling_weights
from misheard.core.measures.difference import Difference
from misheard.core.progress import tracked

MOST_MATRICES = 200
MOST_MATRICES_TESTED = 12


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each array but `first` and `second` has a row for δ_s and a row for δ_r. NaN is undefined."""

    names: Sequence[str]
    first: Indices
    second: Indices
    delta: Floats
    chance: Floats
    p: Floats
    notes: Sequence[str]

    @property
    def titles(self) -> list[tuple[str, str]]:
        return [
            (self.names[a], self.names[b]) for a, b in zip(self.first, self.second, strict=True)
        ]

    @property
    def p_adjusted(self) -> Floats:
        """Holm's adjustment for the number of pairs."""
        adjusted = self.p.copy()
        for row in adjusted:
            row[~np.isnan(row)] = holm(row[~np.isnan(row)])
        return adjusted


def compare_pairs(
    matrices: Sequence[ConfusionMatrix], weights: Weights = "equal", seed: int | None = None
) -> Pairs:
    """Without a seed, or with very many pairs, chance levels are left out."""
    if len(matrices) < 2:
        raise MisheardError("A comparison needs at least two matrices.")
    if len(matrices) > MOST_MATRICES:
        raise MisheardError(
            f"Every pair can be compared for up to {MOST_MATRICES} matrices. "
            "Select fewer, or pool them by a factor."
        )
    aligned, alphas = align(matrices), pooling_weights(matrices, weights)
    pairs = np.column_stack(np.triu_indices(len(matrices), 1))
    delta, level, p = np.full((3, len(TESTED), len(pairs)), np.nan)
    for chunk in chunks(len(pairs), 2 * aligned.correct.size):
        shares = alphas[pairs[chunk]]
        shares /= shares.sum(axis=1, keepdims=True)
        difference = Difference(aligned.counts[pairs[chunk]], aligned.correct, shares)
        delta[:, chunk] = difference.delta_s, difference.delta_r
    has_correct = np.array([matrix.correct.any() for matrix in matrices])
    delta[:, ~has_correct[pairs].all(axis=1)] = np.nan

    notes: list[str] = []
    if seed is not None and len(matrices) > MOST_MATRICES_TESTED:
        notes.append(f"Each pair is tested only among up to {MOST_MATRICES_TESTED} matrices.")
    elif seed is not None:
        for place, pair in enumerate(tracked(pairs.tolist())):
            own = weights if isinstance(weights, str) else alphas[pair].tolist()
            chances = chance([matrices[index] for index in pair], own, seed)
            notes += chances.notes
            if chances.values:
                found = np.array([chances.values[id] for id in TESTED], dtype=float)
                level[:, place], p[:, place] = found.T
    names = [matrix.name for matrix in matrices]
    return Pairs(names, pairs[:, 0], pairs[:, 1], delta, level, p, list(dict.fromkeys(notes)))

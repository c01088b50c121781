"""Sequential information analysis (Wang and Bilger 1973): what each feature adds to the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import check_cover, classes, presented
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.information import entropy
from misheard.core.measures.measuring import NO_TRIALS, UNKNOWN_COUNT
from misheard.core.phonetics.features import feature_set

# Closer than this, two numbers of bits differ by rounding alone.
_TIE = 1e-9


@dataclass(frozen=True)
class Conditional:
    """A feature's H and T in bits, with the features chosen so far held constant."""

    entropy: float
    transmitted: float

    @property
    def relative(self) -> float:
        return min(self.transmitted / self.entropy, 1.0)


@dataclass(frozen=True)
class Iteration:
    # The feature chosen, or those that tie.
    features: tuple[str, ...]
    # What they add, taken together.
    transmitted: float
    relative: float
    # Every feature that still had information to give.
    candidates: Mapping[str, Conditional]


def sinfa(
    matrix: ConfusionMatrix, features: FeatureSet | str = "", order: Sequence[str] = ()
) -> list[Iteration]:
    """Choose the feature with the largest T/H, hold it constant, and repeat.

    The features in `order` are chosen first, in that order, unless they have nothing left to give.

    >>> counts = [[9, 1, 0, 0], [1, 9, 0, 0], [0, 0, 9, 1], [0, 0, 1, 9]]
    >>> [step.features for step in sinfa(ConfusionMatrix(counts, "ptbd", "ptbd"))]
    [('voicing',), ('place',)]
    """
    chosen_set = feature_set(features, [matrix])
    check_cover(matrix, chosen_set)
    rows = presented(matrix)
    counts = matrix.counts[rows]
    if not counts.sum() > 0:
        reason = UNKNOWN_COUNT if counts.any() else NO_TRIALS
        raise MisheardError(f"“{matrix.name}” has no SINFA: {reason}.")
    fixed = [chosen_set.features[column] for column in chosen_set.columns(order)]
    # A code for each row and then each column, so that the two sides are always grouped alike.
    codes = {
        feature: np.concatenate([by.of_rows[rows], by.of_columns])
        for feature, by in zip(chosen_set.features, classes(matrix, chosen_set), strict=True)
    }
    groups = np.zeros(sum(counts.shape), dtype=np.intp)
    iterations: list[Iteration] = []
    while candidates := _candidates(counts, groups, codes):
        chosen = [name for name in fixed if name in candidates][:1] or _best(candidates)
        finer = _crossed(groups, *(codes[name] for name in chosen))
        added = _conditional(counts, groups, finer)
        iterations.append(Iteration(tuple(chosen), added.transmitted, added.relative, candidates))
        groups, codes = finer, {name: codes[name] for name in candidates if name not in chosen}
        progress.report()
    return iterations


def _candidates(
    counts: Floats, groups: Indices, codes: Mapping[str, Indices]
) -> dict[str, Conditional]:
    found = {name: _conditional(counts, groups, _crossed(groups, by)) for name, by in codes.items()}
    return {name: bits for name, bits in found.items() if bits.entropy > _TIE}


def _best(candidates: Mapping[str, Conditional]) -> list[str]:
    most = max(bits.relative for bits in candidates.values())
    return [name for name, bits in candidates.items() if bits.relative > most - _TIE]


def _crossed(groups: Indices, *others: Indices) -> Indices:
    """A code for each combination that occurs."""
    for codes in others:
        groups = np.unique(groups * (codes.max() + 1) + codes, return_inverse=True)[1]
    return groups


def _conditional(counts: Floats, groups: Indices, finer: Indices) -> Conditional:
    """H and T of the finer grouping within the groups.

    A group's block has the cells whose stimulus and response are both in it. By the chain rule,
    the blocks' weighted mean T is the T of all blocks together less the entropy of their totals.
    """
    height = len(counts)
    totals = counts.sum(axis=1)
    left = _bits(finer[:height], totals) - _bits(groups[:height], totals)
    rows, columns = np.nonzero((groups[:height, np.newaxis] == groups[height:]) & (counts > 0))
    if not rows.size:
        return Conditional(left, 0.0)
    cells, said, heard = counts[rows, columns], finer[rows], finer[height + columns]
    together = _bits(said, cells) + _bits(heard, cells) - _bits(_crossed(said, heard), cells)
    within = max(together - _bits(groups[rows], cells), 0.0)
    return Conditional(left, within * float(cells.sum() / totals.sum()))


def _bits(codes: Indices, weights: Floats) -> float:
    return float(entropy(np.bincount(codes, weights).astype(float)))

"""Pools: sums of matrices that follow their sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from misheard.core.alignment import align
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix


@dataclass(frozen=True)
class Pool:
    """The named `members` or, if there are none, every matrix with the factor levels in `where`."""

    name: str
    members: tuple[str, ...] = ()
    where: dict[str, str] = field(default_factory=dict)

    def sources(self, matrices: Sequence[ConfusionMatrix]) -> tuple[ConfusionMatrix, ...]:
        if self.members:
            names = set(self.members)
            return tuple(matrix for matrix in matrices if matrix.name in names)
        return tuple(matrix for matrix in matrices if has_levels(matrix, self.where))


def has_levels(matrix: ConfusionMatrix, levels: Mapping[str, str]) -> bool:
    return all(matrix.factors.get(factor) == level for factor, level in levels.items())


@lru_cache(maxsize=256)
def summed(matrices: tuple[ConfusionMatrix, ...], name: str) -> ConfusionMatrix:
    """The matrices' counts added up by label. The result keeps them as its `parts`."""
    if not matrices:
        raise MisheardError(f"No matrix in the study belongs to the pool “{name}”.")
    if len({matrix.is_shares for matrix in matrices}) > 1:
        raise MisheardError(
            f"The pool “{name}” mixes counts with percentages. Give the trials per row first."
        )
    aligned = align(matrices)
    return replace(aligned.combined(aligned.counts.sum(axis=0), name), parts=matrices)

"""Pools as they would be if their listeners had been assigned to them at random."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import factorial, prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.inference.sampling import Sample, chunks, sample_of, why_not_all_trials
from misheard.core.matrix import ConfusionMatrix


@dataclass(frozen=True, eq=False)
class Listeners:
    """The parts of several pools."""

    sample: Sample
    # The pool that each part belongs to.
    pool: Indices
    # Parts of one block may change places: those of one listener who is in several pools, or
    # (block 0) those of all the listeners who are in only one.
    block: Indices
    names: NDArray[np.str_]

    @property
    def paired(self) -> bool:
        return bool(self.block.any())

    @property
    def least_p(self) -> float:
        """The smallest p that shuffling can give."""
        sizes = [np.bincount(self.pool[self.block == block]) for block in np.unique(self.block)]
        ways = prod(factorial(sum(n)) // prod(map(factorial, n)) for n in map(list, sizes))
        # When all the pools are alike in make-up, renaming them changes nothing.
        pools = int(self.pool.max()) + 1
        alike = all(len(n) == pools and len(set(n)) == 1 for n in sizes)
        return (factorial(pools) if alike else 1) / ways

    def same_listener(self, part: int) -> Bools:
        same: Bools = (self.block == self.block[part]) & (self.block > 0)
        same[part] = True
        return same

    def without(self, part: int) -> Self:
        """With every part of this part's listener left out."""
        kept = ~self.same_listener(part)
        sample = replace(self.sample, counts=self.sample.counts[kept])
        return type(self)(sample, self.pool[kept], self.block[kept], self.names[kept])

    def pooled(self, cells: Floats, pool: Indices) -> Floats:
        """Each pool's sum of the parts' cells, for assignments (…, parts)."""
        belongs = pool[..., np.newaxis, :] == np.arange(self.pool.max() + 1)[:, np.newaxis]
        sums: Floats = belongs.reshape(-1, len(cells)).astype(float) @ cells.reshape(len(cells), -1)
        return sums.reshape(*belongs.shape[:-1], *cells.shape[1:])

    def shuffled(self, cells: Floats, rng: np.random.Generator, times: int) -> Iterator[Floats]:
        """Stacks (shuffles, pools, stimuli, responses) of the pools' sums."""
        by_block = np.argsort(self.block, kind="stable")
        size = (int(self.pool.max()) + 1) * (cells[0].size + len(cells))
        for chunk in chunks(times, size):
            keys = self.block + rng.random((chunk.stop - chunk.start, len(cells)))
            pool = np.empty(keys.shape, np.intp)
            pool[:, by_block] = self.pool[np.argsort(keys, axis=1)]
            yield self.pooled(cells, pool)


def listeners_of(pools: Sequence[ConfusionMatrix]) -> Listeners | None:
    """None unless every matrix is a pool of several. Parts of one name are one listener."""
    heard = [[part for part in pool.parts if part.total > 0] for pool in pools]
    parts = [part for own in heard for part in own]
    if min(map(len, heard)) < 2 or why_not_all_trials(parts):
        return None
    pool = np.repeat(np.arange(len(pools)), list(map(len, heard)))
    names = np.array([part.name for part in parts])
    _, listener, repeats = np.unique(names, return_inverse=True, return_counts=True)
    recurs = (repeats[listener] > 1) & (names != "")
    # The pools go first so that their labels hold, even those of a part that is empty.
    sample = sample_of([*pools, *parts])
    sample = replace(sample, counts=sample.counts[len(pools) :])
    return Listeners(sample, pool, np.where(recurs, listener + 1, 0), names)

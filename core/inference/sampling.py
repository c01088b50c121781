"""What all random draws share: whole counts in a fixed order, and chunks of bounded size."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from misheard.core import progress
from misheard.core.alignment import Aligned, align
from misheard.core.arrays import Bools, Floats
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity
from misheard.core.measures.information import Stack
from misheard.core.measures.registry import MEASURES

type Counts = NDArray[np.int64]

ALPHA = 0.05
# Chunks of this many cells stay in the processor's cache, and take about a millisecond.
_CELLS_AT_A_TIME = 65_536
# numpy's hypergeometric draws stop here.
_MOST_TRIALS = 10**9 - 1


@dataclass(frozen=True, eq=False)
class Sample:
    """Aligned counts (matrices, stimuli, responses) with the labels sorted.

    Sorting makes every draw independent of the order in which the user keeps the labels.
    """

    counts: Floats
    correct: Bools
    offered: Bools
    aligned: Aligned

    def unsorted(self, cells: Floats) -> Floats:
        """One matrix's cells, back in the user's order."""
        sides = self.aligned.stimuli, self.aligned.responses
        rows, columns = (np.argsort(np.argsort(labels)) for labels in sides)
        return cells[np.ix_(rows, columns)]

    def observe(self, quantity: Quantity, cells: Floats) -> Floats:
        """The quantity for a stack of cells in this order. NaN is undefined."""
        if (record := MEASURES.get(quantity.definition.id)) is not None:
            return record.compute(Stack(cells, self.correct))
        like = self.aligned.combined(self.aligned.counts[0], "")
        each = cells.reshape(-1, *self.correct.shape)
        values = quantity.observe([like.with_cells(self.unsorted(one)) for one in each])
        return np.array(values, dtype=float).reshape(cells.shape[:-2])

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal data, whatever the matrices are called."""
        digest = hashlib.blake2b(repr(self.counts.shape).encode(), digest_size=16)
        for array in (self.counts, self.correct, self.offered):
            digest.update(array.tobytes())
        return digest.digest()


def sample_of(matrices: Sequence[ConfusionMatrix]) -> Sample:
    aligned = align(matrices)
    rows, columns = np.argsort(aligned.stimuli), np.argsort(aligned.responses)
    counts = aligned.counts.take(rows, axis=1).take(columns, axis=2)
    block = np.ix_(rows, columns)
    offered = ~aligned.not_offered[block] | counts.any(axis=0)
    return Sample(counts, aligned.correct[block], offered, aligned)


def why_not_trials(matrix: ConfusionMatrix) -> str:
    """Why the cells can't be taken as counts of trials, or "" if they can."""
    if matrix.is_shares:
        return "the table holds percentages or proportions: give the trials per row"
    if np.isnan(matrix.total):
        return "a count is unknown"
    if not matrix.is_whole:
        return "the counts are not whole numbers"
    if matrix.total > _MOST_TRIALS:
        return "there are a billion trials or more"
    return "" if matrix.total else "the matrix is empty"


def why_not_all_trials(matrices: Sequence[ConfusionMatrix]) -> str:
    for matrix in matrices:
        if reason := why_not_trials(matrix):
            return f"in “{matrix.name}”, {reason}" if matrix.name else reason
    too_many = sum(matrix.total for matrix in matrices) > _MOST_TRIALS
    return "there are a billion trials or more" if too_many else ""


def chunks(draws: int, cells_each: int, cells_at_a_time: int = _CELLS_AT_A_TIME) -> Iterator[slice]:
    """The draws in runs of bounded memory, reporting progress before each."""
    step = max(1, cells_at_a_time // cells_each)
    for start in range(0, draws, step):
        progress.report(start / draws)
        yield slice(start, min(start + step, draws))


def take(piles: Counts, wanted: Counts, rng: np.random.Generator) -> Counts:
    """So many items at random from the piles on the last axis. Unlike numpy's, it broadcasts."""
    later = piles.sum(axis=-1)
    taken = np.empty((*np.broadcast_shapes(later.shape, wanted.shape), piles.shape[-1]), np.int64)
    for index in range(piles.shape[-1]):
        later = later - piles[..., index]
        taken[..., index] = rng.hypergeometric(piles[..., index], later, wanted)
        wanted = wanted - taken[..., index]
    return taken


class Memo[T]:
    """Results by a small key. Unlike `lru_cache`, it keeps no matrix alive."""

    def __init__(self, most: int = 30_000) -> None:
        self._most = most
        self._known: dict[object, T] = {}

    def get(self, key: object, compute: Callable[[], T]) -> T:
        result = self._known.get(key)
        if result is None:
            if len(self._known) >= self._most:
                self._known.clear()
            result = self._known[key] = compute()
        return result

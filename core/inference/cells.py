"""Which confusions really differ between two matrices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.inference.chance import DEALS, TIE
from misheard.core.inference.ranks import holm
from misheard.core.inference.sampling import ALPHA, chunks, sample_of, why_not_all_trials
from misheard.core.inference.shuffling import Listeners, listeners_of
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import DEFAULT_SEED
from misheard.core.text import counted

_MOST_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class CellTests:
    """On the labels of `align`. `p` allows for the number of cells; NaN is a cell not tested."""

    p: Floats
    # What a mark means, or why no cell could be tested.
    meaning: str

    @property
    def differ(self) -> Bools:
        return self.p <= ALPHA


def differing_cells(pair: Sequence[ConfusionMatrix], seed: int = DEFAULT_SEED) -> CellTests:
    """Tests whether each error takes the same share of its stimulus's trials in both matrices.

    Fisher's exact test with Holm's adjustment. Between pools, a cell must also stand out from the
    largest differences that shuffling the listeners gives.
    """
    sample, listeners = sample_of(pair), listeners_of(pair)
    p = np.full(sample.correct.shape, np.nan)
    if reason := why_not_all_trials(pair):
        return CellTests(p, f"Cells are not tested: {reason}")
    if p.size > _MOST_CELLS:
        return CellTests(p, f"Cells are not tested: there are more than {_MOST_CELLS:,}")
    counts = sample.counts
    trials = np.broadcast_to(counts.sum(axis=2, keepdims=True), counts.shape)
    tested = ~sample.correct & counts.any(axis=0) & trials.all(axis=0)
    p[tested] = _fisher_holm(counts[:, tested], trials[:, tested])
    if listeners is not None:
        p = np.maximum(p, _by_shuffling(listeners, seed))
    allowed = counted(int(np.isfinite(p).sum()), "cell")
    allowed += ", allowing for listeners" if listeners else ""
    return CellTests(sample.unsorted(p), f"p ≤ {ALPHA}, Holm-adjusted over {allowed}")


def _fisher_holm(counts: Floats, trials: Floats) -> Floats:
    from scipy.stats import hypergeom

    def two_tailed(first: Floats, cells: slice) -> Floats:
        table = trials[:, cells].sum(axis=0), both[cells], trials[0, cells]
        tail = np.minimum(hypergeom.cdf(first, *table), hypergeom.sf(first - 1, *table))
        return np.minimum(2 * tail, 1.0)

    both = counts.sum(axis=0)
    extremes = np.maximum(both - trials[1], 0), np.minimum(both, trials[0])
    p = np.empty(len(both))
    for cells in chunks(len(both), 1, 256):
        # A cell too rare ever to be significant would only blunt the tests of the others.
        least = np.minimum(*(two_tailed(extreme[cells], cells) for extreme in extremes))
        p[cells] = np.where(least <= ALPHA, two_tailed(counts[0, cells], cells), np.nan)
    p[~np.isnan(p)] = holm(p[~np.isnan(p)])
    return p


def _by_shuffling(listeners: Listeners, seed: int) -> Floats:
    """Westfall and Young's (1993) adjustment by the largest |z| of each shuffle."""

    def z(pools: Floats) -> Floats:
        trials = np.maximum(pools.sum(axis=-1, keepdims=True), 1)
        first, second = np.moveaxis(pools / trials, -3, 0)
        return np.abs(first - second) * scale  # type: ignore[no-any-return]

    counts, wrong = listeners.sample.counts, ~listeners.sample.correct
    # Scaled by how much listeners vary, so that the cells where they do can't drown the others.
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    for block in np.unique(listeners.block):
        members = listeners.block == block
        shares[members] -= shares[members].mean(axis=0)
    spread = np.sqrt((shares**2).sum(axis=0))
    scale = wrong / np.where(spread > TIE, spread, np.inf)
    observed = z(listeners.pooled(counts, listeners.pool))
    shuffles = listeners.shuffled(counts, np.random.default_rng(seed), DEALS)
    largest = np.sort(np.hstack([z(pools).max(axis=(1, 2)) for pools in shuffles]))
    return (1 + DEALS - np.searchsorted(largest, observed - TIE)) / (1 + DEALS)

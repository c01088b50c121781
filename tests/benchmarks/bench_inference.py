"""Intervals and chance levels, against SciPy's resampling of the trials."""

from itertools import count

import numpy as np
from harness import Row, side_by_side
from scipy.stats import bootstrap, permutation_test

from misheard.core import chance, estimate
from misheard.core.inference.chance import DEALS
from misheard.core.inference.estimates import ESTIMATED
from misheard.core.measures.difference import Difference
from misheard.core.measures.information import Stack
from misheard.core.measures.registry import MEASURES
from support import published

DRAWS = 10_000
CORRECT = np.eye(16, dtype=bool)
# SciPy is quickest with batches that stay in the cache.
BATCH = 100


def trials(matrix):
    """The cell of each trial."""
    return np.repeat(np.arange(CORRECT.size), matrix.counts.ravel().astype(int))


def counts(cells):
    """Each row of trials as a matrix."""
    rows = np.atleast_2d(cells)
    offsets = np.arange(len(rows))[:, None] * CORRECT.size
    flat = np.bincount((rows + offsets).ravel(), minlength=len(rows) * CORRECT.size)
    return flat.reshape(*cells.shape[:-1], *CORRECT.shape).astype(float)


def measures(cells, axis):
    stack = Stack(counts(cells), CORRECT)
    return np.array([MEASURES[id].compute(stack) for id in ESTIMATED])


def delta(first, second, axis):
    pair = np.stack([counts(first), counts(second)], axis=-3)
    return Difference(pair, CORRECT, np.full(2, 0.5)).delta_s


def rows():
    pair = [published(f"miller-nicely-1955-snr-{snr}") for snr in ("0", "plus6")]
    data = [trials(matrix) for matrix in pair]
    # A new seed each time, or the result would come from the cache.
    seeds = count()
    times = side_by_side(
        lambda: estimate(pair[0], next(seeds), DRAWS),
        lambda: bootstrap(data[:1], measures, n_resamples=DRAWS, method="percentile", batch=BATCH),
    )
    yield Row("Intervals, 16×16, N = 4,000, 10,000 draws", "scipy.stats.bootstrap", *times, 2)
    times = side_by_side(
        lambda: chance(pair, seed=next(seeds)),
        lambda: permutation_test(data, delta, n_resamples=DEALS, batch=BATCH),
    )
    yield Row(
        "Chance level of δ, two such, 1,999 deals", "scipy.stats.permutation_test", *times, 10
    )

"""Spearman's correlation of a measure with the error rate or a numeric factor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from misheard.core.arrays import Floats, Indices
from misheard.core.inference import matching as thinning
from misheard.core.inference.ranks import Outcome, rho, signed_rank, spearman
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity
from misheard.core.measures.registry import Definition
from misheard.core.study import DEFAULT_SEED

# The smallest matrices are left out, or one of them would have all the others thinned to nothing.
_SMALLEST_SHARE = 0.1
_FEWEST_POINTS = 3


@dataclass(frozen=True)
class Correlation:
    definition: Definition
    rho: float
    p: float
    least_p: float
    points: int
    left_out: int
    matching: thinning.Matching
    # If listeners give several points each: how many do. ρ is then the mean of their own.
    within: int


def correlation(
    quantity: Quantity,
    matrices: Sequence[ConfusionMatrix],
    x: Floats,
    *,
    observed: bool = False,
    seed: int = DEFAULT_SEED,
) -> Correlation | None:
    """Matrices of one name are one listener's. None if there are too few, or nothing varies.

    Points of one listener are not independent, so then each listener's own ρ is tested against
    zero. `observed` gives the paper's plain correlation over all the points instead.
    """
    y = np.array(quantity.observe(matrices), dtype=float)
    used = np.flatnonzero(~np.isnan(x + y))
    if len(used) < _FEWEST_POINTS:
        return None
    group = [matrices[index] for index in used.tolist()]
    matching = "" if observed else thinning.matching_for(quantity, group)
    values = y[np.newaxis, used]
    if matching:
        sizes = np.array([_size(matrix, matching) for matrix in group])
        large = sizes >= np.quantile(sizes, _SMALLEST_SHARE, method="lower")
        used, group, rng = used[large], list(compress(group, large)), np.random.default_rng(seed)
        ((values, _),) = thinning.matched_values(
            quantity, [group], matching, thinning.to_the_smallest, rng
        )
    names = [matrix.name or f"\n{index}" for index, matrix in enumerate(group)]
    _, listener, repeats = np.unique(names, return_inverse=True, return_counts=True)
    recurring = not observed and (repeats > 1).any()
    tests = [_test(x[used], thinned, listener if recurring else None) for thinned in values]
    outcome, within = sorted(tests, key=lambda test: test[0].p)[len(tests) // 2]
    if np.isnan(outcome.statistic):
        return None
    numbers = outcome.statistic, outcome.p, outcome.least_p, len(used), len(matrices) - len(used)
    return Correlation(quantity.definition, *numbers, matching, within)


def _size(matrix: ConfusionMatrix, matching: thinning.Matching) -> float:
    return float(matrix.counts[~matrix.correct].sum()) if matching == "errors" else matrix.total


def _test(x: Floats, y: Floats, listener: Indices | None) -> tuple[Outcome, int]:
    kept = ~np.isnan(y)
    if listener is None:
        return spearman(x[kept], y[kept]), 0
    each = (kept & (listener == one) for one in np.unique(listener))
    own = np.array([rho(x[points], y[points]) for points in each])
    own = own[~np.isnan(own)]
    mean = float(own.mean()) if own.size else np.nan
    return signed_rank(own)._replace(statistic=mean), len(own)

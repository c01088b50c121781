"""Two-tailed rank tests, as SciPy computes them, and Holm's adjustment."""

from itertools import permutations
from math import comb, factorial
from typing import NamedTuple

import numpy as np

from misheard.core.arrays import Floats

# Values that differ by rounding alone must tie.
_DIGITS = 11
# Up to here all arrangements are counted, since an approximate p would be far off.
_MOST_SIGNS_COUNTED = 13
_MOST_ORDERS_COUNTED = 8


class Outcome(NamedTuple):
    p: float
    statistic: float
    # Positive when the first sample ranks higher, or when the two rise together.
    direction: float
    # The smallest p that so few values could give.
    least_p: float


def signed_rank(differences: Floats) -> Outcome:
    """Wilcoxon's test. Zeros are left out, and the statistic is the smaller sum of ranks."""
    from scipy.stats import rankdata, wilcoxon

    least_p = min(2.0 ** (1 - len(differences)), 1.0)
    differences = differences.round(_DIGITS)
    ranks = rankdata(np.abs(nonzero := differences[differences != 0]))
    direction = float(ranks @ np.sign(nonzero))
    if len(differences) <= _MOST_SIGNS_COUNTED or not nonzero.size:
        # SciPy counts these too, but takes a thousand times as long.
        signs = 1 - 2 * (np.arange(2 ** len(ranks))[:, np.newaxis] >> np.arange(len(ranks)) & 1)
        p = np.mean(np.abs(signs @ ranks) >= abs(direction))
    else:
        p = wilcoxon(differences).pvalue
    return Outcome(float(p), float(ranks.sum() - abs(direction)) / 2, direction, least_p)


def rank_sum(first: Floats, second: Floats) -> Outcome:
    """Mann and Whitney's test. The statistic is the first sample's U."""
    from scipy.stats import mannwhitneyu

    u, p = map(float, mannwhitneyu(first.round(_DIGITS), second.round(_DIGITS)))
    least_p = 2 / comb(len(first) + len(second), len(first))
    return Outcome(p, u, u - len(first) * len(second) / 2, least_p)


def rho(x: Floats, y: Floats) -> float:
    """Spearman's ρ; NaN when either does not vary."""
    ranks = _centred_ranks(x), _centred_ranks(y)
    spread = np.linalg.norm(ranks[0]) * np.linalg.norm(ranks[1])
    return float(ranks[0] @ ranks[1] / spread) if spread else np.nan


def spearman(x: Floats, y: Floats) -> Outcome:
    """The statistic is ρ. If either does not vary, p is 1."""
    from scipy.stats import spearmanr

    first, second, value = _centred_ranks(x), _centred_ranks(y), rho(x, y)
    if np.isnan(value):
        p = 1.0
    elif len(x) <= _MOST_ORDERS_COUNTED:
        p = np.mean(np.abs(np.array(list(permutations(first))) @ second) >= abs(first @ second))
    else:
        p = float(spearmanr(first, second).pvalue)
    return Outcome(float(p), value, value, 2 / factorial(min(len(x), 20)))


def holm(p: Floats) -> Floats:
    """Holm's (1979) adjustment of a family of p values.

    >>> holm(np.array([0.01, 0.04, 0.03])).tolist()
    [0.03, 0.06, 0.06]
    """
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def _centred_ranks(values: Floats) -> Floats:
    from scipy.stats import rankdata

    return rankdata(values.round(_DIGITS)) - (len(values) + 1) / 2

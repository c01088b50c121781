"""Over how many categories the errors are spread (van Son 1994)."""

import numpy as np

from misheard.core.arrays import Floats, ratio
from misheard.core.measures.information import Stack


def d_s(stack: Stack) -> Floats:
    """2^((G − H_ε)/ε): the effective number of error categories per stimulus."""
    return _dispersion(stack, stack.gain)


def d_r(stack: Stack) -> Floats:
    """2^((L − H_ε)/ε): the effective number of error categories per response."""
    return _dispersion(stack, stack.loss)


def w_half(stack: Stack) -> Floats:
    """The fewest error cells that hold half of the errors, the last one counted fractionally."""
    largest_first = np.sort(stack.error_cells, axis=-1)[..., ::-1]
    half = np.where(stack.errors > 0, stack.errors / 2, np.nan)[..., np.newaxis]
    still_needed = half - (np.cumsum(largest_first, axis=-1) - largest_first)
    used = np.clip(still_needed / np.where(largest_first > 0, largest_first, np.inf), 0, 1)
    return used.sum(axis=-1)


def _dispersion(stack: Stack, bits: Floats) -> Floats:
    # With several correct cells a row and very few errors, d outgrows any float.
    exponent = ratio(bits - stack.h_epsilon, stack.error_rate)
    return np.exp2(np.where(exponent < np.finfo(np.float64).maxexp, exponent, np.nan))

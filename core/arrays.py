"""Names for the arrays that pass between modules."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Bools = NDArray[np.bool_]
type Indices = NDArray[np.intp]


def ratio(numerator: Floats | float, denominator: Floats | float) -> Floats:
    """The quotient, with NaN (undefined) wherever the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def or_none(value: float) -> float | None:
    """NaN means undefined inside arrays; callers get None."""
    return float(value) if value == value else None


def stretches(flags: ArrayLike) -> list[tuple[int, int]]:
    """The first and last position of each run of true flags."""
    edges = np.flatnonzero(np.diff(np.asarray(flags, dtype=bool), prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))

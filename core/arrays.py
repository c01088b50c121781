"""Names for the arrays that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, with NaN (undefined) wherever the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def or_none(value: float) -> float | None:
    """NaN means undefined inside arrays; callers get None."""
    return float(value) if value == value else None

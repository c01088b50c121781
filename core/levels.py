"""A factor's levels as numbers, for a numeric axis."""

import re
from collections.abc import Sequence

import numpy as np

from misheard.core.arrays import Floats

_LEVEL = re.compile(r"([+-]?[0-9]+(?:[.,][0-9]+)?) ?([^0-9]*)")


def level_numbers(levels: Sequence[str]) -> Floats | None:
    """None unless the levels are different numbers, all with the same unit or none.

    >>> level_numbers(["−6 dB", "0 dB", "+6 dB"]).tolist(), level_numbers(["−6 dB", "quiet"])
    ([-6.0, 0.0, 6.0], None)
    """
    matches = [_LEVEL.fullmatch(re.sub("^[−–]", "-", level)) for level in levels]
    found = {float(match[1].replace(",", ".")): match[2] for match in matches if match}
    is_numeric = len(found) == len(levels) and len(set(found.values())) == 1
    return np.array(list(found)) if is_numeric else None

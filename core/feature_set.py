"""Phonetic features: a row for each segment, a column for each feature."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import NDArray

from misheard.core.labels import Labels
from misheard.core.table import Table
from misheard.core.text import clean_text


@dataclass(frozen=True, eq=False)
class FeatureSet(Table):
    """Values are text, any number of them a feature. An empty one is not yet filled in."""

    SIDES = ("segment", "feature")
    BLANK = ""

    values: NDArray[np.object_]
    segments: Labels = ()
    features: Labels = ()
    _: KW_ONLY
    name: str = ""

    def __post_init__(self) -> None:
        values = np.array(self.values, dtype=object)
        values.flat[:] = [clean_text(str(value)) for value in values.flat]
        self._settle_grid(values)

    def parse(self, text: str) -> str:
        return clean_text(text)

    def text(self, row: int, column: int) -> str:
        return str(self.values[row, column])

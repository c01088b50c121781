"""Phonetic features: a row for each segment, a column for each feature."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import override

import numpy as np
from numpy.typing import NDArray

from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, clean_label
from misheard.core.table import Table
from misheard.core.text import listing

_MINUS_SIGNS = frozenset("‐‑‒–—−")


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
        values.flat[:] = [self.parse(str(value)) for value in values.flat]
        self._settle_grid(values)

    @override
    def parse(self, text: str) -> str:
        """Every kind of dash is the same minus, so that no class is split unseen."""
        value = clean_label(text)
        return "-" if value in _MINUS_SIGNS else value

    @override
    def text(self, row: int, column: int) -> str:
        return str(self.values[row, column])

    @cached_property
    def doubts(self) -> list[str]:
        """Values such as Lip and lip, or 1 and 1.0, are kept apart, but are probably a slip."""
        doubts = []
        for feature, values in zip(self.features, self.values.T, strict=True):
            spellings: dict[str, list[str]] = {}
            for value in dict.fromkeys(filter(None, values)):
                key = value.casefold().removesuffix(".0").rstrip(".")
                spellings.setdefault(key, []).append(f"“{value}”")
            doubts += [
                f"{listing(alike)} count as different values of {feature}."
                for alike in spellings.values()
                if len(alike) > 1
            ]
        return doubts

    def columns(self, names: Sequence[str]) -> list[int]:
        """Where these features are. Case matters only if it has to."""
        places = {name.casefold(): place for place, name in enumerate(self.features)}
        places |= {name: place for place, name in enumerate(self.features)}
        found = [name if name in places else name.casefold() for name in names]
        if unknown := [name for name, key in zip(names, found, strict=True) if key not in places]:
            raise MisheardError(
                f"The feature set “{self.name}” has no feature called “{unknown[0]}”. "
                f"It has {listing(self.features, most=20)}."
            )
        return [places[key] for key in found]

    def costs(self) -> CostMatrix:
        """Each confusion costs the number of features on which its two segments differ.

        >>> FeatureSet([["-", "lip"], ["+", "lip"], ["+", "tip"]], "pbd").costs().costs[0].tolist()
        [0.0, 1.0, 2.0]
        """
        filled = self.values != ""
        used = filled.any(axis=1) if filled.any() else np.ones(len(filled), dtype=bool)
        segments = np.array(self.segments)
        if (unfinished := used & ~filled.all(axis=1)).any():
            raise MisheardError(f"Fill in the values of {listing(segments[unfinished])} first.")
        costs = sum(np.not_equal.outer(column, column) for column in self.values[used].T)
        labels = tuple(segments[used])
        return CostMatrix(np.asarray(costs), labels, labels, name=f"{self.name}: features missed")

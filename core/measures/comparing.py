"""`compare`: δ and its companions for two or more matrices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, override

import numpy as np

from misheard.core.alignment import Aligned, align
from misheard.core.arrays import Floats, or_none
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures import measuring
from misheard.core.measures.difference import Difference
from misheard.core.measures.registry import COMPARISONS
from misheard.core.text import marked

type Weights = Literal["equal", "trials"] | Sequence[float]


@dataclass(frozen=True, eq=False)
class Comparison:
    """The ids of `COMPARISONS` are attributes (λ as `lambda_` too). None is undefined."""

    aligned: Aligned
    weights: Floats
    values: Mapping[str, float | None]
    # Why each undefined value is so.
    undefined: Mapping[str, str]

    def __getattr__(self, id: str) -> float | None:
        if id.removesuffix("_") not in COMPARISONS:
            raise AttributeError(f"A comparison has no {id!r}. It has: {', '.join(COMPARISONS)}.")
        return self.values[id.removesuffix("_")]

    @override
    def __repr__(self) -> str:
        return f"Comparison({', '.join(f'{id}={value}' for id, value in self.values.items())})"

    @cached_property
    def pooled(self) -> ConfusionMatrix:
        """The weighted pool, scaled to the total of its sources."""
        totals = np.nansum(self.aligned.counts, axis=(1, 2))
        scale = self.weights * totals.sum() / np.where(totals > 0, totals, np.inf)
        # A scale that is 1 but for rounding must leave whole counts whole.
        scale[np.isclose(scale, 1, rtol=1e-12, atol=0)] = 1
        name = "Pooled" if (scale == 1).all() else "Pooled, weighted"
        return self.aligned.combined(np.einsum("k,ksr->sr", scale, self.aligned.counts), name)

    @property
    def notes(self) -> list[str]:
        """Warnings, as marked text."""
        lambda_, eta_stim = self.values["lambda"], self.values["eta_stim"]
        if lambda_ is None or eta_stim is None or lambda_ >= eta_stim - 1e-12:
            return []
        return [
            marked(
                "These experiments are largely incomparable (λ < η_Stim): their stimuli differ "
                "more than their confusions do."
            )
        ]


def compare(matrices: Iterable[ConfusionMatrix], weights: Weights = "equal") -> Comparison:
    """van Son's δ: the effective fraction of the errors that the matrices do not share.

    >>> a = ConfusionMatrix([[8, 2, 0], [0, 8, 2], [2, 0, 8]], "ptk", "ptk")
    >>> round(compare([a, a.transposed()]).delta_s, 9)
    1.0
    """
    given = list(matrices)
    if len(given) < 2:
        raise MisheardError("A comparison needs at least two matrices.")
    aligned = align(given)
    alphas = pooling_weights(given, weights)
    difference = Difference(aligned.counts, aligned.correct, alphas)
    values = {id: or_none(record.compute(difference).item()) for id, record in COMPARISONS.items()}
    if not all(matrix.correct.any() for matrix in given):
        values.update(delta_s=None, delta_r=None)
    undefined = {id: _reason(given) for id, value in values.items() if value is None}
    return Comparison(aligned, alphas, values, undefined)


def pooling_weights(matrices: Sequence[ConfusionMatrix], weights: Weights) -> Floats:
    """A weight for each matrix, summing to 1."""
    if not isinstance(weights, str):
        given = np.array(weights, dtype=np.float64)
        if given.shape != (len(matrices),) or not (np.isfinite(given) & (given > 0)).all():
            raise MisheardError(f"Give {len(matrices)} weights above zero, one for each matrix.")
    elif weights == "equal":
        given = np.ones(len(matrices))
    elif weights == "trials":
        for matrix in matrices:
            if matrix.is_shares or not matrix.total > 0:
                raise MisheardError(
                    f"“{matrix.name}” has no known number of trials, so it can't be weighted by "
                    "trials. Use equal weights."
                )
        given = np.array([matrix.total for matrix in matrices])
    else:
        raise MisheardError(f"Weights are “equal”, “trials” or numbers, not “{weights}”.")
    return given / given.sum()


def _reason(matrices: Sequence[ConfusionMatrix]) -> str:
    for matrix in matrices:
        if np.isnan(matrix.total):
            return f"“{matrix.name}” has a count that is unknown"
        if matrix.total == 0:
            return f"“{matrix.name}” is empty"
    for matrix in matrices:
        if not matrix.correct.any():
            return f"in “{matrix.name}”, {measuring.NO_CORRECT_CELL}"
    return measuring.NO_ERRORS

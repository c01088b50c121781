"""`measure`: the observed measures of matrices, with a reason for each that is undefined."""

from collections.abc import Iterable, Mapping
from typing import overload, override

import numpy as np

from misheard.core.arrays import or_none
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.information import Stack
from misheard.core.measures.registry import MEASURES

UNKNOWN_COUNT = "it depends on a count that is unknown"
NO_TRIALS = "the matrix is empty"
NO_CORRECT_CELL = "no cell is marked as correct"
NO_ERRORS = "there are no errors"
SHARES = "the table holds percentages or proportions, so the trials are not known"

_AT_ONCE = {id: record.compute for id, record in MEASURES.items() if not record.on_demand}
# Stacks of about this many cells stay in the processor's cache.
_CELLS_AT_A_TIME = 32_768


class Measures:
    """One matrix's measures, as attributes named by their ids. None is undefined."""

    def __init__(self, matrix: ConfusionMatrix, values: Iterable[float | None]) -> None:
        self.__dict__ = dict(zip(_AT_ONCE, values, strict=True))
        self.matrix = matrix
        if matrix.is_shares:
            self.__dict__["n"] = None

    def __getattr__(self, id: str) -> float | None:
        if id not in MEASURES:
            raise AttributeError(f"There is no measure {id!r}. There are: {', '.join(MEASURES)}.")
        stack = Stack(self.matrix.counts, self.matrix.correct)
        value = self.__dict__[id] = or_none(MEASURES[id].compute(stack).item())
        return value

    def __getitem__(self, id: str) -> float | None:
        value: float | None = getattr(self, id)
        return value

    @override
    def __repr__(self) -> str:
        return f"Measures({', '.join(f'{id}={value}' for id, value in self.as_dict().items())})"

    def as_dict(self) -> dict[str, float | None]:
        return {id: self[id] for id in MEASURES}

    @property
    def undefined(self) -> Mapping[str, str]:
        """Why each undefined measure is so."""
        return {id: _reason(self.matrix, id) for id in MEASURES if self[id] is None}


@overload
def measure(matrices: ConfusionMatrix) -> Measures: ...
@overload
def measure(matrices: Iterable[ConfusionMatrix]) -> list[Measures]: ...
def measure(matrices: ConfusionMatrix | Iterable[ConfusionMatrix]) -> Measures | list[Measures]:
    """The measures of van Son (1994) for one matrix, or a list of them for several.

    >>> measure(ConfusionMatrix([[8, 1, 1], [1, 8, 1], [1, 1, 8]], "ptk", "ptk")).error_rate
    0.2
    """
    if isinstance(matrices, ConfusionMatrix):
        stack = Stack(matrices.counts, matrices.correct)
        return Measures(matrices, [or_none(float(of(stack))) for of in _AT_ONCE.values()])
    given = list(matrices)
    alike: dict[tuple[object, ...], list[int]] = {}
    for index, matrix in enumerate(given):
        alike.setdefault((matrix.counts.shape, matrix.correct.tobytes()), []).append(index)
    results: dict[int, Measures] = {}
    for indices in alike.values():
        step = max(1, _CELLS_AT_A_TIME // given[indices[0]].counts.size)
        for start in range(0, len(indices), step):
            batch = indices[start : start + step]
            results.update(zip(batch, _measure_alike([given[i] for i in batch]), strict=True))
    return [results[index] for index in range(len(given))]


def _measure_alike(matrices: list[ConfusionMatrix]) -> list[Measures]:
    if len(matrices) == 1:
        # It may be huge, and stacking would copy it.
        return [measure(matrices[0])]
    stack = Stack(np.array([matrix.counts for matrix in matrices]), matrices[0].correct)
    values = np.array([of(stack) for of in _AT_ONCE.values()]).T
    rows = values.tolist()
    for row, column in np.argwhere(np.isnan(values)).tolist():
        rows[row][column] = None
    return list(map(Measures, matrices, rows, strict=True))


def _reason(matrix: ConfusionMatrix, id: str) -> str:
    if id == "n" and matrix.is_shares:
        return SHARES
    if not matrix.counts.any():
        return NO_TRIALS
    needs = MEASURES[id].needs
    if needs and not matrix.correct.any():
        return NO_CORRECT_CELL
    if needs == "errors" and not matrix.counts[~matrix.correct].any():
        return NO_ERRORS
    if id == "h_correct" and not matrix.counts[matrix.correct].any():
        return "there are no correct responses"
    if np.isnan(matrix.total):
        return UNKNOWN_COUNT
    if id == "relative_transmitted":
        return "there is only one stimulus, so there is nothing to transmit"
    if id in ("d_s", "d_r"):
        return "it is too large to compute: there are several correct responses and very few errors"
    return "its formula has no value for these counts"

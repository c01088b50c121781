"""Error rate and entropies of a stack of matrices (…, stimuli, responses). NaN is undefined."""

from functools import cached_property

import numpy as np

from misheard.core.arrays import Bools, Floats, Indices, ratio

_TINY = np.finfo(np.float64).tiny
# Rounding leaves this much of an entropy that is really zero.
_NO_BITS = 1e-12
_MANY_MATRICES = 100


def sum_x_log_x(weights: Floats) -> Floats:
    """Σ x·log₂ x over the last axis, with 0·log 0 = 0."""
    logs = np.maximum(weights, _TINY)
    return np.vecdot(weights, np.log2(logs, out=logs))  # type: ignore[no-any-return]


def entropy(weights: Floats) -> Floats:
    """The entropy in bits of the last axis, which need not sum to 1.

    >>> float(entropy(np.array([5.0, 5.0, 0.0])))
    1.0
    """
    return _entropy(np.einsum("...i->...", weights), sum_x_log_x(weights))


def _entropy(total: Floats, x_log_x: Floats) -> Floats:
    total = np.where(total > 0, total, np.nan)
    return np.maximum(np.log2(total) - x_log_x / total, 0.0)


class Stack:
    """Matrices that share their correct cells, with what their measures have in common.

    One matrix, a study and 10,000 random draws all go through here. Each quantity is computed
    when first asked for, and has the stack's leading shape.
    """

    def __init__(self, cells: Floats, correct: Bools) -> None:
        self.cells = cells
        self.correct = correct

    @cached_property
    def row_sums(self) -> Floats:
        return np.einsum("...sr->...s", self.cells)  # type: ignore[no-any-return]

    @cached_property
    def column_sums(self) -> Floats:
        return np.einsum("...sr->...r", self.cells)  # type: ignore[no-any-return]

    @cached_property
    def total(self) -> Floats:
        return np.einsum("...s->...", self.row_sums)  # type: ignore[no-any-return]

    @cached_property
    def error_cells(self) -> Floats:
        """The counts of the wrong cells in one axis, among any number of zeros."""
        if self.cells.size >= _MANY_MATRICES * self.correct.size:
            # Most confusions never occur, and their logarithms would take most of the time.
            seen = self._flat.reshape(-1, self.correct.size).any(axis=0) & ~self.correct.ravel()
            if 0 < seen.mean() < 0.5:
                return self._flat.compress(seen, axis=-1)
        cells = self._flat.copy()
        cells[..., self._correct_places] = 0
        return cells

    @cached_property
    def errors(self) -> Floats:
        """The number of errors. With no correct cell it is undefined, rather than everything."""
        errors: Floats = np.einsum("...i->...", self.error_cells)
        return errors if self._correct_places.size else errors * np.nan

    @cached_property
    def error_rate(self) -> Floats:
        return ratio(self.errors, self.errors + self._hits)

    @cached_property
    def h_stim(self) -> Floats:
        return _entropy(self.total, sum_x_log_x(self.row_sums))

    @cached_property
    def h_resp(self) -> Floats:
        return _entropy(self.total, sum_x_log_x(self.column_sums))

    @cached_property
    def h_cm(self) -> Floats:
        return _entropy(self.total, self._correct_x_log_x + self._error_x_log_x)

    @cached_property
    def h_epsilon(self) -> Floats:
        return entropy(np.stack((self.errors, self._hits), axis=-1))

    @property
    def h_correct(self) -> Floats:
        return _entropy(self._hits, self._correct_x_log_x)

    @property
    def h_error(self) -> Floats:
        return _entropy(self.errors, self._error_x_log_x)

    @cached_property
    def transmitted(self) -> Floats:
        return np.maximum(self.h_stim + self.h_resp - self.h_cm, 0.0)

    @property
    def relative_transmitted(self) -> Floats:
        h_stim = np.where(self.h_stim > _NO_BITS, self.h_stim, np.nan)
        return np.minimum(self.transmitted / h_stim, 1.0)

    @cached_property
    def loss(self) -> Floats:
        return np.maximum(self.h_cm - self.h_resp, 0.0)

    @cached_property
    def gain(self) -> Floats:
        return np.maximum(self.h_cm - self.h_stim, 0.0)

    @cached_property
    def _flat(self) -> Floats:
        return self.cells.reshape(*self.cells.shape[:-2], self.correct.size)

    @cached_property
    def _correct_places(self) -> Indices:
        return self.correct.ravel().nonzero()[0]

    @cached_property
    def _correct_cells(self) -> Floats:
        return self._flat.take(self._correct_places, axis=-1)

    @cached_property
    def _hits(self) -> Floats:
        return np.einsum("...i->...", self._correct_cells)  # type: ignore[no-any-return]

    @cached_property
    def _correct_x_log_x(self) -> Floats:
        return sum_x_log_x(self._correct_cells)

    @cached_property
    def _error_x_log_x(self) -> Floats:
        return sum_x_log_x(self.error_cells)

"""What confusion matrices, cost matrices and feature sets share: labelled, immutable cells."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import Field, fields, replace
from functools import cache
from typing import Any, ClassVar, Literal, Self, override

import numpy as np
from numpy.typing import NDArray

from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, checked_labels
from misheard.core.text import clean_text

Axis = Literal[0, 1]
ROWS: Literal[0] = 0
COLUMNS: Literal[1] = 1

# In a list of picks: a line that is new, rather than taken from the old table.
NEW = -1


class Table(ABC):
    """Base of a frozen dataclass whose first three fields are cells, row labels, column labels.

    Each kind names those fields in its own words. `edits` and the grid work on any kind.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    SIDES: ClassVar[tuple[str, str]] = ("stimulus", "response")
    BLANK: ClassVar[object] = 0.0
    name: str

    @abstractmethod
    def parse(self, text: str) -> object:
        """The value of a typed cell. Raises MisheardError with the reason."""

    @abstractmethod
    def text(self, row: int, column: int) -> str:
        """A cell as `parse` reads it."""

    @property
    def cells(self) -> NDArray[Any]:
        cells: NDArray[Any] = getattr(self, self._grid_fields()[0])
        return cells

    def labels(self, axis: Axis) -> Labels:
        labels: Labels = getattr(self, self._grid_fields()[1 + axis])
        return labels

    def with_cells(self, cells: NDArray[Any]) -> Self:
        return self._with_grid(cells, self.labels(ROWS), self.labels(COLUMNS))

    def rearranged(self, axis: Axis, picks: Sequence[int], labels: Sequence[str] = ()) -> Self:
        """The picked rows or columns in that order, under new labels if they are given."""
        sides = [self.labels(ROWS), self.labels(COLUMNS)]
        sides[axis] = tuple(labels) or tuple(sides[axis][pick] for pick in picks)
        return self._with_grid(
            pick_lines(self.cells, axis, picks, self.BLANK),
            *sides,
            **self._rearranged_details(axis, picks, sides[axis]),
        )

    def transposed(self) -> Self:
        return self._with_grid(
            self.cells.T, self.labels(COLUMNS), self.labels(ROWS), **self._transposed_details()
        )

    def _rearranged_details(
        self, axis: Axis, picks: Sequence[int], labels: Labels
    ) -> dict[str, Any]:
        """Other fields that must follow their rows or columns."""
        return {}

    def _transposed_details(self) -> dict[str, Any]:
        return {}

    def _settle_grid(self, cells: NDArray[Any]) -> None:
        """For `__post_init__`: keep these cells read-only, and check the labels against them."""
        if cells.ndim != 2 or not cells.size:
            raise MisheardError("A table needs at least one row and one column.")
        cells.flags.writeable = False
        names = self._grid_fields()
        # A data frame brings its labels, without which a column out of order would pass unseen.
        if hasattr(frame := self.cells, "columns") and hasattr(frame, "index"):
            for axis, own in (ROWS, frame.index), (COLUMNS, frame.columns):
                if not len(self.labels(axis)):
                    self._settle(names[1 + axis], tuple(own))
        self._settle(names[0], cells)
        self._settle("name", clean_text(self.name))
        for axis in (ROWS, COLUMNS):
            given, size, side = self.labels(axis), cells.shape[axis], self.SIDES[axis]
            labels = tuple(map(str, given if len(given) else range(1, size + 1)))
            if len(labels) != size:
                lines = ("rows", "columns")[axis]
                raise MisheardError(f"There are {len(labels)} {side} labels for {size} {lines}.")
            self._settle(names[1 + axis], checked_labels(labels, side))

    def _settle(self, field: str, value: object) -> None:
        object.__setattr__(self, field, value)

    @classmethod
    @cache
    def _grid_fields(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls)[:3])

    def _with_grid(self, *grid: object, **details: object) -> Self:
        return replace(self, **dict(zip(self._grid_fields(), grid, strict=True)), **details)

    @override
    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self)
            and all(_same(getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        )

    @override
    def __hash__(self) -> int:
        return hash((self.name, self.labels(ROWS), self.labels(COLUMNS)))


def across(axis: Axis) -> Axis:
    return COLUMNS if axis == ROWS else ROWS


def pick_lines(array: NDArray[Any], axis: int, picks: Sequence[int], blank: object) -> NDArray[Any]:
    indices = np.array(picks, dtype=np.intp)
    picked = array.take(indices, axis)
    picked.swapaxes(0, axis)[indices == NEW] = blank
    return picked


def _same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        if one.shape != other.shape:
            return False
        # Several times quicker than comparing with `equal_nan` throughout.
        differs = one != other
        return np.array_equal(one[differs], other[differs], equal_nan=one.dtype.kind == "f")
    return type(one) is type(other) and one == other

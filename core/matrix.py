"""The confusion matrix: rows are stimuli and columns are responses, everywhere."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import IntFlag
from functools import cached_property, lru_cache
from typing import Any, Literal, Self, override

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misheard.core import limits
from misheard.core.arrays import Bools, Floats, ratio
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, clean_label, match_labels
from misheard.core.numbers import cell_text, parse_cell
from misheard.core.table import NEW, ROWS, Axis, Table, pick_lines
from misheard.core.text import clean_text

# "shares" are percentages or proportions: used as printed, with no N.
Holds = Literal["counts", "shares"]

# Rows of percentages were rounded for print, so they miss 100 a little.
_SHARE_TOLERANCE = 0.03


class Mark(IntFlag):
    """What the user has said about a cell."""

    CORRECT = 1
    WRONG = 2
    NOT_OFFERED = 4


@dataclass(frozen=True, eq=False)
class ConfusionMatrix(Table):
    """Counts of each response to each stimulus. NaN is an unknown count, which is not zero.

    >>> ConfusionMatrix([[8, 2], [1, 9]], ["p", "t"], ["t", "p"]).correct.tolist()
    [[False, True], [True, False]]
    """

    counts: Floats
    stimuli: Labels = ()
    responses: Labels = ()
    _: KW_ONLY
    name: str = ""
    factors: Mapping[str, str] = field(default_factory=dict)
    # None leaves it to the cells: see `is_shares`.
    holds: Holds | None = None
    # `Mark` flags for each cell, or None when there are none.
    marks: NDArray[np.uint8] | None = None
    # The totals as the source printed them, NaN where it didn't.
    printed_row_totals: Floats | None = None
    printed_column_totals: Floats | None = None
    # The group (such as "stops") of each label that has one.
    groups: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    # What reading the file did or left out.
    notes: tuple[str, ...] = ()
    # For a pool: a matrix for each of its listeners, whose differences its intervals allow for.
    parts: tuple[ConfusionMatrix, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        self._settle_grid(_checked_counts(self.counts))
        shape = self.counts.shape
        factors = {clean_text(k): clean_text(str(v)) for k, v in self.factors.items()}
        self._settle("factors", {name: level for name, level in factors.items() if name and level})
        groups = {clean_label(label): clean_text(group) for label, group in self.groups.items()}
        labels = {*self.stimuli, *self.responses} if groups else set()
        self._settle("groups", {k: group for k, group in groups.items() if k in labels and group})
        self._settle("source", clean_text(self.source))
        self._settle("notes", tuple(map(clean_text, self.notes)))
        self._settle("marks", _optional(self.marks, shape, np.uint8))
        self._settle("printed_row_totals", _optional(self.printed_row_totals, shape[:1], float))
        self._settle(
            "printed_column_totals", _optional(self.printed_column_totals, shape[1:], float)
        )

    @cached_property
    def correct(self) -> Bools:
        """Cells whose two labels name one category, wherever they sit, unless marked otherwise."""
        by_label = correct_by_label(self.stimuli, self.responses)
        if self.marks is None:
            return by_label
        return (by_label | self.marked(Mark.CORRECT)) & ~self.marked(Mark.WRONG)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every known cell is a whole number."""
        return not (np.floor(self.counts) < self.counts).any()

    @cached_property
    def is_shares(self) -> bool:
        """Whether cells are percentages or proportions: so marked, or fractions summing to one."""
        if self.holds is not None:
            return self.holds == "shares"
        if self.is_whole:
            return False
        sums = self.row_totals[self.row_totals > 0]
        return sums.size > 0 and any(
            np.median(np.abs(sums / whole - 1)) <= _SHARE_TOLERANCE for whole in (1, 100)
        )

    @cached_property
    def row_totals(self) -> Floats:
        return np.einsum("sr->s", self.counts)  # type: ignore[no-any-return]

    @cached_property
    def column_totals(self) -> Floats:
        return np.einsum("sr->r", self.counts)  # type: ignore[no-any-return]

    @property
    def total(self) -> float:
        return float(self.row_totals.sum())

    @cached_property
    def row_shares(self) -> Floats:
        """Each row as proportions; NaN in a row that is empty or has an unknown count."""
        return ratio(self.counts, self.row_totals[:, np.newaxis])

    def totals(self, axis: Axis) -> Floats:
        return self.row_totals if axis == ROWS else self.column_totals

    def printed_totals(self, axis: Axis) -> Floats:
        printed = self.printed_row_totals if axis == ROWS else self.printed_column_totals
        return np.full(self.counts.shape[axis], np.nan) if printed is None else printed

    def with_printed_totals(self, axis: Axis, totals: Floats) -> Self:
        if axis == ROWS:
            return replace(self, printed_row_totals=totals)
        return replace(self, printed_column_totals=totals)

    def marked(self, mark: Mark) -> Bools:
        if self.marks is None:
            return np.zeros(self.counts.shape, dtype=bool)
        return (self.marks & np.uint8(mark)).astype(bool)

    def with_mark(self, mark: Mark, where: Bools) -> Self:
        """The mark on exactly these cells."""
        marks = np.zeros(self.counts.shape, np.uint8) if self.marks is None else self.marks
        return replace(self, marks=np.where(where, marks | np.uint8(mark), marks & ~np.uint8(mark)))

    def with_correct(self, correct: ArrayLike) -> Self:
        """Exactly these cells correct. Only departures from the labels are stored."""
        wanted = np.asarray(correct, dtype=bool)
        if wanted.shape != self.counts.shape:
            raise MisheardError("The table of correct cells must have the shape of the matrix.")
        by_label = correct_by_label(self.stimuli, self.responses)
        added, removed = wanted & ~by_label, by_label & ~wanted
        return self.with_mark(Mark.CORRECT, added).with_mark(Mark.WRONG, removed)

    @override
    def parse(self, text: str) -> float:
        return parse_cell(text.strip().removesuffix("%") if self.is_shares else text)

    @override
    def text(self, row: int, column: int) -> str:
        return cell_text(self.counts[row, column])

    @override
    def _rearranged_details(
        self, axis: Axis, picks: Sequence[int], labels: Labels
    ) -> dict[str, Any]:
        old = self.labels(axis)
        moved = {
            label: self.groups[old[pick]]
            for pick, label in zip(picks, labels, strict=True)
            if pick != NEW and old[pick] in self.groups
        }
        printed = "printed_row_totals" if axis == ROWS else "printed_column_totals"
        return {
            "marks": None if self.marks is None else pick_lines(self.marks, axis, picks, 0),
            printed: pick_lines(self.printed_totals(axis), 0, picks, np.nan),
            "groups": {**self.groups, **moved},
            "parts": (),
        }

    @override
    def _transposed_details(self) -> dict[str, Any]:
        return {
            "marks": None if self.marks is None else self.marks.T,
            "printed_row_totals": self.printed_column_totals,
            "printed_column_totals": self.printed_row_totals,
            "parts": tuple(part.transposed() for part in self.parts),
        }

    @cached_property
    def _hash(self) -> int:
        return hash((super().__hash__(), self.row_totals.tobytes(), self.column_totals.tobytes()))

    @override
    def __hash__(self) -> int:
        return self._hash


@lru_cache(maxsize=64)
def correct_by_label(stimuli: Labels, responses: Labels) -> Bools:
    correct = np.zeros((len(stimuli), len(responses)), dtype=bool)
    for row, column in enumerate(match_labels(stimuli, responses)):
        if column is not None:
            correct[row, column] = True
    correct.flags.writeable = False
    return correct


def _checked_counts(given: ArrayLike) -> Floats:
    try:
        counts = np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise MisheardError("The counts must be numbers, in rows of equal length.") from error
    if (counts < 0).any():
        raise MisheardError(f"A count can't be negative, but one is {np.nanmin(counts):g}.")
    limits.COUNT.check(np.fmax.reduce(counts, axis=None, initial=0))
    return counts


def _optional(given: ArrayLike | None, shape: tuple[int, ...], dtype: type) -> NDArray[Any] | None:
    """A read-only copy, or None when it says nothing, so that equal matrices compare equal."""
    if given is None:
        return None
    array: NDArray[Any] = np.array(given, dtype=dtype)
    if array.shape != shape:
        raise MisheardError("The marks and printed totals must fit the matrix.")
    array.flags.writeable = False
    return array if (~np.isnan(array) if dtype is float else array).any() else None

"""A matrix's rows and columns, merged by the values of a feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.labels import INSERTION, Labels, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.text import listing, unused_name

LEFT_OUT = -1

type Values = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class Classes:
    """The class of each row and column by one feature.

    Classes are in sorted order, so that nothing depends on the order of the matrix. The stimuli's
    come first, so the merged matrix has its correct cells on the diagonal.
    """

    names: Labels
    # LEFT_OUT for a stimulus with no value.
    of_rows: Indices
    of_columns: Indices
    knows_responses: bool

    @cached_property
    def correct(self) -> Bools:
        return np.eye(max(int(self.of_rows.max()) + 1, 1), len(self.names), dtype=bool)

    @cached_property
    def has_gaps(self) -> bool:
        return LEFT_OUT in self.of_rows

    def merged(self, cells: Floats) -> Floats:
        """A stack of matrices (…, stimuli, responses) summed into (…, classes, classes)."""
        height, width = self.correct.shape
        kept = self.of_rows != LEFT_OUT
        rows = np.equal.outer(np.arange(height), self.of_rows[kept]).astype(float)
        columns = np.equal.outer(self.of_columns, np.arange(width)).astype(float)
        known = cells[..., kept, :]
        unknown = np.isnan(known)
        merged: Floats = rows @ np.where(unknown, 0.0, known) @ columns
        if unknown.any():  # Such a count makes only its own merged cell unknown.
            merged[rows @ unknown @ columns > 0] = np.nan
        return merged


def classes(matrix: ConfusionMatrix, features: FeatureSet) -> Sequence[Classes]:
    """The classes by each feature. A response with no value is a class of its own."""
    return _coding(matrix, features).classes


def has_values(matrix: ConfusionMatrix, by: Classes) -> bool:
    """Whether this one feature can be measured."""
    return by.knows_responses and not (by.has_gaps and LEFT_OUT in by.of_rows[presented(matrix)])


def gaps(matrix: ConfusionMatrix, features: FeatureSet) -> list[str]:
    """The stimuli that were presented but lack a value for some feature."""
    lacking = (_coding(matrix, features).rows == "").any(axis=1) & presented(matrix)
    return [matrix.stimuli[row] for row in np.flatnonzero(lacking)]


def other_responses(matrix: ConfusionMatrix, features: FeatureSet) -> list[str]:
    """The responses that were given but lack a value for some feature."""
    lacking = (_coding(matrix, features).columns == "").any(axis=1) & (matrix.column_totals != 0)
    return sorted(matrix.responses[column] for column in np.flatnonzero(lacking))


def presented(matrix: ConfusionMatrix) -> Bools:
    """The rows that need feature values: not the empty ones, nor a recogniser's insertions."""
    rows: Bools = matrix.row_totals != 0
    if INSERTION in matrix.stimuli:
        rows[matrix.stimuli.index(INSERTION)] = False
    return rows


def check_cover(matrix: ConfusionMatrix, features: FeatureSet) -> None:
    """Refuse a set that leaves a stimulus without a value, or that knows none of the responses."""
    coding = _coding(matrix, features)
    blank = (coding.rows == "") & presented(matrix)[:, np.newaxis]
    if blank.any():
        lacking = gaps(matrix, features)
        unfilled = [features.features[column] for column in np.flatnonzero(blank.any(axis=0))]
        what = "values" if len(unfilled) == len(features.features) else listing(unfilled)
        raise MisheardError(
            f"The feature set “{features.name}” has no {what} for the "
            f"{'stimulus' if len(lacking) == 1 else 'stimuli'} {listing(lacking, most=30)}. "
            "Fill them in, or choose another set."
        )
    if (coding.columns == "").all():
        raise MisheardError(
            f"The feature set “{features.name}” has none of the responses "
            f"({listing(matrix.responses)}). Add them to it, or mark the correct cells."
        )


def cover_notes(matrix: ConfusionMatrix, features: FeatureSet) -> list[str]:
    """What was done with the labels that need no values."""
    rows, notes = _coding(matrix, features).rows, []
    if others := other_responses(matrix, features):
        notes.append(f"A response with no feature value is a class of its own: {listing(others)}.")
    if INSERTION in matrix.stimuli and (rows[matrix.stimuli.index(INSERTION)] == "").any():
        notes.append("Insertions have no stimulus, and are left out.")
    return [*notes, *features.doubts]


@dataclass(frozen=True, eq=False)
class _Coding:
    # The values of each stimulus and response (labels, features), "" where there is none.
    rows: Values
    columns: Values
    classes: Sequence[Classes]


def _coding(matrix: ConfusionMatrix, features: FeatureSet) -> _Coding:
    return _shared_coding(matrix.stimuli, matrix.responses, matrix.correct.tobytes(), features)


@lru_cache(maxsize=64)
def _shared_coding(stimuli: Labels, responses: Labels, cells: bytes, of: FeatureSet) -> _Coding:
    """Made once for all the matrices of a study that have these labels and correct cells."""
    correct = np.frombuffer(cells, dtype=bool).reshape(len(stimuli), len(responses))
    own_rows, own_columns = _looked_up(stimuli, of), _looked_up(responses, of)
    rows = _inherited(own_rows, own_columns, correct)
    columns = _inherited(own_columns, own_rows, correct.T)
    by_feature = [_classes(*sides, responses) for sides in zip(rows.T, columns.T, strict=True)]
    return _Coding(rows, columns, by_feature)


def _looked_up(labels: Labels, features: FeatureSet) -> Values:
    values = np.full((len(labels), len(features.features)), "", dtype=object)
    for line, segment in enumerate(match_labels(labels, features.segments)):
        if segment is not None:
            values[line] = features.values[segment]
    return values


def _inherited(values: Values, others: Values, correct: Bools) -> Values:
    """A label that the set lacks takes the values of its correct partner: “heed” those of i."""
    filled = values.copy()
    for line in np.flatnonzero((values == "").all(axis=1)):
        partners = others[correct[line]]
        if len(partners):
            filled[line] = np.where((partners == partners[0]).all(axis=0), partners[0], "")
    return filled


def _classes(rows: Values, columns: Values, responses: Labels) -> Classes:
    names = sorted(set(rows) - {""})
    names += sorted(set(columns) - {"", *names})
    places = {name: place for place, name in enumerate(names)}
    own = {}
    for response in sorted(responses[column] for column in np.flatnonzero(columns == "")):
        own[response] = len(names)
        names.append(unused_name(response, names))
    return Classes(
        tuple(names),
        np.array([places.get(value, LEFT_OUT) for value in rows]),
        np.array([places[v] if v else own[r] for v, r in zip(columns, responses, strict=True)]),
        len(own) < len(responses),
    )

"""How alike the stimuli sound, judged by the responses that they get."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats, or_none
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, clean_label, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.similarities import squares
from misheard.core.similarities.choice import choice_model
from misheard.core.text import counted, listing, marked


@dataclass(frozen=True)
class Method:
    id: str
    name: str
    # Marked text.
    meaning: str
    compute: Callable[[ConfusionMatrix], tuple[Labels, Floats, Sequence[str]]]


@dataclass(frozen=True, eq=False)
class Similarity:
    """`values` is symmetric, in the order of `labels`, with NaN where it is undefined."""

    name: str
    method: Method
    labels: Labels
    values: Floats
    notes: Sequence[str]

    def __getitem__(self, pair: tuple[str, str]) -> float | None:
        """The similarity of two labels: `similarities["p", "t"]`."""
        first, second = (match_labels((clean_label(label),), self.labels)[0] for label in pair)
        if first is None or second is None:
            raise MisheardError(f"There is no similarity between “{pair[0]}” and “{pair[1]}”.")
        return or_none(self.values[first, second])

    @property
    def why_no_distances(self) -> str:
        """Empty if there are distances to draw a map or a tree from."""
        if np.triu(self.values > 0, 1).any():
            return ""
        return (
            f"“{self.name}” has no confusions that show which sounds are close: "
            f"{self.method.name} is zero or undefined for every pair."
        )

    @cached_property
    def distances(self) -> Floats:
        """−ln of the similarity, and at least 0.

        A pair that was never confused is given half the smallest similarity of those that were.
        """
        if self.why_no_distances:
            raise MisheardError(self.why_no_distances)
        floor = self.values[self.values > 0].min() / 2
        distances = np.log(1 / np.where(self.values > 0, np.minimum(self.values, 1.0), floor))
        np.fill_diagonal(distances, 0.0)
        # Rounding keeps ties tied, in whatever order the cells were added up.
        return distances.round(12)

    @property
    def distance_notes(self) -> list[str]:
        """Where the distances depart from −ln of the similarity."""
        above = np.argwhere(np.triu(self.values > 1, 1))
        unseen = np.triu(~(self.values > 0), 1).sum()
        notes = []
        if len(above):
            pairs = listing((f"{self.labels[i]}–{self.labels[j]}" for i, j in above), most=5)
            notes.append(f"Similarity exceeds 1 for {pairs}, so the distance there is set to 0.")
        if unseen:
            notes.append(
                f"Never confused, or undefined: {counted(int(unseen), 'pair')}. Such a pair is "
                "given half the smallest similarity found."
            )
        return notes


def similarity(matrix: ConfusionMatrix, method: str = "") -> Similarity:
    """By `shepard`, `luce` or `overlap`.

    The default is Shepard's, or overlap if some stimulus has no correct response of its own.

    >>> round(similarity(ConfusionMatrix([[8, 2], [4, 6]], "pt", "pt"))["p", "t"], 6)
    0.428571
    """
    found = METHODS.get(method.casefold() or default_method([matrix]))
    if found is None:
        raise MisheardError(f"There is no similarity “{method}”. There are: {listing(METHODS)}.")
    return Similarity(matrix.name, found, *found.compute(matrix))


def default_method(matrices: Sequence[ConfusionMatrix]) -> str:
    square = all(len(squares.paired(m)[0]) == squares.measurable(m).sum() for m in matrices)
    return "shepard" if square else "overlap"


def _shepard(matrix: ConfusionMatrix) -> tuple[Labels, Floats, Sequence[str]]:
    pairs = squares.square(matrix)
    shares = pairs.shares
    # Two sounds that are confused but never identified are infinitely alike.
    with np.errstate(divide="ignore", invalid="ignore"):
        values = (shares + shares.T) / np.add.outer(shares.diagonal(), shares.diagonal())
    values[~(pairs.offered | pairs.offered.T)] = np.nan
    np.fill_diagonal(values, 1.0)
    return pairs.labels, values, pairs.notes


def _luce(matrix: ConfusionMatrix) -> tuple[Labels, Floats, Sequence[str]]:
    model = choice_model(matrix)
    return model.labels, model.similarities, model.notes


def _overlap(matrix: ConfusionMatrix) -> tuple[Labels, Floats, Sequence[str]]:
    squares.check_measurable(matrix)
    rows = np.flatnonzero(squares.measurable(matrix))
    shares = matrix.row_shares[rows]
    values = np.empty((len(rows), len(rows)))
    for row in progress.tracked(range(len(rows))):
        given = shares[row] > 0
        overlaps = np.minimum(shares[row, given], shares[row:, given]).sum(axis=1)
        values[row, row:] = values[row:, row] = np.minimum(overlaps, 1.0)
    np.fill_diagonal(values, 1.0)
    labels = tuple(matrix.stimuli[row] for row in rows)
    return labels, values, squares.unmeasurable_notes(matrix)


# fmt: off
METHODS = {method.id: method for method in (
    Method("shepard", "Shepard similarity", marked(
        "How often two sounds are taken for each other, over how often they are identified: "
        "(p_ij + p_ji) / (p_ii + p_jj)."), _shepard),
    Method("luce", "Luce similarity", marked(
        "The similarity η_ij in Luce's choice model, which allows for response biases."), _luce),
    Method("overlap", "Overlap", marked(
        "The share of their responses that two stimuli have in common: Σ min(p_ik, p_jk)."),
        _overlap),
)}
# fmt: on

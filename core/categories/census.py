"""Which categories some matrices have, however each of them spells the labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from misheard.core.labels import DELETION, INSERTION, Labels, match_labels, unite_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, ROWS, Axis
from misheard.core.text import counted

type Sides = tuple[Labels, Labels]


@dataclass(frozen=True)
class Category:
    label: str
    group: str
    # Why it matches nothing, on the other side or in some matrices. Empty if it does match.
    oddity: str


class Census:
    """The categories of some matrices in order of first appearance, under their first spelling.

    >>> Census([ConfusionMatrix([[8, 2, 1], [1, 9, 0]], ["ɡ", "k"], ["k", "g", "x"])]).labels
    ('ɡ', 'k', 'x')
    """

    def __init__(self, matrices: Sequence[ConfusionMatrix]) -> None:
        self.matrices = tuple(matrices)
        # Most matrices of a study have the same labels, so each distinct pair is worked out once.
        self._users = Counter((matrix.stimuli, matrix.responses) for matrix in matrices)
        own = [_own_categories(*sides) for sides in self._users]
        self.labels, places = unite_labels([labels for labels, _ in own])
        self._named: dict[Sides, Sides] = {
            sides: (
                tuple(self.labels[index] for index in place[: len(sides[ROWS])]),
                tuple(self.labels[place[index]] for index in columns),
            )
            for sides, (_, columns), place in zip(self._users, own, places, strict=True)
        }

    def of(self, matrix: ConfusionMatrix, axis: Axis) -> Labels:
        """The category of each row or column of one of the matrices."""
        return self._named[matrix.stimuli, matrix.responses][axis]

    def categories(self) -> list[Category]:
        groups: dict[str, str] = {}
        for matrix in self.matrices:
            for axis in (ROWS, COLUMNS) if matrix.groups else ():
                for label, category in zip(matrix.labels(axis), self.of(matrix, axis), strict=True):
                    if label in matrix.groups:
                        groups.setdefault(category, matrix.groups[label])
        users: Counter[str] = Counter()
        for sides, (rows, columns) in self._named.items():
            users.update(dict.fromkeys({*rows, *columns}, self._users[sides]))
        stimuli = {label for rows, _ in self._named.values() for label in rows}
        responses = {label for _, columns in self._named.values() for label in columns}

        def oddity(label: str) -> str:
            one_sided = (label in stimuli) != (label in responses)
            remarks = []
            if one_sided and label not in (INSERTION, DELETION):
                remarks.append("only a stimulus" if label in stimuli else "only a response")
            if users[label] < len(self.matrices):
                everywhere = counted(len(self.matrices), "matrix", "matrices")
                remarks.append(f"in {users[label]:,} of {everywhere}")
            return ", ".join(remarks)

        return [Category(label, groups.get(label, ""), oddity(label)) for label in self.labels]


@lru_cache(maxsize=256)
def _own_categories(stimuli: Labels, responses: Labels) -> tuple[Labels, tuple[int, ...]]:
    """The stimuli and then the responses that match none, with each response's place in that."""
    labels, columns = list(stimuli), []
    for response, row in zip(responses, match_labels(responses, stimuli), strict=True):
        columns.append(len(labels) if row is None else row)
        if row is None:
            labels.append(response)
    return tuple(labels), tuple(columns)

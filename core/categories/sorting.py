"""Rows and columns put in one order, which brings the correct cells to the diagonal."""

from collections.abc import Sequence

from misheard.core.categories.census import Census
from misheard.core.labels import DELETION, INSERTION
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.chart import phonetic_order
from misheard.core.table import COLUMNS, ROWS


def sort_phonetically(matrix: ConfusionMatrix) -> ConfusionMatrix:
    """In the order of the IPA chart. Labels that aren't on it follow, as they were."""
    census = Census([matrix])
    return _in_order(matrix, census, [census.labels[i] for i in phonetic_order(census.labels)])


def sort_like(matrix: ConfusionMatrix, model: ConfusionMatrix) -> ConfusionMatrix:
    """Each side as the model has it. Labels that it lacks follow, as they were.

    >>> model = ConfusionMatrix([[0, 0]], "p", "tp")
    >>> sort_like(ConfusionMatrix([[1, 2, 3]], "p", "pxt"), model).responses
    ('t', 'p', 'x')
    """
    census = Census([model, matrix])
    rows, columns = (_ranks([*census.of(model, axis), *census.labels]) for axis in (ROWS, COLUMNS))
    return _by_rank(
        matrix,
        [rows[category] for category in census.of(matrix, ROWS)],
        [columns[category] for category in census.of(matrix, COLUMNS)],
    )


def sort_by_group(matrix: ConfusionMatrix) -> ConfusionMatrix:
    """Each group's members together, the groups in order of first appearance, then the rest."""
    census = Census([matrix])
    groups: dict[str, list[str]] = {}
    for category in census.categories():
        groups.setdefault(category.group, []).append(category.label)
    rest = groups.pop("", [])
    return _in_order(
        matrix, census, [label for group in [*groups.values(), rest] for label in group]
    )


def _in_order(matrix: ConfusionMatrix, census: Census, order: Sequence[str]) -> ConfusionMatrix:
    """A response that is correct for a stimulus of another label goes with that stimulus."""
    ranks, stimuli = _ranks(order), set(census.of(matrix, ROWS))
    rows = [ranks[category] for category in census.of(matrix, ROWS)]
    columns = [
        rows[correct.argmax()] if category not in stimuli and correct.any() else ranks[category]
        for category, correct in zip(census.of(matrix, COLUMNS), matrix.correct.T, strict=True)
    ]
    return _by_rank(matrix, rows, columns)


def _ranks(order: Sequence[str]) -> dict[str, int]:
    ranks = {label: rank for rank, label in enumerate(dict.fromkeys(order))}
    return ranks | dict.fromkeys((INSERTION, DELETION), len(ranks))


def _by_rank(matrix: ConfusionMatrix, rows: list[int], columns: list[int]) -> ConfusionMatrix:
    for axis, ranks in ((ROWS, rows), (COLUMNS, columns)):
        matrix = matrix.rearranged(axis, sorted(range(len(ranks)), key=ranks.__getitem__))
    return matrix

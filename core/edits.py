"""The spreadsheet's edits, as pure functions on any table. A refused edit changes nothing."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from misheard.core import limits
from misheard.core.arrays import Bools
from misheard.core.errors import MisheardError
from misheard.core.labels import match_labels
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.table import COLUMNS, NEW, ROWS, Axis, Table, across
from misheard.core.text import counted


def fill[T: Table](table: T, where: Bools | tuple[int, int], text: str) -> T:
    """The same typed text in each of these cells."""
    cells = table.cells.copy()
    cells[where] = table.parse(text)
    return table.with_cells(cells)


def paste_block[T: Table](table: T, top: int, left: int, block: Sequence[Sequence[str]]) -> T:
    """Typed cells with their first at (top, left): all of them, or none."""
    height, width = len(block), max(map(len, block), default=0)
    room = table.cells.shape[0] - top, table.cells.shape[1] - left
    if height > room[0] or width > room[1]:
        raise MisheardError(
            f"The copied block has {counted(height, 'row')} and {counted(width, 'column')}, but "
            f"from this cell there is room for {room[0]} by {room[1]}. Start further up and left, "
            "or insert rows or columns first."
        )
    cells = table.cells.copy()
    for row, texts in enumerate(block, start=top):
        for column, text in enumerate(texts, start=left):
            try:
                cells[row, column] = table.parse(text)
            except MisheardError as error:
                where = f"row {table.labels(ROWS)[row]}, column {table.labels(COLUMNS)[column]}"
                raise MisheardError(f"Nothing was pasted. At {where}: {error}") from error
    return table.with_cells(cells)


def insert_lines[T: Table](table: T, axis: Axis, before: int, how_many: int = 1) -> T:
    """New blank rows or columns. They take the labels that only the other side has, if any."""
    labels = table.labels(axis)
    limits.LABELS.check(len(labels) + how_many)
    spare = unmatched_labels(table, across(axis))
    if len(spare) == len(table.labels(across(axis))):
        spare = []
    unused = (label for number in count(1) if (label := f"new{number}") not in labels)
    added = [*spare, *islice(unused, how_many)][:how_many]
    picks = [*range(before), *[NEW] * how_many, *range(before, len(labels))]
    return table.rearranged(axis, picks, [*labels[:before], *added, *labels[before:]])


def delete_lines[T: Table](table: T, axis: Axis, doomed: Collection[int]) -> T:
    kept = [line for line in range(table.cells.shape[axis]) if line not in doomed]
    if not kept:
        raise MisheardError(f"A table needs at least one {table.SIDES[axis]}.")
    return table.rearranged(axis, kept)


def move_lines[T: Table](table: T, axis: Axis, lines: Collection[int], to: int) -> T:
    """These rows or columns together, with the first of them ending up at position `to`."""
    others = [line for line in range(table.cells.shape[axis]) if line not in lines]
    place = max(to, 0)
    return table.rearranged(axis, [*others[:place], *sorted(lines), *others[place:]])


def relabel[T: Table](table: T, axis: Axis, line: int, label: str) -> T:
    """One row or column under another label."""
    labels = list(table.labels(axis))
    labels[line] = label
    return table.rearranged(axis, range(len(labels)), labels)


def relabel_category[T: Table](table: T, axis: Axis, line: int, label: str) -> T:
    """A row and the column of the same category renamed together, so that it stays correct.

    If the other side already has the new label, the user is correcting one side alone.
    """
    others = table.labels(across(axis))
    partner = match_labels(table.labels(axis), others)[line]
    renamed = relabel(table, axis, line, label)
    if partner is None or table.SIDES != Table.SIDES:
        return renamed
    if match_labels(renamed.labels(axis), others)[line] not in (None, partner):
        return renamed
    return relabel(renamed, across(axis), partner, label)


def unmatched_labels(table: Table, axis: Axis) -> list[str]:
    """The labels of one side that name no category of the other."""
    labels = table.labels(axis)
    partners = match_labels(labels, table.labels(across(axis)))
    return [label for label, partner in zip(labels, partners, strict=True) if partner is None]


def print_totals(
    matrix: ConfusionMatrix, axis: Axis, first: int, texts: Sequence[str]
) -> ConfusionMatrix:
    """Totals as the source prints them, from this row or column on. A blank removes one."""
    totals = matrix.printed_totals(axis).copy()
    if first + len(texts) > len(totals):
        raise MisheardError(f"From here there is room for {counted(len(totals) - first, 'total')}.")
    totals[first : first + len(texts)] = [matrix.parse(text.strip() or "?") for text in texts]
    return matrix.with_printed_totals(axis, totals)


def toggle_correct(matrix: ConfusionMatrix, where: Bools) -> ConfusionMatrix:
    """All these cells correct or, if they already are, all errors."""
    return matrix.with_correct(_toggled(matrix.correct, where))


def toggle_offered(matrix: ConfusionMatrix, where: Bools) -> ConfusionMatrix:
    """Mark these responses as not offered for their stimuli, or take that back."""
    closed = _toggled(matrix.marked(Mark.NOT_OFFERED), where)
    if (matrix.counts[closed & where] > 0).any():
        raise MisheardError("Listeners gave a response that is selected, so it was on offer.")
    return matrix.with_mark(Mark.NOT_OFFERED, closed)


def _toggled(state: Bools, where: Bools) -> Bools:
    return state & ~where if state[where].all() else state | where

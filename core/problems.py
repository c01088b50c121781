"""What is wrong or doubtful in a matrix, each with its remedy. Cheap enough for every key press."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Literal

import numpy as np

from misheard.core.categories.pairing import unpaired
from misheard.core.labels import Labels, look_alike_key, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import cell_text, show
from misheard.core.table import COLUMNS, ROWS, Axis, across
from misheard.core.text import counted, listing
from misheard.core.totals import Mend, implied_counts, mends, mismatched

# The remedies that need a decision from the user, and so a dialog.
Kind = Literal["pair_labels", "trials_per_row"]

_MOST_MENDS = 3


@dataclass(frozen=True)
class Problem:
    """With a `fix_title`, there is either a `fix` to apply or a `kind` of dialog to open."""

    message: str
    cell: tuple[int, int] | None = None
    fix_title: str = ""
    fix: Callable[[ConfusionMatrix], ConfusionMatrix] | None = None
    kind: Kind | None = None


def problems(matrix: ConfusionMatrix) -> list[Problem]:
    """The gravest first. Nothing is changed until the user asks for a fix."""
    checks = (_unmatched_stimuli, _printed_totals, _unknown_counts, _missing_trials, _case_ignored)
    return [problem for check in checks for problem in check(matrix)]


def doubts(matrix: ConfusionMatrix) -> list[str]:
    """What reading did or left out, and then the problems, for whoever reads the results."""
    return [*matrix.notes, *(problem.message for problem in problems(matrix))]


def _unmatched_stimuli(matrix: ConfusionMatrix) -> Iterator[Problem]:
    if not matrix.correct.any():
        message = (
            "No cell is correct, because no response has the label of a stimulus or is marked as "
            "its answer. The error rate and d are undefined until the labels are paired."
        )
    elif lone := unpaired(matrix, ROWS):
        noun, pronoun = ("stimulus", "it") if len(lone) == 1 else ("stimuli", "them")
        message = (
            f"No response matches the {noun} {listing(lone)}, "
            f"so every answer to {pronoun} counts as an error."
        )
    else:
        return
    yield Problem(message, fix_title="Pair labels…", kind="pair_labels")


def _printed_totals(matrix: ConfusionMatrix) -> Iterator[Problem]:
    if matrix.printed_row_totals is None and matrix.printed_column_totals is None:
        return
    off = {axis: np.flatnonzero(mismatched(matrix, axis)).tolist() for axis in (ROWS, COLUMNS)}
    for mend in mends(matrix)[:_MOST_MENDS]:
        off[ROWS].remove(mend.row)
        off[COLUMNS].remove(mend.column)
        typed, value = matrix.text(mend.row, mend.column), cell_text(mend.value)
        yield Problem(
            f"{_against_print(matrix, ROWS, mend.row).replace('row', 'Row', 1)}, and "
            f"{_against_print(matrix, COLUMNS, mend.column)}. Both would agree if "
            f"{_cell_name(matrix, mend.row, mend.column)} were {value} instead of {typed}.",
            (mend.row, mend.column),
            f"Change {typed} to {value}",
            mend.apply,
        )
    lines = [(axis, line) for axis in off for line in off[axis]]
    if not lines:
        return
    details = listing((_against_print(matrix, *line) for line in lines), most=4)
    message = f"The cells disagree with the printed totals: {details}."
    axis, line = lines[0]
    other_side_checks = np.isfinite(matrix.printed_totals(across(axis)) + matrix.total).all()
    if len(lines) > 1 or not other_side_checks:
        yield Problem(message)
        return
    yield Problem(
        f"{message} All other totals agree, so that total itself is probably misprinted.",
        fix_title=f"Change the total to {show(matrix.totals(axis)[line], 'count')}",
        fix=partial(_accept_total, axis=axis, line=line),
    )


def _unknown_counts(matrix: ConfusionMatrix) -> Iterator[Problem]:
    if not np.isnan(matrix.total):
        return
    cells = np.argwhere(np.isnan(matrix.counts))
    row, column = cells[0].tolist()
    first = _cell_name(matrix, row, column)
    which = f"The count for {first} is" if len(cells) == 1 else f"{len(cells):,} counts are"
    message = f"{which} unknown, which is not zero. Measures that need every count are undefined."
    if not (implied := implied_counts(matrix)):
        yield Problem(message, (row, column))
        return
    what = cell_text(implied[0].value) if len(cells) == 1 else counted(len(implied), "count")
    yield Problem(
        f"{message} The printed totals imply {what}.",
        (implied[0].row, implied[0].column),
        f"Fill in {what}",
        partial(_apply_all, implied),
    )


def _missing_trials(matrix: ConfusionMatrix) -> Iterator[Problem]:
    if matrix.is_shares:
        yield Problem(
            "The table holds percentages or proportions, which are used as printed. "
            "N, intervals and tests need the trials per row.",
            fix_title="Give trials per row…",
            kind="trials_per_row",
        )


def _case_ignored(matrix: ConfusionMatrix) -> Iterator[Problem]:
    if respellings := _respellings(matrix.stimuli, matrix.responses):
        pairs = listing((f"{old} with {new}" for old, new in respellings.items()), most=4)
        labels = [respellings.get(label, label) for label in matrix.responses]
        yield Problem(
            f"Responses were matched to stimuli by ignoring upper and lower case: {pairs}.",
            fix_title="Spell them alike",
            fix=lambda current: current.rearranged(COLUMNS, range(len(labels)), labels),
        )


@lru_cache(maxsize=64)
def _respellings(stimuli: Labels, responses: Labels) -> dict[str, str]:
    """The responses that differ from their stimulus in case, each with that stimulus."""
    return {
        responses[column]: stimulus
        for stimulus, column in zip(stimuli, match_labels(stimuli, responses), strict=True)
        if column is not None and look_alike_key(stimulus) != look_alike_key(responses[column])
    }


def _against_print(matrix: ConfusionMatrix, axis: Axis, line: int) -> str:
    return (
        f"{('row', 'column')[axis]} {_cited(matrix.labels(axis)[line])} adds up to "
        f"{show(matrix.totals(axis)[line], 'count')} "
        f"(printed: {show(matrix.printed_totals(axis)[line], 'count')})"
    )


def _cell_name(matrix: ConfusionMatrix, row: int, column: int) -> str:
    return f"{_cited(matrix.stimuli[row])} heard as {_cited(matrix.responses[column])}"


def _cited(label: str) -> str:
    """A speech sound goes between slashes, so that the vowel ɛ isn't read as the error rate."""
    from misheard.core.phonetics.chart import describe

    return f"/{label}/" if describe(label) else label


def _accept_total(matrix: ConfusionMatrix, axis: Axis, line: int) -> ConfusionMatrix:
    totals = matrix.printed_totals(axis).copy()
    totals[line] = matrix.totals(axis)[line]
    return matrix.with_printed_totals(axis, totals)


def _apply_all(changes: list[Mend], matrix: ConfusionMatrix) -> ConfusionMatrix:
    return reduce(lambda mended, change: change.apply(mended), changes, matrix)

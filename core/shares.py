"""Counts recovered from a table of percentages or proportions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import parse_cell, show
from misheard.core.text import counted, listing

PERHAPS_SHARES = (
    "The rows add up to about 100, and were read as counts. If they are percentages, give the "
    "trials per row (--trials-per-row), or intervals and tests will be wrong."
)

# Absorbs binary rounding, in trials.
_SLACK = 1e-6
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Recovery:
    """The matrix in counts, and whatever is doubtful about them."""

    matrix: ConfusionMatrix
    # The rows that no whole counts could have given.
    misfits: Bools
    cautions: tuple[str, ...]


def to_counts(matrix: ConfusionMatrix, trials_per_row: float | Sequence[float]) -> ConfusionMatrix:
    """The counts behind the percentages. Its notes say where they can't be whole.

    >>> to_counts(ConfusionMatrix([[83.3, 16.7], [8.3, 91.7]], "pt", "pt"), 12).counts.tolist()
    [[10.0, 2.0], [1.0, 11.0]]
    """
    return recover_counts(matrix, trials_per_row).matrix


def recover_counts(
    matrix: ConfusionMatrix, trials_per_row: float | Sequence[float], round_misfits: bool = False
) -> Recovery:
    """Each row as whole counts that round to what was printed, adding up to its trials if they can.

    A row that has no such counts stays fractional, unless `round_misfits`.
    """
    if not could_be_shares(matrix):
        raise MisheardError(
            f"“{matrix.name or 'The table'}” holds counts: its rows don't add up to 100 or 1. "
            "The trials per row apply only to percentages or proportions."
        )
    trials = _checked_trials(trials_per_row, len(matrix.stimuli))
    trials_per_unit = trials[:, np.newaxis] / whole_of(matrix)
    exact = matrix.counts * trials_per_unit
    leeway = rounding_error(matrix) * trials_per_unit + _SLACK
    lowest, highest = np.maximum(np.ceil(exact - leeway), 0), np.floor(exact + leeway)
    misfits: Bools = np.logical_or.reduce(lowest > highest, axis=1)
    counts = np.rint(exact)
    for row in range(len(trials)):
        if not misfits[row]:
            _meet_total(counts[row], exact[row], lowest[row], highest[row], trials[row])
        elif not round_misfits:
            counts[row] = exact[row].round(_MOST_DECIMALS)
    cautions = (
        *_misfit_caution(matrix, exact, lowest > highest, round_misfits),
        *_total_caution(matrix, counts.sum(axis=1), trials, ~misfits | round_misfits),
        *_precision_caution(highest - lowest),
    )
    given = listing(show(n, "count") for n in (trials if np.ptp(trials) else trials[:1]))
    origin = f"The counts were worked out from shares, with {given} trials a row."
    recovered = replace(
        matrix,
        counts=counts,
        holds="counts",
        printed_row_totals=None,
        printed_column_totals=None,
        notes=(*(note for note in matrix.notes if note != PERHAPS_SHARES), origin, *cautions),
    )
    return Recovery(recovered, misfits, cautions)


def parse_trials(text: str) -> list[float]:
    """Numbers of trials as typed or pasted, with spaces, commas or semicolons between them."""
    return [parse_cell(word) for word in re.findall(r"[^\s,;]+", text)]


def could_be_shares(matrix: ConfusionMatrix) -> bool:
    """Also true of whole numbers in rows of about 100, which only the user can tell from counts."""
    sums = matrix.row_totals[matrix.row_totals > 0]
    rounding = max(3, len(matrix.responses) / 4)
    return matrix.is_shares or (sums.size > 0 and bool(np.median(np.abs(sums - 100)) <= rounding))


def whole_of(matrix: ConfusionMatrix) -> int:
    """What a full row adds up to: 100 for percentages, 1 for proportions."""
    return 100 if np.nansum(matrix.counts, axis=1).max() > 1.5 else 1


def rounding_error(matrix: ConfusionMatrix) -> float:
    """The most that printing can have moved a cell: half of the last decimal place in use."""
    cells = np.nan_to_num(matrix.counts)
    fewest = 2 if whole_of(matrix) == 1 else 0
    for decimals in range(fewest, _MOST_DECIMALS):
        if np.abs(cells - cells.round(decimals)).max() < 1e-9:
            return 0.5 * 10.0**-decimals
    return 0.5 * 10.0**-_MOST_DECIMALS


def _checked_trials(given: float | Sequence[float], rows: int) -> Floats:
    trials = np.array(given, dtype=np.float64).ravel()
    if trials.size not in (1, rows):
        raise MisheardError(
            f"There are {trials.size} numbers of trials for {counted(rows, 'row')}. "
            "Give one number for all rows, or one for each."
        )
    if not (np.isfinite(trials) & (trials >= 1) & (trials == np.floor(trials))).all():
        raise MisheardError("The trials per row must be whole numbers, 1 or more.")
    return np.broadcast_to(trials, rows)


def _meet_total(
    counts: Floats, exact: Floats, lowest: Floats, highest: Floats, trials: float
) -> None:
    """Move counts within what printing allows until they add up. A printed zero stays zero."""
    highest = np.where(exact > 0, highest, 0)
    missing = trials - counts.sum()
    if not missing or not lowest.sum() <= trials <= highest.sum():
        return
    step = np.sign(missing)
    room = highest - counts if missing > 0 else counts - lowest
    counts += step * np.floor(room * abs(missing) / room.sum())
    has_room = counts < highest if missing > 0 else counts > lowest
    by_remainder = np.argsort(np.where(has_room, step * (counts - exact), np.inf), kind="stable")
    counts[by_remainder[: int(abs(trials - counts.sum()))]] += step


def _misfit_caution(
    matrix: ConfusionMatrix, exact: Floats, misfit_cells: Bools, rounded: bool
) -> list[str]:
    if not misfit_cells.any():
        return []
    row, column = np.argwhere(misfit_cells)[0].tolist()
    rows = listing(matrix.stimuli[i] for i in np.flatnonzero(misfit_cells.any(axis=1)))
    outcome = (
        "They were rounded all the same."
        if rounded
        else "They are kept as fractions, which give no intervals or tests."
    )
    return [
        f"The counts of {rows} can't be whole with these trials per row: "
        f"{matrix.text(row, column)} for {matrix.stimuli[row]} heard as "
        f"{matrix.responses[column]} would be {show(exact[row, column], 'count')} trials. {outcome}"
    ]


def _total_caution(
    matrix: ConfusionMatrix, sums: Floats, trials: Floats, whole: Bools
) -> list[str]:
    rows = [
        f"{matrix.stimuli[row]} ({show(sums[row], 'count')} of {show(trials[row], 'count')})"
        for row in np.flatnonzero(whole & (sums > 0) & (sums != trials))
    ]
    return [f"The counts don't add up to the trials given for {listing(rows)}."] if rows else []


def _precision_caution(spreads: Floats) -> list[str]:
    widest = np.nan_to_num(spreads).max()
    if widest < 1:
        return []
    return [
        "The table has too few decimals to fix the counts exactly: "
        f"each may be off by up to {counted(widest, 'trial')}."
    ]

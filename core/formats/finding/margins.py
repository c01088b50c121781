"""Which rows and columns at a table's edges are totals or scores, and not categories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.formats.vocabulary import (
    PERHAPS_SUMMARY,
    PERHAPS_TOTAL,
    SUMMARY,
    TOTAL,
    label_key,
)
from misheard.core.labels import clean_label

# How unlikely it must be that a line holds the sums by chance, in bits, if its label says nothing.
_TELLING = 8


@dataclass
class Side:
    """The lines of one side, by position."""

    categories: list[int]
    total: int | None = None
    # A column such as N beside percentages: the size of each row, but not its sum.
    sizes: int | None = None
    left_out: list[int] = field(default_factory=list)
    # The totals were known by their sums alone, which the user should hear of.
    by_sums_alone: bool = False


def is_summary(label: str, other_side: Sequence[str]) -> bool:
    """Whether the label is that of a score, such as % correct."""
    if label in TOTAL or (label not in SUMMARY and label not in PERHAPS_SUMMARY):
        return False
    # On both sides it is a test word, an ejective d', or a step such as 50%.
    could_be_category = label not in SUMMARY or label_key(label) == "d'" or label[0].isdigit()
    return not (could_be_category and label_key(label) in map(label_key, other_side))


def is_margin(label: str) -> bool:
    return label in TOTAL or label in PERHAPS_TOTAL or is_summary(label, ())


def end_in_sums(rows: Iterable[Sequence[str]]) -> bool:
    """Whether most of these rows of counts, which may lack their zeros, end in their total."""
    counts = [[float(cell) for cell in row if cell.isdecimal()] for row in rows]
    totals = [row[-1] for row in counts if len(row) > 1 and sum(row) == 2 * row[-1]]
    return 2 * len(totals) > len(counts) and max(totals) > 1


def split_margins(
    numbers: Floats, rows: Sequence[str], columns: Sequence[str]
) -> tuple[Side, Side]:
    """The row side and the column side. A label is empty where the table has none."""
    if not numbers[-1, -1] and np.array_equal(numbers[-1, :-1], numbers[:-1, :-1].sum(axis=0)):
        numbers = numbers.copy()
        numbers[-1, -1] = np.nan  # The grand total is often left blank.
    words = _test_words(numbers, rows, columns)
    across = _side(numbers, columns, rows, words, None)
    down = _side(
        numbers[:, across.categories].T,
        rows,
        [columns[line] for line in across.categories],
        words,
        None if across.total is None else columns[across.total],
    )
    if not any([*rows, *columns]) and len(rows) == len(columns):
        # Bare numbers that are square stay so.
        is_square = len(down.categories) == len(across.categories)
        lines = list(range(len(rows)))
        return (down, across) if is_square else (Side(lines), Side(lines))
    # A label on both sides, such as T, is a category unless both of its lines hold sums.
    for side, labels, other, others in (
        (across, columns, down, rows),
        (down, rows, across, columns),
    ):
        label = "" if side.total is None else labels[side.total]
        is_category = any(
            clean_label(others[line]) == clean_label(label) for line in other.categories
        )
        is_category &= labels.count(label) == 1
        if label and label not in TOTAL and is_category and side.total is not None:
            side.categories, side.total = sorted([*side.categories, side.total]), None
    return down, across


def _test_words(numbers: Floats, rows: Sequence[str], columns: Sequence[str]) -> set[str]:
    """Labels such as “total” whose row and column are both far too small to be totals."""

    def is_small(table: Floats, line: int) -> bool:
        rest = np.delete(table, line, axis=1)
        is_below_half = np.mean(2 * table[:, line] < np.nansum(rest, axis=1)) >= 0.5
        return bool(is_below_half and table[:, line].any())

    return {
        label
        for label in rows
        if label in TOTAL
        and label in columns
        and is_small(numbers, columns.index(label))
        and is_small(numbers.T, rows.index(label))
    }


def _side(
    numbers: Floats,
    labels: Sequence[str],
    other_side: Sequence[str],
    words: set[str],
    totals: str | None,
) -> Side:
    """For the columns of `numbers`.

    `words` are categories, whatever they look like. `totals` is the label of the other side's
    totals, if it is known to have them, which makes them likely here too.
    """
    bits = _TELLING if totals is None else 0
    others = {clean_label(label) for label in other_side}
    named = [line for line, label in enumerate(labels) if label in TOTAL and label not in words]
    lines = [line for line in range(len(labels)) if line not in named]
    side = Side(lines)
    # What follows the totals, and is no category on the other side, is a remark or a score.
    for total in named[-1:]:
        before = [line for line in lines if line < total]
        if len(before) > 1 and _evidence(numbers[:, total], numbers[:, before]) > 0:
            side.left_out = [k for k in lines if k > total and clean_label(labels[k]) not in others]
            lines[:] = [line for line in lines if line not in side.left_out]
    places = {label_key(label): line for line, label in enumerate(labels) if label}
    own_places = [places.get(label_key(label)) for label in other_side]
    own = np.array(
        [np.nan if at is None else row[at] for row, at in zip(numbers, own_places, strict=True)]
    )
    for end in (-1, -1, 0):
        is_settled = any(_share_of_sums(numbers[:, k], numbers[:, lines]) == 1 for k in named)
        if len(lines) < 3 or not len(numbers) or is_settled:
            break
        line, label = lines[end], labels[lines[end]]
        cells, rest = numbers[:, line], numbers[:, lines[1:] if end == 0 else lines[:-1]]
        is_foreign = clean_label(label) not in others
        is_likely = label in PERHAPS_TOTAL and (end or is_foreign) if label else any(labels)
        if named and not is_foreign and label:
            is_sums = False
        elif is_likely:
            fit, evidence = _share_of_sums(cells, rest), _evidence(cells, rest)
            is_sums = fit == 1 or evidence > 0 or (fit >= 0.5 and not bits)
            side.by_sums_alone |= is_sums and bool(label) and not is_foreign and evidence < bits
            is_sums |= is_foreign and _is_sizes(cells, rest, label)
        else:
            is_sums = not named and len(numbers) > 1 and _evidence(cells, rest) > bits
            is_sums |= bool(label) and label == totals and _share_of_sums(cells, rest) >= 0.5
            side.by_sums_alone |= is_sums
        if is_sums or (is_foreign and label and _is_score(cells, rest, own)):
            (named if is_sums else side.left_out).append(lines.pop(end))
    fits = {line: _share_of_sums(numbers[:, line], numbers[:, lines]) for line in named}
    for line in sorted(named, key=lambda line: (-fits[line], -line)):
        if fits[line] < 0.5 and _are_shares(numbers[:, lines]) and side.sizes is None:
            side.sizes = line
        elif side.total is None:
            side.total = line
        else:
            side.left_out.append(line)
    return side


def _agreement(line: Floats, rest: Floats) -> tuple[Floats, Bools]:
    """The line's cells that can be checked, and which of them are sums."""
    sums = rest.sum(axis=1)
    checkable = np.isfinite(line + sums) & (line + sums > 0)
    line, sums = line[checkable], sums[checkable]
    # Printed percentages miss their total a little.
    slack = 0.03 if _are_shares(rest) and line.max(initial=0) in (1, 100) else 1e-6
    return line, np.abs(line - sums) <= slack * line


def _share_of_sums(line: Floats, rest: Floats) -> float:
    are_sums = _agreement(line, rest)[1]
    return float(are_sums.mean()) if are_sums.size else 0.0


def _evidence(line: Floats, rest: Floats) -> float:
    """For the line being sums, in bits. Small counts agree by chance, and a typo costs a few."""
    cells, are_sums = _agreement(line, rest)
    if 2 * are_sums.sum() <= are_sums.size:
        return 0.0
    scale = 100 if (rest % 1 > 0).any() else 1
    return float(np.where(are_sums, np.log2(1 + scale * cells), -_TELLING / 2).sum())


def _are_shares(numbers: Floats) -> bool:
    sums = np.nansum(numbers, axis=1)
    return sums.size > 0 and any(np.median(np.abs(sums / whole - 1)) <= 0.03 for whole in (1, 100))


def _is_sizes(line: Floats, rest: Floats, label: str) -> bool:
    """Totals that don't add up: uncomputed, beside percentages, or over an incomplete table."""
    if np.isnan(line).all():
        return True
    if len(label) < 2 and label not in ("N", "n"):
        return False
    sums = np.nansum(rest, axis=1)
    beside_shares = _are_shares(rest) and not _are_shares(np.column_stack([rest, line]))
    return bool(np.mean(line >= 0.9 * sums) > 0.7 or (beside_shares and np.mean(line > 3) > 0.7))


def _is_score(line: Floats, rest: Floats, correct: Floats) -> bool:
    """Fractions beside whole counts, or each row's correct answers or errors, in any language."""
    sums = rest.sum(axis=1)
    checkable = correct < sums
    with np.errstate(all="ignore"):
        if np.mean(line % 1 > 0) > 0.5 and not (rest % 1 > 0).any():
            return True
        scores = correct, sums - correct, 100 * correct / sums, 100 - 100 * correct / sums
    # Small counts agree by chance too easily.
    is_telling = checkable.sum() > 2 and line[checkable].sum() > 20
    return bool(is_telling) and any((np.abs(line - s) <= 0.5)[checkable].all() for s in scores)

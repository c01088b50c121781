"""Which rows and columns at a table's edges are totals or scores, and not categories."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.formats.vocabulary import (
    PERHAPS_SUMMARY,
    PERHAPS_TOTAL,
    SUMMARY,
    TOTAL,
    label_key,
)
from misheard.core.labels import clean_label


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


def split_margins(
    numbers: Floats, rows: Sequence[str], columns: Sequence[str]
) -> tuple[Side, Side]:
    """The row side and the column side. A label is empty where the table has none."""
    across = _side(numbers, columns, rows)
    down = _side(numbers[:, across.categories].T, rows, [columns[c] for c in across.categories])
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


def _side(numbers: Floats, labels: Sequence[str], other_side: Sequence[str]) -> Side:
    """For the columns of `numbers`."""
    others = {clean_label(label) for label in other_side}
    named = [line for line, label in enumerate(labels) if label in TOTAL]
    lines = [line for line in range(len(labels)) if line not in named]
    side = Side(lines)
    places = {label_key(label): line for line, label in enumerate(labels) if label}
    own_places = [places.get(label_key(label)) for label in other_side]
    own = np.array(
        [np.nan if at is None else row[at] for row, at in zip(numbers, own_places, strict=True)]
    )
    for end in (-1, -1, 0):
        if len(lines) < 3:
            break
        line, label = lines[end], labels[lines[end]]
        rest = numbers[:, lines[1:] if end == 0 else lines[:-1]]
        fit = _share_of_sums(numbers[:, line], rest)
        is_foreign = clean_label(label) not in others
        if label in PERHAPS_TOTAL or (not label and any(labels)):
            is_sums = fit >= 0.5 or (is_foreign and _is_sizes(numbers[:, line], rest, label))
        else:
            is_sums = fit == 1 and len(numbers) > 2 and not named
            side.by_sums_alone |= is_sums
        is_score = is_foreign and label and _is_score(numbers[:, line], rest, own)
        if is_sums or is_score:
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


def _share_of_sums(line: Floats, rest: Floats) -> float:
    """How many of the line's cells, as a share of those that can be checked, are sums."""
    sums = rest.sum(axis=1)
    checkable = np.isfinite(line + sums) & (line + sums > 0)
    if not checkable.any():
        return 0.0
    # Printed percentages miss their total a little.
    slack = 0.03 * line if _are_shares(rest) and np.nanmax(line) in (1, 100) else 1e-6 * line
    return float((np.abs(line - sums) <= slack)[checkable].mean())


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

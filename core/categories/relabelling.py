"""Renaming, merging, dropping and grouping categories, in some matrices or a whole study."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misheard.core.categories.census import Census
from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.labels import Labels, clean_label, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.notation import NOTATIONS
from misheard.core.progress import tracked
from misheard.core.recognition.tokens import Training
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS, Axis, across
from misheard.core.text import counted, listing

# The new label of each category that changes. Those that end up alike merge; None drops one.
type NewLabels = Mapping[str, str | None]


def relabel(
    study: Study,
    new_labels: NewLabels,
    groups: Mapping[str, str] | None = None,
    only: Collection[str] = (),
) -> Study:
    """The study with these changes in every matrix, and in its costs, features and tokens.

    With `only`, just the matrices of those names change. `groups` goes by the old labels.

    >>> study = Study().add(ConfusionMatrix([[8, 2, 0], [1, 9, 0], [1, 0, 9]], "pbm", "pbm"))
    >>> relabel(study, {"p": "stop", "b": "stop"})[0].counts.tolist()
    [[20.0, 0.0], [1.0, 9.0]]
    """
    census = Census([matrix for matrix in study if not only or matrix.name in only])
    changes = _checked(new_labels, census.labels)
    edited = (_relabelled(m, census, changes, groups or {}) for m in tracked(census.matrices))
    study = study.update(*edited)
    if only:
        return study
    # What is dropped from the data does no harm in the other tables.
    renames = {label: changes.get(label) or label for label in census.labels}
    return study.update(
        *(_costs_following(costs, renames) for costs in study.costs),
        *(_features_following(features, renames) for features in study.feature_sets),
        *(_tokens_following(training, renames) for training in study.trainings),
    )


def in_ipa(labels: Iterable[str], notation: str) -> dict[str, str]:
    """New labels for `relabel`, converted from one of `NOTATIONS`."""
    convert = NOTATIONS[notation]
    return {label: convert(label) for label in labels}


def describe(census: Census, new_labels: NewLabels) -> list[str]:
    """What `relabel` would do, a sentence for each kind of change."""
    changes = _checked(new_labels, census.labels)
    lines = _Lines.of([changes.get(label, label) for label in census.labels])
    sources = {new: [census.labels[i] for i in old] for new, old in lines.members.items()}
    renamed = [f"{old[0]} → {new}" for new, old in sources.items() if old != [new] and not old[1:]]
    merged = [f"{' + '.join(old)} → {new}" for new, old in sources.items() if old[1:]]
    dropped = [label for label, new in changes.items() if new is None]
    sentences = [
        f"{verb} {listing(items, most=6)}."
        for verb, items in (("Renames", renamed), ("Merges", merged), ("Drops", dropped))
        if items
    ]
    if dropped and (lost := _trials_in(census, set(dropped))):
        sentences.append(f"That leaves out {counted(lost, 'trial')}.")
    return sentences


@dataclass(frozen=True)
class _Lines:
    """The rows or columns after a change: each new label, with the old lines that go into it."""

    members: dict[str, list[int]]

    @classmethod
    def of(cls, new_labels: Sequence[str | None]) -> _Lines:
        members: dict[str, list[int]] = {}
        for line, label in enumerate(new_labels):
            if label is not None:
                members.setdefault(label, []).append(line)
        return cls(members)

    @property
    def labels(self) -> Labels:
        return tuple(self.members)

    @property
    def kept(self) -> list[int]:
        return [line for lines in self.members.values() for line in lines]

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.array([len(lines) for lines in self.members.values()])

    def reduce(self, how: np.ufunc, array: NDArray[Any], axis: int = 0) -> NDArray[Any]:
        starts = self.sizes.cumsum() - self.sizes
        return how.reduceat(array.take(self.kept, axis), starts, axis)


def _checked(new_labels: NewLabels, labels: Labels) -> dict[str, str | None]:
    if unknown := sorted(set(new_labels).difference(labels)):
        raise MisheardError(f"There is no category {listing(unknown)}, only {listing(labels)}.")
    cleaned = {old: new and clean_label(new) for old, new in new_labels.items()}
    if blank := [old for old, new in cleaned.items() if new == ""]:
        raise MisheardError(f"The new label of {listing(blank)} is empty.")
    changes = {old: new for old, new in cleaned.items() if new != old}
    # A category that others merge into must have that one spelling on both sides.
    return {new: new for new in changes.values() if new and new in labels} | changes


def _relabelled(
    matrix: ConfusionMatrix, census: Census, changes: NewLabels, groups: Mapping[str, str]
) -> ConfusionMatrix:
    new_groups: dict[str, str] = {}
    sides = []
    for axis in (ROWS, COLUMNS):
        old = list(zip(matrix.labels(axis), census.of(matrix, axis), strict=True))
        new = [changes.get(category, label) for label, category in old]
        for (label, category), new_label in zip(old, new, strict=True):
            if new_label and (group := groups.get(category, matrix.groups.get(label))):
                new_groups.setdefault(new_label, group)
        sides.append(_Lines.of(new))
        if not sides[axis].members:
            raise MisheardError(f"That would leave “{matrix.name}” with no {matrix.SIDES[axis]}.")
    rows, columns = sides
    if matrix.is_shares and (rows.sizes > 1).any():
        raise MisheardError(
            f"“{matrix.name}” holds percentages or proportions, and rows can be added up only as "
            "counts. Give its trials per row first."
        )
    edited = _combined(matrix, rows, columns, new_groups)
    return matrix if edited == matrix else edited


def _combined(
    matrix: ConfusionMatrix, rows: _Lines, columns: _Lines, groups: Mapping[str, str]
) -> ConfusionMatrix:
    def over_blocks(how: np.ufunc, cells: NDArray[Any]) -> NDArray[Any]:
        return columns.reduce(how, rows.reduce(how, cells), COLUMNS)

    edited = replace(
        matrix,
        counts=over_blocks(np.add, matrix.counts),
        stimuli=rows.labels,
        responses=columns.labels,
        marks=matrix.marks if matrix.marks is None else over_blocks(np.bitwise_and, matrix.marks),
        printed_row_totals=_printed_totals(matrix, ROWS, rows, columns),
        printed_column_totals=_printed_totals(matrix, COLUMNS, columns, rows),
        groups=groups,
        parts=(),
    )
    if edited.is_shares != matrix.is_shares:
        edited = replace(edited, holds="shares" if matrix.is_shares else "counts")
    # What was correct stays so, even where the new labels no longer show it.
    correct = edited.correct | over_blocks(np.logical_or, matrix.correct)
    settled = edited.marks is None and (correct == edited.correct).all()
    return edited if settled else edited.with_correct(correct)


def _printed_totals(
    matrix: ConfusionMatrix, axis: Axis, lines: _Lines, others: _Lines
) -> NDArray[Any]:
    """Less the cells that are dropped, so that they still check the ones that are left."""
    dropped = np.delete(matrix.counts, others.kept, across(axis)).sum(axis=across(axis))
    return lines.reduce(np.add, matrix.printed_totals(axis) - dropped)


def _trials_in(census: Census, dropped: set[str]) -> float:
    def lost(matrix: ConfusionMatrix) -> float:
        rows, columns = ([c in dropped for c in census.of(matrix, a)] for a in (ROWS, COLUMNS))
        return float(np.nansum(matrix.counts[np.logical_or.outer(rows, columns)]))

    return sum(lost(matrix) for matrix in census.matrices if not matrix.is_shares)


def _following(labels: Labels, renames: Mapping[str, str]) -> list[str]:
    """Another table's labels after the renaming.

    If it already has a line for a label that is new to the matrices, that line is the one meant.
    """
    old = tuple(renames)
    places = match_labels(labels, old)
    spare = tuple(label for label, place in zip(labels, places, strict=True) if place is None)
    targets = tuple(dict.fromkeys(new for label, new in renames.items() if new != label))
    at_hand = zip(targets, match_labels(targets, spare), strict=True)
    wanted = {target for target, place in at_hand if place is None}
    return [
        renames[old[place]] if place is not None and renames[old[place]] in wanted else label
        for label, place in zip(labels, places, strict=True)
    ]


def _costs_following(costs: CostMatrix, renames: Mapping[str, str]) -> CostMatrix:
    """Merged categories get the mean of their costs, and nothing for confusing one another."""
    rows, columns = (_Lines.of(_following(costs.labels(a), renames)) for a in (ROWS, COLUMNS))
    sizes = np.outer(rows.sizes, columns.sizes)
    means = columns.reduce(np.add, rows.reduce(np.add, costs.costs), COLUMNS) / sizes
    edited = replace(costs, costs=means, stimuli=rows.labels, responses=columns.labels)
    return edited.with_cells(np.where(edited.correct & (sizes > 1), 0.0, means))


def _features_following(features: FeatureSet, renames: Mapping[str, str]) -> FeatureSet:
    """Merged segments keep the values that they share. The others are left to fill in."""
    rows = _Lines.of(_following(features.segments, renames))
    blocks = [features.values[lines] for lines in rows.members.values()]
    shared = [np.where((block == block[0]).all(axis=0), block[0], "") for block in blocks]
    return replace(features, values=np.array(shared, dtype=object), segments=rows.labels)


def _tokens_following(training: Training, renames: Mapping[str, str]) -> Training:
    if training.label not in training.columns:
        return training
    column = training.columns[training.label]
    cleaned = {text: clean_label(text) for text in dict.fromkeys(column)}
    classes = tuple(dict.fromkeys(cleaned.values()))
    changed = {
        old: new
        for old, new in zip(classes, _following(classes, renames), strict=True)
        if new != old
    }
    relabelled = tuple(changed.get(cleaned[text], text) for text in column)
    return replace(training, columns={**training.columns, training.label: relabelled})

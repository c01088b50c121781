"""Stimuli and responses that match nothing, and pairing them."""

from collections.abc import Mapping

import numpy as np

from misheard.core.labels import DELETION, INSERTION, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.table import COLUMNS, NEW, ROWS, Axis, across

_GAPS = {ROWS: INSERTION, COLUMNS: DELETION}


def unpaired(matrix: ConfusionMatrix, axis: Axis) -> list[str]:
    """One side's labels that match none of the other, and that have no cell marked as correct."""
    labels = matrix.labels(axis)
    partners = match_labels(labels, matrix.labels(across(axis)))
    return [
        labels[line]
        for line in np.flatnonzero(~matrix.correct.any(axis=across(axis))).tolist()
        if partners[line] is None and labels[line] != _GAPS[axis]
    ]


def suggest_pairs(matrix: ConfusionMatrix) -> dict[str, str]:
    """A response for each unpaired stimulus that has an obvious one: by case, or else by order."""
    stimuli, responses = unpaired(matrix, ROWS), unpaired(matrix, COLUMNS)
    folded = {response.casefold(): response for response in responses}
    pairs = {s: folded.pop(s.casefold()) for s in stimuli if s.casefold() in folded}
    stimuli = [stimulus for stimulus in stimuli if stimulus not in pairs]
    responses = [response for response in responses if response not in pairs.values()]
    in_order = zip(stimuli, responses, strict=True) if len(stimuli) == len(responses) else ()
    return pairs | dict(in_order)


def pair(matrix: ConfusionMatrix, pairs: Mapping[str, str], rename: bool) -> ConfusionMatrix:
    """Each unpaired stimulus in `pairs` with that response as its correct one.

    With `rename`, a response that matched nothing takes the label of its (first) stimulus.
    Pairs that this matrix doesn't have are passed over.

    >>> pair(ConfusionMatrix([[8, 2]], ["i"], ["heed", "hid"]), {"i": "heed"}, True).responses
    ('i', 'hid')
    """
    correct, labels = matrix.correct.copy(), list(matrix.responses)
    free = set(unpaired(matrix, COLUMNS))
    for stimulus in unpaired(matrix, ROWS):
        if (response := pairs.get(stimulus)) in matrix.responses:
            column = matrix.responses.index(response)
            correct[matrix.stimuli.index(stimulus), column] = True
            if rename and labels[column] in free:
                labels[column] = stimulus
    if (correct == matrix.correct).all():
        return matrix
    return matrix.rearranged(COLUMNS, range(len(labels)), labels).with_correct(correct)


def with_insertions_and_deletions(matrix: ConfusionMatrix) -> ConfusionMatrix:
    """A last row `Ins` and a last column `Del`, where there are none yet. They hold errors."""
    correct = matrix.correct
    for axis in (ROWS, COLUMNS):
        labels = matrix.labels(axis)
        if _GAPS[axis] not in labels:
            matrix = matrix.rearranged(axis, [*range(len(labels)), NEW], [*labels, _GAPS[axis]])
    added = np.subtract(matrix.counts.shape, correct.shape)
    return matrix.with_correct(np.pad(correct, [(0, lines) for lines in added]))

"""Feature sets as users keep them: the segments down the side, or across the top."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.cells import about
from misheard.core.formats.plain_table import plain_table, sheet_about
from misheard.core.formats.sheet import Sheet
from misheard.core.formats.sources import open_source
from misheard.core.labels import Labels, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.chart import describe


def read_features(
    path: str | os.PathLike[str], matrices: Iterable[ConfusionMatrix] = ()
) -> FeatureSet:
    """A spreadsheet, text file or saved study. The matrices' labels tell which side is which."""
    file = Path(path)
    source = open_source(file)
    with about(file.name):
        if source.study is not None:
            return source.study.require(FeatureSet)
        return features_in(source.sheets, matrices, file.stem)


def features_in(
    sheets: Sequence[Sheet], matrices: Iterable[ConfusionMatrix], name: str
) -> FeatureSet:
    """The one sheet that is a table of features, or the one called so."""
    sides = {side for matrix in matrices for side in (matrix.stimuli, matrix.responses)}
    header, *body = plain_table(sheet_about("feature", sheets).rows)
    if not body:
        raise MisheardError(
            "No table of features was found. It needs a row for each segment and a column for "
            "each feature, or the other way round."
        )
    values = np.array([line[1:] for line in body])
    table = FeatureSet(values, tuple(line[0] for line in body), tuple(header[1:]), name=name)
    rows, columns = (_evidence(labels, sides) for labels in (table.segments, table.features))
    if len(table.features) > 1 and _are_alike(table.segments, table.features):
        raise MisheardError(
            "It has the same labels on both sides, like a confusion matrix. A feature set has "
            "segments on one side and features on the other."
        )
    across = columns > rows or (columns == rows and re.match("(?i)feat", header[0]))
    return table.transposed() if across else table


def _evidence(labels: Labels, sides: Iterable[Labels]) -> tuple[int, float]:
    """That these are the segments: how many the matrices have, then how many are IPA."""
    known = max(
        (sum(p is not None for p in match_labels(labels, side)) for side in sides), default=0
    )
    return known, sum(describe(label) is not None for label in labels) / len(labels)


def _are_alike(labels: Labels, others: Labels) -> bool:
    return None not in match_labels(labels, others) and not labels[0].isdigit()

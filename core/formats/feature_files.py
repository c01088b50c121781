"""Feature sets as users keep them: the segments down the side, or across the top."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats import study_file
from misheard.core.formats.cells import about, read_cells
from misheard.core.formats.sheet import Grid, Sheet, Unusable
from misheard.core.formats.tidy import unguarded
from misheard.core.formats.workbook.reader import read_workbook
from misheard.core.labels import Labels, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.chart import describe


def read_features(
    path: str | os.PathLike[str], matrices: Iterable[ConfusionMatrix] = ()
) -> FeatureSet:
    """A spreadsheet, text file or saved study. The matrices' labels tell which side is which."""
    file = Path(path)
    if file.suffix.lower() == study_file.SUFFIX:
        return study_file.load(file).require(FeatureSet)
    sheets = read_cells(file)
    with about(file.name):
        if (study := read_workbook(sheets)) is not None:
            return study.require(FeatureSet)
        return features_in(sheets, matrices, file.stem)


def features_in(
    sheets: Sequence[Sheet], matrices: Iterable[ConfusionMatrix], name: str
) -> FeatureSet:
    """The one sheet that is a table of features, or the one called so."""
    sides = {side for matrix in matrices for side in (matrix.stimuli, matrix.responses)}
    filled = [sheet for sheet in sheets if any(map(any, sheet.rows))]
    if len(filled) > 1:
        filled = [sheet for sheet in filled if "feature" in sheet.name.lower()]
        if len(filled) != 1:
            raise MisheardError(
                "It has several sheets. Call the one with the features “Features”, or save it as "
                "a file of its own."
            )
    corner, table = _table(filled[0].rows if filled else [], name)
    rows, columns = (_evidence(labels, sides) for labels in (table.segments, table.features))
    if len(table.features) > 1 and _are_alike(table.segments, table.features):
        raise MisheardError(
            "It has the same labels on both sides, like a confusion matrix. A feature set has "
            "segments on one side and features on the other."
        )
    across = columns > rows or (columns == rows and re.match("(?i)feat", corner))
    return table.transposed() if across else table


def _table(grid: Grid, name: str) -> tuple[str, FeatureSet]:
    """The corner cell and the table as it lies, without titles above it or remarks below."""
    lines = _without_empty_columns([line for line in grid if any(line)])
    wide = [index for index, line in enumerate(lines) if set(line[1:]) - {"", line[0]}]
    if len(wide) < 2:
        raise MisheardError(
            "No table of features was found. It needs a row for each segment and a column for "
            "each feature, or the other way round."
        )
    end = max(index for index, line in enumerate(lines) if any(line[1:])) + 1
    cells = _without_empty_columns(lines[wide[0] : end])
    header, *body = ([_text(cell) for cell in line] for line in cells)
    if header[0] and not header[-1]:  # R writes no corner cell.
        header = ["", *header[:-1]]
    values = np.array([line[1:] for line in body])
    return header[0], FeatureSet(
        values, tuple(line[0] for line in body), tuple(header[1:]), name=name
    )


def _without_empty_columns(lines: Grid) -> Grid:
    used = [any(column) for column in zip(*lines, strict=True)]
    return [list(compress(line, used)) for line in lines]


def _text(cell: str) -> str:
    if isinstance(cell, Unusable):
        raise MisheardError(f"The cell “{cell}” {cell.why}.")
    return unguarded(cell)


def _evidence(labels: Labels, sides: Iterable[Labels]) -> tuple[int, float]:
    """That these are the segments: how many the matrices have, then how many are IPA."""
    known = max(
        (sum(p is not None for p in match_labels(labels, side)) for side in sides), default=0
    )
    return known, sum(describe(label) is not None for label in labels) / len(labels)


def _are_alike(labels: Labels, others: Labels) -> bool:
    return None not in match_labels(labels, others) and not labels[0].isdigit()

"""From files to a study."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about
from misheard.core.formats.interpreting import Reading, Result, interpret
from misheard.core.formats.logs import shared_labels
from misheard.core.formats.options import ReadOptions, named_like, passes
from misheard.core.formats.sources import PASTED, Paths, Source, files_in, open_source
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Study
from misheard.core.table import COLUMNS, ROWS
from misheard.core.text import listing


def read(paths: Paths, **options: Any) -> Study:
    """The matrices in a file, in several files or in a folder.

    The options are those of the command line, such as `by="listener"`, `where={"block": "test"}`
    or `map={"f": "p"}`. See `ReadOptions`.
    """
    return read_files(paths, ReadOptions.given(**options))


def read_files(paths: Paths, options: ReadOptions) -> Study:
    """All or nothing: a file that can't be read is refused by name."""
    files = files_in(paths)
    readings = []
    cells = matrices = 0
    for file in progress.tracked(files):
        source = open_source(file)
        with about(source.name):
            # Only the counts are kept, so that a batch needs the memory of one file.
            readings.append(interpret(source, options).without_cells())
        cells, matrices = cells + readings[-1].cells, matrices + readings[-1].matrices
        limits.MATRICES.check(matrices)
        limits.CELLS.check(cells)
    studies = []
    for reading, labels in zip(readings, labels_for(readings), strict=True):
        with about(reading.source.name):
            studies.append(finish(reading, labels, options))
    return join([reading.source for reading in readings], studies, options)


def labels_for(readings: Sequence[Reading]) -> list[list[tuple[Labels, Labels]]]:
    """For each reading, the labels of each of its logs, shared across the batch."""
    logs = [[result.log for result in reading.results if result.log] for reading in readings]
    labels = iter(shared_labels([log for own in logs for log in own]))
    return [[next(labels) for _ in own] for own in logs]


def finish(reading: Reading, labels: list[tuple[Labels, Labels]], options: ReadOptions) -> Study:
    """One source's matrices, named, filtered and adjusted as the options ask."""
    source, sides = reading.source, iter(labels)
    study = Study() if reading.study is None else reading.study
    given = [_adjusted(_as_given(matrix, reading, options), options) for matrix in study]
    made = []
    for result in reading.results:
        found = result.log.matrices(*next(sides)) if result.log else result.matrices
        for matrix in found:
            name = _name(source, result, matrix, len(reading.results) > 1 or bool(options.sheet))
            factors = {**result.factors, **matrix.factors}
            notes = (*matrix.notes, *reading.notes)
            made.append(
                _adjusted(replace(matrix, name=name, factors=factors, notes=notes), options)
            )
    study = replace(study, matrices=()).add(*given, *made) if given or made else study
    study = _with_spelling_notes(study)
    return study.remove(*(matrix for matrix in study if not _is_wanted(matrix, options)))


def join(sources: Sequence[Source], studies: Sequence[Study], options: ReadOptions) -> Study:
    """The batch as one study. Refused if a factor or filter that was asked for applies nowhere."""
    clashes = Counter(matrix.name for study in studies for matrix in study)
    has_folders = len({source.path.parent for source in sources if source.path}) > 1
    whole = Study()
    loose: list[ConfusionMatrix] = []
    for source, study in zip(sources, studies, strict=True):
        if study != Study(study.matrices):
            whole, loose = whole.add(*loose).join(study), []
            continue
        folder = source.path.absolute().parent.name if source.path else ""
        loose += [
            replace(m, name=f"{folder}, {m.name}") if clashes[m.name] > 1 and has_folders else m
            for m in study
        ]
    whole = whole.add(*loose)
    if not whole.matrices and options.where:
        raise MisheardError(f"No matrix has {listing(map(str, options.where))} (--where).")
    for name in options.by:
        if name not in whole.factors:
            known = f"The factors are {listing(whole.factors)}." if whole.factors else ""
            advice = known or "Factors come from columns, or from file names (--file-pattern)."
            raise MisheardError(f"There is no factor “{name}”. {advice}")
    return _in_counts(whole, options.trials_per_row) if options.trials_per_row else whole


def _name(source: Source, result: Result, matrix: ConfusionMatrix, has_sheets: bool) -> str:
    """The file's stem, the sheet, the title and the levels. It is the same in any batch."""
    stem = source.path.stem if source.path and not source.has_named_parts else ""
    sheet = result.sheet_name if has_sheets or source.has_named_parts else ""
    outer = [level for level in result.factors.values() if level not in stem + sheet]
    parts = dict.fromkeys(filter(None, [*outer, stem, sheet, matrix.name]))
    return ", ".join([*parts, *matrix.factors.values()]) or PASTED


def _as_given(matrix: ConfusionMatrix, reading: Reading, options: ReadOptions) -> ConfusionMatrix:
    """A matrix that was stored as one, with the factors spelled as the user spells them."""
    factors = {**reading.factors_of(matrix.name), **matrix.factors}
    factors = {named_like(name, options.by) or name: level for name, level in factors.items()}
    name = matrix.name or (reading.source.path.stem if reading.source.path else PASTED)
    matrix = replace(matrix, name=name, factors=factors, holds=options.holds or matrix.holds)
    return options.mapped(matrix.transposed() if options.transpose else matrix)


def _adjusted(matrix: ConfusionMatrix, options: ReadOptions) -> ConfusionMatrix:
    if options.labels:
        from misheard.core.phonetics import notation

        convert = getattr(notation, f"from_{options.labels.replace('-', '')}")
        for axis in (ROWS, COLUMNS):
            labels = matrix.labels(axis)
            matrix = matrix.rearranged(
                axis, range(len(labels)), [convert(label) for label in labels]
            )
    if options.correct == "diagonal":
        matrix = matrix.with_correct(np.eye(*matrix.counts.shape, dtype=bool))
    return matrix


def _with_spelling_notes(study: Study) -> Study:
    """Levels such as Quiet and quiet are kept apart, but are probably a slip."""
    for factor, levels in study.factors.items():
        spellings: dict[str, list[str]] = {}
        for level in levels:
            spellings.setdefault(level.casefold().rstrip("."), []).append(level)
        for alike in (alike for alike in spellings.values() if len(alike) > 1):
            note = f"The levels {listing(alike)} of “{factor}” differ only in spelling."
            noted = (m for m in study if m.factors.get(factor) in alike)
            study = study.update(*(replace(m, notes=(*m.notes, note)) for m in noted))
    return study


def _is_wanted(matrix: ConfusionMatrix, options: ReadOptions) -> bool:
    """A log has already filtered on its columns, which are not among its matrices' factors."""
    return all(
        passes([rule for rule in options.where if named_like(rule.column, [name])], level)
        for name, level in matrix.factors.items()
    )


def _in_counts(study: Study, trials: tuple[int, ...]) -> Study:
    from misheard.core.shares import could_be_shares, to_counts

    # With no table of shares at all, `to_counts` says why the option doesn't apply.
    certain = [matrix for matrix in study if matrix.is_shares]
    shares = certain or [*filter(could_be_shares, study)] or study.matrices[:1]
    return study.update(*(to_counts(matrix, trials) for matrix in shares))

"""A table of tokens turned into numbers, classes and folds."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from misheard.core.arrays import Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.labels import Labels, checked_labels, clean_label
from misheard.core.numbers import is_cell_mark, is_printed_number, read_numbers
from misheard.core.recognition.tokens import Training
from misheard.core.text import counted, listing

FOLDS = 5

_NO_NUMBER = {"--undefined--", "undefined", "none", "null", "#n/a"}
_NO_NAME = ("", "NA")
_LABEL_NAMES = re.compile(r"vowel|phone(me)?|label|segment|class|category|ipa|tone", re.IGNORECASE)
_SPEAKER_NAMES = re.compile(r"(speaker|talker|subject|participant|spkr?).{0,3}", re.IGNORECASE)
_ACOUSTIC_NAMES = re.compile(r"f\d|dur|vot|cog|mfcc", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Tokens:
    """The complete rows. `values` is (tokens, measurements), as the classifier sees them."""

    values: Floats
    classes: Indices
    labels: Labels
    folds: Indices
    left_out: int
    notes: tuple[str, ...]


@lru_cache(maxsize=4)
def prepare(training: Training) -> Tokens:
    """Refuses choices that can't be trained on, saying what to change."""
    _check_choices(training)
    named = [training.label, *filter(None, [training.speaker])]
    numbers = read_numbers(cell for name in training.using for cell in _cells(training, name))
    values = np.column_stack([_measurement(training, name, numbers) for name in training.using])
    names = np.array([_cells(training, column) for column in named], dtype=object).T
    missing = np.column_stack([np.isnan(values), np.isin(names, _NO_NAME)])
    kept = ~missing.any(axis=1)
    notes = []
    if left_out := int((~kept).sum()):
        gaps = zip([*training.using, *named], missing.sum(axis=0), strict=True)
        notes.append(
            f"Left out: {counted(left_out, 'row')} of {len(values):,} with a missing value "
            f"({listing(f'{count:,} in {column}' for column, count in gaps if count)})."
        )
    texts = list(map(clean_label, names[kept, 0]))
    labels = checked_labels(tuple(dict.fromkeys(texts)), "class")
    if len(labels) < 2:
        problem = f"The column “{training.label}” needs two or more classes with complete rows."
        raise MisheardError(" ".join([problem, *notes]))
    classes, values = _places(texts, labels), values[kept]
    if training.speaker:
        speakers = _ranks(names[kept, 1].tolist())
        if not speakers.any():
            raise MisheardError(
                f"The column “{training.speaker}” has one speaker, so none can be held out. "
                "Train without it."
            )
        folds = speakers % FOLDS
        if training.normalise:
            values = _z_scores(values, speakers)
    else:
        folds = np.argsort(np.argsort(classes, kind="stable")) % FOLDS
        notes.append("With no speaker column, a speaker may be in both training and test tokens.")
    for column, spread in zip(training.using, np.ptp(values, axis=0), strict=True):
        if not spread:
            raise MisheardError(f"“{column}” never varies, so it can't tell classes apart.")
    return Tokens(values, classes, labels, folds, left_out, tuple(notes))


def numeric_columns(training: Training) -> list[str]:
    """The columns that could be measurements, going by their first rows."""
    return [
        name for name, cells in training.columns.items() if any(map(is_printed_number, cells[:200]))
    ]


def with_likely_choices(training: Training) -> Training:
    """The label, speaker and measurements that the columns' names suggest."""
    columns, numeric = training.columns, numeric_columns(training)
    speaker = next(filter(_SPEAKER_NAMES.fullmatch, columns), "")
    words = [name for name in columns if name not in numeric and name != speaker]
    label = next(filter(_LABEL_NAMES.fullmatch, columns), words[-1] if words else "")
    others = [name for name in numeric if name not in (speaker, label)]
    using = tuple(filter(_ACOUSTIC_NAMES.match, others)) or tuple(others)
    return replace(training, label=label, speaker=speaker, using=using)


def _check_choices(training: Training) -> None:
    if not training.label:
        raise MisheardError("Choose the column that holds each token's label.")
    if not training.using:
        raise MisheardError("Choose at least one measurement.")
    roles = [training.label, training.speaker, *training.using]
    if twice := [column for column in roles if roles.count(column) > 1]:
        raise MisheardError(f"The column “{twice[0]}” is chosen twice. Give it one role.")
    if training.normalise and not training.speaker:
        raise MisheardError("To normalise by speaker, say which column names the speakers.")


def _cells(training: Training, column: str) -> Sequence[str]:
    if column not in training.columns:
        there = listing(training.columns, 20)
        raise MisheardError(f"There is no column called “{column}”. There are: {there}.")
    return training.columns[column]


def _measurement(training: Training, column: str, numbers: Mapping[str, float]) -> Floats:
    """NaN is a missing value."""
    cells = _cells(training, column)
    for cell in dict.fromkeys(cells):
        if is_cell_mark(cell) or cell.lower() in _NO_NUMBER:
            continue
        number = numbers.get(cell, np.nan)
        if not abs(number) < 1e100:
            problem = "is not a plain number. Correct it, or leave the cell empty"
        elif training.log and number <= 0:
            problem = "has no logarithm. If it is a missing value, leave the cell empty"
        else:
            continue
        raise MisheardError(f"“{cell}”, in {column} of token {cells.index(cell) + 1:,}, {problem}.")
    values = np.array([numbers.get(cell, np.nan) for cell in cells], dtype=np.float64)
    return np.log(values) if training.log else values


def _ranks(levels: list[str]) -> Indices:
    """Each level's place in sorted order, numbers being sorted as numbers."""
    order = sorted(set(levels))
    with suppress(ValueError):
        order = sorted(order, key=float)
    return _places(levels, order)


def _places(items: Sequence[str], order: Sequence[str]) -> Indices:
    places = {item: place for place, item in enumerate(order)}
    return np.array([places[item] for item in items], dtype=np.intp)


def _z_scores(values: Floats, speakers: Indices) -> Floats:
    """Lobanov's normalisation. It uses no labels, so a held-out speaker gives none away."""
    sizes = np.bincount(speakers)

    def speaker_means(columns: Floats) -> Floats:
        return np.column_stack([np.bincount(speakers, c) / sizes for c in columns.T])[speakers]

    deviations = values - speaker_means(values)
    spreads = np.sqrt(speaker_means(deviations**2))
    scores: Floats = deviations / np.where(np.isclose(spreads, 0, atol=1e-12), np.inf, spreads)
    return scores

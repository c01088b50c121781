"""Feature transmission and SINFA as tables, for the window, the terminal and the report."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from itertools import product

from misheard.core.arrays import or_none
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import cover_notes
from misheard.core.features.sinfa import Iteration, sinfa
from misheard.core.features.transmission import (
    FEATURE_MEASURES,
    estimate_transmission,
    transmission,
)
from misheard.core.inference.sampling import why_not_trials
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.numbers import show
from misheard.core.results import Column, ResultTable, Value
from misheard.core.stacking import stacked
from misheard.core.text import listing

_FEATURE = Column("feature", "Feature")
_ENTROPY = Column("entropy", "H", "decimal3", "The bits that the feature carries in the stimuli.")
_HEADINGS = {"transmitted": "T", "relative": "T/H", "correct": "Correct"}
_INTERVAL = "The 95% interval for the true value. An observed T runs high in small samples."
_TRANSMISSION_KEY = (
    "Of the H bits that a feature carries, T get through. “Correct” counts the responses with "
    "the right value of the feature."
)
_SINFA_COLUMNS = (
    Column("iteration", "Iteration", "count"),
    _FEATURE,
    Column("entropy", "H", "decimal3", "The bits that the feature still has to give."),
    Column("transmitted", "T", "decimal3", "The part of them that gets through."),
    Column("relative", "T/H", "percent", "The feature with the largest T/H is chosen."),
    Column("chosen", "Chosen", help="Features that tie are chosen together, and count once."),
)
_SINFA_KEY = "Each iteration's H and T hold the features chosen before it constant."
_MERGED_COLUMNS = (
    _FEATURE,
    Column("stimulus_value", "Stimulus"),
    Column("response_value", "Response"),
    Column("count", "Count", "count"),
    Column("share", "Share of row", "percent"),
)


def transmission_table(
    matrices: Sequence[ConfusionMatrix], features: FeatureSet, seed: int | None = None
) -> ResultTable:
    """A row for each feature of each matrix. With a seed, each measure has its interval."""
    return stacked(partial(_transmission, features, seed), matrices)


def sinfa_table(
    matrices: Sequence[ConfusionMatrix], features: FeatureSet, order: Sequence[str] = ()
) -> ResultTable:
    """Every iteration: what each remaining feature would add, and which was chosen."""
    return stacked(partial(_sinfa, features, order), matrices)


def merged_table(matrices: Sequence[ConfusionMatrix], features: FeatureSet) -> ResultTable:
    """The cells of each merged matrix, one a row."""
    return stacked(partial(_merged, features), matrices)


def _transmission(features: FeatureSet, seed: int | None, matrix: ConfusionMatrix) -> ResultTable:
    columns = [_FEATURE, _ENTROPY]
    for id, heading in _HEADINGS.items():
        record = FEATURE_MEASURES[id]
        columns.append(Column(id, heading, record.style, record.help))
        if seed is not None:
            columns.append(Column(f"{id}_low", "95% from", record.style, _INTERVAL))
            columns.append(Column(f"{id}_high", "to", record.style, _INTERVAL))
    estimates = None if seed is None else estimate_transmission(matrix, features, seed)
    rows: list[list[Value]] = []
    undefined: dict[str, list[str]] = {}
    for feature, found in transmission(matrix, features).items():
        rows.append([feature, found.entropy])
        for id in _HEADINGS:
            rows[-1].append(getattr(found, id))
            if estimates is not None:
                rows[-1] += estimates[feature].get(id, (None, None, None))[1:]
        if found.undefined:
            undefined.setdefault(found.undefined, []).append(feature)
    notes = [_TRANSMISSION_KEY, *cover_notes(matrix, features)]
    notes += [f"No T/H for {listing(names)}: {why}." for why, names in undefined.items()]
    if seed is not None and (reason := why_not_trials(matrix)):
        notes.append(f"There are no intervals, because {reason}.")
    elif seed is not None and len(matrix.parts) > 1:
        notes.append("A pool's intervals allow for the differences between its listeners.")
    return ResultTable(f"Feature transmission ({features.name})", columns, rows, notes)


def _sinfa(features: FeatureSet, order: Sequence[str], matrix: ConfusionMatrix) -> ResultTable:
    iterations = sinfa(matrix, features, order)
    rows: list[list[Value]] = [
        [number, name, *astuple(bits), bits.relative, _tick(name, step)]
        for number, step in enumerate(iterations, start=1)
        for name, bits in sorted(
            step.candidates.items(), key=lambda it: (it[0] not in step.features, -it[1].relative)
        )
    ]
    notes = [_SINFA_KEY, *cover_notes(matrix, features)]
    if whole := measure(matrix).transmitted:
        explained = sum(step.transmitted for step in iterations)
        bits = f"{show(explained, 'decimal3')} of the {show(whole, 'decimal3')} bits transmitted"
        notes.append(f"The features account for {bits} ({show(explained / whole, 'percent')}).")
    chosen = {name for step in iterations for name in step.features}
    if rest := [name for name in features.features if name not in chosen]:
        notes.append(
            f"The features chosen leave no doubt about {listing(rest)}, so nothing is added."
        )
    title = f"SINFA ({features.name}, {'fixed' if order else 'automatic'} order)"
    return ResultTable(title, _SINFA_COLUMNS, rows, notes)


def _tick(feature: str, step: Iteration) -> str:
    return "" if feature not in step.features else "yes" if len(step.features) == 1 else "yes, tied"


def _merged(features: FeatureSet, matrix: ConfusionMatrix) -> ResultTable:
    rows: list[list[Value]] = []
    for feature, found in transmission(matrix, features).items():
        merged = found.merged
        for row, column in product(*map(range, merged.counts.shape)):
            labels = merged.stimuli[row], merged.responses[column]
            trials = None if matrix.is_shares else or_none(merged.counts[row, column])
            rows.append([feature, *labels, trials, or_none(merged.row_shares[row, column])])
    title = f"Merged matrices ({features.name})"
    return ResultTable(title, _MERGED_COLUMNS, rows, cover_notes(matrix, features))

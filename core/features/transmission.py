"""Feature transmission (Miller and Nicely 1955): what is left of a matrix merged by a feature."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from misheard.core.arrays import Bools, Floats, or_none
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import Classes, check_cover, classes, gaps, has_values
from misheard.core.inference.estimates import DRAWS, estimate_quantity
from misheard.core.inference.sampling import ALPHA, chunks, why_not_trials
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.measures.catalogue import Estimate, Quantity
from misheard.core.measures.information import Stack, entropy
from misheard.core.measures.measuring import NO_TRIALS, UNKNOWN_COUNT
from misheard.core.measures.registry import MILLER_NICELY, Measure
from misheard.core.phonetics.features import distinct, feature_set, name_key, suitable_sets
from misheard.core.study import DEFAULT_SEED, Study, quantity_id
from misheard.core.text import marked

# fmt: off
FEATURE_MEASURES: Mapping[str, Measure[Stack]] = {record.id: record for record in (
    Measure("relative", "T/H", "relative transmission", "fraction", "percent",
            "share of the feature's information that gets through",
            "T / H, where H is the entropy of the feature over the stimuli",
            MILLER_NICELY, lambda stack: stack.relative_transmitted),
    Measure("transmitted", "T", "transmitted information", "bits", "decimal3",
            "information about the feature that gets through",
            marked("T = H_Stim + H_Resp − H_CM of the matrix merged by the feature"),
            MILLER_NICELY, lambda stack: stack.transmitted),
    Measure("correct", "correct", "percent correct", "fraction", "percent",
            "share of the responses that have the stimulus's value of the feature",
            "1 − ε of the matrix merged by the feature",
            MILLER_NICELY, lambda stack: 1 - stack.error_rate),
)}
# fmt: on

ONE_VALUE = "all the stimuli have the same value, so there is nothing to transmit"

# Beyond this many cells in the merged matrix, the draws would take more than a few seconds.
_MOST_CELLS_DRAWN = 25_000


@dataclass(frozen=True, eq=False)
class Transmission:
    """One feature's observed measures. None is undefined, and `undefined` says why."""

    entropy: float | None
    transmitted: float | None
    relative: float | None
    # The fraction of responses with the right value.
    correct: float | None
    undefined: str
    merged: ConfusionMatrix


def transmission(
    matrix: ConfusionMatrix, features: FeatureSet | str = ""
) -> dict[str, Transmission]:
    """By feature. `features` is a set, or the name of a built-in one; by default the best fit.

    >>> counts = [[5, 5, 0, 0], [5, 5, 0, 0], [0, 0, 5, 5], [0, 0, 5, 5]]
    >>> found = transmission(ConfusionMatrix(counts, "ptbd", "ptbd"), "miller-nicely")
    >>> round(found["voicing"].relative, 9), round(found["place"].relative, 9)
    (1.0, 0.0)
    """
    chosen = feature_set(features, [matrix])
    check_cover(matrix, chosen)
    return {
        feature: _transmission(_merged_matrix(matrix, chosen, column))
        for column, feature in enumerate(chosen.features)
    }


def estimate_transmission(
    matrix: ConfusionMatrix, features: FeatureSet | str = "", seed: int = DEFAULT_SEED
) -> dict[str, dict[str, Estimate]]:
    """By feature and measure: the observed value with its 95% interval, where it has one.

    A pool's intervals allow for the differences between its listeners.
    """
    chosen = feature_set(features, [matrix])
    check_cover(matrix, chosen)
    return {
        feature: {
            id: found
            for id in FEATURE_MEASURES
            if (found := estimate_quantity(_quantity(chosen, column, id), matrix, seed))
        }
        for column, feature in enumerate(chosen.features)
    }


def feature_quantities(study: Study) -> Iterator[Quantity]:
    """Each measure of each feature, in the study's own sets and the built-in ones that fit.

    The ids are like `features:miller-nicely:voicing:relative`.
    """
    tried = distinct(study)
    fitting = [it for it in suitable_sets(tried) if any(not gaps(matrix, it) for matrix in tried)]
    return iter(_quantities(study.feature_sets, tuple(fitting)))


def _quantity(features: FeatureSet, column: int, id: str, suffix: str = "") -> Quantity:
    """One of `FEATURE_MEASURES`, of one feature."""
    record, feature = FEATURE_MEASURES[id], features.features[column]
    definition = replace(
        record,
        id=quantity_id(features, f"{feature}:{id}"),
        symbol=f"{feature} {record.symbol}{suffix}",
        name=f"{record.name} of {feature}{suffix}",
    )
    of = features, column, id
    ceiling = partial(_entropy, features, column) if id == "transmitted" else None
    computed = partial(_observe, *of), partial(_estimate, *of), ceiling
    return Quantity(definition, *computed, family=quantity_id(features, id), label=feature)


@lru_cache(maxsize=8)
def _quantities(own: tuple[FeatureSet, ...], built_in: tuple[FeatureSet, ...]) -> list[Quantity]:
    # Built-in sets go by the names that commands take. An own set of that name comes first.
    titled = {it.name: (it, it.name) for it in own}
    for it in built_in:
        titled.setdefault(name_key(it.name), (replace(it, name=name_key(it.name)), it.name))
    return [
        _quantity(features, column, id, f" ({title})" if len(titled) > 1 else "")
        for features, title in titled.values()
        for id in FEATURE_MEASURES
        for column, values in enumerate(features.values.T)
        if len(set(values) - {""}) > 1
    ]


def _merged_matrix(matrix: ConfusionMatrix, features: FeatureSet, column: int) -> ConfusionMatrix:
    """With its classes in the order in which the set first has them."""
    by, feature = classes(matrix, features)[column], features.features[column]
    values, height = features.values[:, column].tolist(), len(by.correct)
    rows = sorted(range(height), key=lambda row: [*values, by.names[row]].index(by.names[row]))
    columns = [*rows, *range(height, len(by.names))]
    return ConfusionMatrix(
        by.merged(matrix.counts)[np.ix_(rows, columns)],
        tuple(by.names[index] for index in rows),
        tuple(by.names[index] for index in columns),
        name=f"{matrix.name}: {feature}" if matrix.name else feature,
        factors=matrix.factors,
        holds="shares" if matrix.is_shares else "counts",
    ).with_correct(by.correct)


def _transmission(merged: ConfusionMatrix) -> Transmission:
    stack = Stack(merged.counts, merged.correct)
    values = {id: or_none(float(it.compute(stack))) for id, it in FEATURE_MEASURES.items()}
    if values["relative"] is not None:
        reason = ""
    else:
        reason = ONE_VALUE if merged.total > 0 else UNKNOWN_COUNT if merged.total else NO_TRIALS
    return Transmission(or_none(float(stack.h_stim)), **values, undefined=reason, merged=merged)


def _entropy(features: FeatureSet, column: int, matrix: ConfusionMatrix) -> float:
    return float(entropy(classes(matrix, features)[column].merged(matrix.counts).sum(axis=1)))


def _observe(
    features: FeatureSet, column: int, id: str, matrices: Sequence[ConfusionMatrix]
) -> list[float | None]:
    """Matrices that share their classes are merged and measured as one stack."""
    alike: dict[Classes, list[int]] = {}
    for index, matrix in enumerate(matrices):
        by = classes(matrix, features)[column]
        if has_values(matrix, by):
            alike.setdefault(by, []).append(index)
    values = np.full(len(matrices), np.nan)
    for by, indices in alike.items():
        merged = by.merged(np.array([matrices[index].counts for index in indices]))
        values[indices] = FEATURE_MEASURES[id].compute(Stack(merged, by.correct))
    return list(map(or_none, values.tolist()))


def _estimate(
    features: FeatureSet, column: int, id: str, matrix: ConfusionMatrix, seed: int
) -> Estimate | None:
    by = classes(matrix, features)[column]
    if why_not_trials(matrix) or not has_values(matrix, by) or by.correct.size > _MOST_CELLS_DRAWN:
        return None
    counts = by.merged(matrix.counts)
    offered = by.merged((~matrix.marked(Mark.NOT_OFFERED)).astype(float)) + counts > 0
    return _intervals(counts.tobytes(), offered.tobytes(), len(counts), seed).get(id)


@lru_cache(maxsize=4096)
def _intervals(cells: bytes, open_cells: bytes, height: int, seed: int) -> dict[str, Estimate]:
    """From Dirichlet(counts + 1/K) draws of each merged row, K being the classes on offer.

    The draws alone miss a T near 0 or H in small samples (`tests/simulations/features.py`). So the
    interval is stretched toward the unbiased value, by as much as their median misses that.
    """
    counts = np.frombuffer(cells).reshape(height, -1)
    offered = np.frombuffer(open_cells, dtype=bool).reshape(counts.shape)
    correct = np.eye(*counts.shape, dtype=bool)
    observed = Stack(counts, correct)
    if np.isnan(observed.relative_transmitted):
        return {}
    drawn = np.hstack([_measured(Stack(it, correct)) for it in _draws(counts, offered, seed)])
    lows, medians, highs = np.quantile(drawn, [ALPHA / 2, 0.5, 1 - ALPHA / 2], axis=1)
    values, bias, h = _measured(observed), _miller_madow(observed), float(observed.h_stim)
    bias_and_ceiling = {"relative": (bias / h, 1), "transmitted": (bias, h), "correct": (0, 1)}
    biases, ceilings = np.array([bias_and_ceiling[id] for id in FEATURE_MEASURES]).T
    shifts = values - biases - medians
    lows = np.clip(lows + np.minimum(shifts, 0), 0, values)
    highs = np.maximum(np.minimum(highs + np.maximum(shifts, 0), ceilings), values)
    found = np.transpose([values, lows, highs]).tolist()
    return {id: Estimate(*three) for id, three in zip(FEATURE_MEASURES, found, strict=True)}


def _draws(counts: Floats, offered: Bools, seed: int) -> Iterator[Floats]:
    rng, totals = np.random.default_rng(seed), counts.sum(axis=1, keepdims=True)
    shapes = counts + offered / np.maximum(offered.sum(axis=1, keepdims=True), 1)
    for chunk in chunks(DRAWS, counts.size):
        draws = rng.standard_gamma(shapes, size=(chunk.stop - chunk.start, *counts.shape))
        sums = draws.sum(axis=2, keepdims=True)
        yield draws * (totals / np.where(sums > 0, sums, 1))


def _measured(stack: Stack) -> Floats:
    return np.array([record.compute(stack) for record in FEATURE_MEASURES.values()])


def _miller_madow(stack: Stack) -> float:
    """By how many bits an observed T is expected to be too high."""
    cells, rows, columns = map(np.count_nonzero, (stack.cells, stack.row_sums, stack.column_sums))
    return float(max(int(cells - rows - columns) + 1, 0) / (2 * stack.total * np.log(2)))

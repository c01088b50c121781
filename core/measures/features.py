"""Feature transmission (Miller and Nicely 1955): the information in a matrix merged by a feature."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from misheard.core.arrays import or_none
from misheard.core.feature_set import FeatureSet
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Estimate, Quantity
from misheard.core.measures.information import Stack
from misheard.core.measures.merging import LEFT_OUT, classes, gaps, presented
from misheard.core.measures.registry import MILLER_NICELY, Measure
from misheard.core.phonetics.features import name_key, suitable_sets
from misheard.core.study import Study
from misheard.core.text import marked

DRAWS = 2_000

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


def feature_quantities(study: Study) -> Iterator[Quantity]:
    """Each measure of each feature, in the study's own sets and the built-in ones that fit.

    The ids are like `miller-nicely.voicing.relative`.
    """
    distinct = list({(matrix.stimuli, matrix.responses): matrix for matrix in study}.values())
    fitting = [it for it in suitable_sets(distinct) if any(not gaps(m, it) for m in distinct)]
    sets = {name_key(it.name): it for it in (*fitting, *study.feature_sets)}
    for key, features in sets.items():
        for column, feature in enumerate(features.features):
            if len(set(features.values[:, column]) - {""}) < 2:
                continue
            title = feature if len(sets) == 1 else f"{feature} ({features.name})"
            for id, record in FEATURE_MEASURES.items():
                definition = replace(
                    record,
                    id=f"{key}.{feature.replace(' ', '-')}.{id}",
                    symbol=f"{title} {record.symbol}",
                    name=f"{record.name} of {title}",
                )
                of = features, column, id
                yield Quantity(definition, partial(_observe, *of), partial(_estimate, *of))


def _observe(
    features: FeatureSet, column: int, id: str, matrices: Sequence[ConfusionMatrix]
) -> list[float | None]:
    """Matrices that share their classes are merged and measured as one stack."""
    alike: dict[object, list[int]] = {}
    for index, matrix in enumerate(matrices):
        by = classes(matrix, features)[column]
        if by.of_rows.min() != LEFT_OUT or LEFT_OUT not in by.of_rows[presented(matrix)]:
            alike.setdefault(by, []).append(index)
    values = np.full(len(matrices), np.nan)
    for by, indices in alike.items():
        merged = by.merged(np.array([matrices[index].counts for index in indices]))
        values[indices] = FEATURE_MEASURES[id].compute(Stack(merged, by.correct))
    return list(map(or_none, values))


def _estimate(
    features: FeatureSet, column: int, id: str, matrix: ConfusionMatrix, seed: int
) -> Estimate | None:
    (value,) = _observe(features, column, id, [matrix])
    if value is None or matrix.is_shares or not matrix.is_whole:
        return None
    by = classes(matrix, features)[column]
    counts = by.merged(matrix.counts)
    draws = np.random.default_rng(seed).gamma(
        counts + 1 / counts.shape[1], size=(DRAWS, *counts.shape)
    )
    draws *= counts.sum(axis=1, keepdims=True) / draws.sum(axis=2, keepdims=True)
    low, high = np.quantile(FEATURE_MEASURES[id].compute(Stack(draws, by.correct)), [0.025, 0.975])
    return Estimate(value, float(low), float(high))

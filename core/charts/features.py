"""Which features get through: in each matrix, across conditions, and step by step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.charts.kinds import ACROSS_HELP, MOST_PANELS, ChartKind, shown_matrices
from misheard.core.charts.matrices import heatmap
from misheard.core.charts.model import Heatmap, Plot, Scale, Series
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.features.sinfa import sinfa
from misheard.core.features.transmission import (
    FEATURE_MEASURES,
    estimate_transmission,
    transmission,
)
from misheard.core.figure import ChartSpec
from misheard.core.inference.findings import capitalised
from misheard.core.levels import level_numbers
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import show
from misheard.core.phonetics.features import feature_set
from misheard.core.study import Study
from misheard.core.text import listed, listing

_MOST_BARS = 4
_MOST_POINTS = 100


def _features(study: Study, spec: ChartSpec, matrices: Sequence[ConfusionMatrix]) -> FeatureSet:
    return feature_set(str(spec.options.get("features", "")), matrices, study.feature_sets)


def _transmission(study: Study, spec: ChartSpec) -> list[Plot]:
    """Bars for a few matrices. Otherwise points, joined if the levels are numbers."""
    matrices, across = shown_matrices(study, spec, _MOST_POINTS), spec.options.get("across", "")
    features, id = _features(study, spec, matrices), str(spec.options.get("measure", "relative"))
    if id not in FEATURE_MEASURES:
        raise MisheardError(f"Features have no measure “{id}”, only {listing(FEATURE_MEASURES)}.")
    record = FEATURE_MEASURES[id]
    seed = None if spec.options.get("observed") in (True, "true") else study.seed
    table = np.array([_values(it, features, id, seed) for it in progress.tracked(matrices)])
    varied = ~np.isnan(table[..., 0]).all(axis=0)
    if not varied.any():
        raise MisheardError("No feature has two values among stimuli with known counts.")
    table, names = table[:, varied], np.array(features.features)[varied].tolist()
    titles = [matrix.name for matrix in matrices]
    unit = " (bits)" if record.unit == "bits" else ""
    limits = (0,) if unit else (0, 1)
    y = Scale(record.name.capitalize() + unit, style=record.style, includes=limits)
    said = [f"The features are those of “{features.name}”."]
    said += [f"The matrices are pooled by {across}."] * bool(across)
    if len(matrices) == 1 or (len(matrices) <= _MOST_BARS and not across):
        places = np.arange(len(names), dtype=float)
        bars = [
            Series("bars", places, values, title if titles[1:] else "", lows, highs)
            for title, (values, lows, highs) in zip(titles, table.mT, strict=True)
        ]
        title = "" if titles[1:] else titles[0]
        return [Plot(Scale("Feature", names), y, bars, title, explanation=said)]
    x, places = _levels(str(across), titles)
    order = np.argsort(places)
    form: Literal["points", "line"] = "points" if x.categories else "line"
    layers = [
        Series(form, places[order], values, name, lows, highs)
        for name, (values, lows, highs) in zip(names, table[order].transpose(1, 2, 0), strict=True)
    ]
    return [Plot(x, y, layers, legend_title="Feature", explanation=said)]


def _values(matrix: ConfusionMatrix, features: FeatureSet, id: str, seed: int | None) -> Floats:
    """A row for each feature: its value and the ends of its interval."""
    estimates = {} if seed is None else estimate_transmission(matrix, features, seed)
    rows = [
        estimates.get(feature, {}).get(
            id, (None if found.undefined else getattr(found, id), None, None)
        )
        for feature, found in transmission(matrix, features).items()
    ]
    return np.array(rows, dtype=float)


def _levels(factor: str, levels: Sequence[str]) -> tuple[Scale, Floats]:
    numbers = level_numbers(levels) if factor else None
    if numbers is None:
        return Scale(capitalised(factor or "matrix"), levels), np.arange(len(levels), dtype=float)
    return numeric_scale(factor, levels), numbers


def numeric_scale(factor: str, levels: Sequence[str]) -> Scale:
    """For levels that are numbers, with their unit in the title."""
    unit = levels[0].lstrip("+-−–0123456789., ")
    return Scale(capitalised(factor) + f" ({unit})" * bool(unit))


def _sinfa(study: Study, spec: ChartSpec) -> list[Plot]:
    matrices = shown_matrices(study, spec, MOST_PANELS)
    features, order = _features(study, spec, matrices), listed(spec.options.get("order", ()))
    plots = []
    for matrix in progress.tracked(matrices):
        steps = sinfa(matrix, features, order)
        if not steps:
            raise MisheardError(f"No feature has two values among the stimuli of “{matrix.name}”.")
        bits = np.array([step.transmitted for step in steps])
        shares = [show(step.relative, "percent") for step in steps]
        plots.append(
            Plot(
                Scale("Feature, in the order chosen", [" = ".join(it.features) for it in steps]),
                Scale("Information added (bits)", style="decimal2", includes=(0,)),
                [Series("bars", np.arange(len(steps), dtype=float), bits, labels=shares)],
                title=matrix.name,
                remark="Above each bar: T/H",
            )
        )
    return plots


def _merged(study: Study, spec: ChartSpec) -> list[Heatmap]:
    matrices = shown_matrices(study, spec, _MOST_BARS)
    features = _features(study, spec, matrices)
    charts = [
        replace(heatmap(found.merged), title=found.merged.name if matrices[1:] else feature)
        for matrix in matrices
        for feature, found in transmission(matrix, features).items()
        if len(found.merged.stimuli) > 1
    ]
    if not charts:
        raise MisheardError("No feature has two values among the stimuli.")
    return charts


_OPTIONS = {
    "features": "A feature set of the study, or a built-in one. The default is the best fit.",
    "across": ACROSS_HELP,
}
_MEASURE = {
    "measure": f"{', '.join(FEATURE_MEASURES)}. The default is the first.",
    "observed": "true leaves out the intervals.",
}
_ORDER = {"order": "Features to take first, with commas between them."}

KINDS = (
    ChartKind("features", "Feature transmission", _transmission, _OPTIONS | _MEASURE),
    ChartKind("sinfa", "SINFA", _sinfa, _OPTIONS | _ORDER),
    ChartKind("merged", "Matrices merged by feature", _merged, _OPTIONS),
)

"""Pictures of trained classifiers."""

import re

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.matrices import heatmap
from misheard.core.charts.model import Heatmap, Plot, Regions, Scale, Series
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.inference.findings import capitalised
from misheard.core.recognition.folds import CURVES
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.training import MODELS, Classifier, train_in
from misheard.core.study import Study
from misheard.core.text import listing

_GRID = 300
_MOST_POINTS = 3_000
_MARGIN = 0.04
# Formants in Bark, ERB or kHz stay below this.
_LEAST_HERTZ = 50

_WHICH = {
    "tokens": "The name of one of the study's tables of tokens.  [default: the first]",
    "model": f"One of {', '.join(MODELS)}.  [default: mce_costed]",
}
_AXES = {
    "x": "The measurement across.",
    "y": "The measurement up.",
    "reverse": "Whether both axes run backwards.  [default: true for F2 across and F1 up]",
}


def default_axes(using: tuple[str, ...]) -> tuple[str, str]:
    """F2 and F1, as in a vowel chart, if they are among the measurements; else the first two."""
    formants = {name[:2].upper(): name for name in reversed(using)}
    if {"F1", "F2"} <= formants.keys():
        return formants["F2"], formants["F1"]
    first, *others = using
    return first, (others or [first])[0]


def _confusions(study: Study, spec: ChartSpec) -> list[Heatmap]:
    return [heatmap(_model(study, spec).matrix)]


def _curve(study: Study, spec: ChartSpec) -> list[Plot]:
    model = _model(study, spec)
    if model.fit.curves is None:
        raise MisheardError("Maximum likelihood is fitted in one step. Choose an MCE classifier.")
    steps = np.arange(len(model.fit.curves), dtype=np.float64)
    curves = zip(model.fit.curves.T, CURVES, strict=True)
    measured = "Errors" if model.id == "mce" else "Cost"
    return [
        Plot(
            Scale("Training step"),
            Scale(f"{measured} per token", style="decimal2", includes=(0,)),
            [Series("curve", steps, costs, name) for costs, name in curves],
            title=MODELS[model.id],
        )
    ]


def _regions(study: Study, spec: ChartSpec) -> list[Plot]:
    model = _model(study, spec)
    training, tokens = model.training, model.tokens
    usual = default_axes(training.using)
    names = [str(spec.options.get(axis) or name) for axis, name in zip("xy", usual, strict=True)]
    if names[0] == names[1] or not set(names) <= set(training.using):
        raise MisheardError(
            "Decision regions need two different measurements of those trained on "
            f"({listing(training.using)})."
        )
    shown = tokens.values[:, [training.using.index(name) for name in names]]
    margins = np.ptp(shown, axis=0) * _MARGIN
    x, y = np.linspace(shown.min(axis=0) - margins, shown.max(axis=0) + margins, _GRID).T
    plane = _expected(tokens.values, shown, np.dstack(np.meshgrid(x, y)))
    winners = np.array([model.classify(line) for line in plane])
    classes = [tokens.classes == index for index in range(len(tokens.labels))]
    centres = np.array([shown[own].mean(axis=0) for own in classes])
    in_logs = training.log and not training.normalise
    if in_logs:
        x, y, shown, centres = np.exp(x), np.exp(y), np.exp(shown), np.exp(centres)
    every = -(-len(shown) // _MOST_POINTS)
    points = [
        Series("points", shown[own, 0][::every], shown[own, 1][::every], label)
        for own, label in zip(classes, tokens.labels, strict=True)
    ]
    others = listing((name for name in training.using if name not in names), 4)
    hidden = listing(np.delete(tokens.labels, np.unique(winners)).tolist(), 4)
    remarks = [f"Regions are for the {others} typical of each point"] * bool(others)
    remarks += [f"no region here for {hidden}"] * bool(hidden)
    remarks += [f"1 token in {every} shown"] * (every > 1)
    is_vowel_chart = [name[:2].upper() for name in names] == ["F2", "F1"]
    reverse = spec.options.get("reverse", is_vowel_chart) in (True, "true")
    across, up = (
        Scale(name + _unit(name, values, training), log=in_logs, reverse=reverse)
        for name, values in zip(names, shown.T, strict=True)
    )
    regions = Regions(x, y, winners, tokens.labels, centres)
    legend, remark = capitalised(training.label), capitalised("; ".join(remarks))
    return [Plot(across, up, [regions, *points], MODELS[model.id], legend, remark)]


def _unit(name: str, values: Floats, training: Training) -> str:
    if training.normalise:
        return " (z)"
    return " (Hz)" if re.fullmatch("[Ff][0-5]", name) and values.min() > _LEAST_HERTZ else ""


def _expected(values: Floats, shown: Floats, plane: Floats) -> Floats:
    """All the measurements at each point of the plane, by regression on the two that are shown."""
    centre, means = shown.mean(axis=0), values.mean(axis=0)
    slopes = np.linalg.lstsq(shown - centre, values - means)[0]
    expected: Floats = means + (plane - centre) @ slopes
    return expected


def _model(study: Study, spec: ChartSpec) -> Classifier:
    id = str(spec.options.get("model", "mce_costed"))
    if id not in MODELS:
        raise MisheardError(f"There is no classifier “{id}”. There are: {listing(MODELS)}.")
    return train_in(study, study.require(Training, spec.options.get("tokens", ""))).models[id]


KINDS = (
    ChartKind("classifier", "Confusions of a trained classifier", _confusions, _WHICH),
    ChartKind("regions", "Tokens and decision regions", _regions, _WHICH | _AXES),
    ChartKind("training", "Training curve", _curve, _WHICH),
)

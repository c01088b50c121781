"""Charts of a whole study: measures and confusions by condition, and how many trials to plan."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from misheard.core.alignment import align
from misheard.core.analysis.choices import OPTIONS, Analysis, analysis_of
from misheard.core.analysis.testing import against_error_rate, differences, listeners_in, trend
from misheard.core.arrays import Bools, Floats, ratio
from misheard.core.charts.comparisons import difference_chart
from misheard.core.charts.features import numeric_scale
from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.model import Chart, Plot, Scale, Series
from misheard.core.charts.significance import brackets
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.inference.correlation import Correlation
from misheard.core.inference.estimates import (
    DISPERSIONS,
    DRAWS,
    TOO_FEW_ERRORS,
    estimate,
    estimate_quantity,
    has_interval,
    is_corrected,
)
from misheard.core.inference.findings import capitalised, correlation_text, person
from misheard.core.inference.planning import plan
from misheard.core.inference.sampling import why_not_trials
from misheard.core.labels import match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity, find_quantity
from misheard.core.measures.registry import MEASURES, Definition
from misheard.core.numbers import show
from misheard.core.progress import tracked
from misheard.core.study import Study

Form = Literal["bars", "points", "line"]
# By condition.
type Pools = Mapping[str, ConfusionMatrix]

_MOST_CONDITIONS = 60
_MOST_SERIES = 8
_MOST_PLANS = 6
# Where a condition's dots are spread out, and where its pool stands, from its middle.
_DOTS_SPAN, _POOL_BESIDE = (-0.3, 0.06), 0.24
# Dots without intervals need only a rough median, which keeps a large study quick.
_MANY_DOTS, _DRAWS_FOR_MANY = 40, 150


def _by_condition(numeric: bool, study: Study, spec: ChartSpec) -> list[Chart]:
    analysis = analysis_of(study, spec)
    if numeric and analysis.numbers is None:
        raise MisheardError("This chart needs conditions that are numbers, such as SNRs.")
    x, places = _conditions_axis(analysis, numeric)
    form: Form = "line" if numeric else "bars"
    plots: list[Chart] = []
    for quantities in tracked(_panels(analysis)):
        first, remark, marks = quantities[0], "", []
        y = _value_axis(analysis, first)
        if len(quantities) > 1:
            y = replace(y, title=capitalised(first.definition.name.partition(" of ")[0]))
            legend, names = "Feature", [quantity.label for quantity in quantities]
            layers = [
                _series(analysis, quantity, form, analysis.pools[""], places, name)
                for quantity, name in zip(quantities, names, strict=True)
            ]
        elif analysis.split:
            legend = analysis.split
            layers = [
                _series(analysis, first, form, pools, places, name)
                for name, pools in analysis.pools.items()
            ]
        else:
            legend, layers = _listeners_and_pool(analysis, first, form, places)
            remark = _remark(analysis, partial(trend, analysis, first, "")) if numeric else ""
            if not numeric and spec.options.get("brackets") not in (False, "false"):
                marks = brackets(analysis, first, places)
        said = _explanation(analysis, first, layers, has_brackets=bool(marks))
        plots.append(
            Plot(x, y, layers, "", capitalised(legend), remark, brackets=marks, explanation=said)
        )
    return plots


def _explanation(
    analysis: Analysis, quantity: Quantity, layers: Sequence[Series], has_brackets: bool
) -> list[str]:
    one, holm = person(analysis.units), ", after Holm’s adjustment" * (len(analysis.levels) > 2)
    sentences = {
        f"Each small dot is one {one}, and the large dot is their pool.": layers[0].form == "dots",
        f"Open dots rest on {TOO_FEW_ERRORS} to say much.": bool(layers[0].meaning),
        "Corrected values allow for the bias of small samples.": is_corrected(quantity)
        and not _is_plain(analysis, quantity),
        f"Brackets join conditions that differ by a two-tailed rank test{holm}.": has_brackets,
        "Dispersion was tested with the numbers of errors matched.": has_brackets
        and quantity.definition.id in DISPERSIONS
        and not analysis.observed,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _panels(analysis: Analysis) -> list[list[Quantity]]:
    """A panel for each measure, except that the features of one set share theirs."""
    panels: dict[str, list[Quantity]] = {}
    for quantity in analysis.quantities:
        family = "" if analysis.split else quantity.family
        panels.setdefault(family or quantity.definition.id, []).append(quantity)
    return list(panels.values())


def _listeners_and_pool(
    analysis: Analysis, quantity: Quantity, form: Form, places: Mapping[str, float]
) -> tuple[str, list[Series]]:
    """The legend's title, and a series for each of a few listeners or dots for many."""
    pools = analysis.pools[""]
    listeners: dict[str, dict[str, ConfusionMatrix]] = {}
    for level, pool in pools.items():
        for part in pool.parts:
            listeners.setdefault(part.name, {})[level] = part
    if all(len(pool.parts) < 2 for pool in pools.values()):
        return "", [_series(analysis, quantity, form, pools, places, "")]
    if len(listeners) <= _MOST_SERIES:
        legend = "".join(analysis.units)
        layers = [_series(analysis, quantity, form, own, places, n) for n, own in listeners.items()]
    else:
        parts = [part for pool in pools.values() for part in pool.parts]
        x = np.array([places[level] for level, pool in pools.items() for _ in pool.parts])
        if form == "bars":
            x += np.hstack([np.linspace(*_DOTS_SPAN, len(pool.parts)) for pool in pools.values()])
            form, places = "points", {level: at + _POOL_BESIDE for level, at in places.items()}
        y, vague = _dots(analysis, quantity, parts), _vague(analysis, quantity, parts)
        name, meaning = f"each {person(analysis.units)}", TOO_FEW_ERRORS if vague.any() else ""
        legend, layers = "", [Series("dots", x, y, name, doubtful=vague, meaning=meaning)]
    pooled = _series(analysis, quantity, form, pools, places, "pooled")
    return legend, [*layers, replace(pooled, emphasis=True)]


def _series(
    analysis: Analysis,
    quantity: Quantity,
    form: Form,
    pools: Pools,
    places: Mapping[str, float],
    name: str,
) -> Series:
    matrices, x = list(pools.values()), np.array([places[level] for level in pools])
    observed = np.array(quantity.observe(matrices), dtype=float)
    if _is_plain(analysis, quantity):
        return Series(form, x, observed, name)
    found = [estimate_quantity(quantity, matrix, analysis.seed) for matrix in tracked(matrices)]
    value, low, high = np.array([each or [np.nan] * 3 for each in found]).T
    return Series(form, x, value if is_corrected(quantity) else observed, name, low, high)


def _dots(analysis: Analysis, quantity: Quantity, matrices: Sequence[ConfusionMatrix]) -> Floats:
    if _is_plain(analysis, quantity) or not is_corrected(quantity):
        return np.array(quantity.observe(matrices), dtype=float)
    draws = _draws_for(matrices)
    found = [estimate_quantity(quantity, m, analysis.seed, draws) for m in tracked(matrices)]
    return np.array([each and each.value for each in found], dtype=float)


def _vague(analysis: Analysis, quantity: Quantity, matrices: Sequence[ConfusionMatrix]) -> Bools:
    """Which of the dots rest on too few errors."""
    id = quantity.definition.id
    if id not in DISPERSIONS or _is_plain(analysis, quantity):
        return np.zeros(len(matrices), bool)
    found = (estimate(matrix, analysis.seed, _draws_for(matrices)) for matrix in matrices)
    return np.array([each.cautions.get(id) == TOO_FEW_ERRORS for each in found])


def _draws_for(dots: Sequence[ConfusionMatrix]) -> int:
    return _DRAWS_FOR_MANY if len(dots) > _MANY_DOTS else DRAWS


def _is_plain(analysis: Analysis, quantity: Quantity) -> bool:
    """Observed and corrected values must not share an axis, so one table of shares decides."""
    return (
        analysis.observed
        or not has_interval(quantity)
        or any(matrix.total != 0 and why_not_trials(matrix) for matrix in analysis.matrices)
    )


def _against_error_rate(study: Study, spec: ChartSpec) -> list[Chart]:
    analysis, rate = analysis_of(study, spec), find_quantity(study, "error_rate")
    named = [
        (level, part)
        for own in analysis.pools.values()
        for level, pool in own.items()
        for part in listeners_in(pool)
    ]
    parts = [part for _, part in named]
    is_keyed = len(analysis.levels) <= _MOST_SERIES
    names = np.array([level if is_keyed else "" for level, _ in named])
    x = _dots(analysis, rate, parts)
    plots: list[Chart] = []
    others = [q for q in analysis.quantities if q.definition.id != "error_rate"]
    for quantity in tracked(others or [find_quantity(study, "d_s")]):
        y = _dots(analysis, quantity, parts)
        layers = [
            Series("points", x[names == name], y[names == name], name)
            for name in dict.fromkeys(names.tolist())
        ]
        remark = _remark(analysis, partial(against_error_rate, analysis, quantity))
        axes = _value_axis(analysis, rate), _value_axis(analysis, quantity)
        plots.append(Plot(*axes, layers, legend_title=capitalised(analysis.across), remark=remark))
    return plots


def _remark(analysis: Analysis, correlate: Callable[[], Correlation | None]) -> str:
    try:
        found = correlate()
    except MisheardError:  # The table of tests says why.
        return ""
    if found is None:
        return ""
    text = correlation_text(replace(found, matching=""), analysis.units)
    if found.matching:
        return f"Tested not as plotted, but with the numbers of {found.matching} matched: {text}"
    return capitalised(text)


def _confusion_pattern(study: Study, spec: ChartSpec) -> list[Chart]:
    analysis = analysis_of(study, spec)
    x, places = _conditions_axis(analysis, analysis.numbers is not None)
    form: Form = "points" if x.categories else "line"
    wanted = str(spec.options.get("stimulus") or analysis.matrices[0].stimuli[0])
    y = Scale("Share of responses", style="percent", includes=(0, 1))
    plots: list[Chart] = []
    for split, pools in analysis.pools.items():
        aligned = align(list(pools.values()))
        (row,) = match_labels((wanted,), aligned.stimuli)
        row = aligned.stimuli.index(wanted) if wanted in aligned.stimuli else row
        if row is not None:
            shares = ratio(aligned.counts[:, row], aligned.counts[:, row].sum(1, keepdims=True))
            at = np.array([places[level] for level in pools])
            layers = _responses(form, at, shares, aligned.responses, aligned.correct[row])
            title = f"Stimulus {wanted}" + (f", {analysis.split} {split}" if split else "")
            plots.append(Plot(x, y, list(layers), title, legend_title="Response"))
    if not plots:
        raise MisheardError(f"None of these matrices has the stimulus “{wanted}”.")
    return plots


def _responses(
    form: Form, x: Floats, shares: Floats, responses: Sequence[str], correct: Bools
) -> Iterator[Series]:
    """The commonest responses, and the rest together."""
    peaks = np.nan_to_num(shares).max(axis=0)
    given = [r for r in np.lexsort((-peaks, ~correct)).tolist() if peaks[r] > 0 or correct[r]]
    shown = given if len(given) <= _MOST_SERIES else given[: _MOST_SERIES - 2]
    for response in shown:
        emphasis = bool(correct[response]) and response == shown[0]
        yield Series(form, x, shares[:, response], responses[response], emphasis=emphasis)
    if rest := given[len(shown) :]:
        yield Series(form, x, shares[:, rest].sum(axis=1), f"{len(rest)} others")


def _group_difference(study: Study, spec: ChartSpec) -> list[Chart]:
    return [difference_chart(differences(analysis_of(study, spec)))]


def _planning(study: Study, spec: ChartSpec) -> list[Chart]:
    matrices, id = study.named(spec.matrices), str(spec.options.get("measure", "d_s"))
    if id not in DISPERSIONS:
        raise MisheardError(f"The planning chart is for d_s or d_r, not “{id}”.")
    if not 0 < len(matrices) <= _MOST_PLANS:
        raise MisheardError(f"The planning chart takes from 1 to {_MOST_PLANS} matrices.")
    x = Scale("Trials for each stimulus", log=True)
    y = Scale(_title(MEASURES[id]), includes=(1,))
    plots: list[Chart] = []
    for matrix in tracked(matrices):
        found = plan(matrix, id, study.seed)
        value, low, high = np.array([found.now]).T
        level = np.full(len(found.trials), value)
        expected = Series(
            "curve", found.trials, level, "95% interval to expect", found.low, found.high
        )
        now = Series("points", np.array([found.trials_now]), value, "now", low, high, emphasis=True)
        remark = f"Now {show(round(found.trials_now), 'count')} trials for each stimulus"
        plots.append(Plot(x, y, [expected, now], matrix.name, remark=remark))
    return plots


def _conditions_axis(analysis: Analysis, numeric: bool) -> tuple[Scale, Mapping[str, float]]:
    """The x axis, and each condition's place on it."""
    title, levels = capitalised(analysis.across), analysis.levels
    if len(analysis.groups) > _MOST_CONDITIONS or (not numeric and len(levels) > _MOST_CONDITIONS):
        raise MisheardError(
            f"This chart has room for {_MOST_CONDITIONS} conditions. Choose a factor with fewer "
            "levels, or leave some out."
        )
    if numeric and analysis.numbers:
        return numeric_scale(analysis.across, levels), analysis.numbers
    return Scale(title, levels), {level: float(place) for place, level in enumerate(levels)}


def _value_axis(analysis: Analysis, quantity: Quantity) -> Scale:
    record, title = quantity.definition, _title(quantity.definition)
    if is_corrected(quantity):
        title += ", observed" if _is_plain(analysis, quantity) else ", corrected"
    return Scale(title, style="percent" if record.style == "percent" else "count", includes=(0,))


def _title(record: Definition) -> str:
    if record.id in DISPERSIONS:
        return f"Dispersion {record.symbol}"
    symbol = f" {record.symbol}" if record.id in MEASURES else ""
    return capitalised(record.name) + symbol + (" (bits)" if record.unit == "bits" else "")


_GROUPING = {option: help for option, help in OPTIONS.items() if option != "measures"}
# fmt: off
KINDS = (
    ChartKind("by-condition", "Measures by condition", partial(_by_condition, False),
              OPTIONS | {"brackets": "false leaves out the brackets over conditions that differ"}),
    ChartKind("trend", "Measures against a numeric factor", partial(_by_condition, True), OPTIONS),
    ChartKind("against-error-rate", "d against the error rate", _against_error_rate, OPTIONS),
    ChartKind("confusion-pattern", "Confusion pattern of a stimulus", _confusion_pattern,
              _GROUPING | {"stimulus": "the stimulus whose responses are shown"}),
    ChartKind("group-difference", "δ between conditions", _group_difference, _GROUPING),
    ChartKind("planning", "How the interval for d narrows with more trials", _planning,
              {"measure": "d_s (the default) or d_r"}),
)
# fmt: on

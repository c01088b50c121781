"""Charts that set matrices side by side: their d, their δ, and where their errors differ."""

from collections.abc import Sequence

import numpy as np

from misheard.core.alignment import align
from misheard.core.arrays import ratio
from misheard.core.charts.kinds import ChartKind, shown_matrices
from misheard.core.charts.matrices import heatmap
from misheard.core.charts.model import Chart, Heatmap, Plot, Scale, Series
from misheard.core.errors import MisheardError
from misheard.core.figure import CellNumbers, ChartSpec
from misheard.core.inference.cells import differing_cells
from misheard.core.inference.chance import TESTED
from misheard.core.inference.estimates import estimate
from misheard.core.inference.findings import p_text
from misheard.core.inference.pairs import Pairs, compare_pairs
from misheard.core.inference.sampling import ALPHA
from misheard.core.measures.comparing import Weights, compare
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import COMPARISONS, MEASURES
from misheard.core.progress import tracked
from misheard.core.study import Study

_MOST_BARS = 40
_MOST_HEATMAPS = 24
_MOST_PAIRS_AS_BARS = 6
_LIKE_TRIALS = 0.9

_OBSERVED = {"observed": "true leaves out the corrected values, intervals and tests"}
_ACROSS = {"across": "a factor, to take a pool for each of its levels"}
_AMONG = {"among": "errors compares shares of each row's errors, not of its trials"}
_WEIGHTS = {"weights": "equal or trials, if not the study's own choice"}


def comparable_numbers(charts: Sequence[Chart]) -> CellNumbers:
    """Counts can't be compared between heatmaps that have very different numbers of trials."""
    trials = [
        float(np.nansum(chart.numbers))
        for chart in charts
        if isinstance(chart, Heatmap) and chart.has_totals and chart.numbers is not None
    ]
    return "percentages" if trials and min(trials) < _LIKE_TRIALS * max(trials) else "counts"


def difference_chart(pairs: Pairs) -> Chart:
    """Bars for a few pairs; for more, a triangle of δ_s."""
    if len(pairs.first) > _MOST_PAIRS_AS_BARS:
        return _difference_triangle(pairs)
    x = np.arange(len(pairs.first), dtype=float)
    labels = _p_labels(pairs)
    layers = []
    for row, id in enumerate(TESTED):
        name = COMPARISONS[id].symbol
        layers.append(Series("bars", x, pairs.delta[row], name, labels=labels[row]))
        if not np.isnan(pairs.chance[row]).all():
            layers.append(Series("ticks", x, pairs.chance[row], name, meaning="chance level"))
    return Plot(
        Scale(categories=[f"{first} vs {second}" for first, second in pairs.titles]),
        Scale("Difference δ", includes=(0,)),
        layers,
        remark="p is Holm-adjusted" if np.count_nonzero(~np.isnan(pairs.p[0])) > 1 else "",
    )


def _dispersion(study: Study, spec: ChartSpec) -> list[Chart]:
    matrices = shown_matrices(study, spec)
    if len(matrices) > _MOST_BARS:
        raise MisheardError(
            f"This chart has room for {_MOST_BARS} matrices. Select fewer, or chart them by "
            "condition in the Study panel."
        )
    seed = _seed(study, spec)
    observed = measure(matrices)
    found = [{} if seed is None else estimate(matrix, seed).values for matrix in tracked(matrices)]
    x = np.arange(len(matrices), dtype=float)

    def layers(id: str) -> list[Series]:
        y = np.array([each[id] for each in observed], dtype=float)
        value, low, high = np.array([each.get(id, [np.nan] * 3) for each in found]).T
        if id == "error_rate":
            return [Series("bars", x, y, low=low, high=high, emphasis=True)]
        name, meaning = MEASURES[id].symbol, "corrected, with 95% interval"
        corrected = Series("ticks", x, value, name, low, high, meaning=meaning)
        return [Series("bars", x, y, name), *([] if np.isnan(value).all() else [corrected])]

    names = Scale(categories=[matrix.name for matrix in matrices])
    return [
        Plot(names, Scale("Error rate ε", style="percent", includes=(0,)), layers("error_rate")),
        Plot(names, Scale("Dispersion d", includes=(0,)), [*layers("d_s"), *layers("d_r")]),
    ]


def _difference(study: Study, spec: ChartSpec) -> list[Chart]:
    pairs = compare_pairs(shown_matrices(study, spec), _weights(study, spec), _seed(study, spec))
    return [difference_chart(pairs)]


def _difference_triangle(pairs: Pairs) -> Heatmap:
    size = len(pairs.names) - 1
    values, flagged = np.full((size, size), np.nan), np.zeros((size, size), dtype=bool)
    values[pairs.second - 1, pairs.first] = pairs.delta[0]
    flagged[pairs.second - 1, pairs.first] = pairs.p_adjusted[0] <= ALPHA
    is_tested = not np.isnan(pairs.p[0]).all()
    return Heatmap(
        values,
        pairs.names[1:],
        pairs.names[:-1],
        row_title="",
        column_title="",
        scale_title=COMPARISONS["delta_s"].symbol,
        number_style="decimal2",
        flagged=flagged if is_tested else None,
        flag_meaning=f"above chance, p ≤ {ALPHA} (Holm)" if is_tested else " ".join(pairs.notes),
    )


def _error_difference(study: Study, spec: ChartSpec) -> list[Chart]:
    pair = shown_matrices(study, spec)
    if len(pair) != 2:
        raise MisheardError(f"This chart compares exactly two matrices, not {len(pair)}.")
    aligned = align(pair)
    among = spec.options.get("among", "trials")
    if among not in ("trials", "errors"):
        raise MisheardError(f"Shares are among “trials” or “errors”, not “{among}”.")
    counts = aligned.counts if among == "trials" else np.where(aligned.correct, 0, aligned.counts)
    first, second = ratio(counts, counts.sum(axis=-1, keepdims=True))
    change = np.where(aligned.correct, np.nan, 100 * (second - first))
    # Shaded as printed, so that no cell is tinted and yet blank.
    change = change.round(1 if np.nan_to_num(np.abs(change)).max() < 10 else 0)
    # The tests concern shares of the trials.
    seed = _seed(study, spec) if among == "trials" else None
    tests = None if seed is None else differing_cells(pair, seed)
    return [
        Heatmap(
            change,
            aligned.stimuli,
            aligned.responses,
            title=f"{pair[1].name} minus {pair[0].name}",
            scale="diverging",
            scale_title="Percentage points" + " of the row's errors" * (among == "errors"),
            scale_style="count",
            numbers=change,
            flagged=None if tests is None else tests.differ,
            flag_meaning="" if tests is None else tests.meaning,
        )
    ]


def _side_by_side(study: Study, spec: ChartSpec) -> list[Chart]:
    """On the same labels in the same order, so that a cell is in one place throughout."""
    aligned = align(shown_matrices(study, spec, _MOST_HEATMAPS))
    return [
        heatmap(aligned.combined(counts, matrix.name))
        for counts, matrix in zip(aligned.counts, aligned.matrices, strict=True)
    ]


def _pooled(study: Study, spec: ChartSpec) -> list[Chart]:
    return [heatmap(compare(shown_matrices(study, spec), _weights(study, spec)).pooled)]


def _p_labels(pairs: Pairs) -> list[list[str]]:
    """For δ_s and δ_r. Where a pair's two read the same, one stands over the taller bar."""
    labels = [["" if np.isnan(p) else p_text(p) for p in row] for row in pairs.p_adjusted]
    for place, shorter in enumerate(np.nan_to_num(pairs.delta).argmin(axis=0)):
        if labels[0][place] == labels[1][place]:
            labels[shorter][place] = ""
    return labels


def _weights(study: Study, spec: ChartSpec) -> Weights:
    weights = spec.options.get("weights", study.weights)
    if weights not in ("equal", "trials"):
        raise MisheardError(f"Weights are “equal” or “trials”, not “{weights}”.")
    return "trials" if weights == "trials" else "equal"


def _seed(study: Study, spec: ChartSpec) -> int | None:
    return None if spec.options.get("observed") in (True, "true") else study.seed


# fmt: off
KINDS = (
    ChartKind("side-by-side", "Heatmaps side by side", _side_by_side, _ACROSS),
    ChartKind("dispersion", "Error rate and d of each matrix", _dispersion, _ACROSS | _OBSERVED),
    ChartKind("difference", "δ between every pair", _difference, _ACROSS | _WEIGHTS | _OBSERVED),
    ChartKind("error-difference", "Where two matrices' errors differ", _error_difference,
              _ACROSS | _AMONG | _OBSERVED),
    ChartKind("pooled", "Heatmap of the pooled matrix", _pooled, _ACROSS | _WEIGHTS),
)
# fmt: on

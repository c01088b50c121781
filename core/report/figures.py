"""The report's figures: which there are, and their captions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

from misheard.core.analysis.choices import settled_options
from misheard.core.charts.kinds import build
from misheard.core.charts.model import Chart, Plot
from misheard.core.figure import ChartSpec, Figure, FigureStyle
from misheard.core.inference.pairs import MOST_MATRICES_TESTED
from misheard.core.measures.measuring import measure
from misheard.core.report.extras import feature_sets
from misheard.core.report.plan import Plan
from misheard.core.study import Study
from misheard.core.text import listing

_MOST_HEATMAPS = 6
_CATEGORIES_IN_ONE_COLUMN = 12
# The width of the report's text, and of one column of a journal.
_WIDE, _NARROW = FigureStyle(160), FigureStyle(85)
# A saved figure of one of these kinds stands in for the standard figure of the first.
_ALIKE = {"by-condition": {"trend"}, "heatmap": {"bubbles"}}


def with_figures(plan: Plan) -> Study:
    """The study with the standard figures too, except those that it has a version of."""
    study = replace(plan.study, figures=tuple(f for f in plan.study.figures if f.in_report))
    saved = {chart.kind for figure in study.figures for chart in figure.charts}
    figures = []
    for figure in _standard(plan):
        kind = figure.charts[0].kind
        if saved.isdisjoint({kind, *_ALIKE.get(kind, ())}):
            figures.append(figure)
    return study.add(*(pool for pool in plan.pools if pool.name not in study.by_name), *figures)


def _standard(plan: Plan) -> Iterator[Figure]:
    """What the Study, Features and Matrix panels show."""
    study, shown = plan.study, plan.pools or plan.subjects
    names, options = tuple(matrix.name for matrix in shown), settled_options(study)
    # The pools are added to the study for drawing, so each chart names its matrices.
    included = tuple(matrix.name for matrix in plan.included)
    across = str(options["across"]) if plan.conditions or study.analysis else ""
    if across:
        options["observed"] = plan.observed or options["observed"]
        chart = ChartSpec("by-condition", included, options)
        yield Figure(f"Measures by {across}", (chart,), _WIDE if plan.measures[1:] else _NARROW)
    elif len(shown) > 1 and any(result.d_s is not None for result in measure(shown)):
        chart = ChartSpec("dispersion", names, {"observed": plan.observed})
        yield Figure("Error rate and error dispersion", (chart,), _WIDE)
    is_pooled = across and len(study.factors[across]) <= MOST_MATRICES_TESTED
    for features in feature_sets(plan, fitting=True) if shown else ():
        chart = ChartSpec("features", names, {"features": features.name, "observed": plan.observed})
        if is_pooled:
            chart = replace(chart, matrices=included, options=chart.options | {"across": across})
        yield Figure("Feature transmission", (chart,), FigureStyle(110))
    if heatmaps := shown[:_MOST_HEATMAPS]:
        is_small = all(len(matrix.responses) <= _CATEGORIES_IN_ONE_COLUMN for matrix in heatmaps)
        style = _WIDE if heatmaps[1:] else _NARROW if is_small else FigureStyle(105)
        name = "Confusions" + f" in the first {len(heatmaps)} matrices" * (heatmaps != shown)
        yield Figure(name, (ChartSpec("heatmap", names[:_MOST_HEATMAPS]),), style)


def caption(study: Study, figure: Figure) -> str:
    """The figure's name, what its panels show, and what the legend has no room to explain."""
    charts = [chart for spec in figure.charts for chart in build(study, spec)]
    panels = _panels(charts) if figure.style.lettered_panels else ""
    opening = f"{figure.name}: {panels}." if panels else f"{figure.name.rstrip('.')}."
    said = [sentence for chart in charts for sentence in _explanation(chart, figure.style)]
    if any(isinstance(chart, Plot) and chart.has_whiskers for chart in charts):
        said.append("Whiskers are 95% intervals.")
    return " ".join([opening, *dict.fromkeys(said)])


def _panels(charts: Sequence[Chart]) -> str:
    names = [
        chart.title or (_lowered(chart.y.title) if isinstance(chart, Plot) else "")
        for chart in charts
    ]
    if not (1 < len(names) <= _MOST_HEATMAPS and all(names)):
        return ""
    lettered = zip(ascii_lowercase, names, strict=False)
    return "; ".join(f"({letter})\xa0{name}" for letter, name in lettered)


def _explanation(chart: Chart, style: FigureStyle) -> list[str]:
    if isinstance(chart, Plot):
        return list(chart.explanation)
    if chart.correct is None or not chart.has_totals:
        return []
    mark = "disc’s area" if chart.bubbles else "cell’s shade"
    shows = "share of the row" if chart.scale_style == "percent" else "count"
    said = [f"Rows are stimuli and columns responses; each {mark} shows its {shows}."]
    if not chart.bubbles:
        others = ["have a scale of their own"] * (style.correct_apart and style.palette == "colour")
        said += [f"Correct responses {listing(['are framed', *others])}."] * bool(
            chart.correct.any()
        )
    return said


def _lowered(title: str) -> str:
    """For the middle of a sentence. F1 and T/H keep their capitals."""
    return title[0].lower() + title[1:] if title[1:2].islower() else title

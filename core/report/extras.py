"""The sections that only some studies have: features, similarity, costs and recognisers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from misheard.core import progress
from misheard.core.costs.cost_tables import cost_table
from misheard.core.costs.empirical import cost
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import gaps
from misheard.core.features.tables import sinfa_table, transmission_table
from misheard.core.figure import ChartSpec
from misheard.core.inference.sampling import why_not_trials
from misheard.core.phonetics.features import feature_set
from misheard.core.recognition.score_tables import score_table
from misheard.core.recognition.scoring import scored
from misheard.core.recognition.training import FACTOR, train_in
from misheard.core.report import methods
from misheard.core.report.measure_tables import with_interval, with_pools_named
from misheard.core.report.model import Section
from misheard.core.report.plan import Plan
from misheard.core.results import ResultTable, Value
from misheard.core.similarities.methods import METHODS, default_method
from misheard.core.similarities.tables import similarity_table
from misheard.core.study import Item, Study


def features_section(plan: Plan) -> Section:
    def tables(features: FeatureSet) -> list[ResultTable]:
        subjects = plan.subjects or plan.study.matrices
        # If it covers none, the table's refusal says what is missing.
        covered = [matrix for matrix in subjects if not gaps(matrix, features)] or subjects
        seed = plan.seed if plan.subjects else None
        found = [transmission_table(covered, features, seed), sinfa_table(covered, features)]
        return [with_pools_named(plan, _narrowed(t)) for t in found] if plan.for_print else found

    sets = feature_sets(plan) if plan.study.matrices else []
    section, used = _of_each("Features", sets, tables)
    has_intervals = plan.seed is not None and any(
        not why_not_trials(matrix) and not gaps(matrix, features)
        for features in used
        for matrix in plan.subjects
    )
    said = methods.of_features(used, has_intervals)
    built_in = [features for features in used if features not in plan.study.feature_sets]
    return replace(section, methods=said, is_random=has_intervals, appendix=built_in)


def similarity_section(plan: Plan) -> Section:
    charts = _saved_charts(plan.study, "map", "dendrogram", "similarity")
    if not (charts or "similarity" in plan.only):
        return Section("Similarity")
    named = [str(chart.options.get("similarity", "")).casefold() for chart in charts] or [""]
    ids = {id or default_method(plan.subjects) for id in named}
    chosen = [method for method in METHODS.values() if method.id in ids]
    section, used = _of_each(
        "Similarity", plan.subjects, lambda m: [similarity_table(m, each.id) for each in chosen]
    )
    said = methods.of_similarities(chosen if used else [], [chart.kind for chart in charts])
    return replace(section, methods=said)


def costs_section(plan: Plan) -> Section:
    matrices = [*plan.study, *plan.pools]
    # A study may keep costs for other labels, such as those of its tokens.
    fitting = [it for it in plan.study.costs if any(not cost(m, it).misfit for m in matrices)]
    tables = [cost_table([cost(matrix, costs) for matrix in matrices]) for costs in fitting]
    return Section("Costs", tables, methods.of_costs(fitting))


def transcripts_section(plan: Plan) -> Section:
    scorings = plan.study.scorings
    section, used = _of_each("Transcripts", scorings, lambda each: [score_table(scored(each))])
    return replace(section, methods=methods.of_scorings(used))


def classifiers_section(plan: Plan) -> Section:
    study = plan.study
    # Training is slow, so it is repeated only if the study has the matrices that it made.
    is_wanted = "classifiers" in plan.only or FACTOR in study.factors
    ready = [each for each in study.trainings if is_wanted and each.label and each.using]
    section, used = _of_each("Classifiers", ready, lambda each: [train_in(study, each).table])
    return replace(section, methods=methods.of_trainings(used))


def _of_each[ItemT: Item](
    title: str, items: Sequence[ItemT], tabulate: Callable[[ItemT], list[ResultTable]]
) -> tuple[Section, list[ItemT]]:
    """The section, and the items that gave results. One that can't doesn't stop the report."""
    tables, remarks, used = [], [], []
    for item in progress.tracked(items):
        try:
            tables += tabulate(item)
        except MisheardError as error:
            remarks.append(f"“{item.name}” is left out. {error}")
        else:
            used.append(item)
    return Section(title, tables, remarks=remarks), used


def _saved_charts(study: Study, *kinds: str) -> list[ChartSpec]:
    figures = (figure for figure in study.figures if figure.in_report)
    return [chart for figure in figures for chart in figure.charts if chart.kind in kinds]


def feature_sets(plan: Plan, fitting: bool = False) -> list[FeatureSet]:
    """The study's own sets and those in its figures; with none, the built-in set that suits it.

    With `fitting`, only those that give values to every stimulus.
    """
    study = plan.study
    sets = {features.name: features for features in study.feature_sets}
    for chart in _saved_charts(study, "features", "sinfa", "merged"):
        with suppress(MisheardError):  # The figure will say what it lacks.
            found = feature_set(str(chart.options.get("features", "")), study, study.feature_sets)
            sets.setdefault(found.name, found)
    if not sets and "features" in plan.only:
        return [feature_set("", study)]
    if not sets and plan.subjects:
        with suppress(MisheardError):  # The labels are not IPA.
            best = feature_set("", plan.subjects)
            sets = {best.name: best} if any(not gaps(m, best) for m in plan.subjects) else {}
    return [it for it in sets.values() if not (fitting and any(gaps(m, it) for m in plan.subjects))]


def _narrowed(table: ResultTable) -> ResultTable:
    """For a page: one interval, in brackets after T/H; only features that vary, or are chosen."""
    columns = [c for c in table.columns if not c.id.endswith(("_low", "_high", "chosen"))]
    rows = [
        [_bracketed(record) if c.id == "relative" else record[c.id] for c in columns]
        for record in table.records()
        if record.get("chosen", True) and record["entropy"] != 0
    ]
    if any(record.get("relative_low") is not None for record in table.records()):
        columns = [
            replace(c, title="T/H (95% interval)") if c.id == "relative" else c for c in columns
        ]
    return replace(table, columns=columns, rows=rows)


def _bracketed(record: Mapping[str, Value]) -> Value:
    value, low, high = (record.get(f"relative{part}") for part in ("", "_low", "_high"))
    if isinstance(value, float) and isinstance(low, float) and isinstance(high, float):
        return with_interval(value, low, high, "percent")
    return value

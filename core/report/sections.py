"""The sections on the confusion matrices: measures, comparisons and tests."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from misheard.core import progress
from misheard.core.analysis import summary
from misheard.core.analysis.choices import analysis_of
from misheard.core.analysis.testing import study_findings
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec, Option
from misheard.core.inference import chance
from misheard.core.inference.estimates import estimate_all
from misheard.core.inference.findings import Finding, findings_table
from misheard.core.inference.pairs import MOST_MATRICES_TESTED, compare_pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Comparison, compare
from misheard.core.measures.registry import COMPARISONS
from misheard.core.pools import pools_by
from misheard.core.report import measure_tables, methods
from misheard.core.report.model import Section
from misheard.core.report.plan import Plan
from misheard.core.results import Column, ResultTable, Value
from misheard.core.study import Study
from misheard.core.text import listing

# Beyond these, estimating each matrix would take minutes, so only the pools are estimated.
_MOST_ESTIMATED = 200
_MOST_CELLS_ESTIMATED = 250_000
# The pairs of this many matrices fill a few pages.
_MOST_COMPARED = 20
_MOST_SENTENCES = 18


def measures_section(plan: Plan) -> Section:
    study = plan.study
    if not study.matrices:
        return Section("Measures")
    is_brief = plan.for_print and plan.is_pooled and "measures" not in plan.only
    everything, remarks = [*(() if is_brief else study), *plan.pools], list(plan.remarks)
    estimated = [] if plan.observed else everything
    if estimated and not is_brief and _is_too_large_to_estimate(study):
        estimated = list(plan.pools)
        remarks.append(
            "In a study this large, only pools get corrected estimates. The window and "
            "“misheard measure” give them for any matrix."
        )
    found = dict(zip(estimated, estimate_all(estimated, study.seed), strict=True))
    ids, appendix = measure_tables.ids_in(plan), []
    if not plan.for_print:
        tables = measure_tables.unrounded(everything, found, study.seed)
    elif plan.is_pooled:
        tables = measure_tables.of_pools(plan, found)
        if not is_brief:
            appendix = measure_tables.for_print(study.matrices, found, ids, " of each matrix")
    else:
        tables = measure_tables.for_print(everything, found, ids)
    said = [*methods.of_measures(study, ids), *methods.of_estimates(found, ids)]
    is_random = any(each.values for each in found.values())
    return Section("Measures", tables, said, remarks, is_random, appendix=appendix)


def comparisons_section(plan: Plan) -> Section:
    weights, tables, remarks, chances = plan.study.weights, [], [], []
    for title, matrices in progress.tracked(list(_compared(plan))):
        try:
            comparison = compare(matrices, weights)
            if reason := comparison.undefined.get("delta_s"):
                raise MisheardError(f"δ is undefined: {reason}.")
            pairs = compare_pairs(matrices, weights, plan.seed) if matrices[2:] else None
        except MisheardError as error:
            remarks.append(f"There is no comparison of {title}. {error}")
            continue
        found = None if plan.seed is None else chance.chance(matrices, weights, plan.seed)
        chances += [found] if found and found.values else []
        explained = [chance.EXPLANATION] if found and found.values else []
        sheet = summary.comparison_sheet(comparison, found)
        if not plan.for_print:
            table = _comparison_numbers(sheet, comparison, found)
        else:
            table = _deltas_only(sheet) if plan.conditions else sheet
        tables.append(_noted(table, f"Comparison of {title}", explained))
        if pairs:
            named = measure_tables.with_pools_named(plan, summary.pairs_table(pairs))
            tables.append(_noted(named, f"Pairs of {title}", []))
    if not tables and not remarks and len(plan.included) > _MOST_COMPARED:
        remarks.append(
            f"More than {_MOST_COMPARED} matrices are compared only by condition, and no factor "
            f"has from 2 to {MOST_MATRICES_TESTED} levels. Give the matrices such a factor."
        )
    said = methods.of_comparisons(weights, chances, tables) if tables else []
    return Section("Comparisons", tables, said, remarks, is_random=bool(chances))


def tests_section(plan: Plan) -> Section:
    """The Study panel's tests as the user set them up, and the same for other conditions."""
    wanted: dict[Option, Mapping[str, Option]] = {
        factor: {"across": factor, "split": "", "measures": plan.measures, "without": plan.without}
        for factor in plan.conditions
        if plan.unit
    }
    if plan.choices.get("across"):
        wanted[plan.choices["across"]] = plan.choices
    made, tables, remarks = [], [], []
    for factor, choices in progress.tracked(list(wanted.items())):
        options = {**choices, "observed": plan.observed or choices.get("observed", False)}
        try:
            analysis = analysis_of(plan.study, ChartSpec("", (), options))
            findings, notes = study_findings(analysis)
        except MisheardError as error:
            findings, notes = [], [str(error)]
        table = replace(findings_table(findings, notes), title=f"Tests across “{factor}”")
        if findings:
            made.append((analysis, findings))
            tables.append(table)
        else:
            remarks.append(" ".join([f"There are no tests across “{factor}”.", *table.notes]))
    few = sum(len(findings) for _, findings in made) <= _MOST_SENTENCES
    return Section(
        "Tests",
        tables,
        methods.of_tests(made),
        remarks,
        is_random=any(finding.basis.matching for _, findings in made for finding in findings),
        prose=[text for _, findings in made for text in _paragraphs(findings)] if few else (),
    )


def _paragraphs(findings: Sequence[Finding]) -> list[str]:
    """One for each measure."""
    by_measure = groupby(findings, key=lambda finding: finding.measure)
    return [
        " ".join(finding.sequel or finding.sentence for finding in own) for _, own in by_measure
    ]


def _compared(plan: Plan) -> Iterator[tuple[str, Sequence[ConfusionMatrix]]]:
    """Each family of matrices whose errors are compared, with its name."""
    study = plan.study
    for factor in plan.conditions:
        with suppress(MisheardError):  # The plan has remarked on it.
            yield f"the levels of “{factor}”", pools_by(plan.included, factor, plan.unit)
    if plan.conditions:
        return
    if 2 <= len(plan.included) <= _MOST_COMPARED:
        yield "the matrices", plan.included
    # Pools that share a matrix are not independent samples.
    members = [m.name for pool in study.pools for m in pool.sources(study.matrices)]
    own = [pool for pool in plan.pools if pool.name in study.by_name]
    if 2 <= len(own) <= _MOST_COMPARED and len(set(members)) == len(members) and not plan.without:
        yield "the pools", own


def _deltas_only(sheet: ResultTable) -> ResultTable:
    symbols = [COMPARISONS[id].symbol for id in chance.TESTED]
    return replace(sheet, rows=[row for row in sheet.rows if row[0] in symbols], row_help=())


def _comparison_numbers(
    sheet: ResultTable, comparison: Comparison, chances: chance.Chances | None
) -> ResultTable:
    """The sheet as one row of unrounded numbers."""
    columns = [Column("matrices", "Matrices"), *(record.column for record in COMPARISONS.values())]
    row: list[Value] = [
        listing((m.name for m in comparison.aligned.matrices), 3),
        *comparison.values.values(),
    ]
    for id, (level, p) in (chances.values if chances else {}).items():
        symbol = COMPARISONS[id].symbol
        columns += [
            Column(f"{id}_chance", f"{symbol} chance", "decimal3"),
            Column(f"{id}_p", f"{symbol} p", "p"),
        ]
        row += [level, p]
    return ResultTable(sheet.title, columns, [row], sheet.notes)


def _is_too_large_to_estimate(study: Study) -> bool:
    cells = sum(matrix.counts.size for matrix in study)
    return len(study) > _MOST_ESTIMATED or (len(study) > 1 and cells > _MOST_CELLS_ESTIMATED)


def _noted(table: ResultTable, title: str, notes: Sequence[str]) -> ResultTable:
    return replace(table, title=title, notes=[*notes, *table.notes])

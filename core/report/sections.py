"""The sections on the confusion matrices: measures, comparisons and tests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, product
from operator import attrgetter

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.inference import chance, estimates
from misheard.core.inference.contrasts import contrasts
from misheard.core.inference.findings import contrast_findings, findings_table
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures import summary
from misheard.core.measures.comparing import Comparison, compare
from misheard.core.measures.measuring import measure
from misheard.core.measures.pairs import MOST_MATRICES_TESTED, compare_pairs
from misheard.core.measures.registry import COMPARISONS, MEASURES
from misheard.core.numbers import show, show_interval
from misheard.core.pools import pools_by
from misheard.core.problems import problems
from misheard.core.report import methods
from misheard.core.report.model import Section
from misheard.core.report.plan import Plan
from misheard.core.results import Column, ResultTable, Value
from misheard.core.text import listing

# Beyond these, estimating each matrix would take minutes, so only the pools are estimated.
_MOST_ESTIMATED = 200
_MOST_CELLS_ESTIMATED = 250_000
# The pairs of this many matrices fill a few pages.
_MOST_COMPARED = 20
_MOST_NOTES = 20
_IN_PRINT = ("error_rate", "d_s", "d_r", "transmitted")
_TESTED = ("error_rate", "d_s", "d_r")


def measures_section(plan: Plan) -> Section:
    study = plan.study
    if not study.matrices:
        return Section("Measures")
    matrices = [*study, *plan.pools]
    remarks = list(plan.remarks)
    estimated = [] if plan.observed else matrices
    cells = sum(matrix.counts.size for matrix in study)
    if (
        estimated
        and len(study) > 1
        and (len(study) > _MOST_ESTIMATED or cells > _MOST_CELLS_ESTIMATED)
    ):
        estimated = list(plan.pools)
        remarks.append(
            "In a study this large, only pools get corrected estimates. The window and "
            "“misheard measure” give them for any matrix."
        )
    found = [estimates.estimate(matrix, study.seed) for matrix in progress.tracked(estimated)]
    has_estimates = any(each.values for each in found)
    notes = _estimate_notes(estimated, found)
    if plan.for_print:
        observed = summary.measures_table(matrices, summary.MAIN_MEASURES, with_factors=False)
        tables = [_noted(observed, "Observed measures", [_key(observed), *_data_notes(matrices)])]
        tables += [_printed_estimates(estimated, found, notes)] if has_estimates else []
    elif has_estimates and len(estimated) == len(matrices):
        table = summary.measures_table(matrices, seed=plan.seed)
        tables = [_noted(table, "Measures", [*notes, *_data_notes(matrices)])]
    else:
        tables = [_noted(summary.measures_table(matrices), "Measures", _data_notes(matrices))]
        if has_estimates:
            table = summary.measures_table(estimated, summary.MAIN_MEASURES, plan.seed)
            tables.append(_noted(table, "Corrected estimates of the pools", notes))
    said = [*methods.of_measures(study), *methods.of_estimates(estimated, found)]
    return Section("Measures", tables, said, remarks, is_random=has_estimates)


def comparisons_section(plan: Plan) -> Section:
    tables, remarks, chances = [], [], []
    for title, matrices in progress.tracked(list(_compared(plan))):
        try:
            comparison = compare(matrices, plan.weights)
            pairs = compare_pairs(matrices, plan.weights, plan.seed) if matrices[2:] else None
        except MisheardError as error:
            remarks.append(f"{title} are not compared. {error}")
            continue
        found = None if plan.seed is None else chance.chance(matrices, plan.weights, plan.seed)
        chances += [found] if found and found.values else []
        explained = [chance.EXPLANATION] if found and found.values else []
        if plan.for_print:
            table = summary.comparison_sheet(comparison, found)
        else:
            table = _comparison_numbers(
                summary.comparison_sheet(comparison, found), comparison, found
            )
        tables.append(_noted(table, f"{title}, compared", explained))
        if pairs:
            tables.append(_noted(summary.pairs_table(pairs), f"{title}, pair by pair", []))
    if not tables and not remarks and len(plan.study) > _MOST_COMPARED:
        remarks.append(
            f"More than {_MOST_COMPARED} matrices are compared only by condition, and no factor "
            f"has from 2 to {MOST_MATRICES_TESTED} levels. Give the matrices such a factor."
        )
    said = methods.of_comparisons(plan.weights, chances, tables) if tables else []
    return Section("Comparisons", tables, said, remarks, is_random=bool(chances))


def tests_section(plan: Plan) -> Section:
    study, found, remarks = plan.study, [], []
    factors = plan.conditions if plan.unit else []
    for factor, id in progress.tracked(list(product(factors, _TESTED))):
        try:
            found.append(
                contrasts(study, id, factor, plan.unit, observed=plan.observed, seed=study.seed)
            )
        except MisheardError as error:
            remarks.append(f"{MEASURES[id].symbol} is not tested across “{factor}”. {error}")
    tables = [
        replace(
            findings_table([finding for each in alike for finding in contrast_findings(each)]),
            title=f"Tests across “{factor}”",
        )
        for factor, alike in groupby(found, attrgetter("across"))
    ]
    is_random = any(pair.matching for each in found for pair in each.pairs)
    said = methods.of_tests(found, are_summed=len(study.factors) > 2)
    return Section("Tests", tables, said, remarks, is_random)


def _compared(plan: Plan) -> Iterator[tuple[str, Sequence[ConfusionMatrix]]]:
    """Each family of matrices whose errors are compared, with its name."""
    study = plan.study
    for factor in plan.conditions:
        with suppress(MisheardError):  # The plan has remarked on it.
            yield f"The levels of “{factor}”", pools_by(study.matrices, factor, plan.unit)
    if not plan.conditions and 2 <= len(study) <= _MOST_COMPARED:
        yield "The matrices", study.matrices
    # Pools that share a matrix are not independent samples.
    members = [m.name for pool in study.pools for m in pool.sources(study.matrices)]
    own = [pool for pool in plan.pools if pool.name in study.by_name]
    if (
        not plan.conditions
        and 2 <= len(own) <= _MOST_COMPARED
        and len(set(members)) == len(members)
    ):
        yield "The pools", own


def _comparison_numbers(
    sheet: ResultTable, comparison: Comparison, chances: chance.Chances | None
) -> ResultTable:
    """The sheet as one row of unrounded numbers."""
    columns = [Column("matrices", "Matrices"), *(record.column for record in COMPARISONS.values())]
    row: list[Value] = [
        listing(m.name for m in comparison.aligned.matrices),
        *comparison.values.values(),
    ]
    for id, (level, p) in (chances.values if chances else {}).items():
        symbol = COMPARISONS[id].symbol
        columns += [
            Column(f"{id}_chance", f"{symbol} chance", "decimal3"),
            Column(f"{id}_p", f"{symbol} p", "p"),
        ]
        row += [level, p]
    reasons = [f"Undefined: {reason}." for reason in set(comparison.undefined.values())]
    return ResultTable(sheet.title, columns, [row], [*sheet.notes, *reasons])


def _printed_estimates(
    matrices: Sequence[ConfusionMatrix], found: Sequence[estimates.Estimates], notes: Sequence[str]
) -> ResultTable:
    def cell(each: estimates.Estimates, id: str) -> Value:
        if id not in each.values:
            return None
        (value, low, high), style = each.values[id], MEASURES[id].style
        return f"{show(value, style)}\xa0({show_interval(low, high, style)})"

    return ResultTable(
        "Corrected estimates, with 95% intervals",
        [Column("matrix", "Matrix"), *(MEASURES[id].column for id in _IN_PRINT)],
        [
            [matrix.name, *(cell(each, id) for id in _IN_PRINT)]
            for matrix, each in zip(matrices, found, strict=True)
        ],
        notes,
    )


def _estimate_notes(
    matrices: Sequence[ConfusionMatrix], found: Sequence[estimates.Estimates]
) -> list[str]:
    notes = []
    for observed, each in zip(measure(matrices), found, strict=True):
        doubted: dict[str, list[str]] = {}
        for id, caution in each.cautions.items():
            doubted.setdefault(caution, []).append(MEASURES[id].symbol)
        cautions = [
            f"Treat {listing(symbols)} with care: {why}." for why, symbols in doubted.items()
        ]
        notes.append([*summary.estimate_notes(observed, each), *cautions])
    return [estimates.EXPLANATION, *_by_matrix(matrices, notes)]


def _data_notes(matrices: Sequence[ConfusionMatrix]) -> list[str]:
    """What reading left out, what looks like a typing mistake, and why a measure is undefined."""
    notes = []
    for observed in measure(matrices):
        matrix, lacking = observed.matrix, dict[str, list[str]]()
        if any(observed[id] is None for id in summary.MAIN_MEASURES):
            for id, reason in observed.undefined.items():
                lacking.setdefault(reason, []).append(MEASURES[id].symbol)
        undefined = [f"No {listing(symbols, 4)}: {why}." for why, symbols in lacking.items()]
        notes.append(
            [*matrix.notes, *(problem.message for problem in problems(matrix)), *undefined]
        )
    return _by_matrix(matrices, notes)


def _by_matrix(matrices: Sequence[ConfusionMatrix], notes: Sequence[Sequence[str]]) -> list[str]:
    """Each note once, after the names of the matrices that it concerns."""
    names: dict[str, list[str]] = {}
    for matrix, own in zip(matrices, notes, strict=True):
        for note in own:
            names.setdefault(note, []).append(f"“{matrix.name}”")
    lines = [
        note if len(concerned) == len(matrices) else f"{listing(concerned, 4)}: {note}"
        for note, concerned in names.items()
    ]
    more = len(lines) - _MOST_NOTES
    return lines[:_MOST_NOTES] + [f"The window shows {more:,} more notes."] * (more > 0)


def _key(table: ResultTable) -> str:
    records = [MEASURES[column.id] for column in table.columns if column.id in MEASURES]
    named = (f"{r.symbol}: {r.name}" + " (bits)" * (r.unit == "bits") for r in records)
    return "; ".join(named) + "."


def _noted(table: ResultTable, title: str, notes: Sequence[str]) -> ResultTable:
    return replace(table, title=title, notes=[*notes, *table.notes])

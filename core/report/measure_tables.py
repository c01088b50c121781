"""The report's tables of measures, with notes on whatever a reader should know of each matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from misheard.core.analysis import summary
from misheard.core.inference.estimates import ESTIMATED, EXPLANATION, Estimates
from misheard.core.inference.findings import capitalised, people
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.numbers import NumberStyle, show, show_interval
from misheard.core.problems import doubts
from misheard.core.report.plan import Plan
from misheard.core.results import Column, ResultTable, Value
from misheard.core.stacking import gathered
from misheard.core.text import listing

type Matrices = Sequence[ConfusionMatrix]
type Found = Mapping[ConfusionMatrix, Estimates]

_ESTIMATES_IN_PRINT = ("error_rate", "d_s", "d_r", "transmitted")
_MOST_IN_ONE_TABLE = 3
_MOST_NOTES = 20


def unrounded(matrices: Matrices, found: Found, seed: int) -> list[ResultTable]:
    """Every measure and factor, with each estimate and bound in a column of its own."""
    estimated = _estimated(matrices, found)
    notes = _estimate_notes(estimated, found)
    if len(estimated) == len(matrices):
        table = summary.measures_table(matrices, seed=seed)
        return [replace(table, notes=[*notes, *_data_notes(matrices)])]
    tables = [replace(summary.measures_table(matrices), notes=_data_notes(matrices))]
    if estimated:
        table = summary.measures_table(estimated, summary.MAIN_MEASURES, seed)
        tables.append(replace(table, title="Corrected estimates of the pools", notes=notes))
    return tables


def ids_in(plan: Plan) -> Sequence[str]:
    """The measures to print. A study by condition has just those chosen in the Study panel."""
    chosen = [id for id in plan.measures if id in MEASURES]
    is_chosen = plan.for_print and chosen and (plan.conditions or plan.study.analysis)
    return list(dict.fromkeys(["n", *chosen])) if is_chosen else summary.MAIN_MEASURES


def for_print(
    matrices: Matrices, found: Found, ids: Sequence[str], of_what: str = ""
) -> list[ResultTable]:
    """The measures, and estimates with their intervals in brackets: in one table if they fit."""
    table = summary.measures_table(matrices, ids, with_factors=False)
    notes = [_key(table), *_data_notes(matrices)]
    observed = replace(table, title=f"Observed measures{of_what}", notes=notes)
    estimated = _estimated(matrices, found)
    shown = _ESTIMATES_IN_PRINT if ids == summary.MAIN_MEASURES else ids
    if not (estimated and (shown := [id for id in shown if id in ESTIMATED])):
        return [observed]
    columns = [MEASURES[id].column for id in shown]
    rows = [[_estimate(found[matrix], id) for id in shown] for matrix in estimated]
    said = _estimate_notes(estimated, found)
    if len(estimated) == len(matrices) and len(ids) <= _MOST_IN_ONE_TABLE:
        title = f"Measures{of_what}, with 95% intervals in brackets"
        return [_side_by_side(observed, ResultTable(title, columns, rows, said))]
    named = [[matrix.name, *row] for matrix, row in zip(estimated, rows, strict=True)]
    title = f"Corrected estimates{of_what}, with 95% intervals"
    return [observed, ResultTable(title, [table.columns[0], *columns], named, said)]


def of_pools(plan: Plan, found: Found) -> list[ResultTable]:
    """Whatever is doubtful in the matrices is said here, since they may not be printed."""
    study, by = plan.study, listing(plan.conditions)
    whom = f" over {people(plan.unit)}" if plan.unit else ""
    of_what = f" by {by}, pooled{whom}" if by and not study.pools else " of the pools"
    first, *others = for_print(plan.pools, found, ids_in(plan), of_what)
    doubtful = _by_matrix(study.matrices, [doubts(matrix) for matrix in study])
    first = replace(first, notes=list(dict.fromkeys([*first.notes, *doubtful])))
    return [with_pools_named(plan, table) for table in (first, *others)]


def with_pools_named(plan: Plan, table: ResultTable) -> ResultTable:
    """With the factor's name in place of “Matrix”, if the rows are its levels."""
    first, *others = table.columns
    if first.title != "Matrix" or not (plan.for_print and plan.is_pooled):
        return table
    are_levels = len(plan.conditions) == 1 and not plan.study.pools
    heading = capitalised(plan.conditions[0]) if are_levels else "Pool"
    return replace(table, columns=[replace(first, title=heading), *others])


def _side_by_side(observed: ResultTable, estimates: ResultTable) -> ResultTable:
    """Each estimate beside its observed value, except that ε's is its observed value."""
    cells = {c.id: [row[i] for row in estimates.rows] for i, c in enumerate(estimates.columns)}
    columns: list[tuple[Column, list[Value]]] = []
    for place, column in enumerate(observed.columns):
        own = [row[place] for row in observed.rows]
        if column.id not in cells:
            columns.append((column, own))
        elif column.id == "error_rate":
            columns.append((column, [a or b for a, b in zip(cells[column.id], own, strict=True)]))
        else:
            corrected = Column(f"{column.id}_corrected", f"{column.title} corrected", column.style)
            columns.append((replace(column, title=f"{column.title} observed"), own))
            columns.append((corrected, cells[column.id]))
    headings, values = zip(*columns, strict=True)
    rows = list(zip(*values, strict=True))
    return ResultTable(estimates.title, headings, rows, [*observed.notes, *estimates.notes])


def _estimated(matrices: Matrices, found: Found) -> Matrices:
    """Those for which estimates were tried, unless none has any."""
    tried = [matrix for matrix in matrices if matrix in found]
    return tried if any(found[matrix].values for matrix in tried) else []


def with_interval(value: float, low: float, high: float, style: NumberStyle) -> str:
    return f"{show(value, style)}\xa0({show_interval(low, high, style)})"


def _estimate(estimates: Estimates, id: str) -> Value:
    found = estimates.values.get(id)
    return with_interval(*found, MEASURES[id].style) if found else None


def _estimate_notes(matrices: Matrices, found: Found) -> list[str]:
    notes = []
    for observed in measure(matrices):
        estimates = found[observed.matrix]
        cautions = [
            f"Treat {symbols} with care: {why}." for why, symbols in _by_reason(estimates.cautions)
        ]
        notes.append([*summary.estimate_notes(observed, estimates), *cautions])
    return [EXPLANATION, *_by_matrix(matrices, notes)]


def _data_notes(matrices: Matrices) -> list[str]:
    """What reading left out, what looks like a typing mistake, and why a measure is undefined."""
    notes = []
    for observed in measure(matrices):
        matrix = observed.matrix
        undefined = [f"No {symbols}: {why}." for why, symbols in _by_reason(observed.undefined)]
        notes.append([*doubts(matrix), *undefined])
    return _by_matrix(matrices, notes)


def _by_reason(reasons: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each reason once, with the symbols of the measures that it concerns."""
    symbols: dict[str, list[str]] = {}
    for id, reason in reasons.items():
        symbols.setdefault(reason, []).append(MEASURES[id].symbol)
    return [(reason, listing(concerned, 4)) for reason, concerned in symbols.items()]


def _by_matrix(matrices: Matrices, notes: Sequence[Sequence[str]]) -> list[str]:
    named = {f"“{matrix.name}”": own for matrix, own in zip(matrices, notes, strict=True)}
    return gathered(named, _MOST_NOTES)


def _key(table: ResultTable) -> str:
    records = [MEASURES[column.id] for column in table.columns if column.id in MEASURES]
    named = (f"{r.symbol}: {r.name}" + " (bits)" * (r.unit == "bits") for r in records)
    return "; ".join(named) + "."

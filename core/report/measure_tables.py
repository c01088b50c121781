"""The report's tables of measures, with notes on whatever a reader should know of each matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from misheard.core.analysis import summary
from misheard.core.inference.estimates import EXPLANATION, Estimates
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.numbers import show, show_interval
from misheard.core.problems import doubts
from misheard.core.results import Column, ResultTable, Value
from misheard.core.stacking import gathered
from misheard.core.text import listing

Matrices = Sequence[ConfusionMatrix]
Found = Mapping[ConfusionMatrix, Estimates]

_ESTIMATES_IN_PRINT = ("error_rate", "d_s", "d_r", "transmitted")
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


def for_print(matrices: Matrices, found: Found, of_what: str = "") -> list[ResultTable]:
    """The main measures, and a second table of estimates with their intervals in brackets."""
    table = summary.measures_table(matrices, summary.MAIN_MEASURES, with_factors=False)
    notes = [_key(table), *_data_notes(matrices)]
    tables = [replace(table, title=f"Observed measures{of_what}", notes=notes)]
    if estimated := _estimated(matrices, found):
        ids = _ESTIMATES_IN_PRINT
        columns = [Column("matrix", "Matrix"), *(MEASURES[id].column for id in ids)]
        rows = [[m.name, *(_with_interval(found[m], id) for id in ids)] for m in estimated]
        title = f"Corrected estimates{of_what}, with 95% intervals"
        tables.append(ResultTable(title, columns, rows, _estimate_notes(estimated, found)))
    return tables


def _estimated(matrices: Matrices, found: Found) -> Matrices:
    """Those for which estimates were tried, unless none has any."""
    tried = [matrix for matrix in matrices if matrix in found]
    return tried if any(found[matrix].values for matrix in tried) else []


def _with_interval(estimates: Estimates, id: str) -> Value:
    if id not in estimates.values:
        return None
    (value, low, high), style = estimates.values[id], MEASURES[id].style
    return f"{show(value, style)}\xa0({show_interval(low, high, style)})"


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

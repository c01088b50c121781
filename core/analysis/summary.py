"""The measures and comparisons as tables, for the window, the commands and the exports."""

from collections.abc import Iterable, Sequence

import numpy as np

from misheard.core.arrays import or_none
from misheard.core.inference.chance import TESTED, Chances
from misheard.core.inference.estimates import ESTIMATED, Estimates, estimate
from misheard.core.inference.pairs import Pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Comparison
from misheard.core.measures.measuring import Measures, measure
from misheard.core.measures.registry import COMPARISONS, MEASURES, Definition
from misheard.core.numbers import show_interval
from misheard.core.pools import factors_of
from misheard.core.progress import tracked
from misheard.core.results import Column, ResultTable, Value, styled
from misheard.core.text import listing

MAIN_MEASURES = ("n", *ESTIMATED)
OTHER_MEASURES = tuple(id for id in MEASURES if id not in MAIN_MEASURES)

_SYMBOL = Column("measure", "Measure")
_MEANING = Column("meaning", "Meaning")
_OBSERVED = Column("observed", "Observed", "count", "The paper's formula, applied to the counts.")
_CORRECTED = (
    Column(
        "corrected", "Corrected", "count", "The likely true value, allowing for the sample size."
    ),
    Column("interval", "95% interval", "count", "Where the true value probably lies."),
)
_CHANCE_HELP = "The δ to expect if each stimulus were confused with the same responses throughout."
_P_HELP = "How often chance alone gives a δ this large."


def measure_sheet(
    observed: Measures, estimates: Estimates | None = None, ids: Iterable[str] = MEASURES
) -> ResultTable:
    """One matrix, a row for each measure. A value that is missing gives its reason."""
    records = [MEASURES[id] for id in ids]
    rows: list[list[Value]] = []
    for record in records:
        value = observed[record.id]
        meaning = record.meaning + ", in bits" * (record.unit == "bits")
        if value is None:
            meaning = _why(observed.undefined[record.id])
        corrected = [] if estimates is None else _corrected(record, estimates)
        if estimates is not None and record.id in estimates.cautions:
            meaning = f"{estimates.cautions[record.id]}: {meaning}"
        rows.append([record.symbol, styled(value, record.style), *corrected, meaning])
    columns = [_SYMBOL, _OBSERVED, *(_CORRECTED if estimates else ()), _MEANING]
    notes = [] if estimates is None else estimate_notes(observed, estimates)
    return ResultTable(observed.matrix.name, columns, rows, notes, [r.help for r in records])


def estimate_notes(observed: Measures, estimates: Estimates) -> list[str]:
    """How the intervals were made, and why any that could have been is missing."""
    lacking: dict[str, list[str]] = {}
    for id, reason in estimates.undefined.items():
        if observed[id] is not None:
            lacking.setdefault(reason, []).append(MEASURES[id].symbol)
    return [
        *estimates.notes,
        *(
            f"No interval for {listing(symbols)}: {reason}."
            if estimates.values
            else f"No intervals: {reason}."
            for reason, symbols in lacking.items()
        ),
    ]


def measures_table(
    matrices: Sequence[ConfusionMatrix],
    ids: Iterable[str] = MEASURES,
    seed: int | None = None,
    with_factors: bool = True,
) -> ResultTable:
    """A row for each matrix. With a seed, estimates and their bounds follow the observed values."""
    records = [MEASURES[id] for id in ids]
    factors = factors_of(matrices) if with_factors else []
    columns = [Column("matrix", "Matrix"), *(Column(factor, factor) for factor in factors)]
    parts = {r.id: _estimate_parts(r.id) if seed is not None else {} for r in records}
    for record in records:
        columns.append(record.column)
        columns += [
            Column(f"{record.id}_{suffix}", f"{record.symbol} {suffix}", record.style)
            for suffix in parts[record.id]
        ]
    rows = []
    for observed in tracked(measure(matrices)):
        matrix = observed.matrix
        found = {} if seed is None else estimate(matrix, seed).values
        row: list[Value] = [matrix.name, *(matrix.factors.get(factor, "") for factor in factors)]
        for id, wanted in parts.items():
            row.append(observed[id])
            row += [found[id][place] if id in found else None for place in wanted.values()]
        rows.append(row)
    return ResultTable("Measures", columns, rows)


def comparison_sheet(comparison: Comparison, chances: Chances | None = None) -> ResultTable:
    """One comparison, a row for each measure."""
    rows: list[list[Value]] = []
    for id, record in COMPARISONS.items():
        tested: list[Value] = [] if chances is None else ["", ""]
        if chances is not None and id in chances.values:
            tested = list(chances.values[id])
        meaning = _why(comparison.undefined[id]) if id in comparison.undefined else record.meaning
        rows.append([record.symbol, styled(comparison.values[id], record.style), *tested, meaning])
    by_chance = [
        Column("chance", "Chance", "decimal3", _CHANCE_HELP),
        Column("p", "p", "p", _P_HELP),
    ]
    notes = comparison.notes
    if chances is not None:
        notes += chances.notes
        if "delta_s" in chances.undefined and "delta_s" not in comparison.undefined:
            notes.append(f"No p: {chances.undefined['delta_s']}.")
    return ResultTable(
        f"Comparison of {listing(matrix.name for matrix in comparison.aligned.matrices)}",
        [_SYMBOL, _OBSERVED, *(by_chance if chances else ()), _MEANING],
        rows,
        notes,
        [record.help for record in COMPARISONS.values()],
    )


def pairs_table(pairs: Pairs) -> ResultTable:
    """A row for each pair of matrices."""
    columns = [Column("first", "Matrix"), Column("second", "Compared with")]
    numbers = []
    for row, id in enumerate(TESTED):
        symbol = COMPARISONS[id].symbol
        columns.append(COMPARISONS[id].column)
        numbers.append(pairs.delta[row])
        if not np.isnan(pairs.chance).all():
            columns.append(Column(f"{id}_chance", f"{symbol} chance", "decimal3", _CHANCE_HELP))
            columns.append(Column(f"{id}_p", f"{symbol} p", "p", _P_HELP))
            numbers += [pairs.chance[row], pairs.p[row]]
        if np.count_nonzero(~np.isnan(pairs.p[row])) > 1:
            adjusted = "p, allowing for the number of pairs tested (Holm)."
            columns.append(Column(f"{id}_p_adjusted", f"{symbol} p (Holm)", "p", adjusted))
            numbers.append(pairs.p_adjusted[row])
    rows: list[list[Value]] = [
        [*names, *map(or_none, values)]
        for names, values in zip(pairs.titles, np.transpose(numbers).tolist(), strict=True)
    ]
    return ResultTable("Differences between pairs", columns, rows, pairs.notes)


def _corrected(record: Definition, estimates: Estimates) -> list[Value]:
    if record.id not in estimates.values:
        return ["", ""]
    value, low, high = estimates.values[record.id]
    shown = styled(value, record.style) if "corrected" in _estimate_parts(record.id) else ""
    return [shown, show_interval(low, high, record.style)]


def _estimate_parts(id: str) -> dict[str, int]:
    """What is shown of an `Estimate`, by position. ε needs no correction, so it is shown once."""
    if id not in ESTIMATED:
        return {}
    return ({} if id == "error_rate" else {"corrected": 0}) | {"low": 1, "high": 2}


def _why(reason: str) -> str:
    return f"undefined: {reason}"

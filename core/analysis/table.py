"""Any measures, by condition, by listener or by matrix."""

from collections.abc import Sequence

from misheard.core.analysis.choices import Analysis
from misheard.core.inference.estimates import (
    ESTIMATED,
    EXPLANATION,
    estimate,
    estimate_quantity,
    has_interval,
    is_corrected,
)
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity
from misheard.core.pools import factors_of
from misheard.core.progress import tracked
from misheard.core.results import Column, ResultTable, Value
from misheard.core.text import listing

ROW_KINDS = {
    "conditions": "A row for each condition",
    "listeners": "A row for each listener and condition",
    "matrices": "A row for each matrix",
}

_BOUND = "The {} end of the 95% interval for the true value."
_PARTS = {
    "corrected": "The likely true value, allowing for the sample size.",
    "low": _BOUND.format("lower"),
    "high": _BOUND.format("upper"),
}


def study_table(analysis: Analysis, rows: str = "conditions", quick: bool = False) -> ResultTable:
    """`rows` is one of `ROW_KINDS`. `quick` leaves the cells of the estimates blank."""
    titles, keys, matrices = _rows(analysis, rows)
    columns = [Column(title, title) for title in titles]
    for quantity in analysis.quantities:
        record = quantity.definition
        columns.append(record.column)
        columns += [
            Column(f"{record.id}_{part}", f"{record.symbol} {part}", record.style, _PARTS[part])
            for part in _parts(quantity, analysis)
        ]
    observed = [quantity.observe(matrices) for quantity in analysis.quantities]
    body: list[list[Value]] = []
    for index, matrix in enumerate(tracked(matrices)):
        row: list[Value] = list(keys[index])
        for quantity, values in zip(analysis.quantities, observed, strict=True):
            parts = _parts(quantity, analysis)
            row += [values[index], *([""] * len(parts))]
            if parts and not quick:
                found = estimate_quantity(quantity, matrix, analysis.seed)
                row[-len(parts) :] = found[-len(parts) :] if found else [None] * len(parts)
        body.append(row)
    ids = [q.definition.id for q in analysis.quantities if q.definition.id in ESTIMATED]
    notes = [] if quick or analysis.observed or not ids else _notes(matrices, ids, analysis.seed)
    return ResultTable("Measures by factor", columns, body, [*analysis.notes, *notes])


def _parts(quantity: Quantity, analysis: Analysis) -> list[str]:
    if analysis.observed or not has_interval(quantity):
        return []
    return list(_PARTS)[0 if is_corrected(quantity) else 1 :]


def _rows(
    analysis: Analysis, kind: str
) -> tuple[list[str], list[list[str]], list[ConfusionMatrix]]:
    """The titles of the leading columns, each row's text in them, and each row's matrix."""
    if kind == "matrices" or not analysis.across:
        matrices = list(analysis.matrices)
        factors = factors_of(matrices)
        keys = [[m.name, *(m.factors.get(factor, "") for factor in factors)] for m in matrices]
        return ["Matrix", *factors], keys, matrices
    titles = [factor for factor in (analysis.split, analysis.across) if factor]
    found = [
        ([split, level][-len(titles) :], pool)
        for split, own in analysis.pools.items()
        for level, pool in own.items()
    ]
    if kind == "listeners":
        titles += analysis.units or ["Matrix"]
        found = [([*key, part.name], part) for key, pool in found for part in pool.parts]
    return titles, [key for key, _ in found], [matrix for _, matrix in found]


def _notes(matrices: Sequence[ConfusionMatrix], ids: Sequence[str], seed: int) -> list[str]:
    names: dict[str, dict[str, None]] = {}
    methods: dict[str, None] = {}
    for matrix in matrices:
        found = estimate(matrix, seed)
        methods |= dict.fromkeys(found.notes)
        for id in ids:
            if id in found.cautions:
                names.setdefault(f"Says little ({found.cautions[id]})", {})[matrix.name] = None
            elif id in found.undefined:
                names.setdefault(f"No interval ({found.undefined[id]})", {})[matrix.name] = None
    doubts = [f"{doubt}: {listing(which, most=4)}." for doubt, which in names.items()]
    return [EXPLANATION, *list(methods)[:2], *doubts]

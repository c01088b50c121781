"""Costs and decisions as tables, for the window, the terminal and exports."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Bools, or_none
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.costing import errors_named
from misheard.core.costs.decisions import Decision, reread
from misheard.core.costs.empirical import DEFINITIONS, MEAN_COST, Cost
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import show
from misheard.core.results import Column, ResultTable, Value
from misheard.core.stacking import gathered
from misheard.core.study import Study
from misheard.core.text import counted

_MEANING = (
    "Total cost is Σ cost × count, and mean cost is that per trial. The lowest reachable is the "
    "mean cost if each response were taken for its least risky reading."
)
_MOST_NOTES = 4
_CONFUSION = Column("stimulus", "Stimulus"), Column("response", "Response")
_COST_EACH = Column("cost_each", "Cost each", "count")
LOWEST_COST = Column(
    "lowest_mean_cost",
    "Lowest reachable",
    "decimal3",
    "The mean cost if every response were taken for its least risky reading.",
)


def cost_table(results: Sequence[Cost], most_notes: int = 30) -> ResultTable:
    rows: list[list[Value]] = []
    remarks: dict[str, list[str]] = {}
    for result in progress.tracked(results):
        lowest = reread(result.matrix, result.costs).mean_cost
        rows.append([result.matrix.name, *result.as_dict().values(), lowest])
        reasons: dict[str, list[str]] = {}
        for id, reason in result.undefined.items():
            reasons.setdefault(reason, []).append(id.replace("_", " "))
        undefined = [f"No {' or '.join(ids)}: {reason}." for reason, ids in reasons.items()]
        remarks[result.matrix.name] = [*result.notes, *undefined]
    notes = gathered(remarks, most_notes)
    columns = [Column("matrix", "Matrix"), *(record.column for record in DEFINITIONS), LOWEST_COST]
    return ResultTable(f"Cost of the errors ({results[0].costs.name})", columns, rows, notes)


def study_cost_table(study: Study, costs: CostMatrix) -> ResultTable:
    """A row for each matrix, then each pool."""
    pools, remarks = study.summed_pools()
    table = cost_table([Cost(matrix, costs) for matrix in (*study, *pools)], _MOST_NOTES)
    return replace(table, notes=[_MEANING, *remarks, *table.notes])


def costliest_confusions(result: Cost, most: int = 200) -> ResultTable:
    matrix, cells = result.matrix, result.cells
    costly = np.flatnonzero(cells > 0)
    order = costly[np.argsort(-cells.flat[costly], kind="stable")][:most]
    total = float(cells.sum())
    rows: list[list[Value]] = [
        [
            matrix.stimuli[row],
            matrix.responses[column],
            *(float(array[row, column]) for array in (matrix.counts, result.each, cells)),
            or_none(cells[row, column] / total),
        ]
        for row, column in zip(*np.unravel_index(order, cells.shape), strict=True)
    ]
    columns = [
        *_CONFUSION,
        Column("count", "As printed" if matrix.is_shares else "Count", "count"),
        _COST_EACH,
        Column("cost", "Cost", "count", "Count × cost each."),
        Column("share", "Share", "percent", "This confusion's part of the total cost."),
    ]
    notes = [f"The first {most} of {len(costly):,}."] if len(costly) > most else []
    return ResultTable(f"Costliest confusions of {matrix.name}", columns, rows, notes)


def confusion_changes(
    matrix: ConfusionMatrix, costs: CostMatrix, before: ConfusionMatrix | None
) -> ResultTable:
    """The commonest confusions first, beside their counts in an earlier matrix of these labels."""
    counts = [matrix.counts] if before is None else [matrix.counts, before.counts]
    cells = np.argwhere(np.any(counts, axis=0) & ~matrix.correct).tolist()
    numbers = np.dstack([*counts, costs.over(matrix)])
    rows: list[list[Value]] = [
        [matrix.stimuli[row], matrix.responses[column], *numbers[row, column].tolist()]
        for row, column in sorted(cells, key=lambda cell: -matrix.counts[tuple(cell)])
    ]
    earlier = [] if before is None else [Column("before", "Was", "count", "In the last training.")]
    columns = [*_CONFUSION, Column("count", "Count", "count"), *earlier, _COST_EACH]
    return ResultTable(f"Confusions of {matrix.name}", columns, rows)


def selection_count(where: Bools, matrix: ConfusionMatrix, before: ConfusionMatrix | None) -> str:
    """`ɑ heard as ʌ: 3 errors (was 12)`. Empty if no error cell is chosen."""
    if not (named := errors_named(where, matrix)):
        return ""
    errors = where & ~matrix.correct
    was = "" if before is None else f" (was {show(before.counts[errors].sum(), 'count')})"
    return f"{named}: {counted(matrix.counts[errors].sum(), 'error')}{was}"


def readings_table(result: Cost) -> ResultTable:
    rereading = reread(result.matrix, result.costs)
    rows: list[list[Value]] = [
        [r.response, r.best, r.risk, r.least_risk] for r in rereading.readings
    ]
    columns = [
        Column("response", "Response"),
        Column("label", "Least risky reading"),
        Column("risk", "Risk as given", "decimal3", "Mean cost of the trials with this response."),
        Column("least_risk", "Risk re-read", "decimal3", "The same, if it is read that way."),
    ]
    changed = sum(r.best not in (None, r.response) for r in rereading.readings)
    if rereading.mean_cost is None:
        reason = result.undefined.get(MEAN_COST.id, "a count is unknown")
        note = f"A reading needs every count in its column, but {reason}."
    elif changed:
        note = (
            f"Re-reading {counted(changed, 'response')} would lower the mean cost from "
            f"{show(result.mean_cost, 'decimal3')} to {show(rereading.mean_cost, 'decimal3')}."
        )
    else:
        note = "Every response is already its own least risky reading."
    return ResultTable(f"Least risky readings of {result.matrix.name}", columns, rows, [note])


def decision_table(decision: Decision) -> ResultTable:
    verdicts = {"most probable": decision.most_probable, "least risky": decision.least_risky}
    rows: list[list[Value]] = [
        [
            answer,
            decision.posteriors.get(answer),
            risk,
            ", ".join(verdict for verdict, labels in verdicts.items() if answer in labels),
        ]
        for answer, risk in decision.risks.items()
    ]
    columns = [
        Column("response", "Answer"),
        Column("posterior", "Posterior", "decimal3", "As entered, scaled to sum to 1."),
        Column("risk", "Risk", "decimal3", "The expected cost of this answer: Σ cost × posterior."),
        Column("verdict", ""),
    ]
    return ResultTable("Risk of each answer", columns, rows)

"""Costs and decisions as tables, for the window, the terminal and exports."""

from collections.abc import Sequence

import numpy as np

from misheard.core.arrays import or_none
from misheard.core.measures.cost import DEFINITIONS, MEAN_COST, Cost
from misheard.core.numbers import show
from misheard.core.recognition.decisions import Decision, reread
from misheard.core.results import Column, ResultTable, Value
from misheard.core.text import counted, listing

LOWEST_COST = Column(
    "lowest_mean_cost",
    "Lowest reachable",
    "decimal3",
    "The mean cost if every response were taken for its least risky reading.",
)


def cost_table(results: Sequence[Cost]) -> ResultTable:
    rows: list[list[Value]] = []
    remarks: dict[str, list[str]] = {}
    for result in results:
        lowest = reread(result.matrix, result.costs).mean_cost
        rows.append([result.matrix.name, *result.as_dict().values(), lowest])
        reasons: dict[str, list[str]] = {}
        for id, reason in result.undefined.items():
            reasons.setdefault(reason, []).append(id.replace("_", " "))
        undefined = [f"No {' or '.join(ids)}: {reason}." for reason, ids in reasons.items()]
        for remark in (*result.notes, *undefined):
            remarks.setdefault(remark, []).append(result.matrix.name)
    notes = [
        remark if len(names) == len(results) else f"{listing(names, 3)}: {remark}"
        for remark, names in remarks.items()
    ]
    columns = [Column("matrix", "Matrix"), *(record.column for record in DEFINITIONS), LOWEST_COST]
    return ResultTable(f"Cost of the errors ({results[0].costs.name})", columns, rows, notes)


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
        Column("stimulus", "Stimulus"),
        Column("response", "Heard as"),
        Column("count", "As printed" if matrix.is_shares else "Count", "count"),
        Column("cost_each", "Cost each", "count"),
        Column("cost", "Cost", "count", "Count × cost each."),
        Column("share", "Share", "percent", "This confusion's part of the total cost."),
    ]
    notes = [f"The first {most} of {len(costly):,}."] if len(costly) > most else []
    return ResultTable(f"Costliest confusions of {matrix.name}", columns, rows, notes)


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

"""A training's results beside those of the one before it, for steering the errors by hand."""

import numpy as np

from misheard.core.charts.ticks import round_up
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.registry import MEASURES
from misheard.core.recognition.training import Trained
from misheard.core.results import Column, ResultTable, Value

_WERE = Column("errors_before", "Errors before", "count", "The errors in the last training.")
_WAS = Column(
    "total_cost_before",
    "Before, at these costs",
    "count",
    "What the last training's errors would cost at these costs.",
)


def overview(trained: Trained, before: Trained | None) -> ResultTable:
    """The trained table with the error rate and, after an earlier training, what that one did."""
    table, rows = trained.table, list[list[Value]]()
    for (name, errors, cost, *others), model in zip(
        table.rows, trained.models.values(), strict=True
    ):
        were: list[Value] = []
        was: list[Value] = []
        if before is not None:
            old = before.models[model.id]
            were, was = [old.errors], [float((old.matrix.counts * model.costs.costs).sum())]
        rows.append([name, errors, *were, model.errors / model.matrix.total, cost, *was, *others])
    first, errors_column, cost_column, *more = table.columns
    columns = [first, errors_column, _WERE, MEASURES["error_rate"].column, cost_column, _WAS, *more]
    notes = list(table.notes)
    if costs := trained.training.costs:
        notes.append(f"“{costs}” already steer the second and fourth. Raising a cost edits them.")
    shown = [column for column in columns if before is not None or column not in (_WERE, _WAS)]
    return ResultTable(table.title, shown, rows, notes)


def shading_top(matrix: ConfusionMatrix) -> float:
    """A round percentage, at or above the largest share of a row that one error takes."""
    largest = float(np.nan_to_num(matrix.row_shares)[~matrix.correct].max(initial=0))
    return round_up(max(100 * largest, 1), (1, 2, 3, 4, 5, 6, 8))

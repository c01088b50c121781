"""Similarities, maps and the choice model's fit as tables. `stacking` joins those of several."""

from collections.abc import Sequence

import numpy as np

from misheard.core.arrays import or_none
from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import Column, ResultTable, Value
from misheard.core.similarities.choice import choice_model
from misheard.core.similarities.methods import Similarity, similarity
from misheard.core.similarities.scaling import perceptual_maps
from misheard.core.similarities.squares import largest_cells
from misheard.core.stacking import stacked

STRESS_KEY = "Stress is 0 when the map shows every distance exactly; above 0.2 the map is rough."

_MOST_PAIRS = 5_000
_MAP_COLUMNS = (
    Column("category", "Category"),
    Column("x", "Dimension 1", "decimal3"),
    Column("y", "Dimension 2", "decimal3"),
    Column("stress", "Stress", "decimal3", f"Kruskal's stress-1 of the whole map. {STRESS_KEY}"),
)
_FIT_COLUMNS = (
    Column("g_squared", "G²", "decimal2", "The misfit: 2 Σ n·ln(n / expected).\nLuce (1963)"),
    Column("df", "df", "count", "Degrees of freedom. Pairs that were never confused don't count."),
    Column("p", "p", "p", "From χ². It is a rough guide where many counts are small."),
)
_FIT_KEY = "A small p means that the confusions are more one-sided than biases alone can explain."


def similarity_table(matrix: ConfusionMatrix, method: str = "") -> ResultTable:
    """The square table of similarities, as journals print it."""
    alike = similarity(matrix, method)
    columns = [Column("category", "Stimulus"), *(Column(it, it, "decimal3") for it in alike.labels)]
    values = np.where(np.isinf(alike.values), np.nan, alike.values).tolist()
    rows: list[list[Value]] = [
        [label, *map(or_none, line)] for label, line in zip(alike.labels, values, strict=True)
    ]
    return ResultTable(f"{alike.method.name}: {matrix.name}", columns, rows, _notes(alike))


def closest_pairs(matrix: ConfusionMatrix, method: str = "") -> ResultTable:
    """A row for each pair that is alike at all, the most alike first."""
    alike = similarity(matrix, method)
    labels, values = alike.labels, np.triu(alike.values, 1)
    rows: list[list[Value]] = [
        [labels[i], labels[j], None if np.isinf(values[i, j]) else float(values[i, j])]
        for i, j in zip(*largest_cells(values, labels, _MOST_PAIRS), strict=True)
    ]
    columns = [
        Column("category", "Stimulus"),
        Column("label", "Close to"),
        Column("similarity", alike.method.name, "decimal3", alike.method.meaning),
    ]
    cut = [f"These are the closest {_MOST_PAIRS:,} pairs."] * (len(rows) == _MOST_PAIRS)
    return ResultTable("Closest pairs", columns, rows, [*_notes(alike), *cut])


def fit_table(matrix: ConfusionMatrix) -> ResultTable:
    """How well Luce's choice model fits."""
    model, notes = choice_model(matrix), [_FIT_KEY]
    if model.g_squared is None:
        notes.append("G² needs counts: give the trials per row of a table of percentages.")
    elif model.p is None:
        notes.append("With no degrees of freedom the model fits exactly, and there is no p.")
    rows = [[model.g_squared, model.df, model.p]]
    return ResultTable("Fit of Luce's choice model", _FIT_COLUMNS, rows, notes)


def map_table(matrices: Sequence[ConfusionMatrix], method: str = "") -> ResultTable:
    """Where each category lies, on maps that are turned to agree."""
    maps = dict(zip(matrices, perceptual_maps(matrices, method), strict=True))

    def of(matrix: ConfusionMatrix) -> ResultTable:
        found = maps[matrix]
        places = zip(found.labels, found.points.tolist(), strict=True)
        rows = [[label, *point, found.stress] for label, point in places]
        title = f"Perceptual map ({found.similarity.method.name})"
        return ResultTable(title, _MAP_COLUMNS, rows, [STRESS_KEY, *found.notes])

    return stacked(of, matrices)


def _notes(alike: Similarity) -> list[str]:
    notes = [alike.method.meaning, *alike.notes, alike.why_no_distances]
    if not np.isfinite(alike.values).all():
        notes.append("A dash is a pair that was not offered, or that lacks correct answers.")
    return list(filter(None, notes))

"""The same table for several matrices, as one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from misheard.core import progress
from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import Column, ResultTable
from misheard.core.text import listing


def stacked(
    table_of: Callable[[ConfusionMatrix], ResultTable], matrices: Sequence[ConfusionMatrix]
) -> ResultTable:
    """One matrix is named in the title. Several are named in a first column, and in their notes."""
    tables = [table_of(matrix) for matrix in progress.tracked(matrices)]
    first = tables[0]
    if len(tables) == 1:
        return replace(first, title=f"{first.title}: {matrices[0].name}")
    named = list(zip((matrix.name for matrix in matrices), tables, strict=True))
    return ResultTable(
        first.title,
        [Column("matrix", "Matrix"), *first.columns],
        [[name, *row] for name, table in named for row in table.rows],
        gathered({name: table.notes for name, table in named}),
    )


def gathered(notes: Mapping[str, Sequence[str]], most: int = 4) -> list[str]:
    """Notes by matrix: those that all share, then a few others with the matrices they concern."""
    concerned: dict[str, list[str]] = {}
    for name, own in notes.items():
        for note in own:
            concerned.setdefault(note, []).append(name)
    shared = [note for note, names in concerned.items() if len(names) == len(notes)]
    others = [f"{listing(names, 3)}: {it}" for it, names in concerned.items() if it not in shared]
    if (left := len(others) - most) > 1:
        others[most:] = [f"There are {left:,} more notes. Take one matrix alone to see its own."]
    return shared + others

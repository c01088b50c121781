"""A table of results, built once for the window, the terminal and every export."""

from collections.abc import Sequence
from dataclasses import dataclass

from misheard.core.numbers import NumberStyle, show

# None is undefined. Numbers stay unrounded until they are shown.
Value = str | float | None


@dataclass(frozen=True)
class Column:
    """`title` and `help` are marked text (see `text`). `id` heads the column in tidy CSV."""

    id: str
    title: str
    style: NumberStyle = "text"
    help: str = ""


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    notes: Sequence[str] = ()
    # A tooltip for each row, where rows are measures.
    row_help: Sequence[str] = ()

    def shown(self, row: int, column: int) -> str:
        """A cell as marked text, rounded for reading."""
        return show(self.rows[row][column], self.columns[column].style)

    def records(self) -> list[dict[str, Value]]:
        """The rows by column id, for JSON."""
        ids = [column.id for column in self.columns]
        return [dict(zip(ids, row, strict=True)) for row in self.rows]

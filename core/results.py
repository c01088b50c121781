"""A table of results, built once for the window, the terminal and every export."""

from collections.abc import Sequence
from dataclasses import dataclass

from misheard.core.numbers import NumberStyle, show

# None is undefined. Numbers stay unrounded until they are shown.
type Value = str | float | None


class Styled(float):
    """A number with a style of its own, for a column that mixes several measures."""

    style: NumberStyle


def styled(value: float | None, style: NumberStyle) -> Styled | None:
    if value is None:
        return None
    number = Styled(value)
    number.style = style
    return number


@dataclass(frozen=True)
class Column:
    """`title` and `help` are marked text (see `text`). `id` heads the column in tidy CSV."""

    id: str
    title: str
    style: NumberStyle = "text"
    help: str = ""

    def style_of(self, value: Value) -> NumberStyle:
        return value.style if isinstance(value, Styled) else self.style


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
        value = self.rows[row][column]
        return show(value, self.columns[column].style_of(value))

    def records(self) -> list[dict[str, Value]]:
        """The rows by column id, for JSON."""
        ids = [column.id for column in self.columns]
        return [dict(zip(ids, row, strict=True)) for row in self.rows]

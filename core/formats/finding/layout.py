"""The parts of one table on a sheet."""

from dataclasses import dataclass, field

from misheard.core.formats.finding.margins import is_margin
from misheard.core.formats.sheet import Area, Grid
from misheard.core.formats.vocabulary import axis_words, label_key, label_keys


@dataclass
class Layout:
    """The parts of one table, as rows and columns of the sheet."""

    rows: list[int]
    columns: list[int]
    header: int | None = None
    # The text over each column. It can sit one cell further left, as R writes it.
    headings: dict[int, str] = field(default_factory=dict)
    label_column: int | None = None
    # Other columns of text: factors, groups, an axis title.
    side_columns: list[int] = field(default_factory=list)
    # Text that stands alone between the rows, by the row that follows it.
    sections: dict[int, str] = field(default_factory=dict)
    # The filled cells of the rows above and below that belong to no table, nearest first.
    above: list[dict[int, str]] = field(default_factory=list)
    below: list[dict[int, str]] = field(default_factory=list)

    @property
    def text_columns(self) -> list[int]:
        return self.side_columns + ([] if self.label_column is None else [self.label_column])

    @property
    def corner(self) -> str:
        """The text over the row labels, unless it is an axis title."""
        text = "" if self.label_column is None else self.headings.get(self.label_column, "")
        return "" if axis_words(text) else text

    def shares_labels(self, grid: Grid) -> bool:
        """Whether any row and column have the same label, or there are no labels to compare."""
        if self.header is None or self.label_column is None:
            return True
        labels = label_keys(grid[row][self.label_column] for row in self.rows)
        return any(label_key(h) in labels and not is_margin(h) for h in self.headings.values())

    @property
    def area(self) -> Area:
        columns = self.columns + self.text_columns
        top = self.rows[0] if self.header is None else self.header
        return Area(range(top, self.rows[-1] + 1), range(min(columns), max(columns) + 1))

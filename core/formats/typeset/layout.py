"""Any table as a journal prints it, and the other things that a document holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.cost_matrix import CostMatrix
from misheard.core.feature_set import FeatureSet
from misheard.core.matrix import ConfusionMatrix, Mark
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.numbers import cell_text, show
from misheard.core.results import ResultTable
from misheard.core.table import COLUMNS, ROWS, Table
from misheard.core.text import unused_name

type AnyTable = ResultTable | ConfusionMatrix | CostMatrix | FeatureSet

_MEASURES_BENEATH = ("n", "error_rate", "d_s", "d_r", "transmitted")
_MOST_DECIMALS = 4


@dataclass(frozen=True)
class Printed:
    """A table of marked text (see `text`). The first column names the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # For each column: whether it holds numbers, and so is set flush right.
    numeric: Sequence[bool]
    notes: Sequence[str] = ()
    # Cells in bold, as (row, column).
    bold: frozenset[tuple[int, int]] = frozenset()
    # A heading over the `spanned` columns that follow the first.
    spanner: str = ""
    spanned: int = 0
    # Whether the last row holds totals, and so has a rule above it.
    has_totals: bool = False


@dataclass(frozen=True)
class Heading:
    text: str
    # 0 is the document's title.
    level: int = 1


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes
    width_mm: float


@dataclass(frozen=True)
class Paragraph:
    text: str
    # With a hanging indent, as in a list of references.
    hanging: bool = False


type Block = Heading | Paragraph | Printed | Picture


def printed(table: ResultTable | Table) -> Printed:
    if isinstance(table, ResultTable):
        columns = range(len(table.columns))
        return Printed(
            table.title,
            [column.title for column in table.columns],
            [[table.shown(row, column) for column in columns] for row in range(len(table.rows))],
            [column.style != "text" for column in table.columns],
            table.notes,
        )
    if isinstance(table, ConfusionMatrix):
        return _printed_matrix(table)
    is_costs = isinstance(table, CostMatrix)
    cells = _figures(table.cells) if is_costs else table.cells.tolist()
    width = len(table.labels(COLUMNS))
    return Printed(
        table.name,
        [table.SIDES[ROWS].capitalize(), *table.labels(COLUMNS)],
        [[label, *line] for label, line in zip(table.labels(ROWS), cells, strict=True)],
        [False, *[is_costs] * width],
        ["Each cell is the cost of giving that response to that stimulus."] if is_costs else [],
        spanner=table.SIDES[COLUMNS].capitalize(),
        spanned=width,
    )


def with_totals(matrix: ConfusionMatrix) -> Floats:
    """The cells, with a last column and a last row of totals."""
    return np.block(
        [[matrix.counts, matrix.row_totals[:, np.newaxis]], [matrix.column_totals, matrix.total]]
    )


def total_caption(table: Table, caption: str = "Total") -> str:
    """The caption, changed if a category has that label."""
    return unused_name(caption, {*table.labels(ROWS), *table.labels(COLUMNS)})


def _printed_matrix(matrix: ConfusionMatrix) -> Printed:
    cells = _figures(with_totals(matrix))
    for row, column in np.argwhere(matrix.marked(Mark.NOT_OFFERED) & (matrix.counts == 0)):
        cells[row][column] = ""
    total = total_caption(matrix)
    source = f"Source: {matrix.source.rstrip('.')}." if matrix.source else ""
    return Printed(
        matrix.name,
        ["Stimulus", *matrix.responses, total],
        [[label, *line] for label, line in zip([*matrix.stimuli, total], cells, strict=True)],
        [False, *[True] * (len(matrix.responses) + 1)],
        [note for note in (measures_line(matrix), f"{key_to(matrix)} {source}".strip()) if note],
        bold=frozenset((row, column + 1) for row, column in np.argwhere(matrix.correct).tolist()),
        spanner="Response",
        spanned=len(matrix.responses),
        has_totals=True,
    )


def _figures(numbers: Floats) -> list[list[str]]:
    """All with the same number of decimals, so that they line up: the fewest that lose nothing."""
    known = numbers[~np.isnan(numbers)]
    exact = (n for n in range(_MOST_DECIMALS) if np.allclose(known.round(n), known, 0, 1e-9))
    decimals = next(exact, _MOST_DECIMALS if known.max(initial=0) < 10 else 2)
    return [
        [f"{number:.{decimals}f}" if number == number else cell_text(number) for number in line]
        for line in numbers.tolist()
    ]


def measures_line(matrix: ConfusionMatrix) -> str:
    measures = measure(matrix)
    stated = [
        f"{record.symbol}\xa0=\xa0{show(value, record.style)}"
        + ("\xa0bits" if record.unit == "bits" else "")
        for record in map(MEASURES.__getitem__, _MEASURES_BENEATH)
        if (value := measures[record.id]) is not None
    ]
    return "; ".join(stated) + "." if stated else ""


def key_to(matrix: ConfusionMatrix, closed: str = "A blank") -> str:
    sentences = {
        "Cells are percentages or proportions.": matrix.is_shares,
        "Correct responses are in bold.": matrix.correct.any(),
        f"{closed} cell was not on offer as a response.": matrix.marked(Mark.NOT_OFFERED).any(),
        "A question mark is an unknown count.": np.isnan(matrix.total),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)

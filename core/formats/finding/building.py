"""The matrices in a table whose layout is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from misheard.core import limits, progress
from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.formats.finding.blanks import restore_blanks
from misheard.core.formats.finding.captions import Captions, read_captions
from misheard.core.formats.finding.factors import Part, split_table
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.finding.margins import Side, is_summary, split_margins
from misheard.core.formats.finding.values import Values, extras_note, read_values
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.sheet import Area, Grid, Sheet, Unusable, cell_name
from misheard.core.formats.tidy import unguarded
from misheard.core.formats.vocabulary import label_and_size
from misheard.core.labels import clean_label
from misheard.core.matrix import ConfusionMatrix, Holds
from misheard.core.numbers import ZERO_MARKS, cell_text
from misheard.core.shares import PERHAPS_SHARES, could_be_shares
from misheard.core.text import listing


@dataclass(frozen=True)
class Found:
    """A matrix, named by its title if it has one, and the cells of the sheet that it came from."""

    matrix: ConfusionMatrix
    area: Area
    rows: Sequence[int]
    columns: Sequence[int]
    # The rows and columns of printed totals.
    total_row: int | None
    total_column: int | None


def build(sheet: Sheet, layout: Layout, options: ReadOptions) -> Iterator[Found]:
    grid, notes = restore_blanks(sheet, layout)
    captions = read_captions(grid, layout)
    for part in progress.tracked(split_table(grid, layout, options)):
        found = _Builder(grid, layout, part, [*notes, *part.notes]).found(captions, options, sheet)
        matrix = _oriented(found.matrix, captions, options)
        is_doubtful = not (options.holds or matrix.is_shares or np.isnan(matrix.total))
        if is_doubtful and could_be_shares(matrix):
            matrix = replace(matrix, notes=(*matrix.notes, PERHAPS_SHARES))
        yield replace(found, matrix=matrix)


class _Builder:
    def __init__(self, grid: Grid, layout: Layout, part: Part, notes: list[str]) -> None:
        self.grid, self.layout, self.part, self.notes = grid, layout, part, notes
        heads = part.headings
        limits.LABELS.check(max(len(part.labels), len(heads)) - 5)  # A few may be margins.
        self.rows = self._without_scores(part.labels, list(heads.values()))
        self.columns = self._without_scores(heads, list(part.labels.values()))
        if not self.rows or not self.columns:
            raise MisheardError(f"The table at {layout.area} holds scores, but no counts.")

    def found(self, captions: Captions, options: ReadOptions, sheet: Sheet) -> Found:
        all_rows, all_columns = list(self.rows), list(self.columns)
        cells = [[self.grid[row][column] for column in all_columns] for row in all_rows]
        values = read_values(cells, options.decimal, sheet.typed)
        down, across = split_margins(
            values.numbers, [*self.rows.values()], [*self.columns.values()]
        )
        rows = [all_rows[line] for line in down.categories]
        columns = [all_columns[line] for line in across.categories]
        if not rows or not columns:
            raise MisheardError(f"The table at {self.layout.area} holds totals, but no counts.")
        stimuli, responses = self._labels(rows, columns)
        texts = self._checked_cells(values, rows, columns)
        self._note_margins(down, [*self.rows.values()], values.numbers[:, across.categories].T)
        self._note_margins(across, [*self.columns.values()], values.numbers[down.categories])
        counts = values.numbers[np.ix_(down.categories, across.categories)]
        printed = np.where([[bool(cell) for cell in row] for row in cells], values.numbers, np.nan)
        is_marked = any(values.printed[text].is_percent for text in texts)
        is_marked |= "%" in [self.layout.headings.get(c) for c in self.layout.text_columns]
        is_marked |= across.sizes is not None and bool(printed[:, across.sizes].max() > 0)
        is_marked |= self._has_other_sizes([self.rows[row] for row in rows], counts)
        is_marked |= self._has_other_sizes([self.columns[column] for column in columns], counts.T)
        matrix = ConfusionMatrix(
            counts,
            stimuli,
            responses,
            name=self.part.title or captions.title,
            factors=self.part.factors,
            holds=options.holds or _holds(counts, is_marked, captions),
            groups={
                s: self.part.groups.get(row, "") for row, s in zip(rows, stimuli, strict=False)
            },
            source=captions.source,
            printed_row_totals=_totals(printed, down.categories, across.total),
            printed_column_totals=_totals(printed.T, across.categories, down.total),
        )
        if not matrix.is_shares and not options.holds and 0 < counts.max() <= 1:
            # A spreadsheet stores 100% as 1.
            row, column = divmod(int(counts.argmax()), len(columns))
            if "%" in sheet.number_format(rows[row], columns[column]):
                matrix = replace(matrix, holds="shares")
        self._note_empty_diagonal(matrix, rows, columns)
        return Found(
            replace(matrix, notes=tuple(dict.fromkeys([*self.notes, *values.notes]))),
            self.layout.area,
            rows,
            columns,
            None if down.total is None else all_rows[down.total],
            None if across.total is None else all_columns[across.total],
        )

    def _without_scores(self, labels: dict[int, str], other_side: list[str]) -> dict[int, str]:
        scores = [line for line, label in labels.items() if is_summary(label, other_side)]
        self._note_left_out([labels[line] for line in scores])
        return {line: label for line, label in labels.items() if line not in scores}

    def _labels(self, rows: list[int], columns: list[int]) -> tuple[tuple[str, ...], ...]:
        header, label_column = self.layout.header, self.layout.label_column
        stimuli = responses = tuple[str, ...]()
        if label_column is not None:
            named = {cell_name(row, label_column): self.rows[row] for row in rows}
            stimuli = _checked_labels(named, "row")
        if header is not None:
            named = {cell_name(header, column): self.columns[column] for column in columns}
            responses = _checked_labels(named, "column")
        if stimuli and responses:
            return stimuli, responses
        lacking = "column labels" if stimuli else "row labels" if responses else "labels"
        if len(rows) != len(columns):
            raise MisheardError(
                f"The numbers at {self.layout.area} have no {lacking}, and with {len(rows)} rows "
                f"and {len(columns)} columns they are not square. Add the labels, or give the "
                "table's cells (--range)."
            )
        self.notes.append(f"The table has no {lacking}, so its diagonal is taken as correct.")
        return stimuli or responses, stimuli or responses

    def _checked_cells(self, values: Values, rows: list[int], columns: list[int]) -> list[str]:
        """The distinct printed numbers. The first cell that can't be read is refused."""
        texts: dict[str, None] = {}
        for row in rows:
            cells = dict.fromkeys(map(self.grid[row].__getitem__, columns))
            for text in cells if values.faults else ():
                if text in values.faults:
                    column = next(c for c in columns if self.grid[row][c] == text)
                    labels = f"row {self.rows[row]}, column {self.columns[column]}"
                    where = f" ({labels})" if self.rows[row] and self.columns[column] else ""
                    raise MisheardError(
                        f"Cell {cell_name(row, column)}{where}: {values.faults[text]}"
                    )
            texts |= cells
        numbers = [text for text in texts if text in values.printed]
        self.notes += extras_note([(text, values.printed[text]) for text in numbers])
        return numbers

    def _note_margins(self, side: Side, labels: list[str], numbers: Floats) -> None:
        self._note_left_out([labels[line] for line in side.left_out])
        if side.total is not None and side.by_sums_alone:
            name = f"“{labels[side.total]}”" if labels[side.total] else "A line at the edge"
            self.notes.append(f"{name} holds the sums of the others, so it was read as totals.")
        if side.sizes is not None and np.isfinite(sizes := numbers[:, side.sizes]).all():
            self._note_sizes(f"“{labels[side.sizes]}”", sizes)

    def _has_other_sizes(self, labels: list[str], counts: Floats) -> bool:
        """Whether labels such as `p (n = 50)` show that their lines hold shares of so many."""
        sizes = np.array([label_and_size(label)[1] for label in labels], dtype=np.float64)
        given = ~np.isnan(sizes)
        if np.array_equal(counts.sum(axis=1)[given], sizes[given]):
            return False
        if given.all():
            self._note_sizes("The n in each label", sizes)
        else:
            self.notes.append("The n in some labels was left out. It is not their lines' total.")
        return _sum_to_whole(counts, 0.97) and not np.allclose(sizes[given], 100)

    def _note_sizes(self, what: str, sizes: Floats) -> None:
        given = ",".join(map(cell_text, sizes if np.ptp(sizes) else sizes[:1]))
        self.notes.append(
            f"{what} was left out. If it gives the trials per row, enter {given} for them."
        )

    def _note_left_out(self, labels: list[str]) -> None:
        if labels:
            names = listing(f"“{label}”" for label in labels)
            self.notes.append(f"Left out, as scores and not categories: {names}.")

    def _note_empty_diagonal(
        self, matrix: ConfusionMatrix, rows: list[int], columns: list[int]
    ) -> None:
        cells = [self.grid[rows[r]][columns[c]] for r, c in np.argwhere(matrix.correct)]
        if len(cells) > 1 and ZERO_MARKS.issuperset(cells):
            self.notes.append(
                "The correct cells were left empty, and were read as zero. If the source gives "
                "only the errors, type ? in them."
            )


def _checked_labels(cells: dict[str, str], line: str) -> tuple[str, ...]:
    places: dict[str, str] = {}
    for place, text in cells.items():
        if isinstance(text, Unusable):
            raise MisheardError(f"The label in cell {place}, “{text}”, {text.why}.")
        label = clean_label(label_and_size(unguarded(text))[0])
        if not label:
            raise MisheardError(
                f"Cell {place} is empty, so its {line} has no label. Give it one, or leave the "
                f"{line} out (--range)."
            )
        if label in places:
            raise MisheardError(
                f"The {line} label “{label}” occurs twice, in cells {places[label]} and {place}. "
                "Each needs its own label. If a column tells conditions apart, name it (--by). If "
                "this is a log of trials, name its columns (--stimulus, --response)."
            )
        places[label] = place
    return tuple(places)


def _totals(numbers: Floats, categories: list[int], total: int | None) -> Floats | None:
    return None if total is None else numbers[categories, total]


def _holds(counts: Floats, is_marked: bool, captions: Captions) -> Holds | None:
    """A title that speaks of percentages is believed only if the sums agree."""
    if is_marked or (
        captions.mention_shares and (_sum_to_whole(counts) or _sum_to_whole(counts.T))
    ):
        return "shares"
    return None


def _sum_to_whole(counts: Floats, least: float = 0.8) -> bool:
    """Whether rows add up to 100 or 1. Authors often leave out the smallest shares."""
    sums = np.nansum(counts, axis=1)
    sums = sums[sums > 0]
    return sums.size > 0 and any(
        sums.max() <= 1.05 * whole and np.median(sums) >= least * whole for whole in (1, 100)
    )


def _oriented(matrix: ConfusionMatrix, captions: Captions, options: ReadOptions) -> ConfusionMatrix:
    said = captions.rows_are_responses if options.transpose is None else options.transpose
    counts, notes = matrix.counts, []
    even_rows, even_columns = (
        len(t) > 2 and not np.ptp(t) for t in (matrix.row_totals, matrix.column_totals)
    )
    by_column = (
        (matrix.holds == "shares" or not matrix.is_whole)
        and matrix.holds != "counts"
        and _sum_to_whole(counts.T, 0.97)
        and np.ptp(matrix.column_totals) < np.ptp(matrix.row_totals) / 3
    )
    if said is None and (by_column or (captions.corner_says_response and not even_rows)):
        cause = (
            "The columns add up to 100% and the rows don't"
            if by_column
            else "The corner says “response”, which could name the rows or the columns"
        )
        raise MisheardError(
            f"{cause}. Say whether the rows are responses (--transpose) or stimuli "
            "(--no-transpose)."
        )
    if said and options.transpose is None:
        notes.append("The titles say that the rows are responses, so the table was transposed.")
    elif by_column and not said:
        matrix = replace(matrix, holds="shares")
        notes.append("The columns add up to 100%, not the rows: these are shares of each response.")
    elif said is None and even_columns and not even_rows:
        notes.append(
            "Every column has the same total and the rows don't. If the columns are the stimuli, "
            "transpose the table (--transpose)."
        )
    matrix = replace(matrix, notes=(*matrix.notes, *notes)) if notes else matrix
    return matrix.transposed() if said else matrix

"""Where the tables on a sheet are. Nothing is read or refused here."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from misheard.core import progress
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.finding.margins import is_margin
from misheard.core.formats.sheet import Area, Grid
from misheard.core.formats.vocabulary import (
    LISTENER,
    REMARK,
    STIMULUS,
    axis_words,
    label_key,
    label_keys,
)
from misheard.core.numbers import is_cell_mark, is_printed_number

# A row's kinds of cell are kept as a string, so that rows can be searched and counted quickly.
_EMPTY, _NUMBER, _MARK, _TEXT, _TAKEN = " nmtx"
_RUN = re.compile("[nmt]{2,}")
_GAP = re.compile("(?<=t) (?=t)")
_CAPTION_ROWS = 6


def find_layouts(
    grid: Grid, stimulus: str = "", factors: Collection[str] = ()
) -> tuple[list[Layout], list[int]]:
    """The tables in reading order, and the rows with numbers that are part of none."""
    finder = _Finder(grid, stimulus.casefold(), {name.casefold() for name in factors})
    layouts = list(finder.tables())
    for layout in layouts:
        area = layout.area
        layout.above = finder.captions(range(area.rows.start - 1, -1, -1), area.columns)
        layout.below = finder.captions(range(area.rows.stop, len(grid)), area.columns)
    stray = [row for row, kinds in enumerate(finder.kinds) if kinds.count(_NUMBER) > 1]
    return layouts, stray


@lru_cache(maxsize=100_000)
def _kind(cell: str) -> str:
    if not cell:
        return _EMPTY
    return _NUMBER if is_printed_number(cell) else _MARK if is_cell_mark(cell) else _TEXT


def _holds_values(kinds: str) -> bool:
    after_labels = kinds.lstrip(_TEXT + _EMPTY)
    values = after_labels.count(_NUMBER) + after_labels.count(_MARK)
    return values >= max(after_labels.count(_TEXT), 1)


def _mostly_among(keys: set[str], others: set[str]) -> bool:
    return len(keys & others) >= max(min(len(keys), len(others)) / 2, 1)


def _rises(cells: list[str]) -> bool:
    try:
        steps = [float(cell.replace("−", "-")) for cell in cells]
    except ValueError:
        return False
    return all(step < after for step, after in pairwise(steps))


class _Finder:
    def __init__(self, grid: Grid, stimulus: str, factors: set[str]) -> None:
        self.grid, self.stimulus, self.factors = grid, stimulus, factors
        self.kinds = ["".join(map(_kind, row)) for row in grid]
        self.width = len(grid[0]) if grid else 0

    def tables(self) -> Iterator[Layout]:
        for row in range(len(self.grid)):
            start = 0
            while run := _RUN.search(self._bridged(row), start):
                progress.report()
                layout = self._headed(row, *run.span()) or self._unheaded(row, *run.span())
                start = run.end()
                if layout:
                    start = max(layout.area.columns.stop, run.start() + 1)
                    self._take(layout.area)
                    yield layout

    def captions(self, rows: range, columns: range) -> list[dict[int, str]]:
        found = []
        for row in rows[: 3 * _CAPTION_ROWS]:
            kinds = self.kinds[row]
            if _TAKEN in kinds[columns.start : columns.stop]:
                break
            # A title often starts in the margin, left of its table.
            left = len(kinds[: columns.start].rstrip(_EMPTY + _TEXT))
            left = max(left, columns.start - 1)
            cells = {c: self.grid[row][c] for c in range(left, columns.stop) if kinds[c] != _EMPTY}
            found += [cells] if cells else []
        return found[:_CAPTION_ROWS]

    def _bridged(self, row: int) -> str:
        """A missing label doesn't end a header, if there are numbers under the gap."""
        kinds = self.kinds[row]
        if "t t" not in kinds:
            return kinds
        below = next(filter(str.strip, self.kinds[row + 1 : row + 4]), kinds)
        return _GAP.sub(lambda gap: _TEXT if below[gap.start()] == _NUMBER else _EMPTY, kinds)

    def _headed(self, header: int, left: int, right: int) -> Layout | None:
        """The table under these cells, if they are its column labels."""
        rows, _ = self._body(header, left, right, most=200)
        if not rows or not self._is_header(header, left, right, rows):
            return None
        # A title with a comma in it is two cells, over a table that is wider.
        over, under = (self.kinds[row][right : right + 2] for row in (header, rows[0]))
        is_wider = over == 2 * _EMPTY and _EMPTY not in under
        if right - left < 4 and is_wider and not self._lacks_corner(header, left, right, rows):
            return None
        shift = int(self._lacks_corner(header, left, right, rows))
        right = self._right_edge(header, left, right + shift, rows, shift)
        rows, sections = self._body(header, left, right, shift=shift)
        if not rows:
            return None
        stub = self._left_edge(header, left, rows)
        headings = dict.fromkeys(range(stub, left + shift), "")
        headings |= {c: self.grid[header][c - shift] for c in range(left + shift, right)}
        headings = {c: text for c, text in headings.items() if text or any(self._cells(c, rows))}
        layout = Layout(rows, [], header, headings, sections=sections)
        layout.label_column = self._label_column(headings, rows, left + shift)
        self._sort_columns(layout)
        return layout if len(layout.columns) > 1 else None

    def _unheaded(self, top: int, left: int, right: int) -> Layout | None:
        """Bare numbers, or numbers with row labels only."""
        if not _holds_values(self.kinds[top][left:right]):
            return None
        rows = [top]
        for row in range(top + 1, len(self.grid)):
            kinds = self.kinds[row][left:right]
            if not kinds.strip() and not self.kinds[row].strip():
                # A blank line ends bare numbers once they are square.
                if len(rows) >= self.kinds[top][left:right].count(_NUMBER) or row > rows[-1] + 3:
                    break
            elif _holds_values(kinds) or _holds_values(self.kinds[row].partition(_TAKEN)[0][left:]):
                rows.append(row)
            else:
                break
        if len(rows) < 2:
            return None
        left = self._left_edge(top, left, rows, most_gap=0)
        while right < self.width and self._count(right, rows, _NUMBER + _MARK):
            right += 1
        columns = list(range(left, right))
        sides = [column for column in columns if self._is_text(column, rows)]
        columns = [column for column in columns if column not in sides]
        if len(columns) < 2 or (sides and sides[-1] > columns[0]):
            return None
        return Layout(rows, columns, None, {}, sides.pop() if sides else None, sides)

    def _body(
        self, header: int, left: int, right: int, shift: int = 0, most: int | None = None
    ) -> tuple[list[int], dict[int, str]]:
        """The rows of values under a header, and the section headings between them."""
        start = max(left - 1, 0)
        heads = self.grid[header]
        labels = label_keys(heads[left:right])
        rows: list[int] = []
        sections: dict[int, str] = {}
        section, last = "", header
        for row in range(header + 1, len(self.grid)):
            kinds, cells = self.kinds[row], self.grid[row]
            span = kinds[start:right].replace(_TAKEN, _EMPTY)
            if row > last + 2 * _CAPTION_ROWS or len(rows) == most or _TAKEN in kinds[left:right]:
                break
            if not span.strip():
                continue
            first = start + len(span) - len(span.lstrip())
            is_label = label_key(cells[first]) in labels and first <= left
            if rows and REMARK.match(cells[first]) and len(span.strip()) > 1:
                break
            if self._repeats(cells, heads, left, right - shift):
                if not self._continues(row, rows, range(start, left + 1), labels):
                    break
                section = ""
                continue
            # A page number under the labels is no row either.
            is_words = _TEXT in (kinds[first], self.kinds[last][first] if rows else "")
            if len(span.strip()) == 1 and is_words and not is_label:
                section = cells[first]
            elif _holds_values(kinds[left:right]) or (
                is_label and (len(span.strip()) == 1 or _NUMBER in kinds[left + 1 : right])
            ):
                if section and rows and first > start and kinds[first] == _NUMBER == kinds[left]:
                    break  # A title, and then numbers without a label: the next table's header.
                rows.append(row)
                sections |= {row: section} if section else {}
                section, last = "", row
            else:
                break
        return rows, sections

    def _continues(self, header: int, rows: list[int], stub: range, labels: set[str]) -> bool:
        """Whether a header is repeated on a new page, over stimuli that have not come yet."""
        seen = label_keys(self.grid[row][column] for row in rows for column in stub)
        after = self.grid[header + 1 : header + 2]
        texts = [row[column] for row in after for column in stub if _kind(row[column]) == _TEXT]
        return bool(rows) and bool(label_keys(texts) & labels - seen)

    @staticmethod
    def _repeats(cells: list[str], heads: list[str], left: int, right: int) -> bool:
        corner = left if heads[left] != cells[left] else max(left - 1, 0)
        is_counts = _kind(cells[corner]) == _NUMBER and cells[corner] != heads[corner]
        is_counts |= bool(cells[corner]) and not heads[corner] and _kind(heads[left + 1]) == _NUMBER
        return (
            not is_counts
            and right - left > 1
            and cells[left + 1 : right] == heads[left + 1 : right]
        )

    def _is_header(self, row: int, left: int, right: int, rows: list[int]) -> bool:
        kinds, cells = self.kinds[row][left:right], self.grid[row][left:right]
        if kinds.count(_TEXT, 1) > kinds.count(_NUMBER, 1):
            return True
        # Labels that are numbers, such as tones, are told from counts by what stands beside them.
        if any(map(axis_words, cells[:4])) or cells[0].casefold() == self.stimulus:
            return not any(cells[0] == cell for cell in self._cells(left, rows))
        if kinds[0] == _TEXT and not self._is_text(left, rows):
            return self._could_label(cells[1:], left, rows)
        if len(set(cells)) < len(cells) and not self._is_periodic(cells):
            return False
        if (edge := self._left_edge(row, left, rows)) < left:
            return any(self._could_label(cells, column, rows) for column in range(edge, left))
        numbered = [str(number) for number in range(len(cells))]
        if cells == numbered and self._cells(left, rows)[: len(cells) - 1] == numbered[1:]:
            return True
        return self._lacks_corner(row, left, right, rows) and cells == self._cells(left, rows)

    def _could_label(self, cells: list[str], stub: int, rows: list[int]) -> bool:
        """Numbers head a table if they rise, or if its rows have words or the same numbers."""
        numbers = [cell for cell in cells if _kind(cell) == _NUMBER]
        labels = label_keys(self._cells(stub, rows))
        is_same = len(label_keys(numbers) & labels) > 0.7 * min(len(numbers), len(labels))
        return is_same or self._is_text(stub, rows) or _rises(numbers)

    @staticmethod
    def _is_periodic(cells: list[str]) -> bool:
        half = len(cells) // 2
        return half > 1 and cells[:half] == cells[half:] and len(set(cells)) == half

    def _lacks_corner(self, header: int, left: int, right: int, rows: list[int]) -> bool:
        labels, heads = label_keys(self._cells(left, rows)), self.grid[header][left:right]
        return (
            right < self.width
            and label_key(heads[0]) in labels
            and _mostly_among(label_keys(heads), labels)
            and (self._is_text(left, rows) or self._left_edge(header, left, rows) == left)
        )

    def _left_edge(self, header: int, left: int, rows: list[int], most_gap: int = 1) -> int:
        """The first of the columns that hold labels but have nothing above them."""
        edge = left
        for column in range(left - 1, -1, -1):
            if self.kinds[header][column] != _EMPTY or self._count(column, rows, _TAKEN):
                break
            if any(self._cells(column, rows)):
                edge = column
            elif edge < left or left - column > most_gap:
                break
        return edge

    def _right_edge(self, header: int, left: int, right: int, rows: list[int], shift: int) -> int:
        """Past spacer columns and columns without a label, but not into the next table."""
        labels = label_keys(self.grid[header][left:right])
        for column in range(right, self.width):
            heading = self.grid[header][column - shift]
            numbers = self._count(column, rows, _NUMBER)
            cells = self._cells(column, rows)
            if column > right + 1 or self._is_text(column, rows) or axis_words(heading):
                break
            starts_table = len(set(cells)) == len(cells) and _mostly_among(
                label_keys(cells), labels
            )
            if starts_table and len(label_keys(cells) - labels) < 2:
                break
            if heading or (numbers and column == right):
                right = column + 1
            elif numbers:
                break
        return right

    def _label_column(self, headings: dict[int, str], rows: list[int], left: int) -> int | None:
        for column, heading in headings.items():
            if self.stimulus and heading.casefold() == self.stimulus:
                return column
        heads = label_keys(headings.values())
        leading = list(headings)[:-2][:20]
        texts = [column for column in leading if self._is_text(column, rows)]
        seen: set[str] = set()
        for column in leading:
            if headings[column] in STIMULUS and label_key(headings[column]) not in seen:
                return column
            seen |= label_keys(self._cells(column, rows))
        unheaded = [column for column in leading if column < left]
        trailing = [column for column in list(headings)[-2:] if self._is_text(column, rows)]
        keys = {
            c: label_keys(self._cells(c, rows))
            for c in [*texts, *trailing, *unheaded, *leading[:1]]
        }
        best = max(keys, key=lambda column: len(keys[column] & heads), default=None)
        if best is not None and _mostly_among(keys[best], heads):
            return best
        if unheaded and not texts:
            return unheaded[-1]
        if texts:
            return next((c for c, after in pairwise(texts) if after > c + 1), texts[-1])
        return leading[0] if leading and self._names_rows(leading[0], headings, rows) else None

    def _names_rows(self, column: int, headings: dict[int, str], rows: list[int]) -> bool:
        """Whether a first column of numbers holds labels, such as the steps of a continuum."""
        is_rising = _rises(self._cells(column, rows))
        return is_rising or bool(axis_words(headings[column])) or len(rows) == len(headings) - 1

    def _sort_columns(self, layout: Layout) -> None:
        """Into values and side columns, stopping where the next table's labels start."""
        rows, label = layout.rows, layout.label_column
        labels = set() if label is None else label_keys(self._cells(label, rows))
        labels_are_last = label is not None and sum(c > label for c in layout.headings) < 2
        for column, heading in layout.headings.items():
            is_named = heading.casefold() in self.factors or heading in LISTENER
            is_text = self._is_text(column, rows) and not is_margin(heading)
            if column == label:
                continue
            if label is not None and column < label and not labels_are_last:
                layout.side_columns.append(column)
            elif label_key(heading) in labels or not (is_named or is_text):
                if layout.columns and label is not None and heading == layout.headings[label] != "":
                    break
                layout.columns.append(column)
            elif layout.columns and _mostly_among(label_keys(self._cells(column, rows)), labels):
                break
            else:
                layout.side_columns.append(column)

    def _take(self, area: Area) -> None:
        left, right = area.columns.start, area.columns.stop
        for row in area.rows:
            kinds = self.kinds[row]
            self.kinds[row] = kinds[:left] + _TAKEN * (right - left) + kinds[right:]

    def _cells(self, column: int, rows: list[int]) -> list[str]:
        return [self.grid[row][column] for row in rows]

    def _count(self, column: int, rows: list[int], kinds: str) -> int:
        return sum(self.kinds[row][column] in kinds for row in rows[:100])

    def _is_text(self, column: int, rows: list[int]) -> bool:
        return self._count(column, rows, _TEXT) > self._count(column, rows, _NUMBER)

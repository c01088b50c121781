"""Where the tables on a sheet are. Nothing is read or refused here."""

import re
from collections.abc import Collection, Iterator

from misheard.core import progress
from misheard.core.formats.finding.columns import label_column, sort_columns
from misheard.core.formats.finding.kinds import (
    EMPTY,
    MARK,
    NUMBER,
    TAKEN,
    TEXT,
    Cells,
    kind_of,
    mostly_among,
    rises,
)
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.finding.margins import is_margin
from misheard.core.formats.sheet import Grid
from misheard.core.formats.vocabulary import (
    REMARK,
    SUMMARY,
    TOTAL,
    axis_words,
    label_key,
    label_keys,
)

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
    # One number beside a word is a title above a table, but is data below the last.
    end = max((layout.area.rows.stop for layout in layouts), default=0)
    stray = [
        row
        for row, kinds in enumerate(finder.kinds)
        if kinds.count(NUMBER) > 1 or (row >= end and kinds.strip() == TEXT + NUMBER)
    ]
    return layouts, stray


def _holds_values(kinds: str) -> bool:
    after_labels = kinds.lstrip(TEXT + EMPTY)
    values = after_labels.count(NUMBER) + after_labels.count(MARK)
    return values >= max(after_labels.count(TEXT), 1)


def _is_named_margin(heading: str) -> bool:
    return heading in TOTAL or heading in SUMMARY


def _is_row(kinds: str, cells: list[str], labels: set[str]) -> bool:
    """Whether the cells after a column's label are its row, however few of them are numbers."""
    is_mistyped = EMPTY not in kinds and not mostly_among(label_keys(cells), labels)
    return not kinds.strip() or NUMBER in kinds or is_mistyped


class _Finder(Cells):
    def __init__(self, grid: Grid, stimulus: str, factors: set[str]) -> None:
        super().__init__(grid)
        self.stimulus, self.factors = stimulus, factors

    def tables(self) -> Iterator[Layout]:
        for row in range(len(self.grid)):
            start = 0
            while run := _RUN.search(self._bridged(row), start):
                progress.report()
                layout = self._headed(row, *run.span()) or self._unheaded(row, *run.span())
                start = run.end()
                if layout:
                    start = max(layout.area.columns.stop, run.start() + 1)
                    self.take(layout.area)
                    yield layout

    def captions(self, rows: range, columns: range) -> list[dict[int, str]]:
        found = []
        for row in rows[: 3 * _CAPTION_ROWS]:
            kinds = self.kinds[row]
            if TAKEN in kinds[columns.start : columns.stop]:
                break
            # A title often starts in the margin, left of its table.
            left = len(kinds[: columns.start].rstrip(EMPTY + TEXT))
            left = max(left, columns.start - 1)
            cells = {c: self.grid[row][c] for c in range(left, columns.stop) if kinds[c] != EMPTY}
            found += [cells] if cells else []
        return found[:_CAPTION_ROWS]

    def _bridged(self, row: int) -> str:
        """A missing label doesn't end a header, if there are numbers under the gap."""
        kinds = self.kinds[row]
        if "t t" not in kinds or axis_words(self.grid[row][kinds.index("t t")]):
            return kinds
        below = next(filter(str.strip, self.kinds[row + 1 : row + 4]), kinds)
        return _GAP.sub(lambda gap: TEXT if below[gap.start()] == NUMBER else EMPTY, kinds)

    def _headed(self, header: int, left: int, right: int) -> Layout | None:
        """The table under these cells, if they are its column labels."""
        rows, _ = self._body(header, left, right, most=200)
        if not rows or not self._is_header(header, left, right, rows):
            return None
        if self.kinds[header + 1][left] == EMPTY and all(
            _is_named_margin(text) or axis_words(text) for text in self.grid[header][left:right]
        ):
            return None  # They are merged down into the row that has the column labels.
        # A title with a comma in it is two cells, over a table that is wider.
        beyond = range(right, self.width)[:2]
        is_wider = len(beyond) == 2 and all(
            self.kinds[rows[0]][c] != EMPTY and not self._heading(header, c) for c in beyond
        )
        if right - left < 4 and is_wider and not self._lacks_corner(header, left, right, rows):
            return None
        shift = int(self._lacks_corner(header, left, right, rows))
        right = self._right_edge(header, left, right + shift, rows, shift)
        rows, sections = self._body(header, left, right, shift=shift)
        if not rows:
            return None
        stub = self._left_edge(header, left, rows)
        headings = dict.fromkeys(range(stub, left + shift), "")
        headings |= {c: self._heading(header, c - shift) for c in range(left + shift, right)}
        headings = {c: text for c, text in headings.items() if text or any(self.column(c, rows))}
        layout = Layout(rows, [], header, headings, sections=sections)
        if self._has_labels_after(stub, right, headings, rows):
            headings[right] = ""
        layout.label_column = label_column(self, layout, left + shift, self.stimulus)
        sort_columns(self, layout, self.factors)
        return layout if len(layout.columns) > 1 else None

    def _has_labels_after(
        self, first: int, right: int, headings: dict[int, str], rows: list[int]
    ) -> bool:
        """Whether the row labels are on the right, under no heading, and not the next table's."""
        if right >= self.width or not self.is_text(right, rows):
            return False
        heads = label_keys(headings.values())
        before, after = (label_keys(self.column(column, rows)) for column in (first, right))
        return mostly_among(after, heads) and not before & heads

    def _heading(self, header: int, column: int) -> str:
        """That of a margin is often merged over two rows, and then stands in the upper one."""
        above = self.grid[header - 1][column] if header else ""
        return self.grid[header][column] or (above if _is_named_margin(above) else "")

    def _unheaded(self, top: int, left: int, right: int) -> Layout | None:
        """Bare numbers, or numbers with row labels only."""
        if not _holds_values(self.kinds[top][left:right]):
            return None
        rows = [top]
        for row in range(top + 1, len(self.grid)):
            kinds = self.kinds[row][left:right]
            if not kinds.strip() and not self.kinds[row].strip():
                # A blank line ends bare numbers once they are square.
                if len(rows) >= self.kinds[top][left:right].count(NUMBER) or row > rows[-1] + 3:
                    break
            elif _holds_values(kinds) or _holds_values(self.kinds[row].partition(TAKEN)[0][left:]):
                rows.append(row)
            else:
                break
        if len(rows) < 2:
            return None
        left = self._left_edge(top, left, rows, most_gap=0)
        while right < self.width and self.count(right, rows, NUMBER + MARK):
            right += 1
        columns = list(range(left, right))
        sides = [column for column in columns if self.is_text(column, rows)]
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
        seen: set[str] = set()
        sections: dict[int, str] = {}
        section, last, is_full = "", header, right - left > 2
        for row in range(header + 1, len(self.grid)):
            kinds, cells = self.kinds[row], self.grid[row]
            span = kinds[start:right].replace(TAKEN, EMPTY)
            if row > last + 2 * _CAPTION_ROWS or len(rows) == most or TAKEN in kinds[left:right]:
                break
            if not span.strip():
                continue
            first = start + len(span) - len(span.lstrip())
            key = label_key(cells[first])
            # The corner, or a label that has had its row, may return as the next table's title.
            is_new = key not in seen and cells[first] != heads[first]
            is_label = key in labels and first <= left and (is_new or NUMBER in span[1:])
            if rows and REMARK.match(cells[first]) and len(span.strip()) > 1:
                break
            if self._repeats(cells, heads, left, right - shift):
                if not self._continues(row, rows, range(start, left + 1), labels):
                    break
                section = ""
                continue
            # A page number under the labels is no row either.
            is_words = TEXT in (kinds[first], self.kinds[last][first] if rows else "")
            if len(span.strip()) == 1 and is_words and not is_label:
                section = cells[first]
            elif _holds_values(kinds[left:right]) or (
                is_label and _is_row(kinds[first + 1 : right], cells[first + 1 : right], labels)
            ):
                # One number under a whole table, after a gap or under rows that have no blanks.
                is_pair = span.strip() == TEXT + NUMBER and not is_margin(cells[first])
                is_apart = is_full or (bool(rows) and row > last + 1 and last - rows[0] < len(rows))
                if is_pair and not is_label and len(seen & labels) > 1 and is_apart:
                    break  # Such as “Listeners, 12”, or the next table's title.
                if section and rows and first > start and kinds[first] == NUMBER == kinds[left]:
                    break  # A title, and then numbers without a label: the next table's header.
                rows.append(row)
                seen.add(key)
                is_full &= EMPTY not in kinds[left + 1 : right]
                sections |= {row: section} if section else {}
                section, last = "", row
            else:
                break
        return rows, sections

    def _continues(self, header: int, rows: list[int], stub: range, labels: set[str]) -> bool:
        """Whether a header is repeated on a new page, over stimuli that have not come yet."""
        seen = label_keys(self.grid[row][column] for row in rows for column in stub)
        after = self.grid[header + 1 : header + 2]
        texts = [row[column] for row in after for column in stub if kind_of(row[column]) == TEXT]
        return bool(rows) and bool(label_keys(texts) & labels - seen)

    @staticmethod
    def _repeats(cells: list[str], heads: list[str], left: int, right: int) -> bool:
        corner = left if heads[left] != cells[left] else max(left - 1, 0)
        is_counts = kind_of(cells[corner]) == NUMBER and cells[corner] != heads[corner]
        is_counts |= kind_of(cells[left]) in EMPTY + MARK and kind_of(heads[left]) == NUMBER
        is_counts |= (
            bool(cells[corner]) and not heads[corner] and kind_of(heads[left + 1]) == NUMBER
        )
        return (
            not is_counts
            and right - left > 1
            and cells[left + 1 : right] == heads[left + 1 : right]
        )

    def _is_header(self, row: int, left: int, right: int, rows: list[int]) -> bool:
        kinds, cells = self.kinds[row][left:right], self.grid[row][left:right]
        if kinds.count(TEXT, 1) > kinds.count(NUMBER, 1):
            return True
        # Labels that are numbers, such as tones, are told from counts by what stands beside them.
        if any(map(axis_words, cells[:4])) or self.stimulus in map(str.casefold, cells):
            return not any(cells[0] == cell for cell in self.column(left, rows))
        corner = len(kinds) - len(kinds.lstrip(TEXT))
        if corner and not self.is_text(left + corner - 1, rows):
            return self._could_label(cells[corner:], left + corner - 1, rows)
        if len(set(cells)) < len(cells) and not self._is_periodic(cells):
            return False
        if (edge := self._left_edge(row, left, rows)) < left:
            return any(self._could_label(cells, column, rows) for column in range(edge, left))
        numbered = [str(number) for number in range(len(cells))]
        if cells == numbered and self.column(left, rows)[: len(cells) - 1] == numbered[1:]:
            return True
        return self._lacks_corner(row, left, right, rows) and cells == self.column(left, rows)

    def _could_label(self, cells: list[str], stub: int, rows: list[int]) -> bool:
        """Numbers head a table if they rise, or if its rows have words or the same numbers."""
        numbers = [cell for cell in cells if kind_of(cell) == NUMBER]
        labels = label_keys(self.column(stub, rows))
        is_same = len(label_keys(numbers) & labels) > 0.7 * min(len(numbers), len(labels))
        return is_same or self.is_text(stub, rows) or rises(numbers)

    @staticmethod
    def _is_periodic(cells: list[str]) -> bool:
        half = len(cells) // 2
        return half > 1 and cells[:half] == cells[half:] and len(set(cells)) == half

    def _lacks_corner(self, header: int, left: int, right: int, rows: list[int]) -> bool:
        labels, heads = label_keys(self.column(left, rows)), self.grid[header][left:right]
        return (
            right < self.width
            and label_key(heads[0]) in labels
            and mostly_among(label_keys(heads), labels)
            and (self.is_text(left, rows) or self._left_edge(header, left, rows) == left)
        )

    def _left_edge(self, header: int, left: int, rows: list[int], most_gap: int = 1) -> int:
        """The first of the columns that hold labels but have nothing above them."""
        edge = left
        for column in range(left - 1, -1, -1):
            if self.kinds[header][column] != EMPTY or self.count(column, rows, TAKEN):
                break
            if any(self.column(column, rows)):
                edge = column
            elif edge < left or left - column > most_gap:
                break
        return edge

    def _right_edge(self, header: int, left: int, right: int, rows: list[int], shift: int) -> int:
        """Past spacer columns and columns without a label, but not into the next table."""
        labels = label_keys(self.grid[header][left:right])
        for column in range(right, self.width):
            heading = self._heading(header, column - shift)
            numbers = self.count(column, rows, NUMBER)
            cells = self.column(column, rows)
            if column > right + 1 or self.is_text(column, rows) or axis_words(heading):
                break
            starts_table = len(set(cells)) == len(cells) and mostly_among(label_keys(cells), labels)
            if starts_table and len(label_keys(cells) - labels) < 2:
                break
            if heading or (numbers and column == right):
                right = column + 1
            elif numbers:
                break
        return right

"""Text whose cells are separated only by spaces, as it is copied from a PDF or a terminal."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple, TextIO

from misheard.core import limits, progress
from misheard.core.formats.delimited import RULE, unquoted
from misheard.core.formats.finding.margins import end_in_sums, is_margin
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.vocabulary import RESPONSE, STIMULUS, TOTAL, axis_words, label_key
from misheard.core.numbers import is_cell_mark, is_printed_number

# Anything longer is a log, whose words are simply its cells.
_MOST_LINES = 20_000
# Anything longer is not a whole table that lost its line ends.
_LONGEST_LINE = 100_000
_WORD = re.compile(
    r"(?i:(?:%|percent|prop\.?) (?:correct|errors?)|no (?:response|answer)"
    r"|(?:row|column) totals?|\(n ?= ?[\d,]+\))(?!\S)"
    r"|\d[\d.,]*(?: ?%)? ?± ?[\d.,]+%?"
    r"|\d[\d.,]*(?: ?%)? \((?:n ?= ?)?[\d.,]+ ?%?\)|\d[\d.,]* %(?! ?[a-zA-Z])"
    r'|"[^"\s][^"]{0,40}(?<!\s)"(?!\S)|(?:\S|(?<=\d)[\u2009\u202f](?=\d{3}))+'
)
# A header of labels with a space in them, such as Tone 1 and Tone 2.
_SERIES = re.compile(r"\b([^\W\d]{2,20}) \d+ +\1 \d+\b")
_BAR = re.compile(r"(?<!\S)\|(?!\S)|[│┃║]")
_CAPTION = re.compile(r"\s*(#|(table|tab\.|figure|fig\.|exp\.|experiment|page|notes?[:.]) )", re.I)


class _Word(NamedTuple):
    text: str
    start: int
    stop: int


class _Line(NamedTuple):
    """A row of a table: the words of its label, and its values."""

    label: list[_Word]
    values: list[_Word]


def aligned_sheet(open_text: Callable[[], TextIO], length: int) -> Sheet:
    if length > _MOST_LINES:
        return Sheet("", lambda: map(str.split, open_text()), unquoted, length)
    texts = [text.expandtabs() for text in open_text().read().splitlines()]
    if max(map(len, texts), default=0) > _LONGEST_LINE:
        limits.LABELS.check(max(len(text.split()) for text in texts))
    texts = _reflowed(_without_rules(texts))
    series = _SERIES.search("\n".join(texts))
    word = re.compile(rf"{series[1]} \d+(?!\S)|{_WORD.pattern}") if series else _WORD
    lines = [_words(text, word) for text in progress.tracked(texts)]
    if any(_heads_a_log(words, after) for words, after in pairwise(filter(None, lines))):
        return Sheet.of([[word.text for word in words] for words in lines])
    grid: Grid = [[text.strip()] for text in texts]
    loose: set[int] = set()
    for header, rows in _blocks(texts, lines):
        loose |= _lay_out(grid, lines, header, rows)
    return Sheet.of(grid, loose=frozenset(loose))


def _without_rules(texts: list[str]) -> list[str]:
    """Statistics programs rule their tables. A bar in only a few lines is a label: a click."""
    texts = ["" if RULE.fullmatch(text) else text for text in texts]
    barred = sum(bool(_BAR.search(text)) for text in texts)
    if barred > max(2, sum(bool(text.strip()) for text in texts) / 2):
        return [_BAR.sub(" ", text) for text in texts]
    return texts


def _words(text: str, word: re.Pattern[str]) -> list[_Word]:
    """With their places as they look, where a diacritic takes no room."""
    places: range | list[int] = range(len(text) + 1)
    if not text.isascii():
        places = [0, *accumulate(not unicodedata.combining(letter) for letter in text)]
    return [_Word(unquoted(m[0]), places[m.start()], places[m.end()]) for m in word.finditer(text)]


def _is_value(text: str) -> bool:
    return text.isdecimal() or is_printed_number(text) or is_cell_mark(text)


def _heads_a_log(words: list[_Word], after: list[_Word]) -> bool:
    names = [word.text for word in words]
    return (
        len(after) == len(words) + (after[0].text == "1" and len(after) > len(words))
        and not any(map(_is_value, names))
        and any(name in RESPONSE for name in names)
        and (any(name in STIMULUS for name in names) or not _is_value(after[-1].text))
        and after[0].text not in names
    )


def _reflowed(texts: list[str]) -> list[str]:
    """Some PDF viewers copy a table as one line, or as a line for each cell."""
    filled = [text.split() for text in texts if text.strip() and not _CAPTION.match(text)]
    if len(filled) > 1 and sum(len(words) == 1 for words in filled) < 0.9 * len(filled):
        return texts
    words = [word for line in filled for word in line]
    lines: list[list[str]] = [[]]
    for word, after in pairwise([*words, ""]):
        if after and not _is_value(word) and _is_value(after):
            lines.append([])
        lines[-1].append(word)
    if len(lines) < 3:
        return texts
    return [*filter(_CAPTION.match, texts), *(" ".join(line) for line in lines)]


def _split(words: list[_Word]) -> _Line | None:
    """None for a line that is not a row of values. A mistyped number doesn't make it none."""
    are_values = [_is_value(word.text) for word in words]
    first = are_values.index(True) if True in are_values else len(words)
    while first > 1 and any(map(str.isdigit, words[first - 1].text[:1])):
        first -= 1
    if first > 3 or 2 * sum(are_values[first:]) < max(len(words) - first, 1):
        return None
    # Headers such as “i e ? sum” and titles such as “SNR 6 dB” have a few values too.
    numbers = sum(any(map(str.isdigit, word.text)) for word in words[first:])
    if (first > 1 and not numbers) or (
        numbers < 2 and words[-1].text.isalpha() and not are_values[-1]
    ):
        return None
    return _Line(words[:first], words[first:])


def _blocks(texts: list[str], lines: list[list[_Word]]) -> Iterator[tuple[int | None, list[int]]]:
    """Each table's header line, if it has one, and its rows."""
    header: int | None = None
    rows: list[int] = []
    for index, words in enumerate(lines):
        if not words or (len(words) == 1 and (rows or header is not None)):
            is_label = header is not None and words and words[0].text in texts[header].split()
            rows += [index] if is_label else []
            is_square = len(rows) > 1 and len(rows) >= len(lines[rows[0]])
            if not words and header is None and is_square:
                yield from _with_numbered_header(lines, None, rows)
                rows = []
            continue
        is_caption = _CAPTION.match(texts[index])
        is_again = rows and header is None and texts[index].split() == texts[rows[0]].split()
        if not is_caption and _split(words) and not (is_again and len(rows) > 2):
            rows.append(index)
            continue
        if len(rows) > 1:
            yield from _with_numbered_header(lines, header, rows)
        rows = [index] if is_again else []
        header = None if is_caption or is_again or len(words) < 2 else index
    if len(rows) > 1:
        yield from _with_numbered_header(lines, header, rows)


def _with_numbered_header(
    lines: list[list[_Word]], header: int | None, rows: list[int]
) -> Iterator[tuple[int | None, list[int]]]:
    """The first row is the header if it lists the others' labels. Prose above is no header."""
    first = [word.text for word in lines[rows[0]]]
    labels = [lines[row][0].text for row in rows[1:]]
    keys = {label_key(label) for label in [first[0], *labels]}
    heads = [] if header is None else lines[header]
    is_shared = sum(label_key(word.text) in keys for word in heads) > 1
    widest = max(len(lines[row]) for row in rows[1:])
    listed = [label for label in first if label in labels]
    has_corner = lines[rows[0]][0].start > lines[rows[1]][0].stop or not _is_value(first[0])
    # In bare numbers that are symmetric, the first row lists the first column too.
    is_in_order = listed == labels[: len(listed)] and (
        has_corner or len(first) < widest or not all(map(_is_value, first))
    )
    is_in_any_order = has_corner and not is_shared and len(set(first)) == len(first)
    if len(listed) >= max(min(len(first), len(labels)) - 2, 2) and (is_in_order or is_in_any_order):
        yield rows[0], rows[1:]
    else:
        is_as_wide = 0 <= max(widest, len(first)) - len(heads) <= 2
        yield header if is_shared or is_as_wide else None, rows


def _lay_out(grid: Grid, lines: list[list[_Word]], header: int | None, rows: list[int]) -> set[int]:
    """Write one table into the grid. Returns the rows whose columns are not known."""
    heads = [] if header is None else lines[header]
    split = {row: _split(lines[row]) or _Line(lines[row], []) for row in rows}
    keys = {label_key(word.text) for word in heads}
    firsts = [lines[row][0].text for row in rows]
    widest = max(len(lines[row]) for row in rows)
    if heads and (
        widest > len(heads) or axis_words(heads[0].text) or keys & {*map(label_key, firsts)}
    ):
        # Labels such as 1 or NA look like values.
        for row, line in split.items():
            is_totals = row == rows[-1] and _lacks_label(lines[row], lines[rows[0]], keys)
            if not line.label and not is_totals:
                split[row] = _Line(line.values[:1], line.values[1:])
    labels = {row: " ".join(word.text for word in line.label) for row, line in split.items()}
    most = max(len(line.values) for line in split.values())
    row_keys = {label_key(word.text) for line in split.values() for word in line.label}
    has_bare_totals = _has_bare_totals(heads, [*split.values()], row_keys)
    corner = _corner_size(heads, row_keys, most - has_bare_totals)
    columns = heads[corner:]
    sides = (
        corner
        if corner > 1
        and all(len(line.label) == corner or labels[row] in TOTAL for row, line in split.items())
        else 1
    )
    if header is not None:
        names = [word.text for word in heads]
        grid[header] = (names[:corner] if sides > 1 else [" ".join(names[:corner])]) + names[
            corner:
        ]
        _place_axis_title(grid, lines, header, columns, sides)
    if has_bare_totals:
        columns = [*columns, _Word("", columns[-1].stop + 1, _LONGEST_LINE)]
    width = max(len(columns), most)
    short = {row for row, line in split.items() if 0 < len(line.values) < width}
    places = _places_by_eye(split, columns) if short else None
    for row, line in split.items():
        cells = [""] * width
        for place, word in zip(places[row] if places else range(width), line.values, strict=False):
            cells[place] = word.text
        stub = [word.text for word in line.label] if sides > 1 else [labels[row]]
        grid[row] = [""] * (sides - len(stub)) + stub + cells
    return set() if places else short


def _has_bare_totals(heads: list[_Word], rows: list[_Line], labels: set[str]) -> bool:
    """Whether the last column holds totals under no heading, which must not shift the others."""
    if len(heads) < 2 or not end_in_sums([word.text for word in row.values] for row in rows):
        return False
    last = heads[-1]
    is_spaced = last.start > heads[-2].stop + 1 and last.text not in TOTAL
    is_spaced &= max(len(row.values) for row in rows) >= len(heads) + (
        label_key(heads[0].text) in labels
    )
    is_beyond = all(row.values[-1].start > last.stop + 1 for row in rows if row.values)
    return (is_spaced and is_beyond) or (
        label_key(last.text) in labels and not is_margin(last.text)
    )


def _lacks_label(last: list[_Word], first: list[_Word], headings: set[str]) -> bool:
    """Whether the last row starts with a total: indented, or under labels that are words."""
    if last[0].start >= first[0].stop + 2:
        return True
    is_listed = label_key(last[0].text) in headings or last[0].text.isalpha()
    return not is_listed and (not _is_value(first[0].text) or len(last) < len(first))


def _corner_size(heads: list[_Word], labels: set[str], most_values: int) -> int:
    """How many of the header's words stand over the row labels."""
    texts = [word.text for word in heads]
    first_label = next((at for at, text in enumerate(texts) if label_key(text) in labels), None)
    for size in range(min(len(texts) - 2, 5), 0, -1):
        is_axis_title = axis_words(" ".join(texts[:size])) or axis_words(texts[size - 1])
        if is_axis_title and (first_label is None or first_label >= size):
            return size
    spare = max(len(texts) - most_values, 0)
    return spare if first_label is None else min(spare, first_label)


def _place_axis_title(
    grid: Grid, lines: list[list[_Word]], header: int, columns: list[_Word], sides: int
) -> None:
    """A title such as Response on the line above belongs over the columns."""
    above = next((row for row in range(header - 1, max(header - 3, -1), -1) if lines[row]), None)
    if above is None or not columns or not axis_words(grid[above][0]):
        return
    *corner, title = grid[above][0].split() if len(axis_words(grid[above][0])) > 1 else grid[above]
    grid[above] = [*[""] * (sides - 1), " ".join(corner), title]


def _places_by_eye(split: dict[int, _Line], columns: list[_Word]) -> dict[int, list[int]] | None:
    """Each value's column, if the spacing was kept: every value stands under just one heading."""
    places: dict[int, list[int]] = {}
    has_gap = False
    for row, line in split.items():
        under: list[int] = []
        for word in line.values:
            start = under[-1] + 1 if under else 0
            place = next(
                (p for p in range(start, len(columns)) if columns[p].stop >= word.start), None
            )
            if place is not None and columns[place].stop == word.start and place + 1 < len(columns):
                place += columns[place + 1].start < word.stop
            if place is None or columns[place].start > word.stop:
                return None
            under.append(place)
        places[row] = under
        spaces = [after.start - word.stop for word, after in pairwise([*line.label, *line.values])]
        has_gap |= under != list(range(len(under))) and max(spaces, default=0) > 2
    return places if has_gap else None

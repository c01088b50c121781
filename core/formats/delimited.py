"""Text whose cells are separated by tabs, semicolons, bars or commas."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TextIO

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import HEAD_ROWS, Sheet
from misheard.core.numbers import is_cell_mark, is_printed_number

# In order of preference.
_SEPARATORS = "\t;|,"
_SPACES = " "
_STRETCH = 30_000
_QUOTED = re.compile(r'"[^"]*"')
_PLAIN_WORD = re.compile(r"[^\s;|,]*")
# The lines that Markdown, R and recognisers draw between rows.
RULE = re.compile(r"[\s|+:│-╏║-╿]*[-=_─━═]{3}[-=_\s|+:─-╿]*")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)([^*_`\s](?:.*[^*_`\s])?)\1")

# jsPsych keeps whole web pages in a cell.
csv.field_size_limit(limits.FILE_BYTES.most)


def text_sheet(open_text: Callable[[], TextIO], start: str, lines: int) -> Sheet:
    separator = _separator(start)
    if separator == _SPACES:
        from misheard.core.formats.aligned import aligned_sheet

        return aligned_sheet(open_text, lines)

    def quoted(file: TextIO) -> Iterator[list[str]]:
        return csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)

    def checked() -> Iterator[list[str]]:
        try:
            yield from quoted(open_text())
        except csv.Error as error:
            raise MisheardError(f"A quotation mark is out of place: {error}.") from error

    def stretches(columns: Sequence[int], start: int, width: int) -> Iterator[list[list[str]]]:
        """While rows are equally long and unquoted, one split does for thousands of them."""
        file = open_text()
        list(islice(quoted(file), start))
        while text := file.read(_STRETCH) + file.readline():
            text = text.removesuffix("\n")
            cells = text.replace("\n", f"{separator}\n{separator}").split(separator)
            ends, step = text.count("\n"), width + 1
            is_even = len(cells) == ends * step + width and cells[width::step] == ["\n"] * ends
            if '"' in text or not is_even:
                return
            yield [cells[column::step] for column in columns]
        yield []

    def literal() -> Iterator[list[str]]:
        for line in open_text():
            yield [] if separator == "|" and RULE.fullmatch(line) else line.split(separator)

    if separator != "|" and _reads(quoted(open_text())):
        return Sheet("", checked, length=lines, stretches=stretches)
    # The quotation marks belong to the labels: X-SAMPA marks stress with one.
    return Sheet("", literal, _markdown_cell if separator == "|" else unquoted, lines)


def _reads(rows: Iterator[list[str]]) -> bool:
    try:
        list(islice(rows, 10 * HEAD_ROWS))
    except csv.Error:
        return False
    return True


def unquoted(cell: str) -> str:
    text = cell.strip()
    return text[1:-1] if _QUOTED.fullmatch(text) else text


def _markdown_cell(cell: str) -> str:
    match = _EMPHASIS.fullmatch(text := unquoted(cell))
    return match[2] if match else text


def _separator(start: str) -> str:
    """Each line votes, so that a comma in a title or a decimal comma decides nothing."""
    lines = [line[:400] for line in start.splitlines() if line.strip() and line[0] != "#"]
    votes = Counter(_vote(line) for line in lines[:60])
    best = max(_SEPARATORS + _SPACES, key=votes.__getitem__)
    # A log's cells may hold lists with semicolons or bars, but then its header has none.
    commas = {_QUOTED.sub("", line).count(",") for line in lines[:60]}
    if best in ";|" and best not in lines[0] and len(commas) == 1 and commas != {0}:
        return ","
    return best if votes[best] > 1 or votes[best] == len(lines) else _SPACES


def _vote(line: str) -> str | None:
    if "\t" in line.strip() or line.count("\t") > 1:
        return "\t"
    line = _QUOTED.sub("x", line)
    splits = {mark: line.split(mark) for mark in _SEPARATORS[1:] if mark in line}
    words = line.split()
    if sum(is_printed_number(word) or is_cell_mark(word) for word in words) >= max(
        2, len(words) / 2
    ):
        splits[_SPACES] = words

    def tidiness(mark: str) -> float:
        cells = [cell.strip() for cell in splits[mark]]
        return sum(bool(_PLAIN_WORD.fullmatch(c)) or is_printed_number(c) for c in cells) / len(
            cells
        )

    best = max(splits, key=tidiness, default=None)
    is_prose = best and best != _SPACES and f"{best} " in line and tidiness(best) < 0.5
    return None if is_prose else best

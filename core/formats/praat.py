"""Praat's Confusion, TableOfReal, Table, ResultsMFC and Collection files, text and binary."""

import math
import re
import struct
from collections.abc import Iterator, Sequence

import numpy as np

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import text_opener
from misheard.core.formats.sheet import Sheet
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import cell_text
from misheard.core.phonetics.notation import from_trigraphs

_BINARY = b"ooBinaryFile"
_UNDEFINED = "--undefined--"
# A string, a comment, or any other word. Of those words, only numbers count.
_TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|!.*|(\S+)')
_DAMAGED = "The Praat file is damaged or incomplete."


def read_praat(content: bytes) -> list[ConfusionMatrix | Sheet]:
    """The file's objects. Only those in a Collection have names."""
    reader = _Binary(content) if content.startswith(_BINARY) else _Text(content)
    try:
        kind = reader.kind()
        if kind != "Collection":
            return [_read_object(reader, kind, "")]
        size = reader.size(limits.MATRICES)
        return [
            _read_object(reader, reader.kind(), reader.string())
            for _ in progress.tracked(range(size))
        ]
    except (struct.error, UnicodeError, StopIteration) as error:
        raise MisheardError(_DAMAGED) from error


def encode_confusions(matrices: Sequence[ConfusionMatrix]) -> bytes:
    """A Confusion file, or a Collection of several. Praat keeps only labels and counts."""
    lines = ['File type = "ooTextFile"']
    if len(matrices) == 1:
        lines += ['Object class = "Confusion"', "", *_confusion_lines(matrices[0])]
    else:
        lines += ['Object class = "Collection"', "", f"size = {len(matrices)}", "item []:"]
        for number, matrix in enumerate(matrices, start=1):
            lines += [f"item [{number}]:", 'class = "Confusion"', f"name = {_quoted(matrix.name)}"]
            lines += _confusion_lines(matrix)
    return "\n".join([*lines, ""]).encode()


def _confusion_lines(matrix: ConfusionMatrix) -> Iterator[str]:
    def label(text: str) -> str:
        # \bs is the trigraph for a backslash that must not start a trigraph.
        return _quoted(text if from_trigraphs(text) == text else text.replace("\\", "\\bs"))

    yield f"numberOfColumns = {len(matrix.responses)}"
    yield "columnLabels []:"
    yield "\t".join(map(label, matrix.responses))
    yield f"numberOfRows = {len(matrix.stimuli)}"
    for row, counts in enumerate(matrix.counts.tolist()):
        cells = "\t".join(map(cell_text, counts)).replace("?", _UNDEFINED)
        yield f"row [{row + 1}]: {label(matrix.stimuli[row])}\t{cells}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class _Text:
    """The long and the short form share one grammar."""

    def __init__(self, content: bytes) -> None:
        self._tokens = (
            token
            for token in _TOKEN.finditer(text_opener(content)().read())
            if token[1] is not None or (token[2] and token[2][0] in "+-.0123456789")
        )
        self.string()

    def string(self) -> str:
        text = next(self._tokens, [None, None])[1]
        if text is None:
            raise MisheardError(_DAMAGED)
        return text.replace('""', '"')

    kind = string

    def number(self) -> float:
        word = next(self._tokens, [None, None, None])[2]
        try:
            return math.nan if word == _UNDEFINED else float(word or "")
        except ValueError as error:
            raise MisheardError(_DAMAGED) from error

    def size(self, limit: limits.Limit) -> int:
        return _checked_size(self.number(), limit)

    def grid(self) -> tuple[list[str], list[str], list[list[float]]]:
        columns = [self.string() for _ in range(self.size(limits.LABELS))]
        rows, cells = [], []
        for _ in progress.tracked(range(self.size(limits.LABELS))):
            rows.append(self.string())
            cells.append([self.number() for _ in columns])
        return rows, columns, cells


class _Binary:
    def __init__(self, content: bytes) -> None:
        self._content, self._at = content, len(_BINARY)

    def _take(self, layout: str) -> tuple[float, ...]:
        values = struct.unpack_from(f">{layout}", self._content, self._at)
        self._at += struct.calcsize(f">{layout}")
        return values

    def _letters(self, count: float, encoding: str, size: int = 1) -> str:
        start = self._at
        self._take(f"{int(count) * size}x")
        return self._content[start : self._at].decode(encoding)

    def kind(self) -> str:
        return self._letters(self._take("B")[0], "ascii")

    def string(self) -> str:
        if (length := self._take("H")[0]) != 0xFFFF:
            return self._letters(length, "latin-1")
        # The length is in code points, and one outside the basic plane takes two units.
        end = self._at + 2
        for _ in range(int(self._take("H")[0])):
            end += 4 if b"\xd8" <= self._content[end : end + 1] <= b"\xdb" else 2
        return self._letters(end - self._at, "utf-16-be")

    def number(self) -> float:
        return self._take("d")[0]

    def size(self, limit: limits.Limit) -> int:
        return _checked_size(self._take("i")[0], limit)

    def grid(self) -> tuple[list[str], list[str], list[list[float]]]:
        height, width = self.size(limits.LABELS), self.size(limits.LABELS)
        rows = [self.string() for _ in range(height)]
        columns = [self.string() for _ in range(width)]
        return rows, columns, [list(self._take(f"{width}d")) for _ in rows]


def _checked_size(number: float, limit: limits.Limit) -> int:
    limit.check(number)
    if not number >= 0 or number % 1:
        raise MisheardError(_DAMAGED)
    return int(number)


def _read_object(reader: _Text | _Binary, kind: str, name: str) -> ConfusionMatrix | Sheet:
    def label() -> str:
        return from_trigraphs(reader.string())

    match kind.split():
        case ["Confusion" | "TableOfReal"]:
            rows, columns, numbers = reader.grid()
            rows, columns = ([from_trigraphs(text) for text in side] for side in (rows, columns))
            # Praat's binary files store "undefined" as infinity.
            cells = np.array(numbers).reshape(len(rows), len(columns))
            cells[np.isinf(cells)] = np.nan
            if kind == "Confusion":
                return ConfusionMatrix(cells, tuple(rows), tuple(columns), name=name)
            body = (
                [text, *map(cell_text, row)] for text, row in zip(rows, cells.tolist(), strict=True)
            )
            grid = [["", *columns], *body]
        case ["Table"]:
            grid = [[label() for _ in range(reader.size(limits.LABELS))]]
            for _ in progress.tracked(range(reader.size(limits.TRIALS))):
                grid.append([label() for _ in range(reader.size(limits.LABELS))])
        case ["ResultsMFC", *version] if version in ([], ["0"], ["1"], ["2"]):
            extras = ["goodness", "reactionTime"][: int(version[0]) if version else 0]
            grid = [["stimulus", "response", *extras]]
            for _ in progress.tracked(range(reader.size(limits.TRIALS))):
                # After a bar come the texts that the buttons had for this stimulus.
                trial = [label().partition("|")[0], label()]
                grid.append(trial + [f"{reader.number():g}" for _ in extras])
        case _:
            raise MisheardError(
                f"It holds a Praat {kind[:40]}. Misheard reads Confusion, TableOfReal, Table and "
                "ResultsMFC, alone or in a Collection."
            )
    return Sheet.of(grid, name, typed=True)

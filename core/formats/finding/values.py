"""The numbers in a table's cells. What a point or comma means is decided for the whole table."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Grid, Unusable
from misheard.core.numbers import Printed, is_cell_mark, parse_cell, printed_number
from misheard.core.text import listing

DecimalMark = Literal["point", "comma"]

_THOUSANDS = {
    "point": re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


@dataclass(frozen=True)
class Values:
    """`numbers` is NaN where a cell is unknown or can't be read. `faults` has the reasons."""

    numbers: Floats
    faults: Mapping[str, str]
    printed: Mapping[str, Printed]
    notes: tuple[str, ...]


def read_values(cells: Grid, decimal: DecimalMark | None, typed: bool) -> Values:
    texts = {cell: None for row in cells for cell in row}
    printed = {text: number for text in texts if (number := printed_number(text))}
    digits = {number.digits for number in printed.values()}
    readings = {
        mark: _reading(cells, texts, printed, mark) for mark in _marks(digits, decimal, typed)
    }
    if len(readings) == 1:
        return next(iter(readings.values()))
    adding_up = [values for values in readings.values() if _adds_up(values.numbers)]
    if len(adding_up) == 1:
        return adding_up[0]
    example = next(n.digits for n in printed.values() if not n.digits.isdecimal())
    whole = re.sub("[.,]", "", example)
    if "," in example and _has_plain_counts(digits):
        reading = readings["point"]
        note = f"“{example}” was read as {whole}. If the comma is decimal, say so (--decimal)."
        return Values(reading.numbers, reading.faults, printed, (note,))
    raise MisheardError(
        f"“{example}” could be {whole} or a number with three decimals. Say which is the decimal "
        "mark (--decimal point or --decimal comma)."
    )


def extras_note(printed: Collection[tuple[str, Printed]]) -> list[str]:
    """Says what stood beside the numbers and was not read."""
    examples = [f"“{text}” as {number.digits}" for text, number in printed if number.extra]
    return [f"Footnote marks and second numbers were left out: {listing(examples, 3)}."] * bool(
        examples
    )


def _marks(digits: set[str], given: DecimalMark | None, typed: bool) -> list[DecimalMark]:
    """The decimal marks that the numbers leave possible."""
    if given:
        return ["point" if typed and not any("," in text for text in digits) else given]
    marked = {text for text in digits if "." in text or "," in text}
    grouped = {text for text in marked if any(p.fullmatch(text) for p in _THOUSANDS.values())}
    doubtful = {text for text in grouped if text.count(".") + text.count(",") == 1}
    if typed:
        doubtful = {text for text in doubtful if "," in text}
    for text in sorted(marked - doubtful):
        is_comma = _THOUSANDS["comma"].fullmatch(text) and not typed
        return ["comma" if is_comma or ("," in text and text not in grouped) else "point"]
    if not doubtful:
        return ["point"]
    if any(text.isdecimal() and len(text) > 3 for text in digits) or (
        not _has_plain_counts(digits) and "." in min(doubtful)
    ):
        return ["comma" if "," in min(doubtful) else "point"]
    return ["point", "comma"]


def _has_plain_counts(digits: set[str]) -> bool:
    return any(text.isdecimal() and int(text) for text in digits)


def _reading(
    cells: Grid, texts: Collection[str], printed: Mapping[str, Printed], decimal: DecimalMark
) -> Values:
    values, faults = {}, {}
    for text in texts:
        try:
            values[text] = _value(text, printed.get(text), decimal)
        except MisheardError as error:
            values[text], faults[text] = np.nan, str(error)
    numbers = np.array([list(map(values.__getitem__, row)) for row in cells], dtype=np.float64)
    return Values(numbers, faults, printed, ())


def _value(text: str, printed: Printed | None, decimal: DecimalMark) -> float:
    if isinstance(text, Unusable):
        raise MisheardError(f"“{text}” {text.why}.")
    if printed is None or is_cell_mark(text):
        return parse_cell(text[:60])
    digits = printed.digits
    if _THOUSANDS[decimal].fullmatch(digits):
        digits = digits.replace("," if decimal == "point" else ".", "")
    return parse_cell(digits.replace(",", "."))


def _adds_up(numbers: Floats) -> bool:
    """Whether the rows add up to their last cell, or to 100."""
    sums = np.nansum(numbers, axis=1)
    return bool(np.allclose(sums, 2 * numbers[:, -1]) or np.allclose(sums, 100, atol=0.1))

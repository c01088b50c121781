"""Numbers as users type them, and as the product shows them everywhere."""

import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from misheard.core import limits
from misheard.core.errors import MisheardError

ZERO_MARKS = frozenset({"", "-", "‐", "‑", "‒", "–", "—", "−", ".", "·", "…", "...", "--"})
UNKNOWN_MARKS = frozenset({"?", "na", "n/a", "nan", "*", "--undefined--"})
UNDEFINED = "–"

NumberStyle = Literal["text", "count", "percent", "percent2", "decimal2", "decimal3", "p"]

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_COMMA_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_BY_GROUP_MARK = {
    group: re.compile(rf"[+\-−]?([1-9]\d{{0,2}}([{group}]\d{{3}})+|\d*)([{mark}]\d*)?([eE].+)?")
    for group, mark in (",.", ".,")
}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．％", "0123456789.%")
_GROUPING = r"[ '’\u00a0\u2009\u202f]"
_PRINTED = re.compile(
    r"(?:\*\*|[(\[])?"
    rf"(?P<digits>[+\-−]?(?:\d{{1,3}}(?:(?:{_GROUPING}|[.,])\d{{3}})+|\d+|(?=[.,]\d))"
    r"(?:[.,]\d*)?(?:[eE][+-]?\d+)?)(?P<percent>\s?%)?[)\]]?"
    r"\s?(?P<mark>±\s?[\d.,]+\s?%?|[*†‡§ᵃᵇᶜᵈ¹²³]*)"
    r"(?:\s?\((?:n ?= ?)?(?P<aside>[\d.,]+\s?%?)\))?",
    re.ASCII,
)


def parse_cell(text: str) -> float:
    """One typed cell: blank, dash and dot are zero; `?` and `NA` are unknown (NaN)."""
    typed = text.strip()
    if typed in ZERO_MARKS:
        return 0.0
    if typed.lower() in UNKNOWN_MARKS:
        return math.nan
    if _COMMA_OR_THOUSANDS.fullmatch(typed):
        raise MisheardError(
            f"“{typed}” could be {typed.replace(',', '')} or {typed.replace(',', '.')}. "
            "Type it in one of those two ways."
        )
    digits = typed.replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(digits):
        raise MisheardError(f"“{typed}” is not a number. Type a number, or ? if it is unknown.")
    value = float(digits)
    if value < 0:
        raise MisheardError(f"“{typed}” is negative. A cell must be zero or more.")
    limits.COUNT.check(value)
    return value


class Printed(NamedTuple):
    """A number as a table prints it. Its points and commas are still to be interpreted."""

    digits: str
    is_percent: bool
    # What stood beside it and is not read: a footnote mark, or a second number.
    extra: str


def printed_number(text: str) -> Printed | None:
    """The number in `1 234`, `82,5%`, `12*`, `(12)`, `12 ± 3` or `12 (4%)`."""
    match = _PRINTED.fullmatch(text.translate(_FULL_WIDTH)) if len(text) < 60 else None
    if match is None:
        return None
    digits, percent, aside = (
        re.sub(_GROUPING, "", match["digits"]),
        match["percent"],
        match["aside"],
    )
    # Of a percentage and a count, the count is taken.
    if percent and aside and aside.isdecimal():
        return Printed(aside, False, f"{digits}%")
    return Printed(digits, bool(percent), aside or match["mark"])


def is_printed_number(text: str) -> bool:
    return printed_number(text) is not None


def read_numbers(texts: Iterable[str], *, counts: bool = False) -> dict[str, float]:
    """Those texts that are plain numbers. They settle together what a point or comma means.

    Where they don't, `1.234` is a fraction, and `1,234` is refused unless they may be `counts`.

    >>> read_numbers(["2,5", "1.500"])["1.500"]
    1500.0
    """
    printed = {text: printed_number(text) for text in texts}
    digits = {t: n.digits for t, n in printed.items() if n and not (n.extra or n.is_percent)}
    point, comma = (
        {
            text: float(number.replace(group, "").replace(",", ".").replace("−", "-"))
            for text, number in digits.items()
            if pattern.fullmatch(number)
        }
        for group, pattern in _BY_GROUP_MARK.items()
    )
    if len(comma) > len(point):
        return point | comma
    if len(comma) == len(point):
        has_counts = counts and any(map(str.isdecimal, digits.values()))
        for text, value in point.items():
            if comma.get(text, value) != value and ("," in text) != has_counts:
                whole = re.sub("[.,]", "", digits[text])
                raise MisheardError(
                    f"“{text}” could be {whole} or a number with three decimals. Write it as "
                    f"{whole}, or as {text}0."
                )
    return comma | point


def is_cell_mark(text: str) -> bool:
    """Whether the text stands for zero or for an unknown count."""
    return text in ZERO_MARKS or text.lower() in UNKNOWN_MARKS


def cell_text(value: float) -> str:
    """A cell at full precision, so that `parse_cell` gives it back."""
    if math.isnan(value):
        return "?"
    return f"{value:.0f}" if value == int(value) else repr(float(value))


def show(value: float | str | None, style: NumberStyle) -> str:
    """A value rounded for reading. Text passes through; None and NaN are a dash."""
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return UNDEFINED
    match style:
        case "percent":
            text = f"{value:z.1%}"
        case "percent2":
            text = f"{value:z.2%}"
        case "decimal2":
            text = f"{value:z.2f}"
        case "decimal3":
            text = f"{value:z.3f}"
        case "p":
            text = "< 0.001" if value < 0.001 else f"{value:.3f}"
        case _:
            text = f"{value:z.{3 if abs(value) < 1 else 2}f}".rstrip("0").rstrip(".")
    return text.replace("-", "−")


def show_interval(low: float | None, high: float | None, style: NumberStyle) -> str:
    if low is None or high is None:
        return UNDEFINED
    return f"{show(low, style)}{' to ' if low < 0 else '–'}{show(high, style)}"

"""Numbers as users type them, and as the product shows them everywhere."""

import math
import re
from typing import Literal

from misheard.core import limits
from misheard.core.errors import MisheardError

ZERO_MARKS = frozenset({"", "-", "‐", "‑", "‒", "–", "—", "−", ".", "·", "…", "...", "--"})
UNKNOWN_MARKS = frozenset({"?", "na", "n/a", "nan", "*"})
UNDEFINED = "–"

NumberStyle = Literal["text", "count", "percent", "decimal2", "decimal3", "p"]

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_COMMA_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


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

"""Text with subscripts, in which users' own words can never act as markup.

A subscript sits between the control characters Shift Out and Shift In, which `clean_text` removes
from everything that a user supplies. So marked text can be built with f-strings. Whatever shows
it must pass it through `runs`, `plain`, `compact` or `html`.
"""

import re
import unicodedata
from collections.abc import Iterable
from html import escape

_SUBSCRIPT = re.compile("\x0e(.*?)\x0f")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_SPACING = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SMALL = dict(zip("0123456789.aehiklmnoprstx", "₀₁₂₃₄₅₆₇₈₉.ₐₑₕᵢₖₗₘₙₒₚᵣₛₜₓ", strict=True))


def clean_text(text: str) -> str:
    """One trimmed line in NFC. (NFKC would turn tʰ into th.)"""
    return unicodedata.normalize("NFC", _SPACING.sub(" ", _INVISIBLE.sub("", text)).strip())


def marked(notation: str) -> str:
    """Our own notation, with `d_s` or `W_{0.5}` made subscripts. Never for users' text."""
    return re.sub(r"_(?:\{(.*?)\}|([^\W_]+))", lambda m: f"\x0e{m[1] or m[2]}\x0f", notation)


def runs(text: str) -> list[tuple[str, bool]]:
    """The stretches of the text, each with whether it is a subscript."""
    return [(run, index % 2 == 1) for index, run in enumerate(_SUBSCRIPT.split(text)) if run]


def plain(text: str) -> str:
    """For terminals and CSV: d_s."""
    return _SUBSCRIPT.sub(r"_\1", text)


def compact(text: str) -> str:
    """For menus and sentences to paste: dₛ, or H(CM) where Unicode lacks the small letters."""

    def small(match: re.Match[str]) -> str:
        letters = [_SMALL.get(letter, "") for letter in match[1]]
        return "".join(letters) if all(letters) else f"({match[1]})"

    return _SUBSCRIPT.sub(small, text)


def html(text: str) -> str:
    """For rich text: d<sub>s</sub>, with everything else escaped."""
    return _SUBSCRIPT.sub(r"<sub>\1</sub>", escape(text)).replace("\n", "<br>")


def without_options(message: str) -> str:
    """For the window, which has controls where a message names an option such as `(--range)`."""
    return re.sub(r" \(--[^()]*\)", "", message)


def listing(items: Iterable[str], most: int = 8) -> str:
    """`p, t and k`, cut short when there are many."""
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def listed(given: object) -> tuple[str, ...]:
    """The names in text with commas between them. A tuple of names passes through."""
    if isinstance(given, tuple):
        return given
    return tuple(filter(None, map(str.strip, str(given).split(","))))


def counted(number: float, noun: str, plural: str = "") -> str:
    """`1 trial`, `3 trials`."""
    return f"{number:,.15g} {noun if number == 1 else plural or noun + 's'}"


def unused_name(wanted: str, taken: Iterable[str] | set[str]) -> str:
    """The wanted name, or `name (2)` and so on when it is taken."""
    used = taken if isinstance(taken, set) else set(taken)
    name, number = wanted, 1
    while name in used:
        number += 1
        name = f"{wanted} ({number})"
    return name

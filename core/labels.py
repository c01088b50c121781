"""When two labels name the same category."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.text import clean_text

type Labels = tuple[str, ...]

INSERTION = "Ins"
DELETION = "Del"

_LOOK_ALIKES = str.maketrans(
    {"ɡ": "g", "ː": ":", "꞉": ":", "ε": "ɛ", "ǝ": "ə", "ә": "ə", "’": "'", "ʼ": "'"}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}
    | {"∫": "ʃ", "ɚ": "ə˞", "ɝ": "ɜ˞", "ˁ": "ˤ", "ꞵ": "β", "ꭓ": "χ"}
    | {"\u0361": "", "\u035c": ""}  # tie bars
)


def clean_label(label: object) -> str:
    """Trimmed NFC text, without the slashes of /i/ or the brackets of [i]."""
    text = clean_text(str(label))
    while (
        text[:1] + text[-1:] in ("//", "[]")
        and (inside := text[1:-1].strip())
        and not set(inside) & {text[0], text[-1]}
    ):
        text = inside
    return text


@lru_cache(maxsize=256)
def checked_labels(labels: Labels, side: str) -> Labels:
    """One side's labels, cleaned. Empty and repeated ones are refused."""
    limits.LABELS.check(len(labels))
    cleaned: dict[str, None] = {}
    for position, label in enumerate(map(clean_label, labels), start=1):
        if not label:
            raise MisheardError(f"{side.capitalize()} {position} has no label.")
        if label in cleaned:
            raise MisheardError(f"The {side} “{label}” occurs twice. Each needs its own label.")
        cleaned[label] = None
    return tuple(cleaned)


def look_alike_key(label: str) -> str:
    """Equal for spellings such as g and ɡ, a: and aː, tʃ and t͡ʃ."""
    return unicodedata.normalize("NFD", label).translate(_LOOK_ALIKES)


@lru_cache(maxsize=256)
def match_labels(labels: Labels, others: Labels) -> tuple[int | None, ...]:
    """For each label, the position among the others of the same category, or None.

    Look-alikes match unless one side uses both spellings. Case matters, unless the two sides
    match only without it.
    """
    keys, other_keys = _category_keys([labels, others])
    folded, other_folded = _folded(keys), _folded(other_keys)
    if len(set(folded)) == len(folded) and sorted(folded) == sorted(other_folded):
        keys, other_keys = folded, other_folded
    positions = {key: position for position, key in enumerate(other_keys)}
    return tuple(positions.get(key) for key in keys)


def unite_labels(sides: Sequence[Labels]) -> tuple[Labels, list[list[int]]]:
    """All categories in order of first appearance, and where each side's labels fall in them."""
    distinct = list(dict.fromkeys(sides))
    positions: dict[str, int] = {}
    union: list[str] = []
    places = {}
    for side, keys in zip(distinct, _category_keys(distinct), strict=True):
        for label, key in zip(side, keys, strict=True):
            if key not in positions:
                positions[key] = len(union)
                union.append(label)
        places[side] = [positions[key] for key in keys]
    limits.LABELS.check(len(union))
    return tuple(union), [places[side] for side in sides]


def _category_keys(sides: Sequence[Labels]) -> list[list[str]]:
    loose = [[look_alike_key(label) for label in side] for side in sides]
    contested = {key for keys in loose for key in _repeated(keys)}
    keyed = [
        [label if key in contested else key for label, key in zip(side, keys, strict=True)]
        for side, keys in zip(sides, loose, strict=True)
    ]
    folded = [_folded(keys) for keys in keyed]
    case_is_contrastive = any(_repeated(keys) for keys in folded)
    if not case_is_contrastive and any(_only_case_differs(keyed[0], keys) for keys in keyed[1:]):
        return folded
    return keyed


def _only_case_differs(keys: list[str], others: list[str]) -> bool:
    # Digits and IPA letters stay as they are in a header set in capitals, so they prove nothing.
    shared = set(keys) & set(others)
    if any(letter.isascii() and letter.isalpha() for key in shared for letter in key):
        return False
    return len(set(_folded(keys)) & set(_folded(others))) > len(shared)


def _folded(keys: Iterable[str]) -> list[str]:
    return [key.casefold() for key in keys]


def _repeated(keys: Iterable[str]) -> set[str]:
    seen: set[str] = set()
    repeated = set()
    for key in keys:
        if key in seen:
            repeated.add(key)
        seen.add(key)
    return repeated

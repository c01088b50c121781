"""What the IPA chart says of a label. Other notations, such as SAMPA, are never guessed at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from misheard.core.labels import look_alike_key


@dataclass(frozen=True)
class Consonant:
    voicing: str
    place: str
    manner: str
    aspiration: str = "unaspirated"
    length: str = "short"
    airstream: str = "pulmonic"
    secondary_articulation: str = "plain"


@dataclass(frozen=True)
class Vowel:
    """A diphthong is described by its first vowel, with "diphthong" for its length."""

    height: str
    backness: str
    rounding: str
    length: str = "short"
    nasality: str = "oral"
    rhoticity: str = "plain"


_PLACES = (
    *("bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex"),
    *("alveolo-palatal", "palatal", "velar", "uvular", "pharyngeal", "glottal"),
    *("labial-palatal", "labial-velar"),
)
# A pair for each place: voiceless, then voiced.
_MANNERS = {
    "plosive":             "pb .. .. td .. ʈɖ .. cɟ kg qɢ ʡ. ʔ. .. ..",
    "affricate":           ".. .. .. .. .. .. .. .. .. .. .. .. .. ..",
    "fricative":           "ɸβ fv θð sz ʃʒ ʂʐ ɕʑ çʝ xɣ χʁ ħʕ hɦ .. ʍ.",
    "lateral fricative":   ".. .. .. ɬɮ .. .. .. .. .. .. .. .. .. ..",
    "nasal":               ".m .ɱ .. .n .. .ɳ .. .ɲ .ŋ .ɴ .. .. .. ..",
    "trill":               ".ʙ .. .. .r .. .. .. .. .. .ʀ .. .. .. ..",
    "tap":                 ".. .ⱱ .. .ɾ .. .ɽ .. .. .. .. .. .. .. ..",
    "lateral approximant": ".. .. .. .l .. .ɭ .. .ʎ .ʟ .. .. .. .. ..",
    "approximant":         ".. .ʋ .. .ɹ .. .ɻ .. .j .ɰ .. .. .. .ɥ .w",
    "implosive":           ".ɓ .. .. .ɗ .. .. .. .ʄ .ɠ .ʛ .. .. .. ..",
    "click":               "ʘ. .. ǀ. .. ǃ. .. .. ǂ. .. .. .. .. .. ..",
    "lateral click":       ".. .. .. ǁ. .. .. .. .. .. .. .. .. .. ..",
}  # fmt: skip
_BACKNESSES = ("front", "central", "back")
# A pair for each backness: unrounded, then rounded.
_HEIGHTS = {
    "close":      "iy ɨʉ ɯu",
    "near-close": "ɪʏ ᵻᵿ .ʊ",
    "close-mid":  "eø ɘɵ ɤo",
    "mid":        ".. ə. ..",
    "open-mid":   "ɛœ ɜɞ ʌɔ",
    "near-open":  "æ. ɐ. ..",
    "open":       "aɶ .. ɑɒ",
}  # fmt: skip

_CONSONANTS = {
    letter: Consonant(voicing, place, manner)
    for manner, row in _MANNERS.items()
    for place, pair in zip(_PLACES, row.split(), strict=True)
    for voicing, letter in zip(("voiceless", "voiced"), pair, strict=True)
    if letter != "."
}
_VOWELS = {
    letter: Vowel(height, backness, rounding)
    for height, row in _HEIGHTS.items()
    for backness, pair in zip(_BACKNESSES, row.split(), strict=True)
    for rounding, letter in zip(("unrounded", "rounded"), pair, strict=True)
    if letter != "."
}

# The fricatives into which each stop is released as an affricate.
_RELEASES = {"pb": "ɸβfv", "tdʈɖ": "θðszʃʒʂʐɕʑɬɮ", "cɟ": "çʝ", "kg": "xɣ", "qɢ": "χʁ"}
_SPELLED_OUT = str.maketrans({"ɫ": "lˠ", "ɚ": "ə˞", "ɝ": "ɜ˞", "ˈ": "", "ˌ": ""})

# Raised, lowered, advanced, retracted, syllabic, non-syllabic, apical, laminal, unreleased.
_FINE_DETAIL = "\u031d\u031e\u031f\u0320\u0329\u032f\u033a\u033b\u031a"
_LENGTHS = {":": {"length": "long"}, "ˑ": {"length": "half-long"}}
# Accents and the diaeresis are left unread: è, ö and å are more often spelling than IPA.
_VOWEL_MARKS = _LENGTHS | {"\u0303": {"nasality": "nasal"}, "˞": {"rhoticity": "rhotic"}}
_CONSONANT_MARKS = _LENGTHS | {
    "\u0325": {"voicing": "voiceless"},
    "\u030a": {"voicing": "voiceless"},
    "\u032c": {"voicing": "voiced"},
    "\u032a": {"place": "dental"},
    "ʰ": {"aspiration": "aspirated"},
    "ʱ": {"aspiration": "aspirated"},
    "\u0324": {"aspiration": "aspirated"},
    "'": {"airstream": "ejective"},
    "ʲ": {"secondary_articulation": "palatalised"},
    "ʷ": {"secondary_articulation": "labialised"},
    "ˠ": {"secondary_articulation": "velarised"},
    "ˤ": {"secondary_articulation": "pharyngealised"},
    "ˁ": {"secondary_articulation": "pharyngealised"},
}
_MARKS = re.compile(f"[{''.join([*_FINE_DETAIL, *_VOWEL_MARKS, *_CONSONANT_MARKS])}]")


@lru_cache(maxsize=4096)
def describe(label: str) -> Consonant | Vowel | None:
    """The sound that the label writes, or None if it is not one IPA segment.

    >>> describe("t͡ʃ").manner, describe("ɛ̃").nasality, describe("sh")
    ('affricate', 'nasal', None)
    """
    spelling = look_alike_key(label).replace("c\u0327", "ç").translate(_SPELLED_OUT)
    letters, marks = _MARKS.sub("", spelling), _MARKS.findall(spelling)
    # A mark in front is another notation: X-SAMPA's stress, or pre-aspiration.
    if not letters or spelling[0] != letters[0]:
        return None
    if consonant := _consonant(letters):
        if "\u031e" in marks and consonant.manner == "fricative":
            consonant = replace(consonant, manner="approximant")
        return _with_marks(consonant, marks, _CONSONANT_MARKS)
    if len(letters) > 2 or not set(letters) <= _VOWELS.keys():
        return None
    vowel = _with_marks(_VOWELS[letters[0]], marks, _VOWEL_MARKS)
    if vowel is None or len(letters) == 1:
        return vowel
    return replace(vowel, length="long" if letters[0] == letters[1] else "diphthong")


def phonetic_order(labels: Sequence[str]) -> list[int]:
    """The labels' positions in the order of the chart. What it lacks comes last, as it was.

    Consonants go by manner, voicing and place. Vowels go down the front and up the back, and
    then come the central ones.

    >>> labels = ["u", "other", "b", "i", "t", "p"]
    >>> [labels[index] for index in phonetic_order(labels)]
    ['p', 't', 'b', 'i', 'u', 'other']
    """
    return sorted(range(len(labels)), key=lambda index: _rank(labels[index]))


def _consonant(letters: str) -> Consonant | None:
    if len(letters) != 2:
        return _CONSONANTS.get(letters)
    first, second = letters[0], letters[1]
    if letters in ("kp", "gb", "ŋm"):
        return replace(_CONSONANTS[first], place="labial-velar")
    if any(first in stops and second in releases for stops, releases in _RELEASES.items()):
        return Consonant(_CONSONANTS[first].voicing, _CONSONANTS[second].place, "affricate")
    return None


def _with_marks[Sound: (Consonant, Vowel)](
    sound: Sound, marks: list[str], known: dict[str, Any]
) -> Sound | None:
    for mark in marks:
        if mark not in known and mark not in _FINE_DETAIL:
            return None
        sound = replace(sound, **known.get(mark, {}))
    return sound


def _rank(label: str) -> tuple[int | str, ...]:
    match describe(label):
        case Consonant(voicing, place, manner):
            return 0, list(_MANNERS).index(manner), voicing == "voiced", _PLACES.index(place), label
        case Vowel(height, backness, rounding):
            side = ("front", "back", "central").index(backness)
            step = list(_HEIGHTS).index(height)
            return 1, side, -step if backness == "back" else step, rounding == "rounded", label
        case _:
            return (2,)

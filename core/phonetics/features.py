"""The built-in feature sets, and the choice of a set by name or by what suits the labels."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, fields
from functools import lru_cache, partial

import numpy as np

from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import gaps, other_responses
from misheard.core.labels import DELETION, INSERTION, Labels, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.chart import Consonant, Vowel, describe
from misheard.core.table import NEW, ROWS
from misheard.core.text import listing

MILLER_NICELY = "Miller and Nicely"
IPA_CONSONANTS = "IPA consonants"
IPA_VOWELS = "IPA vowels"
IPA_CHART = "IPA chart"

_LEAST_SHARE_IN_IPA = 1 / 3

# Miller and Nicely (1955), Table XIX.
_MILLER_NICELY_SEGMENTS = "ptkfθsʃbdɡvðzʒmn"
_MILLER_NICELY_CLASSES = {
    "voicing": {"voiceless": "ptkfθsʃ", "voiced": "bdɡvðzʒmn"},
    "nasality": {"oral": "ptkfθsʃbdɡvðzʒ", "nasal": "mn"},
    "affrication": {"closed": "ptkbdɡmn", "fricative": "fθsʃvðzʒ"},
    "duration": {"short": "ptkfθbdɡvðmn", "long": "sʃzʒ"},
    "place": {"front": "pfbvm", "middle": "tθsdðzn", "back": "kʃɡʒ"},
}
# The chart's other distinctions are features only where some segment makes them.
_ALWAYS: dict[type, tuple[str, ...]] = {
    Consonant: ("voicing", "place", "manner"),
    Vowel: ("height", "backness", "rounding", "length", "nasality"),
}


def feature_set(
    name: FeatureSet | str, matrices: Iterable[ConfusionMatrix], own: Sequence[FeatureSet] = ()
) -> FeatureSet:
    """One of the `own` sets, or a built-in one made for the labels of these matrices.

    Spelling is free: `miller-nicely`, `Miller & Nicely 1955`, `vowels`, `ipa`. With no name, it
    is the set that suits the matrices best. A set itself is passed through.
    """
    if isinstance(name, FeatureSet):
        return name
    given = list(matrices)
    if not name:
        return _best(given, [*reversed(own), *suitable_sets(given)])
    for key in (str, name_key):
        if found := next((it for it in own if key(it.name) == key(name)), None):
            return found
    if built_in := built_in_name(name):
        return _BUILT_IN[built_in](_labels(given))
    names = [*(it.name for it in own), *map(name_key, _BUILT_IN)]
    raise MisheardError(f"There is no feature set called “{name}”. There are: {listing(names)}.")


def built_in_name(name: str) -> str | None:
    """The built-in set that a freely spelled name stands for."""
    letters = re.sub(r"[^a-z]|features$", "", name_key(name))
    return _NICKNAMES.get(letters)


def name_key(name: str) -> str:
    """A name as it is typed in a command: `miller-nicely`."""
    return "-".join(word for word in re.findall(r"[^\W_]+", name.casefold()) if word != "and")


def suitable_sets(matrices: Sequence[ConfusionMatrix]) -> list[FeatureSet]:
    """The built-in sets for the kinds of sound in these matrices."""
    sounds = {matrix: kinds for matrix in distinct(matrices) if (kinds := _kinds_of_sound(matrix))}
    kinds = set().union(*sounds.values())
    names = [MILLER_NICELY] if any(not gaps(it, _miller_nicely()) for it in sounds) else []
    names += [IPA_CONSONANTS] if Consonant in kinds else []
    names += [IPA_VOWELS] if Vowel in kinds else []
    names += [IPA_CHART] if {Consonant, Vowel} <= kinds else []
    labels = _labels(list(sounds))
    return [_BUILT_IN[name](labels) for name in names]


def blank_set(matrices: Sequence[ConfusionMatrix]) -> FeatureSet:
    """A row for each label and one feature, for the user to fill in."""
    labels = _labels(matrices)
    return FeatureSet(np.full((len(labels), 1), ""), labels, ("feature 1",), name="Features")


def with_missing_segments(features: FeatureSet, matrices: Sequence[ConfusionMatrix]) -> FeatureSet:
    """With a blank row for each stimulus that has no values and no row to put them in."""
    lacking = tuple(dict.fromkeys(label for it in matrices for label in gaps(it, features)))
    places = match_labels(lacking, features.segments)
    new = [label for label, place in zip(lacking, places, strict=True) if place is None]
    picks = [*range(len(features.segments)), *[NEW] * len(new)]
    return features.rearranged(ROWS, picks, [*features.segments, *new])


def _best(matrices: Sequence[ConfusionMatrix], sets: Sequence[FeatureSet]) -> FeatureSet:
    """The first of the sets that leave the fewest stimuli, then responses, without values."""
    if not sets:
        raise MisheardError(
            "The labels are not IPA, so their features are not known. Convert them to IPA, or "
            "give a feature set of your own."
        )
    tried = distinct(matrices)

    def misses(features: FeatureSet) -> list[int]:
        return [sum(len(of(it, features)) for it in tried) for of in (gaps, other_responses)]

    return min(sets, key=misses)


def distinct(matrices: Iterable[ConfusionMatrix]) -> list[ConfusionMatrix]:
    """One matrix for each set of labels: enough to see which features fit a large study."""
    return list({(matrix.stimuli, matrix.responses): matrix for matrix in matrices}.values())


def _kinds_of_sound(matrix: ConfusionMatrix) -> set[type]:
    """By the stimuli, or else the responses. A word list with “a” in it has none."""
    for side in (matrix.stimuli, matrix.responses):
        kinds = [type(sound) for sound in map(describe, side) if sound]
        if len(kinds) >= _LEAST_SHARE_IN_IPA * len(side):
            return set(kinds)
    return set()


def _labels(matrices: Sequence[ConfusionMatrix]) -> Labels:
    sides = dict.fromkeys([*(m.stimuli for m in matrices), *(m.responses for m in matrices)])
    labels = dict.fromkeys(label for side in sides for label in side)
    return tuple(label for label in labels if label not in (INSERTION, DELETION))


@lru_cache(maxsize=1)
def _miller_nicely() -> FeatureSet:
    values = [
        [
            next(value for value, members in classes.items() if segment in members)
            for classes in _MILLER_NICELY_CLASSES.values()
        ]
        for segment in _MILLER_NICELY_SEGMENTS
    ]
    sides = tuple(_MILLER_NICELY_SEGMENTS), tuple(_MILLER_NICELY_CLASSES)
    return FeatureSet(np.array(values), *sides, name=MILLER_NICELY)


@lru_cache(maxsize=32)
def _from_chart(name: str, kinds: tuple[type, ...], labels: Labels) -> FeatureSet:
    """A row for each label, which is blank if the label is no sound of these kinds."""
    sounds = [sound if isinstance(sound := describe(label), kinds) else None for label in labels]
    present = [kind for kind in kinds if kind in map(type, sounds)] or kinds[:1]
    features = dict.fromkeys(
        field.name
        for kind in present
        for field in fields(kind)
        if field.name in _ALWAYS[kind] or _is_used(field.name, field.default, sounds)
    )
    values = [[_value(sound, feature) for feature in features] for sound in sounds]
    titles = tuple(feature.replace("_", " ") for feature in features)
    return FeatureSet(np.array(values), labels, titles, name=name)


def _is_used(feature: str, default: object, sounds: Sequence[object]) -> bool:
    return default is MISSING or any(getattr(it, feature, default) != default for it in sounds)


def _value(sound: object, feature: str) -> str:
    """Among consonants, a vowel's place is "vowel", and so on."""
    if sound is None:
        return ""
    if isinstance(sound, Vowel) and feature == "voicing":
        return "voiced"
    return getattr(sound, feature, type(sound).__name__.lower())


_BUILT_IN: dict[str, Callable[[Labels], FeatureSet]] = {
    MILLER_NICELY: lambda labels: _miller_nicely(),
    IPA_CONSONANTS: partial(_from_chart, IPA_CONSONANTS, (Consonant,)),
    IPA_VOWELS: partial(_from_chart, IPA_VOWELS, (Vowel,)),
    IPA_CHART: partial(_from_chart, IPA_CHART, (Consonant, Vowel)),
}
_NICKNAMES = {
    nickname: name
    for name, nicknames in {
        MILLER_NICELY: "millernicely millerandnicely miller mn",
        IPA_CONSONANTS: "ipaconsonants ipaconsonant consonants consonant",
        IPA_VOWELS: "ipavowels ipavowel vowels vowel",
        IPA_CHART: "ipachart ipa",
    }.items()
    for nickname in nicknames.split()
}

"""Costs across layers: a phone error matters as much as the words that it merges (Juang)."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from misheard.core import progress
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.costing import uniform_costs
from misheard.core.errors import MisheardError
from misheard.core.labels import DELETION, INSERTION, clean_label, look_alike_key
from misheard.core.text import listing

type Phones = tuple[str, ...]

_PROSODY = re.compile("[ˈˌ.‿]")
# Length marks, superscripts and diacritics, which belong to the letter before them.
_MODIFIERS = "[:\u02b0-\u02c7\u02cd-\u036f]*"
_WORDS_AT_A_TIME = 2_000


class Entry(NamedTuple):
    word: str
    # Phones with spaces between them, or IPA run together.
    pronunciation: str
    frequency: float = 1.0


def lexical_costs(
    stimuli: Sequence[str], responses: Sequence[str], entries: Sequence[Entry]
) -> tuple[CostMatrix, list[str]]:
    """The share of s's occurrences where hearing r makes another word, scaled to a mean of 1.

    Returns notes on the labels that the words don't have too. Their errors cost 1.

    >>> words = [Entry("pin", "p ɪ n"), Entry("tin", "t ɪ n"), Entry("kid", "k ɪ d")]
    >>> lexical_costs("ptk", "ptk", words)[0].costs[0].tolist()
    [0.0, 3.0, 0.0]
    """
    costs = uniform_costs(stimuli, responses)
    said, heard = ([look_alike_key(label) for label in costs.labels(axis)] for axis in (0, 1))
    split = _splitter({*said, *heard}, any(" " in entry.pronunciation for entry in entries))
    spoken = [(entry, split(entry.pronunciation)) for entry in entries]
    occurrences, merged = _mergers(spoken, set(said))
    shares = np.array([[merged[s, r] / (occurrences[s] or 1) for r in heard] for s in said])
    phones = {phone for _, sounds in spoken for phone in sounds}
    rows = np.array([occurrences[s] > 0 for s in said])
    columns = np.array([r in phones or r == DELETION for r in heard])
    derived = np.outer(rows, columns) & ~costs.correct
    if not shares[derived].any():
        raise MisheardError(
            f"No two words differ by just one of these sounds: {listing(costs.stimuli)}. "
            f"The word list has {listing(sorted(phones))}. Is it written in the same symbols?"
        )
    sides = zip((*costs.stimuli, *costs.responses), (*rows, *columns), strict=True)
    absent = dict.fromkeys(label for label, found in sides if not found and label != INSERTION)
    notes = [f"No word has {listing(absent)}, so those errors cost 1."] if absent else []
    return costs.with_cells(np.where(derived, shares / shares[derived].mean(), costs.costs)), notes


def _mergers(
    spoken: Sequence[tuple[Entry, Phones]], wanted: set[str]
) -> tuple[dict[str, float], dict[tuple[str, str], float]]:
    """How often each phone occurs, and how often each change of it gives another word."""
    # For what comes before and after a position: the words that each phone, or none, makes there.
    frames: dict[tuple[Phones, Phones], list[tuple[str, Entry]]] = defaultdict(list)
    words: dict[Phones, list[tuple[str, Entry]]] = defaultdict(list)
    for index, (entry, phones) in enumerate(spoken):
        if index % _WORDS_AT_A_TIME == 0:
            progress.report(index / len(spoken))
        words[phones].append((DELETION, entry))
        for place, phone in enumerate(phones):
            frames[phones[:place], phones[place + 1 :]].append((phone, entry))
    occurrences: dict[str, float] = defaultdict(float)
    merged: dict[tuple[str, str], float] = defaultdict(float)
    for (before, after), fillers in frames.items():
        rivals = fillers + words.get(before + after, [])
        for phone, entry in fillers:
            if phone in wanted:
                occurrences[phone] += entry.frequency
                for other in {other for other, rival in rivals if rival.word != entry.word}:
                    merged[phone, other] += entry.frequency
    return occurrences, merged


def _splitter(labels: set[str], spaced: bool) -> Callable[[str], Phones]:
    """Where spaces don't separate the phones, the longest label that fits is taken."""
    known = sorted(labels - {INSERTION, DELETION}, key=len, reverse=True)
    phone = re.compile(r"\S+" if spaced else f"(?:{'|'.join(map(re.escape, known))}|.){_MODIFIERS}")

    def split(pronunciation: str) -> Phones:
        found = phone.findall(_PROSODY.sub("", look_alike_key(clean_label(pronunciation))))
        # ARPAbet marks stress with a digit.
        return tuple(p if p in labels else p.rstrip("012") or p for p in found)

    return split

"""How much each word or category matters: the user's own weights, or information, −ln P."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import override

from misheard.core.errors import MisheardError
from misheard.core.labels import look_alike_key
from misheard.core.numbers import show
from misheard.core.text import listing

WEIGHT_RULE = "A weight or frequency must be a number, zero or more."

_PUNCTUATION = ".,;:!?()[]\"'“”‘’«»„¿¡…—"


@dataclass(frozen=True)
class Weights:
    """A weight for each word or, if `are_frequencies`, a frequency that makes it −ln P.

    >>> weights, notes = Weights({"the": 3, "cat": 1}, are_frequencies=True).of(["cat", "dog"])
    >>> [round(weight, 3) for weight in weights]
    [1.386, 2.079]
    """

    listed: Mapping[str, float]
    are_frequencies: bool = False
    # The weight of any other word. None is 1 or, among frequencies, that of half the lowest.
    unlisted: float | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if not all(0 <= value < math.inf for value in (*self.listed.values(), self.unlisted or 0)):
            raise MisheardError(WEIGHT_RULE)
        if self.are_frequencies and not any(self.listed.values()):
            raise MisheardError("There are no words to take frequencies from.")

    @override
    def __hash__(self) -> int:
        return hash((self.name, len(self.listed), self.unlisted))

    @property
    def default(self) -> float:
        """What a word weighs that is not listed."""
        if self.unlisted is not None:
            return self.unlisted
        if not self.are_frequencies:
            return 1.0
        return math.log(2 * self._total / min(filter(None, self.listed.values())))

    def of(self, words: Sequence[str], ignore_case: bool = False) -> tuple[list[float], list[str]]:
        """Each word's weight, and a note on those that are not listed."""
        look_up = self._information if self.are_frequencies else self._own
        found = look_up(words, _without_case if ignore_case else look_alike_key)
        if not found:
            found = look_up(words, _without_case)
        default, notes = self.default, []
        if unlisted := [word for word in words if word not in found]:
            halved = self.are_frequencies and self.unlisted is None
            notes.append(
                f"No {'frequency' if self.are_frequencies else 'weight'} is listed for "
                f"{listing(unlisted)}. Each weighs {show(default, 'count')}"
                f"{', as if half as frequent as the rarest word' if halved else ''}."
            )
        return [found.get(word, default) for word in words], notes

    @property
    def _total(self) -> float:
        """Probabilities that add up to less than 1 are those of some of the words."""
        return max(sum(self.listed.values()), 1.0)

    def _own(self, words: Sequence[str], key: Callable[[str], str]) -> dict[str, float]:
        by_key = {key(word): weight for word, weight in self.listed.items()}
        return {w: self.listed.get(w, by_key[key(w)]) for w in words if key(w) in by_key}

    def _information(self, words: Sequence[str], key: Callable[[str], str]) -> dict[str, float]:
        """In running text, “The” and “the,” count for “the”, unless they are words here too."""
        known, exact = set(words), {key(word): word for word in words}
        loose = {_bare(word): word for word in words}
        loose.pop("", None)
        counts: dict[str, float] = defaultdict(float)
        for spelling, count in self.listed.items():
            word = spelling if spelling in known else exact.get(key(spelling))
            # A capital letter alone is more likely SAMPA than the start of a sentence.
            if word is None and len(spelling) > 1:
                word = loose.get(_bare(spelling))
            if word is not None and count:
                counts[word] += count
        total = self._total
        return {word: math.log(total / count) for word, count in counts.items()}


def _without_case(word: str) -> str:
    return look_alike_key(word.casefold())


def _bare(word: str) -> str:
    return _without_case(word.strip(_PUNCTUATION))

"""How much each word or category matters: the user's own weights, or information, −ln P."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from misheard.core.errors import MisheardError


@dataclass(frozen=True)
class Weights:
    name: str
    listed: dict[str, float]
    unlisted: float = 1.0

    def __post_init__(self) -> None:
        if not all(0 <= weight < math.inf for weight in (*self.listed.values(), self.unlisted)):
            raise MisheardError("A weight must be a number, zero or more.")

    def __hash__(self) -> int:
        return hash((self.name, len(self.listed), self.unlisted))


def information_weights(frequencies: Mapping[str, float], name: str = "") -> Weights:
    """−ln P of each word. A word that was never seen counts as half the rarest one.

    >>> weights = information_weights({"the": 3, "cat": 1})
    >>> round(weights.listed["cat"], 3), round(weights.unlisted, 3)
    (1.386, 2.079)
    """
    seen = {word: count for word, count in frequencies.items() if count > 0}
    if not seen:
        raise MisheardError("There are no words to take frequencies from.")
    total = sum(seen.values())
    listed = {word: math.log(total / count) for word, count in seen.items()}
    return Weights(name, listed, max(listed.values()) + math.log(2))

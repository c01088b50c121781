"""Transcripts as the study keeps them: the texts and how to score them, not the results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from misheard.core.costs.weights import Weights
from misheard.core.errors import MisheardError

# Stands opposite an inserted or deleted word. `clean_text` keeps it out of users' words.
GAP = "\x00"


@dataclass(frozen=True)
class Transcript:
    """Each utterance's words or phones, separated by spaces."""

    utterances: Sequence[str] = ()
    # One for each utterance. Without them, utterances pair line by line.
    ids: Sequence[str] = ()
    name: str = ""
    # One side of a ready alignment, with a word or `GAP` at each of its positions.
    aligned: bool = False
    # What reading the file assumed.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        lines = (
            self.utterances.splitlines() if isinstance(self.utterances, str) else self.utterances
        )
        object.__setattr__(self, "utterances", tuple(lines))
        object.__setattr__(self, "ids", tuple(self.ids))
        if self.ids and len(self.ids) != len(self.utterances):
            raise MisheardError("A transcript needs one id for each utterance, or none.")
        for id, count in Counter(self.ids).most_common(1):
            if count > 1:
                raise MisheardError(f"The id “{id}” occurs {count} times. Each must be unique.")


@dataclass(frozen=True)
class Scoring:
    """What was recognised, against what was said."""

    name: str
    reference: Transcript = Transcript()
    hypothesis: Transcript = Transcript()
    weights: Weights | None = None
    ignore_case: bool = False
    # Words that are not scored, such as sil.
    skipped: tuple[str, ...] = ()

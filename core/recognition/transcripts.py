"""Transcripts as the study keeps them: the texts and how to score them, not the results."""

from dataclasses import dataclass

from misheard.core.errors import MisheardError
from misheard.core.recognition.weights import Weights

# Stands opposite an inserted or deleted word. `clean_text` keeps it out of users' words.
GAP = "\x00"


@dataclass(frozen=True)
class Transcript:
    """Each utterance's words or phones, separated by spaces."""

    utterances: tuple[str, ...] = ()
    # One for each utterance. Without them, utterances pair line by line.
    ids: tuple[str, ...] = ()
    name: str = ""
    # One side of a ready alignment, with a word or `GAP` at each of its positions.
    aligned: bool = False
    # What reading the file assumed.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.ids and len(self.ids) != len(self.utterances):
            raise MisheardError("A transcript needs one id for each utterance, or none.")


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

"""Transcripts as the study keeps them: the texts and how to score them, not the results."""

from dataclasses import dataclass

from misheard.core.recognition.weights import Weights


@dataclass(frozen=True)
class Transcript:
    """Each utterance's words or phones, separated by spaces."""

    name: str
    utterances: tuple[str, ...]
    # One for each utterance. Without them, utterances pair line by line.
    ids: tuple[str, ...] = ()
    # Taken from an alignment: the two sides have a word or `GAP` at each position.
    aligned: bool = False


# No word can be this, because `clean_text` removes control characters.
GAP = "\x00"


@dataclass(frozen=True)
class Scoring:
    """What was recognised, against what was said."""

    name: str
    reference: Transcript
    hypothesis: Transcript
    ignore_case: bool = False
    weights: Weights | None = None

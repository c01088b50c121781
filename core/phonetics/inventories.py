"""Label sets to start a matrix from: typed ones, and some that experiments often use."""

import re
from dataclasses import replace

import numpy as np

from misheard.core.labels import Labels, checked_labels
from misheard.core.matrix import ConfusionMatrix

INVENTORIES = {
    "Five vowels": "i e a o u",
    "Seven vowels": "i e ɛ a ɔ o u",
    "American English vowels (Peterson and Barney 1952)": "i ɪ ɛ æ ɑ ɔ ʊ u ʌ ɝ",
    "American English vowels, with diphthongs": "i ɪ eɪ ɛ æ ɑ ɔ oʊ ʊ u ʌ ɝ aɪ aʊ ɔɪ",
    "British English monophthongs": "iː ɪ e æ ɑː ɒ ɔː ʊ uː ʌ ɜː",
    "Dutch vowels": "i ɪ eː ɛ aː ɑ ɔ oː u y ʏ øː",
    "French vowels": "i e ɛ a ɔ o u y ø œ ɛ̃ ɑ̃ ɔ̃",
    "German vowels": "iː ɪ eː ɛ ɛː aː a ɔ oː ʊ uː yː ʏ øː œ",
    "Six plosives": "p t k b d ɡ",
    "Sixteen consonants (Miller and Nicely 1955)": "p t k f θ s ʃ b d ɡ v ð z ʒ m n",
    "English consonants": "p t k tʃ f θ s ʃ h b d ɡ dʒ v ð z ʒ m n ŋ l ɹ w j",
    "Mandarin tones": "T1 T2 T3 T4",
    "Digits": "one two three four five six seven eight nine zero oh",
}

_SEPARATORS = re.compile(r"[,;\t\n]")


def split_labels(text: str) -> Labels:
    """Spaces separate labels, unless commas, semicolons, tabs or line ends do.

    >>> split_labels("i ɪ  e"), split_labels("high level, rising,")
    (('i', 'ɪ', 'e'), ('high level', 'rising'))
    """
    parts = _SEPARATORS.split(text) if _SEPARATORS.search(text.strip()) else text.split()
    return tuple(part.strip() for part in parts if part.strip())


def join_labels(labels: Labels) -> str:
    """As `split_labels` reads them, unless a label itself has a comma or semicolon."""
    return "".join(f"{label}, " for label in labels) if " " in "".join(labels) else " ".join(labels)


def blank_matrix(stimuli: Labels, responses: Labels = ()) -> ConfusionMatrix:
    """All zeros. Without responses of its own, it has the stimuli on both sides."""
    rows = checked_labels(stimuli, "stimulus")
    columns = checked_labels(responses, "response") or rows
    return ConfusionMatrix(np.zeros((len(rows), len(columns))), rows, columns)


def blank_like(model: ConfusionMatrix) -> ConfusionMatrix:
    """All zeros, with the model's labels, groups and marked cells."""
    blank = blank_matrix(model.stimuli, model.responses)
    return replace(blank, marks=model.marks, groups=model.groups)

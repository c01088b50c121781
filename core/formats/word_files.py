"""Files about words: their weights, their frequencies, their pronunciations."""

import os
import re
from collections import Counter
from pathlib import Path

from misheard.core.cost_matrix import parse_amount
from misheard.core.costs.lexicon import Entry
from misheard.core.costs.weights import WEIGHT_RULE, Weights
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import ZIP, about, content_cells, file_content, text_opener
from misheard.core.formats.plain_table import plain_table, sheet_about
from misheard.core.formats.transcript_files import read_transcript
from misheard.core.labels import clean_label
from misheard.core.numbers import is_printed_number

_FREQUENCY = re.compile(r"freq|count|occurrences|prob|^[np]$", re.IGNORECASE)
_WORD = re.compile(r"words?$|ortho|spelling|lemma", re.IGNORECASE)
_PRONUNCIATION = re.compile(r"pron|phon|ipa$|transcr|sampa", re.IGNORECASE)
# CMUdict numbers a word's other pronunciations.
_VARIANT = re.compile(r"\(\d+\)$")


def read_weights(path: str | os.PathLike[str]) -> Weights:
    """Words with a number each: weights or, under a heading such as “frequency”, frequencies."""
    file = Path(path)
    with about(file.name):
        lines = plain_table(sheet_about("weight", content_cells(file_content(file))).rows)
        heading = "" if is_printed_number(lines[0][1]) else lines.pop(0)[1]
        if not lines or len(lines[0]) != 2:
            raise MisheardError("It needs two columns: words, and their weights or frequencies.")
        are_frequencies = bool(_FREQUENCY.search(heading))
        listed: dict[str, float] = {}
        for word, text in lines:
            amount = _amount(text, word) + (listed.pop(word, 0) if are_frequencies else 0)
            if listed.setdefault(word, amount) != amount:
                raise MisheardError(f"“{word}” is given two different weights.")
        # /p/ stands for the label p, but [noise] may be a word as it is.
        bare = {clean_label(word): amount for word, amount in listed.items()}
        return Weights(
            listed if are_frequencies else bare | listed, are_frequencies, name=file.name
        )


def read_frequencies(path: str | os.PathLike[str]) -> Weights:
    """Weights of −ln P, from how often each word occurs in a text or transcript."""
    words = Counter(" ".join(read_transcript(path).utterances).split())
    return Weights(dict(words), are_frequencies=True, name=Path(path).name)


def read_word_list(path: str | os.PathLike[str]) -> list[Entry]:
    """A table of word, pronunciation and perhaps frequency, or a recogniser's dictionary."""
    file = Path(path)
    with about(file.name):
        content = file_content(file)
        if not content.startswith(ZIP) and file.suffix.lower() != ".xls":
            lines = [line for line in text_opener(content)() if not line.startswith((";;;", "# "))]
            if sum(bool(re.search("[\t,;]", line)) for line in lines) < len(lines) / 2:
                return [_dictionary_entry(words) for line in lines if (words := line.split())]
        table = plain_table(sheet_about("word", content_cells(content)).rows)
        word, pronunciation, frequency = 0, 1, 2 if len(table[0]) > 2 else None
        found = [
            next((place for place, title in enumerate(table[0]) if kind.search(title)), None)
            for kind in (_WORD, _PRONUNCIATION, _FREQUENCY)
        ]
        if found[0] is not None and found[1] not in (None, found[0]):
            word, pronunciation, frequency = found[0], found[1] or 0, found[2]
            del table[0]
        return [
            Entry(
                line[word],
                line[pronunciation],
                1.0 if frequency is None else _amount(line[frequency], line[word]),
            )
            for line in table
        ]


def _dictionary_entry(words: list[str]) -> Entry:
    word, *phones = words[: words.index("#", 1)] if "#" in words[1:] else words
    if len(phones) > 1 and is_printed_number(phones[-1]):
        return Entry(word, " ".join(phones[:-1]), _amount(phones[-1], word))
    return Entry(_VARIANT.sub("", word), " ".join(phones))


def _amount(text: str, word: str) -> float:
    try:
        return parse_amount(text or "?", WEIGHT_RULE)
    except MisheardError as error:
        raise MisheardError(f"Beside {word}: {error if text else WEIGHT_RULE}") from error

"""Files about words: their weights, their frequencies, their pronunciations."""

import math
import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from misheard.core.cost_matrix import parse_amount
from misheard.core.costs.lexicon import Entry
from misheard.core.costs.weights import WEIGHT_RULE, Weights
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import ZIP, about, content_cells, file_content, text_opener
from misheard.core.formats.plain_table import amount_in, plain_table, sheet_about
from misheard.core.formats.sheet import Grid
from misheard.core.formats.transcript_files import read_transcript
from misheard.core.formats.vocabulary import PERHAPS_TOTAL, TOTAL
from misheard.core.labels import clean_label
from misheard.core.numbers import is_printed_number, read_numbers

_FREQUENCY = re.compile(r"freq|count|occurrences|prob|^[np]$", re.IGNORECASE)
_WEIGHT = re.compile(
    r"weight|surprisal|information|importance|[-−] ?(log|ln)|neg.*log", re.IGNORECASE
)
_LOGARITHM = re.compile(r"log|zipf|\b(ln|lg)", re.IGNORECASE)
_WORD = re.compile(r"words?$|ortho|spelling|lemma", re.IGNORECASE)
_PRONUNCIATION = re.compile(r"pron|phon|ipa$|transcr|sampa", re.IGNORECASE)
# CMUdict numbers a word's other pronunciations.
_VARIANT = re.compile(r"\(\d+\)$")


def read_weights(path: str | os.PathLike[str]) -> Weights:
    """Words with a number each: weights or, under a heading such as “frequency”, frequencies."""
    file = Path(path)
    with about(file.name):
        sheet = sheet_about("weight", content_cells(file_content(file)))
        heading, lines = _words_and_amounts(plain_table(sheet.rows))
        are_frequencies = _names_frequencies(heading)
        numbers = read_numbers(
            (text for _, text in lines), counts=are_frequencies and not sheet.typed
        )
        amounts = [(word, _amount(text, numbers, word)) for word, text in lines]
        listed: dict[str, float] = {}
        for word, amount in _without_total(amounts):
            amount += listed.pop(word, 0) if are_frequencies else 0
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
        texts = [] if frequency is None else [line[frequency] for line in table]
        numbers = read_numbers(texts, counts=not content.startswith(ZIP))
        return [
            Entry(
                line[word],
                line[pronunciation],
                1.0 if frequency is None else _amount(line[frequency], numbers, line[word]),
            )
            for line in table
        ]


def _dictionary_entry(words: list[str]) -> Entry:
    word, *phones = words[: words.index("#", 1)] if "#" in words[1:] else words
    if len(phones) > 1 and is_printed_number(phones[-1]):
        return Entry(word, " ".join(phones[:-1]), parse_amount(phones[-1], WEIGHT_RULE))
    return Entry(_VARIANT.sub("", word), " ".join(phones))


def _words_and_amounts(table: Grid) -> tuple[str, list[tuple[str, str]]]:
    """The heading over the numbers, and each word with its number. Headings may pick the two."""
    header, word, amount = table[0], 0, 1
    if is_printed_number(header[1]):
        header = [""] * len(header)
    else:
        table = table[1:]
    words = [k for k, title in enumerate(header) if _WORD.search(title)]
    amounts = [k for k, title in enumerate(header) if _WEIGHT.search(title)] or [
        k for k, title in enumerate(header) if _FREQUENCY.search(title)
    ]
    if is_named := len(words) == len(amounts) == 1 and words != amounts:
        word, amount = words[0], amounts[0]
    if not table or not (is_named or len(header) == 2):
        raise MisheardError(
            "It needs a column of words and one of weights or frequencies. Among more columns, "
            "head those two “word” and “weight” or “frequency”."
        )
    return header[amount], [(line[word], line[amount]) for line in table]


def _names_frequencies(heading: str) -> bool:
    if _WEIGHT.search(heading):
        return False
    if _LOGARITHM.search(heading):
        raise MisheardError(
            f"The column “{heading}” holds logarithms. Give plain frequencies or, to use these "
            "numbers as they are, head it “weight”."
        )
    return bool(_FREQUENCY.search(heading))


def _without_total(amounts: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """“Total” may be a word of the list, so its sum must bear it out."""
    *others, (word, last) = amounts
    is_total = word in TOTAL or word in PERHAPS_TOTAL
    adds_up = len(others) > 1 and math.isclose(last, sum(amount for _, amount in others))
    return others if is_total and adds_up else amounts


def _amount(text: str, numbers: Mapping[str, float], word: str) -> float:
    if not word:
        raise MisheardError(f"The weight or frequency “{text}” has no word beside it.")
    return amount_in(text, numbers, f"Beside {word}", WEIGHT_RULE)

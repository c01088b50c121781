"""A hypothesis aligned with its reference: word error rate and mis-information (Juang)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from misheard.core import limits
from misheard.core.arrays import Floats, Indices, or_none, ratio
from misheard.core.costs.weights import Weights
from misheard.core.errors import MisheardError
from misheard.core.labels import DELETION, INSERTION, clean_label, look_alike_key
from misheard.core.matrix import ConfusionMatrix
from misheard.core.recognition.aligning import Words, align
from misheard.core.recognition.transcripts import GAP, Scoring, Transcript
from misheard.core.recognition.utterances import Pairing, pair
from misheard.core.text import listing, unused_name

# What can be totalled over utterances, in the order of the columns of `Score.tallies`.
COUNTS = ("words", "correct", "substitutions", "deletions", "insertions")


@dataclass(frozen=True, eq=False)
class Score:
    """All alignments end to end. `said` and `heard` index `vocabulary`, whose word 0 is the gap."""

    scoring: Scoring
    pairing: Pairing
    vocabulary: Sequence[str]
    weights: Floats
    said: Indices
    heard: Indices
    # The place in `pairing.pairs` of each position's utterance.
    utterances: Indices
    notes: Sequence[str]

    @cached_property
    def ids(self) -> Mapping[str, int]:
        """The utterances that were scored, each with its place."""
        return {id: place for place, (id, _, _) in enumerate(self.pairing.pairs)}

    @cached_property
    def tallies(self) -> Floats:
        """The `COUNTS` of each utterance."""
        spoken, answered, same = self.said > 0, self.heard > 0, self.said == self.heard
        kinds = spoken, same, spoken & answered & ~same, ~answered, ~spoken
        return np.column_stack([self._by_utterance(kind.astype(np.float64)) for kind in kinds])

    @cached_property
    def lost(self) -> Floats:
        """Each utterance's weight of substituted, deleted and inserted words."""
        return self._by_utterance(self.weight_at(self.said, self.heard) * (self.said != self.heard))

    @cached_property
    def conveyed(self) -> Floats:
        """Each utterance's weight of reference words."""
        return self._by_utterance(self.weights[self.said])

    @property
    def words(self) -> int:
        return self._total("words")

    @property
    def correct(self) -> int:
        return self._total("correct")

    @property
    def substitutions(self) -> int:
        return self._total("substitutions")

    @property
    def deletions(self) -> int:
        return self._total("deletions")

    @property
    def insertions(self) -> int:
        return self._total("insertions")

    @property
    def word_error_rate(self) -> float:
        return (self.substitutions + self.deletions + self.insertions) / self.words

    @property
    def misinformation(self) -> float | None:
        """None when no reference word has any weight."""
        return or_none(ratio(self.lost.sum(), self.conveyed.sum()).item())

    def weight_at(self, said: Indices, heard: Indices) -> Floats:
        """An error weighs as much as the word that was said or, if none was, the inserted one."""
        return self.weights[np.where(said > 0, said, heard)]

    def alignment(self, id: str) -> list[tuple[str | None, str | None]]:
        """Pairs of a word said and a word heard. None is opposite an insertion or deletion."""
        utterance = self.ids[id]
        span = slice(*self.utterances.searchsorted([utterance, utterance + 1]))
        said, heard = (
            [self.vocabulary[word] if word else None for word in side[span]]
            for side in (self.said, self.heard)
        )
        return list(zip(said, heard, strict=True))

    @property
    def has_matrix(self) -> bool:
        return len(self.vocabulary) <= limits.LABELS.most

    @cached_property
    def matrix(self) -> ConfusionMatrix:
        """With a row Ins and a column Del. Refused when the vocabulary is beyond the limit."""
        if not self.has_matrix:
            raise MisheardError(
                f"There are {len(self.vocabulary) - 1:,} different words, and a matrix holds "
                f"{limits.LABELS.most:,} labels at most. See the list of confusions instead."
            )
        stimuli = np.union1d(self.said, 0)
        responses = np.union1d(stimuli, self.heard)
        counts = np.zeros((len(stimuli), len(responses)))
        np.add.at(counts, (stimuli.searchsorted(self.said), responses.searchsorted(self.heard)), 1)
        correct = (stimuli[:, np.newaxis] == responses) & (responses > 0)
        labels = _labels({word: self.vocabulary[word] for word in responses[1:].tolist()})
        return ConfusionMatrix(
            np.roll(counts, -1, axis=(0, 1)),
            (*(labels[word] for word in stimuli[1:].tolist()), INSERTION),
            (*labels.values(), DELETION),
            name=self.scoring.name,
            source=f"{self.scoring.hypothesis.name} scored against {self.scoring.reference.name}",
            notes=tuple(self.pairing.notes),
        ).with_correct(np.roll(correct, -1, axis=(0, 1)))

    def _total(self, count: str) -> int:
        return int(self.tallies[:, COUNTS.index(count)].sum())

    def _by_utterance(self, values: Floats) -> Floats:
        return np.bincount(self.utterances, values, len(self.pairing.pairs)).astype(np.float64)


def score(
    reference: Transcript,
    hypothesis: Transcript,
    weights: Weights | None = None,
    *,
    ignore_case: bool = False,
    skipped: Sequence[str] = (),
) -> Score:
    """Align each utterance as sclite does, and count and weigh the errors.

    >>> score(Transcript(["the cat sat down"]), Transcript(["a cat sat"])).word_error_rate
    0.5
    """
    name = hypothesis.name
    return scored(Scoring(name, reference, hypothesis, weights, ignore_case, tuple(skipped)))


@lru_cache(maxsize=4)
def scored(scoring: Scoring) -> Score:
    pairing = pair(scoring.reference, scoring.hypothesis)
    said = [reference.split() for _, reference, _ in pairing.pairs]
    heard = [hypothesis.split() for _, _, hypothesis in pairing.pairs]
    one, other = (dict.fromkeys(chain.from_iterable(side)) for side in (said, heard))
    numbers, vocabulary, notes = _numbered(one, other, scoring)
    reference, hypothesis = _aligned(
        _words(said, numbers), _words(heard, numbers), scoring, pairing
    )
    if not reference.numbers.any():
        raise MisheardError("The reference has no words to score.")
    weights, weight_notes = np.sign(np.arange(len(vocabulary), dtype=np.float64)), list[str]()
    if scoring.weights:
        # A word that is only ever substituted for another is never weighed.
        weighed = np.union1d(reference.numbers, hypothesis.numbers[reference.numbers == 0])
        weighed = weighed[weighed > 0]
        words = [vocabulary[number] for number in weighed]
        weights[weighed], weight_notes = scoring.weights.of(words, scoring.ignore_case)
    read = dict.fromkeys([*scoring.reference.notes, *scoring.hypothesis.notes])
    return Score(
        scoring,
        pairing,
        vocabulary,
        weights,
        reference.numbers,
        hypothesis.numbers,
        reference.utterances,
        (*read, *pairing.notes, *notes, *weight_notes),
    )


def _words(lines: list[list[str]], numbers: dict[str, int]) -> Words:
    flat = np.fromiter(map(numbers.__getitem__, chain.from_iterable(lines)), np.intp)
    return Words(flat, np.repeat(np.arange(len(lines)), np.fromiter(map(len, lines), np.intp)))


def _aligned(said: Words, heard: Words, scoring: Scoring, pairing: Pairing) -> tuple[Words, Words]:
    """Without the skipped words. An alignment that was read from a file is kept."""
    is_ready = scoring.reference.aligned and scoring.hypothesis.aligned
    if is_ready and np.array_equal(said.utterances, heard.utterances):
        kept = said.numbers + heard.numbers > 0
        return said.only(kept), heard.only(kept)
    return align(said.only(said.numbers > 0), heard.only(heard.numbers > 0), len(pairing.pairs))


def _numbered(
    said: Collection[str], heard: Collection[str], scoring: Scoring
) -> tuple[dict[str, int], list[str], list[str]]:
    """A number for each spelling (0 if it is skipped), each number's word, and notes.

    Look-alikes, such as g and ɡ, get one number unless a side uses both.
    """
    fold = str.casefold if scoring.ignore_case else str
    keys = {word: look_alike_key(word) for word in map(fold, {*said, *heard})}
    uses = [Counter(keys[word] for word in set(map(fold, side))) for side in (said, heard)]
    skipped = {GAP, *map(fold, scoring.skipped)}
    numbers, vocabulary, alike = {}, [GAP], []
    by_key: dict[str, int] = {}
    for spelling in dict.fromkeys(chain(said, heard)):
        word = fold(spelling)
        if word in skipped:
            numbers[spelling] = 0
            continue
        key = keys[word]
        if uses[0][key] > 1 or uses[1][key] > 1:
            key = GAP + word
        number = numbers[spelling] = by_key.setdefault(key, len(vocabulary))
        if number == len(vocabulary):
            vocabulary.append(spelling)
        elif fold(vocabulary[number]) != word:
            alike.append(f"{spelling} as {vocabulary[number]}")
    notes = [f"Look-alike spellings count as one: {listing(alike, 4)}."] if alike else []
    if not scoring.ignore_case and _in_another_case(said, heard):
        notes.append("The two sides seem to differ in case, which counts unless you ignore it.")
    return numbers, vocabulary, notes


def _in_another_case(said: Collection[str], heard: Collection[str]) -> bool:
    shared = sum(word in said for word in heard)
    return len({*map(str.casefold, said)} & {*map(str.casefold, heard)}) > 2 * shared


def _labels(words: dict[int, str]) -> dict[int, str]:
    """Words as labels. One that would clash, such as [noise] with noise, goes in quotes."""
    taken = {INSERTION, DELETION}
    plain = set(words.values())
    labels = {}
    for number, word in words.items():
        label = clean_label(word)
        if label in taken or (label != word and label in plain):
            label = unused_name(f"“{word}”", taken)
        taken.add(label)
        labels[number] = label
    return labels

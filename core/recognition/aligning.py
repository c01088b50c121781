"""Word sequences aligned as sclite aligns them, ties included, many utterances at a time.

Aligners that break ties otherwise give other confusions, and now and then other totals.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from misheard.core import limits, progress
from misheard.core.arrays import Bools, Indices

# sclite's costs are 4 for a substitution and 3 for a gap. Against two gaps, a match saves 6 and a
# substitution 2, so the best alignment is the one that gains most at 3 and 1.
_MATCH, _SUBSTITUTION = np.int16(3), np.int16(1)
# Time and memory go with the product of the two lengths. The gains fit 16 bits.
_LONGEST = limits.Limit(10_000, "words in one utterance. Split it into lines")
_CELLS_AT_A_TIME = 1_000_000


class Words(NamedTuple):
    """Utterances end to end: each word's number (0 is a gap), and its utterance's."""

    numbers: Indices
    utterances: Indices

    def only(self, kept: Bools) -> Words:
        return Words(self.numbers[kept], self.utterances[kept])


def align(said: Words, heard: Words, count: int) -> tuple[Words, Words]:
    """Both sides of `count` utterances with gaps put in, so that they pair word by word."""
    lengths = np.array([np.bincount(side.utterances, minlength=count) for side in (said, heard)])
    starts = lengths.cumsum(axis=1) - lengths
    longer = lengths.max(axis=0)
    _LONGEST.check(int(longer.max(initial=0)))
    # Utterances of like length go together, so that little is padding.
    size_classes = np.log2(longer + 1).astype(int)
    batches = []
    for size_class in np.unique(size_classes):
        alike = np.flatnonzero(size_classes == size_class)
        step = max(1, _CELLS_AT_A_TIME // int(longer[alike].max() + 1) ** 2)
        batches += np.split(alike, range(step, len(alike), step))
    found = [np.zeros((3, 0), np.intp)]
    for batch in progress.tracked(batches):
        sides = zip((said, heard), starts[:, batch], lengths[:, batch], strict=True)
        one, other = (_padded(side.numbers, first, length) for side, first, length in sides)
        for places, *pair in _steps_back(one, other, *lengths[:, batch]):
            found.append(np.array([batch[places], *pair]))
    backwards = np.concatenate(found, axis=1)[:, ::-1]
    utterances, *numbers = backwards[:, np.argsort(backwards[0], kind="stable")]
    return Words(numbers[0], utterances), Words(numbers[1], utterances)


def _padded(numbers: Indices, starts: Indices, lengths: Indices) -> Indices:
    """(positions, utterances), counting positions from 1."""
    positions = np.arange(lengths.max() + 1)[:, np.newaxis]
    inside = (positions > 0) & (positions <= lengths)
    padded = np.zeros(inside.shape, np.intp)
    padded[inside] = numbers[(starts + positions - 1)[inside]]
    return padded


def _steps_back(
    said: Indices, heard: Indices, row: Indices, column: Indices
) -> Iterator[tuple[Indices, Indices, Indices]]:
    """From the ends back: the utterances that are not yet done, and their next pair of words."""
    gains = np.zeros((len(said), *heard.shape), np.int16)
    for place in range(1, len(said)):
        above = gains[place - 1]
        paired = above[:-1] + np.where(heard[1:] == said[place], _MATCH, _SUBSTITUTION)
        np.maximum.accumulate(np.maximum(paired, above[1:]), axis=0, out=gains[place, 1:])
    which = np.arange(len(row))
    while (going := row + column > 0).any():
        which, row, column = which[going], row[going], column[going]
        one, other, gain = said[row, which], heard[column, which], gains[row, column, which]
        step = np.where(one == other, _MATCH, _SUBSTITUTION)
        pairs = (row > 0) & (column > 0) & (gain == gains[row - 1, column - 1, which] + step)
        inserts = ~pairs & (column > 0) & (gain == gains[row, column - 1, which])
        takes_said, takes_heard = ~inserts, pairs | inserts
        yield which, one * takes_said, other * takes_heard
        row, column = row - takes_said, column - takes_heard

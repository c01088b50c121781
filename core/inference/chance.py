"""`chance`: how large δ would be if the matrices' stimuli were confused in the same way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats, Indices
from misheard.core.inference.sampling import (
    ALPHA,
    Counts,
    Memo,
    Sample,
    chunks,
    sample_of,
    take,
    why_not_all_trials,
)
from misheard.core.inference.shuffling import Listeners, listeners_of
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Weights, compare
from misheard.core.measures.difference import Difference
from misheard.core.numbers import show
from misheard.core.study import DEFAULT_SEED
from misheard.core.text import listing, marked

TESTED = ("delta_s", "delta_r")
DEALS = 1_999

EXPLANATION = marked(
    "Chance is the δ to expect if each stimulus were confused with the same responses throughout, "
    "whatever the error rates. A small p says that the confusions really differ."
)
ONE_DEAL = "the errors can be dealt out in only one way"
THESE_LISTENERS = "p concerns these listeners or speakers only, not others like them."

# Large comparisons get fewer deals, so that none takes more than a few seconds.
_MOST_CELLS_DEALT = 100_000_000
_FEWEST_DEALS = 199
# Each stimulus is dealt this many cells' worth at a time; fewer would be mostly overhead.
_CELLS_DEALT_AT_A_TIME = 2_000_000
_CELLS_MEASURED_AT_A_TIME = 500_000
# With up to this many errors for each response, drawing them one by one is the quicker way.
_FEW_ERRORS = 4
# A confusion made this often counts half in X². At full weight, one stray error in a pool that has
# few is enough to make it stand out.
_RARE = 5
# Leaving out the listener who matters most raises any p a little.
_CLEARLY_NOT_SIGNIFICANT = 2 * ALPHA
# Statistics that differ by rounding alone are ties.
TIE = 1e-9


class Chance(NamedTuple):
    """δ's chance level, and the probability of a δ as large as the observed one."""

    mean: float
    p: float | None


@dataclass(frozen=True)
class Chances:
    """`delta_s` and `delta_r` are attributes: a `Chance`, or None where there is none."""

    values: Mapping[str, Chance]
    # Why each missing chance level, or missing p, is so.
    undefined: Mapping[str, str]
    # Whole sentences on what p covers.
    notes: Sequence[str] = ()
    # Fewer than were asked for, if the matrices are very large.
    deals: int = 0
    # p allows for the differences between listeners.
    by_listener: bool = False

    def __getattr__(self, id: str) -> Chance | None:
        if id not in TESTED:
            raise AttributeError(f"{id!r} has no chance level. These have: {', '.join(TESTED)}.")
        return self.values.get(id)


_dealt_memo: Memo[dict[str, Chance]] = Memo()
_shuffled_memo: Memo[float] = Memo()
_one_out_memo: Memo[tuple[int, float]] = Memo()


def chance(
    matrices: Iterable[ConfusionMatrix],
    weights: Weights = "equal",
    seed: int = DEFAULT_SEED,
    deals: int = DEALS,
) -> Chances:
    """The chance level of δ, and its p. Between pools, p allows for listeners who differ.

    >>> a = ConfusionMatrix([[80, 20, 0], [0, 80, 20], [20, 0, 80]], "ptk", "ptk")
    >>> chance([a, a.transposed()], seed=1).delta_s.p
    0.0005
    """
    given = list(matrices)
    comparison = compare(given, weights)
    affordable = min(deals, _MOST_CELLS_DEALT // comparison.aligned.counts.size)
    reason = comparison.undefined.get("delta_s") or why_not_all_trials(given)
    if not reason and affordable < min(deals, _FEWEST_DEALS):
        most = _MOST_CELLS_DEALT // _FEWEST_DEALS
        reason = f"with more than {most:,} cells in all it would take too long"
    if reason:
        return Chances({}, dict.fromkeys(TESTED, reason))

    sample, alphas = sample_of(given), comparison.weights
    key = sample.digest, alphas.tobytes(), seed, affordable
    values = _dealt_memo.get(key, lambda: _by_dealing(sample, alphas, seed, affordable))
    cut = f"With so many cells, p is from only {affordable:,} random redistributions of the errors."
    notes = [cut] if affordable < deals else []
    if any(found.p is None for found in values.values()):
        return Chances(values, dict.fromkeys(TESTED, ONE_DEAL), notes, affordable)
    listeners = listeners_of(given)
    if listeners is None:
        return Chances(values, {}, [*notes, THESE_LISTENERS], affordable)
    design = listeners.sample.digest, listeners.pool.tobytes(), listeners.block.tobytes()
    shuffles = design, seed, affordable
    p = _shuffled_memo.get(shuffles, lambda: _by_shuffling(listeners, seed, affordable))
    values = {id: Chance(found.mean, max(found.p or 0.0, p)) for id, found in values.items()}
    notes += listener_notes(listeners)
    if any((found.p or 0.0) <= ALPHA for found in values.values()):
        part, without = _one_out_memo.get(
            shuffles, lambda: _without_one(listeners, seed, affordable)
        )
        if without > _CLEARLY_NOT_SIGNIFICANT:
            notes.append(
                f"The difference between {listing(matrix.name for matrix in given)} rests on one "
                f"listener: without “{listeners.names[part]}”, "
                f"p is {show(without, 'p')} or more. Check those data."
            )
    return Chances(values, {}, notes, affordable, by_listener=True)


def listener_notes(listeners: Listeners) -> list[str]:
    design = "paired" if listeners.paired else "not paired"
    notes = [f"p allows for the differences between listeners ({design})."]
    if listeners.least_p > ALPHA:
        notes.append(
            "There are too few listeners for any result to be significant: p can't go below "
            f"{show(listeners.least_p, 'p')}."
        )
    return notes


def _by_dealing(sample: Sample, weights: Floats, seed: int, deals: int) -> dict[str, Chance]:
    def deltas(cells: Floats) -> Floats:
        difference = Difference(cells, sample.correct, weights)
        return np.array([difference.delta_s, difference.delta_r])

    rng = np.random.default_rng(seed)
    errors = (sample.counts * ~sample.correct).astype(np.int64)
    observed = deltas(sample.counts)
    matrices, responses = errors.any(axis=2).sum(axis=0), errors.any(axis=0).sum(axis=1)
    open_rows = np.flatnonzero((matrices > 1) & (responses > 1))
    if not open_rows.size:
        return {
            id: Chance(delta, None) for id, delta in zip(TESTED, observed.tolist(), strict=True)
        }
    hits = sample.counts - errors
    found: list[Floats] = []
    for chunk in chunks(deals, errors.size, _CELLS_DEALT_AT_A_TIME):
        dealt = _deal(errors, open_rows, rng, chunk.stop - chunk.start)
        parts = np.array_split(dealt, min(len(dealt), 1 + dealt.size // _CELLS_MEASURED_AT_A_TIME))
        # Measuring is quicker with each matrix, not each cell, in one stretch of memory.
        found += (deltas(np.add(some, hits, order="C")) for some in parts)
    by_chance = np.hstack(found)
    as_large = (by_chance >= observed[:, np.newaxis] - TIE).sum(axis=1)
    return {
        id: Chance(float(by_chance[index].mean()), float(1 + as_large[index]) / (1 + deals))
        for index, id in enumerate(TESTED)
    }


def _deal(errors: Counts, open_rows: Indices, rng: np.random.Generator, deals: int) -> Counts:
    """Errors (matrices, stimuli, responses) dealt again, so that each row keeps its number.

    They are split between two halves of the matrices, then within each half, and so on.
    """
    halves = np.array([half.sum(axis=0) for half in np.array_split(errors, 2)])
    # Filled with the deals on the last axis, so that each write is to one stretch of memory.
    dealt = np.repeat(halves[..., np.newaxis], deals, axis=-1)
    for row in open_rows:
        progress.report()
        given = halves[:, row].any(axis=0)
        pile, hands = halves[:, row, given].sum(axis=0), halves[:, row].sum(axis=1)
        few = hands.min() <= _FEW_ERRORS * len(pile) and pile.sum() < _CELLS_DEALT_AT_A_TIME
        first = rng.multivariate_hypergeometric(
            pile, hands[0], deals, "count" if few else "marginals"
        )
        dealt[0, row, given], dealt[1, row, given] = first.T, (pile - first).T
    dealt = np.moveaxis(dealt, -1, 0)
    # From here on the piles differ from deal to deal, which numpy's own function can't take.
    groups = np.array_split(errors.sum(axis=2), 2)
    while len(groups) < len(errors):
        progress.report()
        splits = [np.array_split(group, 2) for group in groups]
        firsts = take(dealt, np.array([first.sum(axis=0) for first, _ in splits]), rng)
        both = np.stack([firsts, dealt - firsts], axis=2).reshape(deals, -1, *errors.shape[1:])
        groups = [half for split in splits for half in split]
        dealt, groups = both[:, [len(g) > 0 for g in groups]], [g for g in groups if len(g)]
    return dealt


def _by_shuffling(listeners: Listeners, seed: int, times: int) -> float:
    """δ itself would fail here when the pools' error rates differ, so this uses X²."""
    errors = listeners.sample.counts * ~listeners.sample.correct
    observed = _relative_chi_square(listeners.pooled(errors, listeners.pool))
    shuffles = listeners.shuffled(errors, np.random.default_rng(seed), times)
    as_large = sum(int((_relative_chi_square(pools) >= observed - TIE).sum()) for pools in shuffles)
    return (1 + as_large) / (1 + times)


def _without_one(listeners: Listeners, seed: int, times: int) -> tuple[int, float]:
    """A part of the listener who adds most to X², and p without them; 0 if too few would be left.

    One odd listener stands out most in the pool with the fewest errors, and shuffling evens the
    pools out. So where error rates differ, that listener alone can make p small.
    """
    errors = listeners.sample.counts * ~listeners.sample.correct
    pooled = listeners.pooled(errors, listeners.pool)

    def left_without(part: int) -> Floats:
        progress.report()
        own, rest = listeners.same_listener(part), pooled.copy()
        np.subtract.at(rest, listeners.pool[own], errors[own])
        return _relative_chi_square(rest)

    part = int(np.argmin(list(map(left_without, range(len(errors))))))
    others = listeners.without(part)
    return part, 0.0 if others.least_p > ALPHA else _by_shuffling(others, seed, times)


def _relative_chi_square(errors: Floats) -> Floats:
    """Pearson's X² of errors (…, matrices, stimuli, responses), over its mean under dealing."""
    hands, pile = np.einsum("...ksr->...ks", errors), errors.sum(axis=-3)
    n = hands.sum(axis=-2)[..., np.newaxis]
    squares = np.einsum("...ksr,...ks->...sr", errors**2, 1 / np.maximum(hands, 1))
    chi_square = squares * n / np.maximum(pile, 1) - pile
    others = np.count_nonzero(hands, axis=-2)[..., np.newaxis] - 1
    expected = others * (n - pile) / np.maximum(n - 1, 1)
    weights = pile / (pile + _RARE)
    found, mean = (np.einsum("...sr,...sr->...", weights, x) for x in (chi_square, expected))
    return found / np.where(mean > 0, mean, np.inf)  # type: ignore[no-any-return]

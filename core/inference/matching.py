"""Listeners' matrices thinned to the same size, so that their small-sample biases are equal."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from misheard.core.arrays import Bools, Floats
from misheard.core.errors import MisheardError
from misheard.core.inference.sampling import (
    Counts,
    Sample,
    chunks,
    sample_of,
    take,
    why_not_all_trials,
)
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity
from misheard.core.measures.registry import MEASURES

THINNINGS = 11

Matching = Literal["", "trials", "errors"]
# From each group's sizes (thinnings, listeners) to the sizes that they are to be cut to.
type Targets = Callable[[Sequence[Counts]], Sequence[Counts]]

_OF_THE_ERRORS = {id for id, record in MEASURES.items() if record.needs == "errors"}
_CELLS_AT_A_TIME = 250_000


class Thinned(NamedTuple):
    # (thinnings, listeners)
    values: Floats
    # (thinnings, 1). When stimuli differ in difficulty, fewer errors change even the true d: this
    # factor would undo that, going by the group's pool.
    drift: Floats


def matching_for(quantity: Quantity, matrices: Sequence[ConfusionMatrix]) -> Matching:
    """What must be equal before observed values can be compared: errors include trials."""
    definition = quantity.definition
    reason = why_not_all_trials(matrices)
    if definition.id in _OF_THE_ERRORS:
        if reason:
            raise MisheardError(
                f"A test on {definition.symbol} has to match the numbers of errors, but {reason}. "
                "Only the paper's plain test can be made on these data."
            )
        return "errors"
    unbiased = definition.id in ("n", "error_rate") or definition.id.endswith("_cost")
    return "" if unbiased or reason or len({m.total for m in matrices}) < 2 else "trials"


def matched_values(
    quantity: Quantity,
    groups: Sequence[Sequence[ConfusionMatrix]],
    matching: Matching,
    targets: Targets,
    rng: np.random.Generator,
) -> list[Thinned]:
    """For each group, the quantity in its thinned matrices."""
    samples = [sample_of(group) for group in groups]
    runs = [
        _thin(quantity, samples, chunk.stop - chunk.start, matching, targets, rng)
        for chunk in chunks(THINNINGS, sum(s.counts.size for s in samples), _CELLS_AT_A_TIME)
    ]
    return [Thinned(*map(np.vstack, zip(*own, strict=True))) for own in zip(*runs, strict=True)]


def within_listeners(sizes: Sequence[Counts]) -> Sequence[Counts]:
    """Paired: the smaller of each listener's two sizes."""
    return [np.minimum(*sizes)] * 2


def by_rank(sizes: Sequence[Counts]) -> Sequence[Counts]:
    """Unpaired: no more than the listener of the same rank in the other group has."""
    targets = []
    for own, other in (sizes, sizes[::-1]):
        ranks = np.argsort(np.argsort(own, kind="stable"))
        places = ((ranks + 0.5) * other.shape[1] / own.shape[1]).astype(np.intp)
        targets.append(np.minimum(own, np.take_along_axis(np.sort(other), places, axis=1)))
    return targets


def to_the_smallest(sizes: Sequence[Counts]) -> Sequence[Counts]:
    """One group: all alike. Those that have none are passed over."""
    (own,) = sizes
    return [np.minimum(own, own.min(axis=1, keepdims=True, where=own > 0, initial=own.max()))]


def _thin(
    quantity: Quantity,
    samples: Sequence[Sample],
    times: int,
    matching: Matching,
    targets: Targets,
    rng: np.random.Generator,
) -> list[Thinned]:
    cells = [np.stack([sample.counts.astype(np.int64)] * times) for sample in samples]
    trials = targets([counts.sum(axis=(2, 3)) for counts in cells])
    fewer = [
        (sample, _fewer_trials(counts, wanted, rng))
        for sample, counts, wanted in zip(samples, cells, trials, strict=True)
    ]
    if matching == "trials":
        no_drift = np.ones((times, 1))
        return [Thinned(s.observe(quantity, counts.astype(float)), no_drift) for s, counts in fewer]
    errors = targets([(counts * ~sample.correct).sum(axis=(2, 3)) for sample, counts in fewer])
    return [
        _with_fewer_errors(quantity, sample, counts, wanted, rng)
        for (sample, counts), wanted in zip(fewer, errors, strict=True)
    ]


def _fewer_trials(cells: Counts, wanted: Counts, rng: np.random.Generator) -> Counts:
    """Random trials left out, from each stimulus in proportion."""
    rows = cells.sum(axis=-1)
    if (rows.sum(axis=-1) == wanted).all():
        return cells
    edges = rows.cumsum(axis=-1) * wanted[..., np.newaxis]
    totals = np.maximum(rows.sum(axis=-1, keepdims=True), 1)
    return take(cells, np.diff((edges + rng.integers(totals)) // totals, prepend=0), rng)


def _with_fewer_errors(
    quantity: Quantity, sample: Sample, cells: Counts, wanted: Counts, rng: np.random.Generator
) -> Thinned:
    """The quantity once random errors have been turned into correct answers."""
    errors = cells * ~sample.correct
    kept = take(errors, take(errors.sum(axis=-1), wanted, rng), rng)
    values = sample.observe(quantity, _mended(cells, errors - kept, sample.correct))
    pool, lost = cells.sum(axis=1).astype(float), errors.sum(axis=1).astype(float)
    lost *= 1 - wanted.sum(axis=1)[:, None, None] / np.maximum(lost.sum((1, 2), keepdims=True), 1)
    before, after = sample.observe(quantity, np.array([pool, _mended(pool, lost, sample.correct)]))
    return Thinned(
        values, np.divide(before, after, out=np.ones(len(pool)), where=after > 0)[:, None]
    )


def _mended(cells: Counts | Floats, errors: Counts | Floats, correct: Bools) -> Floats:
    """These errors turned into the commonest correct answer, where the stimulus has one."""
    best = np.where(correct, cells, -1).argmax(axis=-1, keepdims=True)
    answer = (np.arange(cells.shape[-1]) == best) & correct
    return np.asarray(cells - errors + answer * errors.sum(axis=-1, keepdims=True), dtype=float)

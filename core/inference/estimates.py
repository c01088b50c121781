"""`estimate`: what the measures probably are in the population, with 95% intervals."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Bools, Floats
from misheard.core.inference.posterior import draw_matrices
from misheard.core.inference.sampling import (
    ALPHA,
    Memo,
    Sample,
    chunks,
    sample_of,
    why_not_trials,
)
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Estimate, Quantity
from misheard.core.measures.information import Stack
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.study import DEFAULT_SEED

ESTIMATED = ("error_rate", "d_s", "d_r", "transmitted", "relative_transmitted", "loss", "gain")
DISPERSIONS = ("d_s", "d_r")
DRAWS = 2_000

EXPLANATION = (
    "Intervals are for the true value. Observed d runs low in small samples, and T high, so an "
    "observed value may lie outside its interval."
)
TOO_FEW_ERRORS = "too few errors"

# Large matrices get fewer draws, so that none takes more than a few seconds.
_MOST_CELLS_DRAWN = 50_000_000
_FEWEST_DRAWS = 200
_FEWEST_FOR_THREADS, _MOST_THREADS = 8, 4
_VAGUE_RATIO = 5
_FEW_LISTENERS = 5
# With few listeners, the jackknife finds only a part of the bias.
_OVERREACH = 2
_QUANTILES = (0.5, ALPHA / 2, 1 - ALPHA / 2)

_memo: Memo[dict[str, Estimate]] = Memo()


@dataclass(frozen=True)
class Estimates:
    """The ids of `ESTIMATED` are attributes: an `Estimate`, or None where there is none.

    ε needs no correction, so its value is the observed one.
    """

    values: Mapping[str, Estimate]
    # Why each missing estimate is so.
    undefined: Mapping[str, str]
    # A few words to show beside an estimate that says almost nothing.
    cautions: Mapping[str, str] = field(default_factory=dict)
    # Whole sentences on how the intervals were made.
    notes: Sequence[str] = ()
    # Fewer than were asked for, if the matrix is very large.
    draws: int = 0

    def __getattr__(self, id: str) -> Estimate | None:
        if id not in ESTIMATED:
            raise AttributeError(f"{id!r} has no estimate. These have: {', '.join(ESTIMATED)}.")
        return self.values.get(id)


def estimate(matrix: ConfusionMatrix, seed: int = DEFAULT_SEED, draws: int = DRAWS) -> Estimates:
    """Corrected estimates with 95% intervals. A pool's allow for differences between listeners.

    >>> m = ConfusionMatrix([[80, 15, 5], [10, 80, 10], [5, 15, 80]], "ptk", "ptk")
    >>> d_s = estimate(m, seed=1).d_s
    >>> d_s.low < d_s.value < d_s.high <= 2
    True
    """
    affordable = min(draws, _MOST_CELLS_DRAWN // matrix.counts.size)
    reason = why_not_trials(matrix)
    if not reason and affordable < min(draws, _FEWEST_DRAWS):
        most = _MOST_CELLS_DRAWN // _FEWEST_DRAWS
        reason = f"with more than {most:,} cells it would take too long"
    if reason:
        return Estimates({}, dict.fromkeys(ESTIMATED, reason))

    sample, observed = sample_of([matrix]), measure(matrix)
    key = sample.digest, seed, affordable
    drawn = _memo.get(key, lambda: _from_draws(sample, np.random.default_rng(seed), affordable))
    values = {id: found for id, found in drawn.items() if observed[id] is not None}
    if (rate := observed.error_rate) is not None:
        _, low, high = values["error_rate"]
        values["error_rate"] = Estimate(rate, min(low, rate), max(high, rate))

    notes = [] if affordable == draws else [f"This large matrix got only {affordable:,} draws."]
    cautions: dict[str, str] = {}
    reasons = dict.fromkeys(ESTIMATED, "there are too few errors")
    if len(listeners := _listeners(matrix)) > 1:
        values = _among_listeners(values, sample_of(listeners), observed.h_stim or 0.0)
        reasons |= dict.fromkeys(DISPERSIONS, "too few of its listeners made errors")
        notes.append(
            f"The intervals allow for the differences between the {len(listeners):,} members of "
            "the pool."
        )
        if len(listeners) < _FEW_LISTENERS:
            cautions = dict.fromkeys(values, f"only {len(listeners)} in the pool")
    for id in DISPERSIONS:
        if id in values and values[id].high > _VAGUE_RATIO * values[id].low:
            cautions.setdefault(id, TOO_FEW_ERRORS)
    if len(values) < len(ESTIMATED):
        reasons |= observed.undefined
    undefined = {id: reasons[id] for id in ESTIMATED if id not in values}
    return Estimates(values, undefined, cautions, notes, affordable)


def estimate_all(matrices: Sequence[ConfusionMatrix], seed: int) -> list[Estimates]:
    """`estimate` for each, on several cores, which numpy's draws can use side by side."""
    if len(matrices) < _FEWEST_FOR_THREADS:
        return [estimate(matrix, seed) for matrix in progress.tracked(matrices)]
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        jobs = [threads.submit(estimate, matrix, seed) for matrix in matrices]
        return [job.result() for job in progress.tracked(jobs)]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def estimate_quantity(
    quantity: Quantity, matrix: ConfusionMatrix, seed: int, draws: int = DRAWS
) -> Estimate | None:
    """Any quantity of the catalogue. None if it has no interval, here or at all."""
    id = quantity.definition.id
    if id in ESTIMATED:
        return estimate(matrix, seed, draws).values.get(id)
    found = quantity.estimate(matrix, seed) if quantity.estimate else None
    if found is None or len(listeners := _listeners(matrix)) < 2:
        return found
    sample = sample_of(listeners)
    values = np.hstack([sample.observe(quantity, cells) for cells in _whole_and_jackknifed(sample)])
    most = 1 if quantity.definition.unit == "fraction" else np.inf
    return _widened(found, values, quantity.ceiling(matrix) if quantity.ceiling else most)


def has_interval(quantity: Quantity) -> bool:
    return quantity.definition.id in ESTIMATED or quantity.estimate is not None


def is_corrected(quantity: Quantity) -> bool:
    """Whether its estimate is other than its observed value."""
    return quantity.definition.id in ESTIMATED and quantity.definition.id != "error_rate"


def summarise_draws(
    counts: Floats,
    correct: Bools,
    offered: Bools,
    rng: np.random.Generator,
    draws: int,
    ids: Sequence[str] = ESTIMATED,
) -> dict[str, Estimate]:
    """The median and central 95% of each measure over the draws, where it has them."""
    rows = counts.any(axis=1)
    stacks = draw_matrices(counts[rows], correct[rows], offered[rows], rng, draws)
    values = _measured(ids, (Stack(cells, correct[rows]) for cells in stacks))
    # With errors in the sample, a draw's d is undefined only by being too large for a float.
    values[np.isnan(values)] = np.inf
    summaries = np.quantile(values, _QUANTILES, axis=1, method="nearest").T
    return {
        id: Estimate(*summary.tolist())
        for id, summary in zip(ids, summaries, strict=True)
        if np.isfinite(summary).all()
    }


def _from_draws(sample: Sample, rng: np.random.Generator, draws: int) -> dict[str, Estimate]:
    found = summarise_draws(sample.counts[0], sample.correct, sample.offered, rng, draws)
    # When only rows without trials have a correct cell, every response is wrong.
    return {"error_rate": Estimate(1.0, 1.0, 1.0)} | found


def _measured(ids: Sequence[str], stacks: Iterable[Stack]) -> Floats:
    computes: list[Callable[[Stack], Floats]] = [MEASURES[id].compute for id in ids]
    return np.hstack([[compute(stack) for compute in computes] for stack in stacks])


def _listeners(matrix: ConfusionMatrix) -> list[ConfusionMatrix]:
    return [part for part in matrix.parts if part.total > 0]


def _among_listeners(
    values: Mapping[str, Estimate], listeners: Sample, h_stim: float
) -> dict[str, Estimate]:
    stacks = (Stack(cells, listeners.correct) for cells in _whole_and_jackknifed(listeners))
    highest = {"error_rate": 1, "relative_transmitted": 1, "transmitted": h_stim, "loss": h_stim}
    widened = {
        id: _widened(found, jackknifed, highest.get(id, np.inf), in_logs=id in DISPERSIONS)
        for (id, found), jackknifed in zip(
            values.items(), _measured(list(values), stacks), strict=True
        )
    }
    return {id: found for id, found in widened.items() if found is not None}


def _whole_and_jackknifed(listeners: Sample) -> Iterator[Floats]:
    """Stacks of the pool, and then of the pool without each listener in turn."""
    pooled = listeners.counts.sum(axis=0)
    yield pooled[np.newaxis]
    for chunk in chunks(len(listeners.counts), pooled.size):
        yield pooled - listeners.counts[chunk]


def _widened(
    found: Estimate, jackknifed: Floats, most: float, in_logs: bool = False
) -> Estimate | None:
    """± t × the jackknife error, and never narrower than if trials were independent.

    Each listener's habits bias a pool just as a small sample does, which the estimate can't see.
    So the interval also reaches round the jackknife's own corrected value.
    """
    from scipy.special import stdtrit

    # Undefined and infinite results are caught at the end.
    with np.errstate(all="ignore"):
        scaled = np.append(found.value, jackknifed)
        scaled = np.log(scaled) if in_logs else scaled
        (value, whole), others = scaled[:2], scaled[2:]
        freedom = len(others) - 1
        unbiased = whole + freedom * (whole - others.mean())
        margin = stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(freedom * others.var())
        bounds = np.sort([value, value + _OVERREACH * (unbiased - value)]) + np.array(
            [-margin, margin]
        )
        bounds = np.exp(bounds) if in_logs else bounds
    if not np.isfinite(bounds).all():
        return None
    low, high = np.clip(bounds, 0, most).tolist()
    return Estimate(found.value, min(found.low, low), max(found.high, high))

"""How the interval for d would narrow with more trials."""

from dataclasses import dataclass

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.inference.estimates import estimate, summarise_draws
from misheard.core.inference.posterior import draw_matrices
from misheard.core.inference.sampling import sample_of
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Estimate
from misheard.core.measures.registry import MEASURES
from misheard.core.study import DEFAULT_SEED

_TRIALS = np.array([5, 10, 20, 50, 100, 200, 500, 1000])
_EXPERIMENTS = 9
_DRAWS = 300
_MOST_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Plan:
    """The interval to expect at each number of trials a stimulus; NaN if no errors are expected."""

    trials: Floats
    low: Floats
    high: Floats
    trials_now: float
    now: Estimate


def plan(matrix: ConfusionMatrix, id: str = "d_s", seed: int = DEFAULT_SEED) -> Plan:
    """Simulates experiments on populations that fit the matrix, taking trials as independent."""
    if matrix.counts.size > _MOST_CELLS:
        raise MisheardError(f"Planning would take too long with over {_MOST_CELLS:,} cells.")
    estimates = estimate(matrix, seed)
    if (now := estimates.values.get(id)) is None:
        raise MisheardError(
            f"“{matrix.name}” has no interval for {MEASURES[id].symbol} to plan from: "
            f"{estimates.undefined[id]}."
        )
    sample, rng = sample_of([matrix]), np.random.default_rng(seed)
    rows = sample.counts[0].any(axis=1)
    layout = sample.correct[rows], sample.offered[rows]
    populations = np.vstack(list(draw_matrices(sample.counts[0, rows], *layout, rng, _EXPERIMENTS)))
    populations /= populations.sum(axis=2, keepdims=True)
    trials_now = matrix.total / rows.sum()
    trials = np.append(_TRIALS, [n for n in (2000, 5000, 10_000) if n < 10 * trials_now])
    bounds = np.full((len(trials), 2), np.nan)
    for index, n in enumerate(progress.tracked(trials.tolist())):
        experiments = rng.multinomial(int(n), populations).astype(float)
        found = [
            summarise_draws(counts, *layout, rng, _DRAWS, [id]).get(id)
            for counts in progress.tracked(list(experiments))
            if counts[~layout[0]].any()
        ]
        widths = [(one.low / one.value, one.high / one.value) for one in found if one]
        if 2 * len(widths) > _EXPERIMENTS:
            bounds[index] = now.value * np.median(widths, axis=0)
    return Plan(trials.astype(float), bounds[:, 0], bounds[:, 1], float(trials_now), now)

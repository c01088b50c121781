"""Minimum classification error training with a cost matrix (Juang)."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats, Indices
from misheard.core.recognition.gaussians import Gaussians, posteriors

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

_MOST_STEPS = 100
# Training stops once a step improves the objective by less than this share.
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Setting:
    # η: the higher it is, the closer the smoothed cost comes to the cost of hard decisions.
    sharpness: float
    # How firmly the model is held to its start: a unit of change costs ½·pull average errors.
    pull: float


class Objective:
    """Σ_X Σ_r cost[s_X, r]·(g_r / G)^η + ½·pull·|change|², with G = (Σ_r g_r^η)^(1/η).

    The change is measured where each starting Gaussian is a standard normal, and costs in
    average errors, so that one `Setting` means the same whatever the units of either.
    """

    def __init__(
        self, start: Gaussians, values: Floats, classes: Indices, costs: Floats, setting: Setting
    ) -> None:
        self._start = start
        self._setting = setting
        self._products = start.products(values)
        count, dimensions, _ = start.maps.shape
        average_error = costs[classes].sum() / (len(classes) * (count - 1))
        self._costs = np.ascontiguousarray(costs[classes].T) / (average_error or 1.0)
        last_row = np.broadcast_to(np.eye(dimensions + 1)[-1], (count, 1, dimensions + 1))
        self._frames = np.concatenate([start.maps, last_row], axis=1)
        self._free = np.ones(start.maps.shape, dtype=bool)
        if start.diagonal:
            self._free[:, :, :-1] = np.eye(dimensions, dtype=bool)
        self.size = count + int(self._free.sum())

    def model(self, change: Floats) -> Gaussians:
        start = self._start
        count = len(start.offsets)
        moves = np.zeros(start.maps.shape)
        moves[self._free] = change[count:]
        maps = start.maps + moves @ self._frames
        return Gaussians(maps, start.offsets + change[:count], start.diagonal)

    def __call__(self, change: Floats) -> tuple[float, Floats]:
        """The value and its gradient."""
        model = self.model(change)
        sharpness, pull = self._setting.sharpness, self._setting.pull
        shares = posteriors(model.scores(self._products), sharpness)
        smoothed = np.einsum("rn,rn->n", shares, self._costs)
        by_score = self._costs - smoothed
        by_score *= shares
        moments = np.zeros(self._frames.shape)
        first, second = model.pairs
        moments[:, first, second] = moments[:, second, first] = by_score @ self._products.T
        by_move = -model.maps @ moments @ self._frames.mT
        gradient = sharpness * np.concatenate([by_score.sum(axis=1), by_move[self._free]])
        return float(smoothed.sum() + pull / 2 * change @ change), gradient + pull * change


@contextmanager
def one_thread() -> Iterator[None]:
    """For the algebra of `descend`, whose small steps took 20 times as long on shared threads."""
    from threadpoolctl import threadpool_limits

    import_module("scipy.optimize")  # Only a library that is loaded can be limited.
    with threadpool_limits(1, user_api="blas"):
        yield


def descend(objective: Objective) -> list[Floats]:
    """The change after each step of L-BFGS, from none to the trained model's."""
    from scipy.optimize import minimize

    path = [np.zeros(objective.size)]

    def record(intermediate_result: OptimizeResult) -> None:
        path.append(intermediate_result.x.copy())
        progress.report()

    minimize(
        objective,
        path[0],
        jac=True,
        method="L-BFGS-B",
        callback=record,
        options={"maxiter": _MOST_STEPS, "ftol": _TOLERANCE},
    )
    return path

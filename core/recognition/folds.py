"""Models fitted without the tokens that they are judged on, their settings included."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from misheard.core import limits, progress
from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.errors import MisheardError
from misheard.core.recognition.gaussians import Gaussians, maximum_likelihood, posteriors
from misheard.core.recognition.mce import Objective, Setting, descend, one_thread
from misheard.core.recognition.measurements import Tokens
from misheard.core.recognition.tokens import Covariance
from misheard.core.text import counted, listing

# Where settings tie, or there are too few folds to try them on, the first is taken.
SETTINGS = tuple(
    Setting(sharpness, pull * sharpness) for pull in (5, 1.5, 15, 0.5, 50) for sharpness in (1, 0.5)
)
BLENDS = (0.5, 0.75, 0.25, 1.0)

_PRODUCTS = limits.Limit(50_000_000, "tokens × parameters of a class. Use fewer measurements")


@dataclass(frozen=True, eq=False)
class Fit:
    """One way of training, tried on each fold in turn."""

    # Each token's discriminants, (classes, tokens), from the model that didn't see it.
    scores: Floats
    # The same as shares of a decision: (g_r / G)^η.
    shares: Floats
    # Trained on all the tokens, for drawing its regions.
    model: Gaussians
    # For MCE: the setting of each fold's model, and the folds' mean `CURVES` after each step.
    settings: Sequence[Setting] = ()
    curves: Floats | None = None


CURVES = ("Training, smoothed", "Training", "Held out")


class Folds:
    """Tokens in standard units, and the models that can be fitted with some folds left out."""

    def __init__(self, tokens: Tokens, covariance: Covariance) -> None:
        self._tokens = tokens
        self._covariance = covariance
        self._centre, self._unit = tokens.values.mean(axis=0), tokens.values.std(axis=0)
        self._values = self.standardised(tokens.values)
        self._folds = range(int(tokens.folds.max()) + 1)
        size, dimensions = tokens.values.shape
        _PRODUCTS.check(size * dimensions * (2 if covariance == "diagonal" else dimensions / 2))
        self._fewest = dimensions + 1 if covariance == "full" else 2
        self._check_sizes()
        self._blends = self._chosen_blends()

    def standardised(self, values: Floats) -> Floats:
        """Gaussians don't depend on the units, but their arithmetic is safest in these."""
        standard: Floats = (values - self._centre) / self._unit
        return standard

    def maximum_likelihood(self) -> Fit:
        scores = np.empty((len(self._tokens.labels), len(self._values)))
        for fold in self._folds:
            scores[:, self._in(fold)] = self._scores(self._start((fold,)), self._in(fold))
        return Fit(scores, posteriors(scores), self._start(()))

    @one_thread()
    def mce(self, costs: Floats) -> Fit:
        def loss(left_out: tuple[int, ...], setting: Setting) -> Floats:
            objective = self._objective(left_out, costs, setting)
            return self._hard_costs(objective.model(descend(objective)[-1]), costs, left_out)

        scores = np.empty((len(self._tokens.labels), len(self._values)))
        shares, curves = scores.copy(), []
        *settings, overall = self._choose(SETTINGS, loss)
        for fold, setting in zip(self._folds, settings, strict=True):
            objective = self._objective((fold,), costs, setting)
            models = list(map(objective.model, descend(objective)))
            held_out = self._in(fold)
            scores[:, held_out] = self._scores(models[-1], held_out)
            shares[:, held_out] = posteriors(scores[:, held_out], setting.sharpness)
            curves.append(self._curves(models, held_out, costs, setting))
        longest = max(map(len, curves))
        padded = [np.pad(curve, ((0, longest - len(curve)), (0, 0)), "edge") for curve in curves]
        objective = self._objective((), costs, overall)
        model = objective.model(descend(objective)[-1])
        return Fit(scores, shares, model, settings, np.mean(padded, axis=0))

    def _choose[S](
        self, candidates: Sequence[S], loss: Callable[[tuple[int, ...], S], Floats]
    ) -> list[S]:
        """The best candidate for each fold's model, then for the model of all the tokens.

        `loss` fits a model without two folds and gives its loss on each. The loss on either counts
        toward the choice for the other, so no choice is swayed by the fold that it is judged on.
        """
        totals = np.zeros((len(self._folds), len(candidates)))
        pairs = [pair for pair in combinations(self._folds, 2) if not self._scarce(pair).any()]
        for pair in progress.tracked(pairs):
            for place, candidate in enumerate(progress.tracked(candidates)):
                totals[list(pair), place] += loss(pair, candidate)[::-1]
        return [candidates[int(row.argmin())] for row in (*totals, totals.sum(axis=0))]

    def _chosen_blends(self) -> list[float]:
        if self._covariance != "blended":
            return [0.0] * (len(self._folds) + 1)

        def surprise(left_out: tuple[int, ...], blend: float) -> Floats:
            model = self._gaussians(left_out, blend)
            shares = posteriors(self._scores(model, self._in(*self._folds)))
            own = shares[self._tokens.classes, np.arange(len(self._values))]
            return np.array([-np.log(own[self._in(fold)]).sum() for fold in left_out])

        return self._choose(BLENDS, surprise)

    def _start(self, left_out: tuple[int, ...]) -> Gaussians:
        # A model without two folds serves the choices for both, so it can use neither's blend.
        if len(left_out) == 2:
            return self._gaussians(left_out, BLENDS[0] if self._covariance == "blended" else 0.0)
        return self._gaussians(left_out, self._blends[left_out[0] if left_out else -1])

    def _gaussians(self, left_out: tuple[int, ...], blend: float) -> Gaussians:
        diagonal = self._covariance == "diagonal"
        return maximum_likelihood(*self._without(left_out), diagonal=diagonal, blend=blend)

    def _objective(self, left_out: tuple[int, ...], costs: Floats, setting: Setting) -> Objective:
        return Objective(self._start(left_out), *self._without(left_out), costs, setting)

    def _hard_costs(self, model: Gaussians, costs: Floats, folds: tuple[int, ...]) -> Floats:
        totals = []
        for chosen in map(self._in, folds):
            answers = self._scores(model, chosen).argmax(axis=0)
            totals.append(costs[self._tokens.classes[chosen], answers].sum())
        return np.array(totals)

    def _curves(
        self, models: Sequence[Gaussians], held_out: Bools, costs: Floats, setting: Setting
    ) -> Floats:
        products, each = models[0].products(self._values), costs[self._tokens.classes].T
        rows = []
        for model in models:
            scores = model.scores(products)
            smoothed = (posteriors(scores, setting.sharpness) * each).sum(axis=0)
            hard = costs[self._tokens.classes, scores.argmax(axis=0)]
            rows.append([smoothed[~held_out].mean(), hard[~held_out].mean(), hard[held_out].mean()])
        return np.array(rows)

    def _scores(self, model: Gaussians, chosen: Bools) -> Floats:
        return model.scores(model.products(self._values[chosen]))

    def _in(self, *folds: int) -> Bools:
        return np.isin(self._tokens.folds, folds)

    def _without(self, folds: tuple[int, ...]) -> tuple[Floats, Indices]:
        kept = ~self._in(*folds)
        return self._values[kept], self._tokens.classes[kept]

    def _scarce(self, left_out: tuple[int, ...]) -> Bools:
        sizes = np.bincount(self._without(left_out)[1], minlength=len(self._tokens.labels))
        return sizes < self._fewest

    def _check_sizes(self) -> None:
        scarce = np.any([self._scarce((fold,)) for fold in self._folds], axis=0)
        if scarce.any():
            sizes, labels = np.bincount(self._tokens.classes).tolist(), self._tokens.labels
            named = (f"{labels[k]} ({counted(sizes[k], 'token')})" for k in np.flatnonzero(scarce))
            other = " Diagonal or blended covariance needs only 2." if self._fewest > 2 else ""
            raise MisheardError(
                f"Too few tokens of {listing(named)}. Each class needs {self._fewest} to train on, "
                f"whichever speakers are held out. Add tokens or remove the class.{other}"
            )

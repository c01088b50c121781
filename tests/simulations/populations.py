"""Populations whose truth is known: each stimulus's response probabilities."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.stats import entropy

from misheard.core import ConfusionMatrix
from misheard.core.matrix import Mark
from support import published

REAL = (
    "huang-1991-in-context",
    "huang-1991-isolated",
    "kuwabara-1985-in-context",
    "kuwabara-1985-isolated",
    "miller-nicely-1955-lowpass-2500",
    "miller-nicely-1955-lowpass-5000",
    "miller-nicely-1955-snr-0",
    "miller-nicely-1955-snr-minus12",
    "miller-nicely-1955-snr-plus6",
    "peterson-barney-1952-listeners",
)
HYPOTHETICAL = ("van-son-fig1", "van-son-fig2", "van-son-fig3a", "van-son-fig3b", "van-son-fig4")


@dataclass(frozen=True, eq=False)
class Population:
    """Square, with the diagonal correct and every stimulus equally often."""

    name: str
    rows: np.ndarray
    not_offered: np.ndarray | None = None

    @property
    def rates(self):
        return 1 - self.rows.diagonal()

    @property
    def pattern(self):
        """Where each stimulus's errors go."""
        errors = self.rows * (1 - np.eye(len(self.rows)))
        return errors / np.maximum(errors.sum(axis=1, keepdims=True), 1e-300)

    @cached_property
    def truth(self):
        """From the definitions, without the product's code."""
        cells, rate = self.rows / len(self.rows), self.rates.mean()
        h_stim, h_resp, h_cm, h_rate = (
            entropy(p, base=2)
            for p in (cells.sum(1), cells.sum(0), cells.ravel(), [rate, 1 - rate])
        )
        return {
            "error_rate": rate,
            "transmitted": h_stim + h_resp - h_cm,
            "d_s": 2 ** ((h_cm - h_stim - h_rate) / rate),
            "d_r": 2 ** ((h_cm - h_resp - h_rate) / rate),
        }

    def sample(self, trials, rng, **details):
        marks = None if self.not_offered is None else self.not_offered * Mark.NOT_OFFERED
        return ConfusionMatrix(rng.multinomial(trials, self.rows), marks=marks, **details)

    def with_errors(self, rates, pattern=None):
        pattern = self.pattern if pattern is None else pattern
        rates = np.broadcast_to(rates, len(pattern)) * pattern.any(axis=1)
        return replace(self, rows=pattern * rates[:, None] + np.diag(1 - rates))

    def at_rate(self, rate):
        """The same error pattern, with this error rate for every stimulus."""
        return self.with_errors(rate)

    def scaled_to(self, rate):
        """The same error pattern and relative difficulty of the stimuli, at this error rate."""
        return self.with_errors(self.rates * rate / self.rates.mean())

    def with_dispersion(self, id, wanted):
        """The pattern sharpened or flattened until d is as wanted."""

        def changed(power):
            weights = self.pattern**power
            return self.with_errors(self.rates, weights / weights.sum(axis=1, keepdims=True))

        return changed(brentq(lambda power: changed(power).truth[id] - wanted, 0.2, 5))

    def listener(self, rng, habits=None, conformity=5):
        """One listener, with an error rate and favourite confusions of their own.

        Listeners average out to the population. Give `habits` (a seed) to meet one again.
        """
        own = rng if habits is None else np.random.default_rng(habits)
        skill = own.uniform(-0.6, 0.6)
        rates = self.rates + skill * np.minimum(self.rates, 1 - self.rates)
        weights = own.standard_gamma(conformity * self.pattern)
        return self.with_errors(rates, weights / np.maximum(weights.sum(1, keepdims=True), 1e-300))


def table(name):
    return Population(name, published(name).row_shares)


def made_up():
    """From 5 to 25 categories: scattered errors, near neighbours, bias, closed response sets."""
    rng = np.random.default_rng(1994)

    def population(name, weights, rate, not_offered=None):
        size = len(weights)
        weights = weights * (1 - np.eye(size)) * (1 if not_offered is None else ~not_offered)
        blank = Population(f"{size} categories, {name}", np.eye(size), not_offered)
        rates = rng.beta(12 * rate, 12 * (1 - rate), size)
        return blank.with_errors(rates, weights / weights.sum(axis=1, keepdims=True))

    def neighbours(size):
        places = rng.normal(size=(size, 3))
        return np.exp(-2.5 * np.linalg.norm(places[:, None] - places, axis=2))

    def favourite(size, share):
        return np.tile([share * (size - 2) / (1 - share)] + [1] * (size - 1), (size, 1))

    def closed(size, choices):
        sets = np.arange(size) // choices
        return sets[:, None] != sets

    return [
        population("scattered", rng.gamma(0.7, size=(5, 5)), 0.25),
        population("scattered", rng.gamma(1.5, size=(12, 12)), 0.4),
        population("scattered", rng.gamma(0.2, size=(25, 25)), 0.3),
        population("near neighbours", neighbours(8), 0.15),
        population("near neighbours", neighbours(20), 0.35),
        population("graded bias", rng.gamma(1, size=(10, 10)) * 0.65 ** np.arange(10), 0.3),
        population("neighbours and bias", neighbours(16) * rng.lognormal(size=16), 0.4),
        population("one response takes 60%", favourite(12, 0.6), 0.3),
        population("closed sets of 4", rng.gamma(1, size=(12, 12)), 0.3, closed(12, 4)),
        population("closed sets of 6", rng.gamma(0.8, size=(24, 24)), 0.25, closed(24, 6)),
    ]

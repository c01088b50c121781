"""One setting of each simulation. Each takes a number of runs, and is seeded by its arguments."""

from zlib import crc32

import numpy as np

from misheard.core import chance, estimate, measure
from misheard.core.inference.cells import differing_cells
from misheard.core.inference.contrasts import contrasts
from misheard.core.inference.correlation import correlation
from misheard.core.measures.catalogue import find_quantity
from misheard.core.pools import pools_by, summed
from misheard.core.study import Study

COVERED = ("d_s", "d_r", "transmitted", "error_rate")


def seeded(*setting):
    words = [getattr(part, "name", part) for part in setting]
    return np.random.default_rng(crc32(repr(words).encode()))


def coverage(population, trials, runs, listeners=0):
    """The share of intervals that hold the truth, and the RMS error of log d_s.

    A sample without errors has no d, observed or corrected, and is left out of d's figures.
    """
    rng = seeded(population, trials, listeners)
    hits, errors = {id: [] for id in COVERED}, []
    for run in range(runs):
        if listeners:
            parts = (population.listener(rng).sample(trials, rng) for _ in range(listeners))
            matrix = summed(tuple(parts), "pool")
        else:
            matrix = population.sample(trials, rng)
        found = estimate(matrix, seed=run).values
        for id in found.keys() & hits.keys():
            hits[id].append(found[id].low <= population.truth[id] <= found[id].high)
        if "d_s" in found:
            errors.append([measure(matrix).d_s, found["d_s"].value])
    observed, corrected = np.sqrt(
        np.mean(np.log(np.divide(errors, population.truth["d_s"])) ** 2, 0)
    )
    return {id: np.mean(hits[id]) for id in COVERED} | {
        "observed": observed,
        "corrected": corrected,
    }


def experiment(populations, trials, listeners, paired, rng, differ=False):
    """A matrix for each listener and condition. With `differ`, listeners have habits."""
    habits = rng.integers(2**32, size=(len(populations), listeners))
    matrices = []
    for condition, (population, n) in enumerate(zip(populations, trials, strict=True)):
        for listener in range(listeners):
            group = 0 if paired else condition
            own = population.listener(rng, habits[group, listener]) if differ else population
            factors = {"condition": condition, "listener": f"{group}.{listener}"}
            matrices.append(own.sample(n, rng, factors=factors))
    return matrices


def delta_rejections(populations, trials, runs, listeners=0, paired=False):
    """The share of runs in which δ_s, δ_r, and any cell, is significant."""
    rng = seeded(
        *populations, populations[1].truth["error_rate"].round(3), trials, listeners, paired
    )
    found = []
    for run in range(runs):
        if listeners:
            matrices = experiment(populations, [trials] * 2, listeners, paired, rng, differ=True)
            pair = pools_by(matrices, "condition")
        else:
            pair = [population.sample(trials, rng) for population in populations]
        chances = chance(pair, seed=run)
        deltas = [bool(c and c.p and c.p <= 0.05) for c in (chances.delta_s, chances.delta_r)]
        found.append([*deltas, differing_cells(pair, run).differ.any()])
    return np.mean(found, axis=0)


def contrast_rejections(populations, id, listeners, paired, runs, trials=(10, 10), differ=False):
    """The share of runs that are significant: by our test, and by the paper's plain one."""
    rate = populations[0].truth["error_rate"].round(3)
    rng = seeded(*populations, rate, id, listeners, paired, trials, differ)
    found = []
    for run in range(runs):
        matrices = experiment(populations, trials, listeners, paired, rng, differ)
        tests = (contrasts(matrices, id, "condition", observed=o, seed=run) for o in (False, True))
        found.append([test.pairs[0].p is not None and test.pairs[0].p <= 0.05 for test in tests])
    return np.mean(found, axis=0)


def correlation_rejections(population, listeners, conditions, runs):
    """d_s against ε, where ε varies from 0.1 to 0.4 and the true d_s does not."""
    rng = seeded(population, listeners, conditions)
    quantity, found = find_quantity(Study(), "d_s"), []
    for run in range(runs):
        matrices = [
            population.at_rate(rng.uniform(0.1, 0.4)).sample(10, rng, name=f"listener {listener}")
            for listener in range(listeners)
            for _ in range(conditions)
        ]
        rates = np.array([result.error_rate for result in measure(matrices)])
        tests = (
            correlation(quantity, matrices, rates, observed=o, seed=run) for o in (False, True)
        )
        found.append([test is not None and test.p <= 0.05 for test in tests])
    return np.mean(found, axis=0)

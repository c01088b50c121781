"""Check feature intervals against known truths: `python tests/simulations/features.py [RUNS]`.

Prints the table of `docs/features.md`, and exits non-zero if a requirement is missed.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import entropy

sys.path.append(str(Path(__file__).parents[1]))

from simulations.populations import REAL, table
from simulations.settings import seeded

from misheard.core.features.transmission import estimate_transmission
from misheard.core.phonetics.features import suitable_sets
from misheard.core.pools import summed
from support import published

MEASURES = ("transmitted", "relative", "correct")
# Trials a stimulus, and listeners in the pool.
SIZES = ((10, 0), (25, 0), (100, 0), (10, 12))


def truth(rows, values):
    """From the definitions, without the product's code. Every stimulus is equally likely."""
    members = np.equal.outer(np.unique(values), values).astype(float)
    cells = members @ rows @ members.T / len(rows)
    said, heard, both = (entropy(p, base=2) for p in (cells.sum(1), cells.sum(0), cells.ravel()))
    return said + heard - both, (said + heard - both) / said, cells.trace()


def coverage(name, features, trials, listeners, runs):
    """For each feature with several values, the share of each measure's intervals that hold."""
    population, labels = table(name), published(name).stimuli
    values = features.values[[features.segments.index(label) for label in labels]]
    truths = {
        feature: truth(population.rows, column.astype(str))
        for feature, column in zip(features.features, values.T, strict=True)
        if len(set(column)) > 1
    }
    rng, sides = seeded(name, features, trials, listeners), {"stimuli": labels, "responses": labels}
    hits = np.zeros((len(truths), len(MEASURES)))
    for run in range(runs):
        if listeners:
            parts = [
                population.listener(rng).sample(trials, rng, **sides) for _ in range(listeners)
            ]
            matrix = summed(tuple(parts), "pool")
        else:
            matrix = population.sample(trials, rng, **sides)
        found = estimate_transmission(matrix, features, seed=run)
        hits += [
            [
                found[feature][id].low - 1e-12 <= value <= found[feature][id].high + 1e-12
                for id, value in zip(MEASURES, true, strict=True)
            ]
            for feature, true in truths.items()
        ]
    return hits / runs


def main(runs):
    print("| Data | Settings | T | T/H | Correct |\n| --- | ---: | --- | --- | --- |")
    met = True
    for trials, listeners in SIZES:
        found = np.vstack(
            [
                coverage(name, features, trials, listeners, runs)
                for name in REAL
                for features in suitable_sets([published(name)])
            ]
        )
        data = f"{trials} trials a stimulus" + f", {listeners} listeners pooled" * bool(listeners)
        cells = [f"{shares.mean():.1%} ({shares.min():.1%})" for shares in found.T]
        print(f"| {data} | {len(found)} | {' | '.join(cells)} |", flush=True)
        met &= found.mean(axis=0).min() >= 0.92 and found.min() >= 0.85
    return 0 if met else "Missed: coverage must be 92% on average, and 85% in every setting."


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500))

"""Check the statistics against known truths: `python tests/simulations/run.py [RUNS] [PART…]`.

Prints the tables of `docs/trust.md`, and exits non-zero if a requirement is missed.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from simulations import settings
from simulations.populations import HYPOTHETICAL, REAL, made_up, table

TRIALS = (10, 25, 100)
PATTERNS = {
    "Huang": "huang-1991-isolated",
    "Peterson and Barney": "peterson-barney-1952-listeners",
    "Miller and Nicely, −12 dB": "miller-nicely-1955-snr-minus12",
    "Miller and Nicely, 0 dB": "miller-nicely-1955-snr-0",
}
MILLER_NICELY_PAIRS = {
    "Miller and Nicely, 0 and −12 dB": REAL[6:8],
    "Miller and Nicely, 0 and +6 dB": REAL[6:9:2],
}
RATES = ((0.4, 0.15), (0.2, 0.05))
DESIGNS = {"paired": True, "unpaired": False}
MOST_FALSE = 0.07

missed = []


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def percents(shares):
    return " / ".join(f"{100 * share:.0f}" for share in shares)


def require(what, value, least=-np.inf, most=np.inf, style=".1%"):
    met = least <= value <= most
    print(f"- {what}: {value:{style}}{'' if met else ' (**missed**)'}", flush=True)
    if not met:
        missed.append(what)


def intervals(runs):
    heading(
        "Coverage and error, at 10 / 25 / 100 trials a stimulus",
        *("Population", "True dₛ", "dₛ (%)", "dᵣ (%)", "T (%)", "ε (%)", "Error ratio"),
    )
    required = [*map(table, REAL), *made_up()]
    found = []
    for population in [*required, *map(table, HYPOTHETICAL)]:
        results = [settings.coverage(population, trials, runs) for trials in TRIALS]
        found.append(
            [[*map(r.get, settings.COVERED), r["observed"] / r["corrected"]] for r in results]
        )
        *covered, ratios = np.transpose(found[-1])
        ratio = " / ".join(f"{value:.1f}" for value in ratios)
        row(population.name, f"{population.truth['d_s']:.2f}", *map(percents, covered), ratio)
    found = np.array(found)[: len(required)]
    print()
    for index, symbol in enumerate(("dₛ", "dᵣ", "T")):
        require(f"Mean coverage of {symbol}", found[..., index].mean(), 0.92, 0.97)
        require(f"Lowest coverage of {symbol}", found[..., index].min(), 0.85)
    real = found[: len(REAL), :, -1]
    require("Lowest error ratio on a real table", real.min(), 1, style=".2f")
    for which, ratios in ("real tables", real), ("real and made-up", found[..., -1]):
        median = np.median(ratios[:, :2])
        require(f"Median error ratio at 10 and 25 trials, {which}", median, 2, style=".2f")


def pools(runs):
    heading(
        "Coverage for pools of 4 / 12 / 24 differing listeners, at 10 trials a stimulus",
        *("Population", "dₛ (%)", "dᵣ (%)", "T (%)", "ε (%)"),
    )
    found = []
    for name, file in PATTERNS.items():
        results = [settings.coverage(table(file), 10, runs, size) for size in (4, 12, 24)]
        found.append([[result[id] for result in results] for id in settings.COVERED])
        row(name, *map(percents, found[-1]))
    print()
    require("Mean coverage", np.mean(found), 0.9)
    require("Lowest coverage", np.min(found), 0.9)


def deltas(runs):
    designs = {
        "Two matrices": (0, False),
        "Paired pools": (12, True),
        "Unpaired pools": (12, False),
    }
    heading("False rejections for δₛ / δᵣ / any cell (%)", "Pattern", "ε", *designs)
    found = []
    for (name, file), rates in product(PATTERNS.items(), [(), *RATES]):
        pair = [table(file).at_rate(rate) for rate in rates] or [table(file)] * 2
        # When the error rates differ, so do the cells.
        kept = 2 if rates else 3
        results = [settings.delta_rejections(pair, 10, runs, *d)[:kept] for d in designs.values()]
        found.append(np.max(results))
        row(name, " and ".join(map(str, rates)) or "equal", *map(percents, results))
    print()
    require("Highest rate", max(found), most=MOST_FALSE)

    sizes = {f"{n} trials": (n, runs) for n in TRIALS}
    sizes |= {f"12 listeners, {d}": (10, runs, 12, paired) for d, paired in DESIGNS.items()}
    heading("Power of the test on δₛ (%)", "Tables", *sizes)
    for name, files in ({"Huang, isolated and in context": REAL[:2]} | MILLER_NICELY_PAIRS).items():
        pair = list(map(table, files))
        row(name, *(percents(settings.delta_rejections(pair, *s)[:1]) for s in sizes.values()))


def tests(runs):
    heading(
        "False rejections for d, with 12 / 24 listeners at 10 trials a stimulus (%)",
        *("Pattern", "ε", "dₛ, paired", "dₛ, unpaired", "dₛ, uneven", "dᵣ, paired", "Plain test"),
    )
    found = []
    for (name, file), (high, low) in product(PATTERNS.items(), RATES):
        even = [table(file).at_rate(rate) for rate in (high, low)]
        uneven = [table(file).scaled_to(rate) for rate in (high, low)]
        cases = [
            (even, "d_s", True),
            (even, "d_s", False),
            (uneven, "d_s", True),
            (even, "d_r", True),
        ]
        results = []
        for (worse, better), id, paired in cases:
            pair = worse.with_dispersion(id, better.truth[id]), better
            results.append(
                [settings.contrast_rejections(pair, id, n, paired, runs) for n in (12, 24)]
            )
        ours, plain = np.moveaxis(results, 2, 0)
        found.append(ours.max())
        row(name, f"{high} and {low}", *map(percents, [*ours, plain[0]]))
    print()
    require("Highest rate", max(found), most=MOST_FALSE)


def power(runs):
    heading("Power of the test on dₛ, with 12 / 24 listeners (%)", "Tables", *DESIGNS)
    found = []
    for name, files in MILLER_NICELY_PAIRS.items():
        pair = list(map(table, files))
        found.append(
            [
                [settings.contrast_rejections(pair, "d_s", n, paired, runs)[0] for n in (12, 24)]
                for paired in DESIGNS.values()
            ]
        )
        row(name, *map(percents, found[-1]))
    print()
    require("Power at 0 against −12 dB, paired, 24 listeners", found[0][0][1], 0.8)


def other_tests(runs):
    heading("False rejections elsewhere, by our test / the plain test (%)", "Case", *PATTERNS)
    populations, found = list(map(table, PATTERNS.values())), []
    for (symbol, id), (design, paired) in product(
        (("dₛ", "d_s"), ("T", "transmitted")), DESIGNS.items()
    ):
        found.append(
            [
                settings.contrast_rejections([p, p], id, 24, paired, runs, (10, 25))
                for p in populations
            ]
        )
        row(f"{symbol}, 10 against 25 trials, 24 listeners, {design}", *map(percents, found[-1]))
    for case, size in ("24 listeners", (24, 1)), ("12 listeners × 3", (12, 3)):
        found.append([settings.correlation_rejections(p, *size, runs) for p in populations])
        row(f"dₛ correlated with ε, {case}", *map(percents, found[-1]))
    print()
    require("Highest rate of ours", np.array(found)[..., 0].max(), most=MOST_FALSE)


PARTS = {part.__name__: part for part in (intervals, pools, deltas, tests, power, other_tests)}

if __name__ == "__main__":
    words = sys.argv[1:]
    runs = int(words.pop(0)) if words and words[0].isdigit() else 500
    for word in words or PARTS:
        PARTS[word](runs)
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)

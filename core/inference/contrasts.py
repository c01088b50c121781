"""`contrasts`: tests between conditions, with the listener (or speaker) as the unit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.errors import MisheardError
from misheard.core.inference import matching as thinning
from misheard.core.inference.ranks import Outcome, holm, rank_sum, signed_rank
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity, find_quantity
from misheard.core.measures.registry import Definition
from misheard.core.pools import check_factors, factors_of, listener_factor, pools_by
from misheard.core.study import DEFAULT_SEED, Study

_MOST_LEVELS = 50

# A matrix in which the measure is defined, and its value there.
type Scores = dict[str, tuple[ConfusionMatrix, float]]
# A test, and the medians of what was tested.
type _Tested = tuple[Outcome, tuple[float, float] | None]


@dataclass(frozen=True)
class Contrast:
    """Two conditions compared. The numbers are None when fewer than two listeners could be used."""

    levels: tuple[str, str]
    paired: bool
    # How many listeners were used in each condition, and how many were not.
    sizes: tuple[int, int]
    left_out: int
    matching: thinning.Matching = ""
    # Of the values that were tested, so after any matching.
    medians: tuple[float, float] | None = None
    statistic: float | None = None
    p: float | None = None
    p_adjusted: float | None = None
    # Positive when the first condition ranks higher.
    direction: float = 0.0
    # The smallest p that so few listeners could give.
    least_p: float = 1.0

    @property
    def n(self) -> int:
        return self.sizes[0] if self.paired else sum(self.sizes)


@dataclass(frozen=True)
class Contrasts:
    definition: Definition
    across: str
    # The factors that name the listeners. With none, each matrix is one.
    unit: tuple[str, ...]
    observed: bool
    pairs: tuple[Contrast, ...]
    # How many matrices have no level of `across`.
    without_level: int
    quantity: Quantity = field(compare=False)
    # Each condition's listeners together, by level.
    pools: Mapping[str, ConfusionMatrix] = field(compare=False, repr=False)
    seed: int


def contrasts(
    matrices: Iterable[ConfusionMatrix],
    measure: str | Quantity,
    across: str,
    unit: str | Sequence[str] = (),
    *,
    observed: bool = False,
    seed: int = DEFAULT_SEED,
) -> Contrasts:
    """Every pair of levels of `across`: Wilcoxon's test if listeners recur, else Mann–Whitney's.

    Measures that are biased in small samples are tested on matrices thinned to equal numbers of
    trials and, for d, of errors. `observed` gives the paper's plain test instead.
    """
    if isinstance(measure, str):
        measure = find_quantity(matrices if isinstance(matrices, Study) else Study(), measure)
    given = list(matrices)
    units = tuple(filter(None, [unit] if isinstance(unit, str) else unit))
    check_factors(given, [across, *units])
    if across in units:
        raise MisheardError(f"“{across}” can't name both the conditions and the listeners.")
    others = [factor for factor in factors_of(given) if factor != across]
    units = units or tuple(filter(None, [listener_factor(others)]))
    usable = [matrix for matrix in given if across in matrix.factors]
    levels = len({matrix.factors[across] for matrix in usable})
    if not 2 <= levels <= _MOST_LEVELS:
        raise MisheardError(
            f"A test needs from 2 to {_MOST_LEVELS} levels of “{across}”, but there are {levels:,}."
            if levels > 1
            else f"A test needs two levels of “{across}”, but there is only one."
        )
    pools = {pool.name: pool for pool in pools_by(usable, across, units)}
    conditions = [_Condition.of(pool, measure) for pool in pools.values()]
    pairs = [
        _contrast(*pair, measure, observed, seed)
        for pair in progress.tracked(list(combinations(conditions, 2)))
    ]
    adjusted = iter(holm(np.array([pair.p for pair in pairs if pair.p is not None])).tolist())
    family = (
        pair if pair.p is None else replace(pair, p_adjusted=next(adjusted)) for pair in pairs
    )
    return Contrasts(
        measure.definition,
        across,
        units,
        observed,
        tuple(family),
        len(given) - len(usable),
        measure,
        pools,
        seed,
    )


@dataclass(frozen=True)
class _Condition:
    level: str
    listeners: frozenset[str]
    scores: Scores

    @classmethod
    def of(cls, pool: ConfusionMatrix, quantity: Quantity) -> _Condition:
        names = [part.name or f"{pool.name}\n{index}" for index, part in enumerate(pool.parts)]
        found = zip(names, pool.parts, quantity.observe(pool.parts), strict=True)
        scores = {name: (part, value) for name, part, value in found if value is not None}
        return cls(pool.name, frozenset(names), scores)


def _contrast(
    first: _Condition, second: _Condition, quantity: Quantity, observed: bool, seed: int
) -> Contrast:
    shared = first.listeners & second.listeners
    # A stray listener who took part twice doesn't make two groups a paired design.
    paired = 2 * len(shared) >= min(len(first.listeners), len(second.listeners))
    names = [
        sorted(first.scores.keys() & second.scores.keys() if paired else own.scores.keys() - shared)
        for own in (first, second)
    ]
    left_out = len(first.listeners | second.listeners) - len({*names[0], *names[1]})
    sizes = len(names[0]), len(names[1])
    contrast = Contrast((first.level, second.level), paired, sizes, left_out)
    if min(sizes) < 2:
        return contrast

    scores = [first.scores[name] for name in names[0]], [second.scores[name] for name in names[1]]
    groups = [[matrix for matrix, _ in own] for own in scores]
    matching = "" if observed else thinning.matching_for(quantity, [*groups[0], *groups[1]])
    if not matching:
        values = [np.array([value for _, value in own]) for own in scores]
        outcome, medians = _test(values[0], values[1], paired)
    else:
        targets = thinning.within_listeners if paired else thinning.by_rank
        rng = np.random.default_rng(seed)
        thinned = thinning.matched_values(quantity, groups, matching, targets, rng)
        outcome, medians = _test_thinned(thinned, paired, quantity.definition.unit == "categories")
    return replace(contrast, matching=matching, medians=medians, **outcome._asdict())


def _test_thinned(thinned: Sequence[thinning.Thinned], paired: bool, logs: bool) -> _Tested:
    def middle(first: Floats, second: Floats) -> _Tested:
        # Averaging the thinnings before one test would bring the bias back.
        tests = [_test(*pair, paired, logs) for pair in zip(first, second, strict=True)]
        return sorted(tests, key=lambda test: test[0].p)[len(tests) // 2]

    # Small samples show only a part of the drift, so a difference must hold with and without it.
    plain, undone = middle(*(v for v, _ in thinned)), middle(*(v * drift for v, drift in thinned))
    if plain[0].direction * undone[0].direction < 0:
        return plain[0]._replace(p=1.0), plain[1]
    return max(plain, undone, key=lambda test: test[0].p)


def _test(first: Floats, second: Floats, paired: bool, logs: bool = False) -> _Tested:
    # Leaving trials out can take a listener's last error.
    kept = ~np.isnan(first), ~np.isnan(second)
    first, second = (
        (first[kept[0] & kept[1]], second[kept[0] & kept[1]])
        if paired
        else (first[kept[0]], second[kept[1]])
    )
    if not (first.size and second.size):
        return Outcome(1.0, 0.0, 0.0, 1.0), None
    medians = float(np.median(first)), float(np.median(second))
    if not paired:
        return rank_sum(first, second), medians
    return signed_rank(np.log(first / second) if logs else first - second), medians

"""Which measures, of which matrices, by which factors. What is not chosen gets a default."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from misheard.core.errors import MisheardError
from misheard.core.factors import level_key
from misheard.core.figure import ChartSpec, Option
from misheard.core.levels import level_numbers
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity, find_quantity, quantities
from misheard.core.measures.registry import MEASURES, Definition
from misheard.core.pools import Matrices, check_factors, grouped, listener_factor, summed
from misheard.core.progress import tracked
from misheard.core.study import Study
from misheard.core.text import counted, listed

DEFAULT_MEASURES = ("error_rate", "d_s")
OPTIONS = {
    "measures": f"ids of measures, with commas between (default {','.join(DEFAULT_MEASURES)})",
    "across": "the factor that names the conditions; empty for each matrix by itself",
    "split": "a second factor, whose levels are kept apart",
    "unit": "the factor that names the listeners or speakers",
    "without": "levels to leave out, as FACTOR=LEVEL with commas between",
    "observed": "true gives the paper's plain values and tests",
}

# Beyond this many levels, a factor is unlikely to be what the user wants kept apart.
_MOST_SPLITS = 6


@dataclass(frozen=True, eq=False)
class Analysis:
    # Those that pass the filter.
    matrices: Matrices
    quantities: tuple[Quantity, ...]
    # Factors, each "" if there is none. Without `across`, each matrix is a condition.
    across: str
    split: str
    unit: str
    observed: bool
    seed: int

    @cached_property
    def groups(self) -> Mapping[str, Mapping[str, Matrices]]:
        """By level of `split` ("" without one), then by condition. Numbers are in order."""
        usable = [matrix for matrix in self.matrices if self._is_placed(matrix)]
        found = {level: members for (level,), members in grouped(usable, [self.split]).items()}
        return {level: self._conditions(found[level]) for level in _in_order(list(found))}

    @cached_property
    def levels(self) -> list[str]:
        """The conditions."""
        found = list(dict.fromkeys(level for own in self.groups.values() for level in own))
        return _in_order(found) if self.across else found

    @cached_property
    def numbers(self) -> Mapping[str, float] | None:
        """Each condition's number, if the factor is numeric."""
        numbers = level_numbers(self.levels) if self.across else None
        return None if numbers is None else dict(zip(self.levels, numbers.tolist(), strict=True))

    @cached_property
    def pools(self) -> Mapping[str, Mapping[str, ConfusionMatrix]]:
        """Like `groups`, each summed, with its listeners as parts."""
        return {
            split: {level: self._pool(own[level], level) for level in tracked(list(own))}
            for split, own in self.groups.items()
        }

    @property
    def units(self) -> tuple[str, ...]:
        """The listeners' factor, unless they are what is being compared."""
        return (self.unit,) if self.unit not in ("", self.across, self.split) else ()

    @property
    def notes(self) -> list[str]:
        lacking = sum(not self._is_placed(matrix) for matrix in self.matrices)
        factors = " or ".join(f"“{factor}”" for factor in (self.across, self.split) if factor)
        left_out = f"Left out for having no {factors}: {counted(lacking, 'matrix', 'matrices')}."
        return [left_out] if lacking else []

    def _is_placed(self, matrix: ConfusionMatrix) -> bool:
        return all(factor in matrix.factors for factor in (self.across, self.split) if factor)

    def _conditions(self, matrices: Matrices) -> dict[str, Matrices]:
        if not self.across:
            return {matrix.name: (matrix,) for matrix in matrices}
        found = {level: members for (level,), members in grouped(matrices, [self.across]).items()}
        return {level: found[level] for level in _in_order(list(found))}

    def _pool(self, members: Matrices, level: str) -> ConfusionMatrix:
        return summed(members, level, self.unit) if self.across else members[0]


def analysis_of(study: Study, spec: ChartSpec) -> Analysis:
    """The spec's `OPTIONS` applied to the study."""
    options, given = spec.options, study.named(spec.matrices)
    across, split, unit = _chosen_factors(study, options)
    check_factors(given, filter(None, (across, split, str(options.get("unit", "")))))
    without = set(listed(options.get("without", ())))
    matrices = tuple(
        matrix
        for matrix in given
        if without.isdisjoint(level_key(*level) for level in matrix.factors.items())
    )
    ids = listed(options.get("measures", ())) or DEFAULT_MEASURES
    found = [find_quantity(study, id) for id in ids]
    chosen = _briefly_named(list({q.definition.id: q for q in found}.values()))
    observed = options.get("observed") in (True, "true")
    analysis = Analysis(matrices, chosen, across, split, unit, observed, study.seed)
    if not analysis.groups:
        raise MisheardError("No matrix is left to show. Leave fewer levels out.")
    return analysis


def settled_options(study: Study) -> dict[str, Option]:
    """The study's own analysis in full, less whatever it names that is no longer there."""
    kept = dict(study.analysis.options) if study.analysis else {}
    for option in ("across", "split", "unit"):
        if kept.get(option) not in ("", *study.factors):
            kept.pop(option, None)
    across, split, _ = _chosen_factors(study, kept)
    ids, without = listed(kept.get("measures", ())), listed(kept.get("without", ()))
    known = MEASURES if MEASURES.keys() >= set(ids) else quantities(study)
    levels = {level_key(f, level) for f, own in study.factors.items() for level in own}
    return {
        "observed": False,
        "rows": "conditions",
        **kept,
        "across": across,
        "split": split,
        "measures": tuple(id for id in ids if id in known) or DEFAULT_MEASURES,
        "without": tuple(key for key in without if key in levels),
    }


def _chosen_factors(study: Study, options: Mapping[str, Option]) -> tuple[str, str, str]:
    """`across`, `split` and `unit`: as in the options, or else the likeliest."""
    factors = study.factors
    unit = listener_factor(list(factors), str(options.get("unit") or study.unit))
    varied = [factor for factor, levels in factors.items() if len(levels) > 1 and factor != unit]
    # Speakers are a source of variation too, and so less likely to be the conditions.
    varied.sort(key=lambda factor: bool(listener_factor([factor])))
    across = str(options.get("across", next(iter(varied), "")))
    # Without listeners, matrices of one condition differ by design, and must not be pooled unasked.
    apart = [f for f in varied if f != across and len(factors[f]) <= _MOST_SPLITS and not unit]
    split = str(options.get("split", next(iter(apart), "")))
    return across, split if across and split != across else "", unit


def feature_set_key(record: Definition) -> str:
    """The set in an id such as `features:miller-nicely:voicing:relative`, or "" for other ids."""
    kind, _, rest = record.id.partition(":")
    return rest.rsplit(":", 2)[0] if kind == "features" else ""


def _briefly_named(chosen: Sequence[Quantity]) -> tuple[Quantity, ...]:
    """Features need not name their set in brackets when no other set is in view."""
    sets = [feature_set_key(quantity.definition) for quantity in chosen]
    if len(set(sets) - {""}) != 1:
        return tuple(chosen)
    symbols = (re.sub(r" \(.*\)$", "", q.definition.symbol) for q in chosen)
    return tuple(
        replace(quantity, definition=replace(quantity.definition, symbol=symbol))
        if key
        else quantity
        for quantity, key, symbol in zip(chosen, sets, symbols, strict=True)
    )


def _in_order(levels: Sequence[str]) -> list[str]:
    numbers = level_numbers(levels)
    return list(levels) if numbers is None else [levels[place] for place in numbers.argsort()]

"""Which matrices a report pools and compares, decided from the study's factors."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap

from misheard.core.analysis.choices import DEFAULT_MEASURES, settled_options
from misheard.core.errors import MisheardError
from misheard.core.factors import level_key, level_title
from misheard.core.figure import Option
from misheard.core.inference.pairs import MOST_MATRICES_TESTED
from misheard.core.matrix import ConfusionMatrix
from misheard.core.pools import listener_factor, pools_by, summed
from misheard.core.study import Study
from misheard.core.text import listed, unused_name


@dataclass(frozen=True)
class Plan:
    study: Study
    # The parts that are asked for by name. With none, it has all that apply.
    only: Collection[str] = ()
    # The paper's plain values and tests, with nothing drawn at random.
    observed: bool = False
    # For Word and LaTeX, which want a few narrow columns where a spreadsheet wants them all.
    for_print: bool = False

    def wants(self, part: str) -> bool:
        return not self.only or part in self.only

    @property
    def seed(self) -> int | None:
        return None if self.observed else self.study.seed

    @cached_property
    def unit(self) -> str:
        """The factor that names the listeners, or ""."""
        return listener_factor(list(self.study.factors), self.study.unit)

    @cached_property
    def choices(self) -> Mapping[str, Option]:
        """The Study panel's, if the user has made any there."""
        return settled_options(self.study) if self.study.analysis else {}

    @property
    def measures(self) -> tuple[str, ...]:
        """The ids of those that the Study panel shows."""
        return listed(self.choices.get("measures", DEFAULT_MEASURES))

    @property
    def without(self) -> tuple[str, ...]:
        """The levels that the user leaves out, such as listener=L3."""
        return listed(self.choices.get("without", ()))

    @cached_property
    def included(self) -> list[ConfusionMatrix]:
        """The matrices that are pooled and compared."""
        without = set(self.without)
        return [m for m in self.study if without.isdisjoint(starmap(level_key, m.factors.items()))]

    @cached_property
    def conditions(self) -> list[str]:
        """The factors to pool by. A few matrices with no listeners speak for themselves."""
        if not self.unit and len(self.study) <= MOST_MATRICES_TESTED:
            return []
        return [
            factor
            for factor, levels in Study(tuple(self.included)).factors.items()
            if factor != self.unit and 2 <= len(levels) <= MOST_MATRICES_TESTED
        ]

    @property
    def pools(self) -> Sequence[ConfusionMatrix]:
        """The study's own pools, and one for each level of a condition that has none."""
        return self._pooling[0]

    @property
    def remarks(self) -> Sequence[str]:
        """Why some pool could not be made."""
        return self._pooling[1]

    @property
    def subjects(self) -> Sequence[ConfusionMatrix]:
        """What the longer tables are about: the matrices if they are few, and the pools."""
        few = len(self.study) <= MOST_MATRICES_TESTED
        return [*(self.study if few else ()), *self.pools]

    @property
    def is_pooled(self) -> bool:
        """Whether the pools stand for the matrices, which are too many to print unasked."""
        has_design = bool(self.unit or self.conditions)
        return has_design and bool(self.pools) and len(self.study) > MOST_MATRICES_TESTED

    @cached_property
    def _pooling(self) -> tuple[list[ConfusionMatrix], list[str]]:
        study = self.study
        pools, remarks = study.summed_pools()
        for factor in self.conditions or [""] * (bool(self.unit) and len(self.included) > 1):
            try:
                pools += [
                    replace(made, name=unused_name(made.name, set(study.by_name)))
                    for made in self._pools_by(factor)
                    if not any(made.parts == pool.parts for pool in pools)
                ]
            except MisheardError as error:
                remarks.append(f"Nothing is pooled by “{factor or self.unit}”. {error}")
        return pools, remarks

    def _pools_by(self, factor: str) -> list[ConfusionMatrix]:
        if not factor:
            return [summed(tuple(self.included), "All pooled", self.unit)]
        pools = pools_by(self.included, factor, self.unit)
        if len(self.conditions) == 1:
            return [replace(pool, name=level_title(factor, pool.name)) for pool in pools]
        return [replace(pool, name=f"{factor}: {pool.name}") for pool in pools]

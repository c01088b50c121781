"""A study: everything in one `.misheard` file, as an immutable value."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, Self, overload, override

from misheard.core import limits
from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.figure import ChartSpec, Figure, Option
from misheard.core.matrix import ConfusionMatrix
from misheard.core.pools import Pool, summed
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.transcripts import Scoring
from misheard.core.text import clean_text, listing, unused_name

DEFAULT_SEED = 1

type Item = ConfusionMatrix | Pool | CostMatrix | FeatureSet | Scoring | Training | Figure

# The field that keeps each kind of item, and what an unnamed one is called.
_SHELVES: dict[type, tuple[str, str]] = {
    ConfusionMatrix: ("matrices", "Matrix"),
    Pool: ("pools", "Pool"),
    CostMatrix: ("costs", "Costs"),
    FeatureSet: ("feature_sets", "Features"),
    Scoring: ("scorings", "Transcripts"),
    Training: ("trainings", "Tokens"),
    Figure: ("figures", "Figure"),
}
# The option of a chart that names an item of each kind.
_OPTIONS: dict[type, str] = {CostMatrix: "costs", FeatureSet: "features", Training: "tokens"}


@dataclass(frozen=True)
class Study(Sequence[ConfusionMatrix]):
    """A sequence of matrices, with what was built on them.

    Items refer to each other by name, so names are unique within a kind; matrices and pools count
    as one kind. Every change returns a new study that shares the unchanged items.
    """

    matrices: tuple[ConfusionMatrix, ...] = ()
    pools: tuple[Pool, ...] = ()
    costs: tuple[CostMatrix, ...] = ()
    feature_sets: tuple[FeatureSet, ...] = ()
    scorings: tuple[Scoring, ...] = ()
    trainings: tuple[Training, ...] = ()
    figures: tuple[Figure, ...] = ()
    # Seeds every random draw, so that the same data give the same figures everywhere.
    seed: int = DEFAULT_SEED
    # The factor that names the listeners (or speakers), if the user has said which.
    unit: str = ""
    # How comparisons weight the matrices that they pool.
    weights: Literal["equal", "trials"] = "equal"
    # What the Study panel shows.
    analysis: ChartSpec | None = None

    @override
    def __len__(self) -> int:
        return len(self.matrices)

    @override
    def __iter__(self) -> Iterator[ConfusionMatrix]:
        return iter(self.matrices)

    @overload
    def __getitem__(self, key: int | str) -> ConfusionMatrix: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[ConfusionMatrix]: ...
    @override
    def __getitem__(self, key: int | str | slice) -> ConfusionMatrix | Sequence[ConfusionMatrix]:
        """A matrix by position, or a matrix or pool by name."""
        if not isinstance(key, str):
            return self.matrices[key]
        found = self.by_name.get(key)
        if found is None:
            raise MisheardError(f"The study has no matrix called “{key}”.")
        if isinstance(found, Pool):
            return summed(found.sources(self.matrices), key, self.unit)
        return found

    @cached_property
    def by_name(self) -> Mapping[str, ConfusionMatrix | Pool]:
        items: tuple[ConfusionMatrix | Pool, ...] = (*self.matrices, *self.pools)
        return {item.name: item for item in items}

    @cached_property
    def factors(self) -> Mapping[str, tuple[str, ...]]:
        """Each factor's levels, both in order of first appearance."""
        levels: dict[str, dict[str, None]] = {}
        for matrix in self.matrices:
            for factor, level in matrix.factors.items():
                levels.setdefault(factor, {})[level] = None
        return {factor: tuple(found) for factor, found in levels.items()}

    def named(self, names: Sequence[str]) -> list[ConfusionMatrix]:
        """These matrices or pools; every matrix if none is named."""
        return [self[name] for name in names] if names else list(self.matrices)

    def summed_pools(self) -> tuple[list[ConfusionMatrix], list[str]]:
        """The pools that can be made, and a sentence on each that can't."""
        pools, remarks = [], []
        for pool in self.pools:
            try:
                pools.append(self[pool.name])
            except MisheardError as error:
                remarks.append(f"The pool “{pool.name}” is left out. {error}")
        return pools, remarks

    def items[ItemT: Item](self, kind: type[ItemT]) -> tuple[ItemT, ...]:
        items: tuple[ItemT, ...] = getattr(self, _SHELVES[kind][0])
        return items

    def find[ItemT: Item](self, kind: type[ItemT], name: str) -> ItemT | None:
        return next((item for item in self.items(kind) if item.name == name), None)

    def require[ItemT: Item](self, kind: type[ItemT], name: Option = "") -> ItemT:
        """The item that a chart or command names; with no name, the first of its kind."""
        items, what = self.items(kind), _SHELVES[kind][1].lower()
        found = self.find(kind, str(name)) if name else next(iter(items), None)
        if found is None:
            called = f" called “{name}”" if name else ""
            others = f" It has {listing(f'“{item.name}”' for item in items)}." if items else ""
            raise MisheardError(f"The study has no {what}{called}.{others}")
        return found

    def add(self, *items: Item) -> Self:
        """The items at the end, each under a name that is still free."""
        study = self
        for kind, alike in _by_kind(items).items():
            taken = study._names(kind)
            added = []
            for item in alike:
                name = unused_name(clean_text(item.name) or _SHELVES[kind][1], taken)
                taken.add(name)
                added.append(item if name == item.name else replace(item, name=name))
            study = study._with(kind, (*study.items(kind), *added))
        return study._within_limits()

    def join(self, other: Study) -> Self:
        """With the other study's items too, renamed where names clash."""
        if self == Study():
            return replace(self, **{name: getattr(other, name) for name in self.__match_args__})
        for kind in _SHELVES:
            ours = self._names(kind)
            theirs: tuple[Item, ...] = other.items(kind)
            for item in (item for item in theirs if item.name in ours):
                other = other.rename(item, unused_name(item.name, ours | other._names(kind)))
        return self.add(*chain.from_iterable(map(other.items, _SHELVES)))

    def update(self, *items: Item) -> Self:
        """Each item in the place of the one that has its name."""
        study = self
        for kind, alike in _by_kind(items).items():
            new = {item.name: item for item in alike}
            study = study._with(kind, (new.get(old.name, old) for old in study.items(kind)))
        return study._within_limits()

    def rename(self, item: Item, name: str) -> Self:
        """The item under another name, in whatever refers to it too."""
        kind, old, new = type(item), item.name, clean_text(name)
        if not new:
            raise MisheardError("A name can't be empty.")
        if new != old and new in self._names(kind):
            raise MisheardError(f"The name “{new}” is already in use. Choose another.")
        renamed = (replace(it, name=new) if it.name == old else it for it in self.items(kind))
        study = self._with(kind, renamed)
        return study._redirected(kind, old, new)

    def remove(self, *items: Item) -> Self:
        """Without the items. Pools lose those members; a figure that needs one will say so.

        Training goes back to uniform costs.
        """
        study = self
        for kind, alike in _by_kind(items).items():
            doomed = {item.name for item in alike}
            study = study._with(kind, (it for it in study.items(kind) if it.name not in doomed))
        pools = []
        for pool in study.pools:
            members = tuple(name for name in pool.members if name in study.by_name)
            if members or not pool.members:
                pools.append(replace(pool, members=members))
        costs = study._names(CostMatrix)
        trainings = (t if t.costs in costs else replace(t, costs="") for t in study.trainings)
        return replace(study, pools=tuple(pools), trainings=tuple(trainings))

    def move(self, names: Collection[str], to: int) -> Self:
        """These matrices together, with the first of them ending up at position `to`."""
        moved = [matrix for matrix in self.matrices if matrix.name in names]
        others = [matrix for matrix in self.matrices if matrix.name not in names]
        place = max(to, 0)
        return replace(self, matrices=(*others[:place], *moved, *others[place:]))

    def _names(self, kind: type[Item]) -> set[str]:
        if kind in (ConfusionMatrix, Pool):
            return set(self.by_name)
        return {item.name for item in self.items(kind)}

    def _with(self, kind: type[Item], items: Iterable[Item]) -> Self:
        shelf: dict[str, Any] = {_SHELVES[kind][0]: tuple(items)}
        return replace(self, **shelf)

    def _redirected(self, kind: type[Item], old: str, new: str) -> Self:
        study = self
        if kind in (ConfusionMatrix, Pool):
            pools = (replace(pool, members=_swapped(pool.members, old, new)) for pool in self.pools)
            study = self._with(Pool, pools)
        elif kind is CostMatrix:
            study = self.update(*(replace(t, costs=new) for t in self.trainings if t.costs == old))
        figures = (
            replace(f, charts=tuple(_redirected_chart(c, kind, old, new) for c in f.charts))
            for f in self.figures
        )
        analysis = self.analysis and _redirected_chart(self.analysis, kind, old, new)
        return replace(study, figures=tuple(figures), analysis=analysis)

    def _within_limits(self) -> Self:
        limits.MATRICES.check(len(self.matrices))
        limits.CELLS.check(sum(matrix.counts.size for matrix in self.matrices))
        return self


def quantity_id(item: CostMatrix | FeatureSet, what: str) -> str:
    """The id of a number that this item defines, in a form that follows the item's renaming."""
    return f"{_OPTIONS[type(item)]}:{item.name}:{what}"


def _redirected_chart(chart: ChartSpec, kind: type[Item], old: str, new: str) -> ChartSpec:
    if kind in (ConfusionMatrix, Pool):
        return replace(chart, matrices=_swapped(chart.matrices, old, new))
    if kind not in _OPTIONS:
        return chart
    naming = _OPTIONS[kind]

    def follow(option: str, text: str) -> str:
        if text.startswith(prefix := f"{naming}:{old}:"):
            return f"{naming}:{new}:{text.removeprefix(prefix)}"
        return new if (option, text) == (naming, old) else text

    options = dict(chart.options)
    for option, value in options.items():
        if isinstance(value, str):
            options[option] = follow(option, value)
        elif isinstance(value, tuple):
            options[option] = tuple(follow(option, text) for text in value)
    return replace(chart, options=options)


def _swapped(names: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if name == old else name for name in names)


def _by_kind(items: Iterable[Item]) -> dict[type[Item], list[Item]]:
    kinds: dict[type[Item], list[Item]] = {}
    for item in items:
        kinds.setdefault(type(item), []).append(item)
    return kinds

"""The kinds of chart, by the name that figures and `misheard figure` know them by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from misheard.core.charts.model import Chart
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.study import Study

# Each of these modules lists its charts in `KINDS`. They load only as far as is needed.
_MODULES = ("matrices", "comparisons", "studies", "features", "maps", "costs", "training")


@dataclass(frozen=True)
class ChartKind:
    id: str
    title: str
    # One chart for each panel. Raises MisheardError to say what it needs.
    build: Callable[[Study, ChartSpec], Sequence[Chart]]
    # Each option that it reads from the spec, with a line of help.
    options: Mapping[str, str] = field(default_factory=dict)


def all_kinds() -> list[ChartKind]:
    return [kind for module in _MODULES for kind in _kinds_in(module)]


def kind_of(id: str) -> ChartKind:
    for module in _MODULES:
        for kind in _kinds_in(module):
            if kind.id == id:
                return kind
    known = ", ".join(kind.id for kind in all_kinds())
    raise MisheardError(f"There is no chart called “{id}”. There are: {known}.")


def build(study: Study, spec: ChartSpec) -> Sequence[Chart]:
    return kind_of(spec.kind).build(study, spec)


@cache
def _kinds_in(module: str) -> Sequence[ChartKind]:
    kinds: Sequence[ChartKind] = import_module(f"misheard.core.charts.{module}").KINDS
    return kinds

"""The kinds of chart, by the name that figures and `misheard figure` know them by."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from misheard.core.charts.model import Chart
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.pools import pools_by
from misheard.core.study import Study

# Each of these modules lists its charts in `KINDS`. They load only as far as is needed.
_MODULES = ("matrices", "comparisons", "studies", "features", "maps", "costs", "training")

# For the kinds that use `shown_matrices`.
MOST_PANELS = 24
ACROSS_HELP = "Pool the matrices at each level of this factor."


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


def shown_matrices(study: Study, spec: ChartSpec, most: float = math.inf) -> list[ConfusionMatrix]:
    """Those that the chart names or, with the option `across`, their pools at each level."""
    matrices, across = study.named(spec.matrices), str(spec.options.get("across", ""))
    if across:
        matrices = pools_by(matrices, across, study.unit)
    if not matrices:
        raise MisheardError("There is no matrix to show.")
    if len(matrices) > most:
        raise MisheardError(
            f"This chart has room for {most} matrices, not {len(matrices):,}. Choose fewer, or "
            "pool them by a factor."
        )
    return matrices


@cache
def _kinds_in(module: str) -> Sequence[ChartKind]:
    kinds: Sequence[ChartKind] = import_module(f"misheard.core.charts.{module}").KINDS
    return kinds

"""Every number that a study can tabulate, chart and test, whatever it is computed from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES, Definition
from misheard.core.study import Study

# Functions from a study to the quantities that its cost matrices or feature sets define.
_PROVIDERS = (
    "misheard.core.costs.empirical:cost_quantities",
    "misheard.core.features.transmission:feature_quantities",
)


class Estimate(NamedTuple):
    """An estimate of the true value, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Quantity:
    definition: Definition
    # The observed value of each matrix; None where it is undefined.
    observe: Callable[[Sequence[ConfusionMatrix]], Sequence[float | None]]
    # From a matrix and a seed, taking trials as independent. The measures of the registry leave
    # this out: `inference` estimates them all together.
    estimate: Callable[[ConfusionMatrix, int], Estimate | None] | None = None
    # The most that it can be in a matrix, if not 1 for a fraction and unbounded otherwise.
    ceiling: Callable[[ConfusionMatrix], float] | None = None
    # Quantities of one family share a panel of a chart, each under its own label.
    family: str = ""
    label: str = ""


def quantities(study: Study) -> dict[str, Quantity]:
    """By id: the registry's measures, then the costs and features of this study."""
    return {quantity.definition.id: quantity for quantity in _all_quantities(study)}


def find_quantity(study: Study, id: str) -> Quantity:
    """By id, or by the end of its id (such as `mean_cost`) when only one has that."""
    if id in MEASURES:
        return _measure_quantity(id)
    known = quantities(study)
    found = [id] if id in known else [other for other in known if other.endswith(f":{id}")]
    if len(found) != 1:
        problem = "Several measures are" if found else "There is no measure"
        raise MisheardError(f"{problem} called “{id}”. Choose from: {', '.join(found or known)}.")
    return known[found[0]]


def _measure_quantity(id: str) -> Quantity:
    return Quantity(MEASURES[id], partial(_observe, id))


def _all_quantities(study: Study) -> Iterator[Quantity]:
    yield from map(_measure_quantity, MEASURES)
    for provider in _PROVIDERS:
        yield from resolve_name(provider)(study)


def _observe(id: str, matrices: Sequence[ConfusionMatrix]) -> list[float | None]:
    return [result[id] for result in measure(matrices)]

"""Misheard's Python interface. `docs/python.md` describes it.

Names load when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from misheard.core.errors import MisheardError as MisheardError
    from misheard.core.matrix import ConfusionMatrix as ConfusionMatrix
    from misheard.core.measures.comparing import compare as compare
    from misheard.core.measures.measuring import measure as measure
    from misheard.core.study import Study as Study

__version__ = "0.1.0"

_HOMES = {
    "ConfusionMatrix": "matrix",
    "CostMatrix": "cost_matrix",
    "FeatureSet": "feature_set",
    "MisheardError": "errors",
    "Study": "study",
    "breakdown": "measures.breakdown",
    "chance": "inference.chance",
    "compare": "measures.comparing",
    "estimate": "inference.estimates",
    "measure": "measures.measuring",
    "read": "formats.reading",
    "write": "formats.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

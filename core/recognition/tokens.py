"""A table of tokens with measurements, and how to train on it, as the study keeps them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args, override

from misheard.core.errors import MisheardError

Covariance = Literal["diagonal", "full", "blended"]


@dataclass(frozen=True)
class Training:
    """The table's cells as text, column by column, with the user's choices."""

    name: str
    columns: Mapping[str, tuple[str, ...]]
    label: str = ""
    using: tuple[str, ...] = ()
    # The column that folds never split. Without one, each class is dealt out among the folds.
    speaker: str = ""
    log: bool = False
    # Whether each speaker's measurements become z-scores (Lobanov).
    normalise: bool = False
    covariance: Covariance = "diagonal"
    # The name of one of the study's cost matrices. Without one, every error costs 1.
    costs: str = ""

    def __post_init__(self) -> None:
        if len({len(cells) for cells in self.columns.values()}) != 1:
            raise MisheardError("A table of tokens needs columns of one length.")
        if self.covariance not in get_args(Covariance):
            raise MisheardError("The covariance must be diagonal, full or blended.")
        object.__setattr__(self, "using", tuple(self.using))

    @override
    def __hash__(self) -> int:
        return hash((self.label, self.using, self.speaker, self.covariance))

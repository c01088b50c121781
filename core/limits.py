"""The sizes beyond which input is refused, before the memory is taken."""

from dataclasses import dataclass

from misheard.core.errors import MisheardError


@dataclass(frozen=True)
class Limit:
    most: int
    what: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise MisheardError(f"That is more than the limit of {self.most:,} {self.what}.")


LABELS = Limit(2_000, "labels on each side of a matrix")
MATRICES = Limit(10_000, "matrices in a study")
CELLS = Limit(50_000_000, "cells in a study")
TRIALS = Limit(10_000_000, "rows of trials")
FILE_BYTES = Limit(500_000_000, "bytes (500 MB) in a file, once unpacked")
# Up to here a float holds every whole number exactly.
COUNT = Limit(10**15, "in one cell")

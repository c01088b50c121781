"""Filtering and grouping by factors, and pools: sums of matrices that follow their sources."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from misheard.core.alignment import align
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.shares import whole_of
from misheard.core.text import listing

type Matrices = tuple[ConfusionMatrix, ...]
type Levels = tuple[str, ...]

# What experimenters call the people in a study, listeners before speakers.
_UNIT_NAMES = (
    r"listener|subj(ect)?|sub|participant|observer|respondent|patient|pp|ppn|pid",
    r"speaker|talker",
)


@dataclass(frozen=True)
class Pool:
    """The named `members` or, if there are none, every matrix with the factor levels in `where`."""

    name: str
    members: tuple[str, ...] = ()
    where: dict[str, str] = field(default_factory=dict)

    def sources(self, matrices: Sequence[ConfusionMatrix]) -> Matrices:
        if self.members:
            names = set(self.members)
            return tuple(matrix for matrix in matrices if matrix.name in names)
        return tuple(matrix for matrix in matrices if has_levels(matrix, self.where))


def has_levels(matrix: ConfusionMatrix, levels: Mapping[str, str]) -> bool:
    return all(matrix.factors.get(factor) == level for factor, level in levels.items())


def factors_of(matrices: Iterable[ConfusionMatrix]) -> list[str]:
    return list(dict.fromkeys(factor for matrix in matrices for factor in matrix.factors))


def check_factors(matrices: Iterable[ConfusionMatrix], wanted: Iterable[str]) -> None:
    known = factors_of(matrices)
    for factor in wanted:
        if factor not in known:
            others = f"The factors are {listing(known)}." if known else "They have no factors."
            raise MisheardError(f"The matrices have no factor called “{factor}”. {others}")


def listener_factor(factors: Sequence[str], chosen: str = "") -> str:
    """The factor that names the listeners (or speakers): the chosen one, or one so called."""
    if chosen in factors:
        return chosen
    called = (
        factor
        for names in _UNIT_NAMES
        for factor in factors
        if re.fullmatch(rf"({names})s?[ _.-]?(id|nr|no|number|code|name)?", factor, re.IGNORECASE)
    )
    return next(called, "")


def grouped(matrices: Iterable[ConfusionMatrix], by: Sequence[str]) -> dict[Levels, Matrices]:
    """The matrices by their levels, in order of first appearance. A missing level is ""."""
    groups: dict[Levels, list[ConfusionMatrix]] = {}
    for matrix in matrices:
        levels = tuple(matrix.factors.get(factor, "") for factor in by)
        groups.setdefault(levels, []).append(matrix)
    return {levels: tuple(members) for levels, members in groups.items()}


def pools_by(
    matrices: Sequence[ConfusionMatrix], across: str, unit: str | Sequence[str] = ""
) -> list[ConfusionMatrix]:
    """A pool for each level of the factor, named by the level, with the listeners as parts."""
    units = unit if isinstance(unit, str) else tuple(unit)
    check_factors(matrices, [across, *(() if isinstance(units, str) else units)])
    return [
        summed(members, level or f"no {across}", units)
        for (level,), members in grouped(matrices, [across]).items()
    ]


@lru_cache(maxsize=256)
def summed(matrices: Matrices, name: str, unit: str | Levels = "") -> ConfusionMatrix:
    """The matrices' counts added up by label.

    The result's `parts` are its listeners, each under its own name: one for each level of the
    `unit` factors (see `listener_factor`), and one for each matrix that names no listener.
    """
    if not matrices:
        raise MisheardError(f"No matrix in the study belongs to the pool “{name}”.")
    if len({matrix.is_shares for matrix in matrices}) > 1:
        raise MisheardError(
            f"The pool “{name}” mixes counts with percentages. Give the trials per row first."
        )
    if isinstance(unit, str) or not unit:
        unit = (listener_factor(factors_of(matrices), "".join(unit)),)
    parts: list[ConfusionMatrix] = []
    for levels, members in grouped(matrices, unit).items():
        parts += [_listener(members, ", ".join(levels))] if all(levels) else members
    return replace(_added(matrices, name), parts=tuple(parts))


def _added(matrices: Matrices, name: str) -> ConfusionMatrix:
    aligned = align(matrices)
    counts = aligned.counts
    if matrices[0].is_shares:
        # Percentages would outweigh proportions a hundred times.
        wholes = np.array(list(map(whole_of, matrices)))
        counts = counts * (wholes.max() / wholes)[:, np.newaxis, np.newaxis]
    return aligned.combined(counts.sum(axis=0), name)


# After an edit, only the listener who was edited is made again.
@lru_cache(maxsize=4096)
def _listener(matrices: Matrices, name: str) -> ConfusionMatrix:
    return replace(matrices[0], name=name) if len(matrices) == 1 else _added(matrices, name)

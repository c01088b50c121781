"""Figures as the study keeps them: recipes that are drawn afresh from the data."""

from dataclasses import dataclass, field

Option = str | float | bool | tuple[str, ...]


@dataclass(frozen=True)
class ChartSpec:
    """One chart: a kind from `charts.kinds`, the matrices or pools it shows, and its choices.

    With no matrices named, it shows all that the study has.
    """

    kind: str
    matrices: tuple[str, ...] = ()
    options: dict[str, Option] = field(default_factory=dict)


@dataclass(frozen=True)
class FigureStyle:
    width_mm: float = 85.0


@dataclass(frozen=True)
class Figure:
    name: str
    charts: tuple[ChartSpec, ...]
    style: FigureStyle = FigureStyle()

"""Figures as the study keeps them: recipes that are drawn afresh from the data."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Literal, Self

from misheard.core.errors import MisheardError
from misheard.core.numbers import show

type Option = str | float | bool | tuple[str, ...]
PaletteName = Literal["colour", "greyscale"]
LegendPlace = Literal["below", "right", "none"]
CellNumbers = Literal["counts", "percentages", "none"]

FORMATS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".tif": "TIFF"}
JOURNAL_WIDTHS = {
    80.0: "Interspeech, ICPhS: one column",
    85.0: "AIP: one column",
    86.5: "JASA: one column",
    90.0: "Elsevier: one column",
    170.0: "Interspeech, ICPhS, AIP: two columns",
    190.0: "Elsevier: two columns",
}
# What a journal's page holds.
PAGE_HEIGHT_MM = 235
SIDE_MM = (30, 1000)
FONT_SIZES = (5, 36)
DOTS_PER_INCH = (72, 2400)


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
    """How a figure looks. None, and empty text, leave the choice to the charts."""

    width_mm: float = 85.0
    height_mm: float | None = None
    # Panels in each row.
    columns: int | None = None
    font: str = "Charis SIL"
    font_size: float = 8.0
    palette: PaletteName = "colour"
    legend: LegendPlace = "below"

    title: str = ""
    titled_panels: bool = True
    lettered_panels: bool = True
    # Pairs of a name from `panel_names` and the title that replaces the panel's own.
    panel_titles: tuple[tuple[str, str], ...] = ()
    x_title: str = ""
    y_title: str = ""

    # Limits are in the units that the axis shows: 50 on an axis of percentages is 50%.
    x_min: float | None = None
    x_max: float | None = None
    y_min: float | None = None
    y_max: float | None = None
    # The value that gets the strongest shade, or the largest bubble.
    shade_max: float | None = None
    shared_scales: bool = True

    cell_numbers: CellNumbers = "counts"
    blank_zeros: bool = True
    totals: bool = False
    group_lines: bool = True
    # Correct cells are shaded on a scale of their own.
    correct_apart: bool = True

    def check(self) -> None:
        """Checked when drawn, so that a study with a bad figure still opens."""
        _check_within("width", self.width_mm, SIDE_MM, "mm")
        _check_within("height", self.height_mm, SIDE_MM, "mm")
        _check_within("font size", self.font_size, FONT_SIZES, "pt")
        if self.columns is not None and self.columns < 1:
            raise MisheardError("A row needs at least one panel.")
        limits = (self.x_min, self.x_max, self.y_min, self.y_max, self.shade_max)
        if not all(limit is None or math.isfinite(limit) for limit in limits):
            raise MisheardError("The limits of a scale must be numbers.")
        if self.shade_max is not None and self.shade_max <= 0:
            raise MisheardError("The top of the shading scale must be above zero.")


@dataclass(frozen=True)
class Export:
    """How a figure is written, and where it last went."""

    ending: str = ".pdf"
    # For PNG and TIFF.
    dpi: int = 600
    # For SVG: editable text, which needs the font wherever the file is opened.
    live_text: bool = False
    path: str = ""

    def check(self) -> None:
        _check_within("resolution", self.dpi, DOTS_PER_INCH, "dpi")

    def to(self, path: Path) -> Self:
        """To this file, in the format that its name ends in."""
        ending = path.suffix.lower().replace(".tiff", ".tif")
        if ending not in FORMATS:
            raise MisheardError(
                f"“{path.name}” does not end in a format for figures. Use .pdf, .svg, .png or .tif."
            )
        self.check()
        return replace(self, ending=ending, path=str(path.absolute()))


@dataclass(frozen=True)
class Figure:
    name: str
    charts: tuple[ChartSpec, ...]
    style: FigureStyle = FigureStyle()
    export: Export = Export()
    in_report: bool = True


def into_folder(
    figures: Sequence[Figure], folder: Path, ending: str = "", spared: Collection[Path] = ()
) -> list[Figure]:
    """Each bound for a file named after it, other than the `spared` ones.

    With no ending given, each keeps its own format.
    """
    # Windows and macOS ignore case in file names.
    placed, taken = [], {path.name.casefold() for path in spared}
    for figure in figures:
        stem = re.sub(r'[\\/:*?"<>|]', "-", figure.name)[:80].strip(". ") or "Figure"
        stems = chain([stem], (f"{stem} ({number})" for number in count(2)))
        names = (f"{stem}{ending or figure.export.ending}" for stem in stems)
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        placed.append(replace(figure, export=figure.export.to(folder / name)))
    return placed


def _check_within(what: str, value: float | None, span: tuple[int, int], unit: str) -> None:
    if value is not None and not span[0] <= value <= span[1]:
        raise MisheardError(
            f"The {what} must be from {span[0]} to {span[1]} {unit}, not {show(value, 'count')}."
        )

"""A study's figures, drawn and written. All of it works on any thread, and with no display."""

import math
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from misheard.core import progress
from misheard.core.charts.kinds import build
from misheard.core.charts.model import Chart
from misheard.core.errors import MisheardError
from misheard.core.figure import PAGE_HEIGHT_MM, SIDE_MM, ChartSpec, Export, Figure, FigureStyle
from misheard.core.formats.atomic import write_atomically
from misheard.core.study import Study
from misheard.gui.charts.drawing import POINTS_PER_MM, Shortfall
from misheard.gui.charts.files import encode
from misheard.gui.charts.look import Look
from misheard.gui.charts.page import Page, lay_out
from misheard.gui.charts.panel_grid import TooSmallError
from misheard.gui.fonts import is_installed

# A width at which numbers are merely smaller does not yet cure the smallness.
_WORSE = {
    Shortfall.SMALL_NUMBERS: {Shortfall.NO_NUMBERS},
    Shortfall.SMALL_LABELS: {Shortfall.FEWER_LABELS},
}


def start_qt() -> None:
    """Fonts need a Qt application. Before drawing on a worker, call this on the main thread."""
    if QApplication.instance() is None:
        # Offscreen, Qt would not find the system's fonts on Windows and macOS.
        if sys.platform not in ("win32", "darwin"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([])


def charts_of(study: Study, specs: Sequence[ChartSpec]) -> list[Chart]:
    return [chart for spec in progress.tracked(specs) for chart in build(study, spec)]


def draw(charts: Sequence[Chart], style: FigureStyle) -> Page:
    style.check()
    start_qt()
    return lay_out(charts, Look(style))


def figure_png(study: Study, figure: Figure, dpi: int = 600) -> bytes:
    page = draw(charts_of(study, figure.charts), figure.style)
    return encode(page, figure.name, Export(".png", dpi))


def write_figure(study: Study, figure: Figure, path: str | os.PathLike[str]) -> list[str]:
    """In the format that the path ends in. Returns notes on whatever did not fit."""
    export = figure.export.to(Path(path))
    charts = charts_of(study, figure.charts)
    page = draw(charts, figure.style)
    write_atomically(path, encode(page, figure.name, export))
    return notes_on(page, charts)


def write_figures(study: Study, figures: Sequence[Figure]) -> list[str]:
    """Each to its `export.path`. One that can't be written doesn't stop the others."""
    notes, failures = [], []
    for figure in progress.tracked(figures):
        try:
            notes += [
                f"{figure.name}: {n}" for n in write_figure(study, figure, figure.export.path)
            ]
        except MisheardError as error:
            failures.append(f"“{figure.name}” was not exported. {error}")
    if failures:
        others = ["The other figures were exported."] * (len(failures) < len(figures))
        raise MisheardError("\n".join([*failures, *others]))
    return notes


def notes_on(page: Page, charts: Sequence[Chart]) -> list[str]:
    """What had to give way, each with the width at which it need not."""
    style, found = page.look.style, page.drawing.shortfalls
    notes = []
    for shortfall in Shortfall:
        if shortfall in found and not found & _WORSE.get(shortfall, set()):
            width = None if shortfall is Shortfall.BLOCKS else _width_for(shortfall, charts, style)
            cure = "" if style.height_mm is None else " The figure needs to be taller."
            notes.append(shortfall.value + (f" They need {width} mm of width." if width else cure))
    if style.height_mm is None and page.height > PAGE_HEIGHT_MM * POINTS_PER_MM:
        notes.append(f"At {page.height / POINTS_PER_MM:.0f} mm it is taller than a journal's page.")
    if not is_installed(style.font):
        notes.append(f"The font “{style.font}” is not on this computer, so Charis SIL is used.")
    return notes


def _width_for(shortfall: Shortfall, charts: Sequence[Chart], style: FigureStyle) -> int | None:
    """Found by trying, so that the width given is one that works."""
    unwanted = {shortfall, *_WORSE.get(shortfall, ())}

    def works(width: int) -> bool:
        try:
            page = lay_out(charts, Look(replace(style, width_mm=width)))
        except TooSmallError:
            return False
        return not page.drawing.shortfalls & unwanted

    low = high = math.floor(style.width_mm)
    while not works(high := min(math.ceil(1.3 * high), SIDE_MM[1])):
        if high == SIDE_MM[1]:
            return None
        low = high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high

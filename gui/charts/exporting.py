"""Copying and exporting figures from the window."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from misheard.core.charts.comparisons import comparable_numbers
from misheard.core.charts.kinds import build, kind_of
from misheard.core.charts.matrices import one_for_each_panel
from misheard.core.charts.model import Chart
from misheard.core.figure import FORMATS, ChartSpec, Export, Figure, FigureStyle, into_folder
from misheard.core.study import Study
from misheard.core.text import compact, counted, listing
from misheard.gui import settings
from misheard.gui.charts.export_dialog import ExportDialog
from misheard.gui.charts.figures import charts_of, draw, write_figure, write_figures
from misheard.gui.charts.files import bitmap, encode
from misheard.gui.document import Document
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.acts import window_of
from misheard.gui.widgets.files import ask_folder, ask_save_path

_HABITS, _WRITTEN = "figures/habits", "figures/written"
_MOST_WRITTEN = 1000
_CLIPBOARD_DPI = 400


def new_figure(spec: ChartSpec, charts: Sequence[Chart] = ()) -> Figure:
    """In the size, type, palette and format of the user's last export."""
    try:
        style, export = msgspec.json.decode(
            settings.recall(_HABITS), type=tuple[FigureStyle, Export]
        )
    except msgspec.DecodeError:
        style, export = FigureStyle(), Export()
    name = kind_of(spec.kind).title.removesuffix(" of each matrix")
    if len(spec.matrices) in (1, 2):
        name += f" ({listing(spec.matrices)})"
    style = replace(style, cell_numbers=comparable_numbers(charts))
    return Figure(compact(name), one_for_each_panel(spec), style, export)


def figure_of(study: Study, spec: ChartSpec) -> Figure:
    """Like `new_figure`, for a chart that is not in view. Only heatmaps are quick to build."""
    is_of_each = one_for_each_panel(spec) != (spec,)
    return new_figure(spec, build(study, spec) if is_of_each else ())


def own_path(figure: Figure) -> Path | None:
    """Where it was last exported, if by this user: someone else's study must not replace files."""
    path = figure.export.path
    is_ours = path and path in settings.recall(_WRITTEN).split("\n")
    return Path(path) if is_ours and Path(path).parent.is_dir() else None


def _remember(figures: Sequence[Figure]) -> None:
    style, export = figures[-1].style, replace(figures[-1].export, path="")
    habits = FigureStyle(
        style.width_mm, font=style.font, font_size=style.font_size, palette=style.palette
    )
    settings.remember(_HABITS, msgspec.json.encode((habits, export)).decode())
    paths = [*(figure.export.path for figure in figures), *settings.recall(_WRITTEN).split("\n")]
    settings.remember(_WRITTEN, "\n".join(list(dict.fromkeys(paths))[:_MOST_WRITTEN]))


def copy_figure(parent: QWidget, document: Document, figure: Figure) -> None:
    """As a bitmap that knows its size, and as SVG for the programs that take it."""
    study = document.study
    page = wait_for(parent, "Drawing", lambda: draw(charts_of(study, figure.charts), figure.style))
    data = QMimeData()
    data.setImageData(bitmap(page, _CLIPBOARD_DPI))
    data.setData("image/svg+xml", encode(page, figure.name, Export(".svg")))
    QGuiApplication.clipboard().setMimeData(data)
    document.announced.emit("Copied the figure")


def export_chart(parent: QWidget, document: Document, figure: Figure) -> None:
    """Ask how, and then where. The study keeps the figure, so that Export again rewrites it."""
    dialog = ExportDialog(parent, document.study, figure)
    answer = dialog.exec()
    dialog.deleteLater()
    if answer == ExportDialog.ELABORATE:
        document.add("Add figure", dialog.figure)
        window_of(parent).show_panel("Figures").setFocus()
    elif answer and (written := _write(parent, document, dialog.figure)):
        document.edit("Export figure", lambda study: _keeping(study, written))


def _keeping(study: Study, written: Figure) -> Study:
    """With the figure under its file's name, or in the place of the one that had that file.

    Exporting a chart must not change the report, whose figures have numbers that a paper cites.
    """
    for old in study.figures:
        if old.export.path == written.export.path:
            return study.update(replace(written, name=old.name, in_report=old.in_report))
    return study.add(replace(written, name=Path(written.export.path).stem, in_report=False))


def export_figure(parent: QWidget, document: Document, figure: Figure) -> None:
    if written := _write(parent, document, figure):
        document.edit("Export figure", lambda study: study.update(written))


def _write(parent: QWidget, document: Document, figure: Figure) -> Figure | None:
    name, study = own_path(figure) or figure.name, document.study
    path = ask_save_path(parent, "Export figure", name, FORMATS, figure.export.ending)
    if path is None:
        return None
    wait_for(parent, f"Writing {path.name}", lambda: write_figure(study, figure, path))
    written = replace(figure, export=figure.export.to(path))
    _remember([written])
    document.announced.emit(f"Exported {path.name}")
    return written


def export_all(parent: QWidget, document: Document, elsewhere: bool = False) -> None:
    """Each figure to where it last went. Asks for a folder for the others, or for all."""
    study = document.study
    homeless = [figure for figure in study.figures if elsewhere or own_path(figure) is None]
    placed: list[Figure] = []
    if homeless:
        folder = ask_folder(parent, f"Choose a folder for {counted(len(homeless), 'figure')}")
        if folder is None:
            return
        ours = {own_path(figure) for figure in homeless}
        placed = into_folder(homeless, folder, spared=set(folder.glob("*")) - ours)
    figures = study.update(*placed).figures
    _remember(figures)
    document.edit("Export figures", lambda study: study.update(*placed))
    notes = wait_for(parent, "Writing the figures", lambda: write_figures(study, figures))
    folders = dict.fromkeys(str(Path(figure.export.path).parent) for figure in figures)
    said = f"Exported {counted(len(figures), 'figure')} to {listing(folders, 3)}."
    document.announced.emit(" ".join([said, *notes[:1]]))

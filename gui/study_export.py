"""What File > Export does."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.figure import Figure
from misheard.core.formats.writing import MATRIX_FORMATS, PRAAT, write
from misheard.core.report.building import build_report
from misheard.core.report.plan import Plan
from misheard.core.text import compact, counted, html, listing
from misheard.gui.charts.exporting import own_path
from misheard.gui.charts.figures import figure_png, write_figures
from misheard.gui.export_log import ExportLog
from misheard.gui.exporting import copy_text, export_tables
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.files import ask_save_path
from misheard.gui.widgets.question import ask
from misheard.gui.window import Window


def export_workbook(window: Window) -> None:
    _export(window, "Export an Excel workbook", [".xlsx"])


def export_report(window: Window) -> None:
    _export(window, "Export a Word report", [".docx"])


def export_other(window: Window) -> None:
    _export(window, "Export for R, LaTeX or Praat", [".csv", ".tex", PRAAT])


def export_selected(window: Window) -> None:
    export_tables(window, window.document.study.named(window.document.selected))


def copy_methods(window: Window) -> None:
    plan = Plan(window.document.study, for_print=True)
    report = wait_for(window, "Computing the results", lambda: build_report(plan))
    if not report.methods:
        raise MisheardError("There are no methods to describe yet. Add a matrix first.")
    paragraphs = [report.methods, *report.references]
    markup = "".join(f"<p>{html(text)}</p>" for text in paragraphs)
    copy_text("\n\n".join(map(compact, paragraphs)), f'<meta charset="utf-8">{markup}')
    window.document.announced.emit("Copied the methods paragraph, with its references")


def export_again(window: Window) -> None:
    log = ExportLog.of(window)
    paths = log.paths
    figures = [figure for figure in window.document.study.figures if own_path(figure)]
    if not (paths or figures or log.snapshots):
        raise MisheardError(
            "Nothing has been exported from this study yet. Once you have exported a workbook, a "
            "report or a figure, Export again brings it up to date."
        )
    if edited := [path for path in paths if log.was_edited(path)]:
        answer = ask(
            window,
            f"Someone has changed {listing(f'“{path.name}”' for path in edited)} since the export.",
            "Exporting again would lose their changes.",
            ["Skip what was changed", "Replace it", "Cancel"],
        )
        if answer == "Cancel":
            return
        paths = [path for path in paths if answer == "Replace it" or path not in edited]
    _write(window, paths, figures)
    if stale := [f"“{path.name}”" for path in log.snapshots]:
        warning = f"Not updated: {listing(stale)}. Export single tables again from their panels."
        window.toast.say(f"{warning}\n{window.toast.message}".strip())


def _export(window: Window, title: str, endings: Sequence[str]) -> None:
    kinds = {ending: MATRIX_FORMATS[ending] for ending in endings}
    if path := ask_save_path(window, title, window.keeper.title, kinds):
        _write(window, [path])


def _write(window: Window, paths: Sequence[Path], figures: Sequence[Figure] = ()) -> None:
    """A file that can't be written, perhaps because Excel has it open, doesn't stop the others."""
    study, log = window.document.study, ExportLog.of(window)
    done, messages = [], []
    for path in paths:
        try:
            messages += wait_for(
                window, f"Writing {path.name}", partial(write, study, path, draw=figure_png)
            )
        except MisheardError as error:
            messages.append(str(error))
        else:
            log.add(path)
            done.append(path.name)
    if figures:
        try:
            messages += wait_for(
                window, "Writing the figures", partial(write_figures, study, figures)
            )
        except MisheardError as error:
            messages.append(str(error))
        else:
            done.append(counted(len(figures), "figure"))
    if done:
        window.document.announced.emit(f"Exported {listing(done)}")
    window.toast.say("\n".join(dict.fromkeys(messages)))

"""The ways into the import window."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from misheard.core.formats.preview import Entry, open_entries
from misheard.core.formats.sources import files_in, pasted_source
from misheard.gui.dialogs.importing.dialog import ImportDialog
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.files import ask_folder

if TYPE_CHECKING:
    from misheard.gui.window import Window


def import_files(window: Window, paths: Sequence[Path]) -> None:
    _show(window, wait_for(window, "Opening…", lambda: open_entries(files_in(paths))))


def import_folder(window: Window) -> None:
    if folder := ask_folder(window, "Import a folder"):
        import_files(window, [folder])


def paste_table(window: Window) -> None:
    copied = QGuiApplication.clipboard().mimeData()
    text, html, urls = (copied.text(), copied.html(), copied.urls()) if copied else ("", "", [])
    if files := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
        import_files(window, files)
    else:
        _show(window, [Entry(wait_for(window, "Reading…", lambda: pasted_source(text, html)))])


def _show(window: Window, entries: list[Entry]) -> None:
    # With no cells to look at, the message is all there is to show.
    if len(entries) == 1 and entries[0].error:
        raise entries[0].error
    ImportDialog(window.document, entries, window).open()

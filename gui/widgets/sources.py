"""What the user brings into a panel: one file, or the clipboard."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from misheard.core.formats.cells import clipboard_cells
from misheard.core.formats.sheet import Sheet
from misheard.core.progress import CancelledError
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.files import ask_open_paths


def opened[T](parent: QWidget, title: str, read: Callable[[Path], T]) -> T:
    """What `read` makes of the file that the user chooses. Raises CancelledError on Cancel."""
    paths = ask_open_paths(parent, title, "All files (*)", many=False)
    if not paths:
        raise CancelledError
    return wait_for(parent, f"Reading {paths[0].name}", lambda: read(paths[0]))


def pasted() -> list[Sheet]:
    copied = QGuiApplication.clipboard().mimeData()
    return clipboard_cells(copied.text(), copied.html()) if copied else clipboard_cells("")

"""Where the open study was last exported, for Export again.

This is kept with the settings, because a study from someone else must not name files to replace.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from misheard.gui import settings
from misheard.gui.document import Document
from misheard.gui.keeper import Keeper

Kind = Literal["study", "figures"]


@dataclass(frozen=True)
class Export:
    kind: Kind
    # The file or, for figures, the folder.
    path: str
    ending: str
    modified_ns: int

    @property
    def was_edited(self) -> bool:
        """Whether someone has changed the file since, perhaps a co-author."""
        return self.kind == "study" and _modified_ns(Path(self.path)) not in (0, self.modified_ns)


class ExportLog(QObject):
    """The last export of each kind and ending. It follows the study to the file it is saved in."""

    def __init__(self, window: QWidget, document: Document, keeper: Keeper) -> None:
        super().__init__(window)
        self._keeper = keeper
        self.exports: list[Export] = []
        self._recall()
        keeper.started.connect(self._recall)
        # Saving is announced, and may have given the study its first file.
        document.announced.connect(self._remember)

    def add(self, kind: Kind, path: Path, ending: str) -> None:
        others = [it for it in self.exports if (it.kind, it.ending) != (kind, ending)]
        self.exports = [*others, Export(kind, str(path.absolute()), ending, _modified_ns(path))]
        self._remember()

    @property
    def _key(self) -> str:
        return f"exports/{hashlib.sha256(bytes(self._keeper.path or Path())).hexdigest()}"

    def _recall(self) -> None:
        self.exports = []
        with suppress(msgspec.DecodeError):
            self.exports = msgspec.json.decode(settings.recall(self._key), type=list[Export])

    def _remember(self) -> None:
        if self._keeper.path and self.exports:
            settings.remember(self._key, msgspec.json.encode(self.exports).decode())


def export_log(widget: QWidget) -> ExportLog | None:
    """The log of the main window that the widget is in."""
    window = widget.window()
    document, keeper = window.findChild(Document), window.findChild(Keeper)
    if document is None or keeper is None:
        return None
    return window.findChild(ExportLog) or ExportLog(window, document, keeper)


def log_export(widget: QWidget, kind: Kind, path: Path, ending: str) -> None:
    if log := export_log(widget):
        log.add(kind, path, ending)


def _modified_ns(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0

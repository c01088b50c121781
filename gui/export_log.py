"""Where the open study was last exported, for Export again."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject

from misheard.gui import settings
from misheard.gui.window import Window


class ExportLog(QObject):
    """The last file of each format. It is remembered with the settings, by the study's file."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._keeper = window.keeper
        # When we wrote each, to tell whether someone has changed it since.
        self._written: dict[str, int] = {}
        # Files of single tables, which only their panels know how to make.
        self._snapshots: list[str] = []
        self._recall()
        window.keeper.started.connect(self._recall)
        # Saving is announced, and may have given the study its first file.
        window.document.announced.connect(self._remember)

    @classmethod
    def of(cls, window: Window) -> ExportLog:
        return window.findChild(cls) or cls(window)

    @property
    def paths(self) -> list[Path]:
        return list(map(Path, self._written))

    @property
    def snapshots(self) -> list[Path]:
        return [path for path in map(Path, self._snapshots) if path.exists()]

    def add_snapshot(self, path: Path) -> None:
        name = str(path.absolute())
        self._written.pop(name, None)
        self._snapshots = list(dict.fromkeys([*self._snapshots, name]))
        self._remember()

    def was_edited(self, path: Path) -> bool:
        return _modified_ns(path) not in (0, self._written[str(path)])

    def add(self, path: Path) -> None:
        for old in self.paths:
            if old.suffix.lower() == path.suffix.lower():
                del self._written[str(old)]
        self._written[str(path.absolute())] = _modified_ns(path)
        self._snapshots = [name for name in self._snapshots if name not in self._written]
        self._remember()

    @property
    def _key(self) -> str:
        return f"exports/{hashlib.sha256(bytes(self._keeper.path or Path())).hexdigest()}"

    def _recall(self) -> None:
        self._written, self._snapshots = {}, []
        with suppress(msgspec.DecodeError):
            self._written, self._snapshots = msgspec.json.decode(
                settings.recall(self._key), type=tuple[dict[str, int], list[str]]
            )

    def _remember(self) -> None:
        if self._keeper.path and (self._written or self._snapshots):
            stored = msgspec.json.encode((self._written, self._snapshots))
            settings.remember(self._key, stored.decode())


def _modified_ns(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0

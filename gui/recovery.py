"""Unsaved work, kept on disk in case the machine is switched off.

Each window has a folder of its own, and holds a lock on it. A folder whose lock can be taken
belongs to a run that has ended, so its work is offered at the next start.
"""

import shutil
import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from misheard.core.errors import MisheardError
from misheard.core.formats import study_file
from misheard.core.formats.atomic import write_atomically
from misheard.core.study import Study
from misheard.gui import settings
from misheard.gui.document import Document
from misheard.gui.jobs import Runner

_DELAY_MS = 1500
_STUDY = f"unsaved{study_file.SUFFIX}"
_ORIGIN = "origin.json"


@dataclass(frozen=True)
class Origin:
    """The study's own file, if it has one, and a digest of it as last read or written."""

    title: str = "Untitled"
    path: str = ""
    digest: str = ""


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = path / _STUDY
        self._lock = QLockFile(f"{path}.lock")
        # Only the end of its process makes a lock stale, however long a window stays open.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._lock.unlock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.unlock()


class AbandonedWork(_Folder):
    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    @property
    def origin(self) -> Origin:
        try:
            return msgspec.json.decode((self.path / _ORIGIN).read_bytes(), type=Origin)
        except OSError, msgspec.DecodeError:
            return Origin()


def abandoned_work() -> Iterator[AbandonedWork]:
    """Newest first, each locked until it is used as a context manager and left."""
    files = (settings.home() / "recovery").glob(f"*/{_STUDY}")
    for file in sorted(files, key=lambda file: file.stat().st_mtime, reverse=True):
        work = AbandonedWork(file.parent)
        if work.claim() and work.file.exists():
            yield work


class Recovery(QObject):
    def __init__(self, document: Document, origin: Callable[[], Origin], parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._origin = document, origin
        self._folder = _Folder(settings.home() / "recovery" / uuid.uuid4().hex)
        self._runner = Runner(self)
        # Counts writes and discards, so that a slow write can't land after a newer one.
        self._revision = 0
        self._disk = threading.Lock()
        self._has_warned = False
        # Not restarted by later edits: steady typing must not put it off.
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep_in_background)
        document.unsaved_changed.connect(self._schedule)

    def keep_now(self) -> None:
        self._writer()()

    def discard(self) -> None:
        self._timer.stop()
        self._runner.cancel()
        with self._disk:
            self._revision += 1
            self._folder.delete()

    def _schedule(self) -> None:
        if not self._document.is_unsaved:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _keep_in_background(self) -> None:
        if self._runner.busy:
            self._timer.start()
            return
        try:
            self._runner.start(self._writer(), lambda _: None, self._warn)
        except MisheardError as error:
            self._warn(str(error))

    def _writer(self) -> Callable[[], None]:
        try:
            self._folder.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MisheardError(f"{self._folder.path.parent}: {error.strerror}.") from error
        self._folder.claim()
        self._revision += 1
        return partial(self._write, self._document.study, self._origin(), self._revision)

    def _write(self, study: Study, origin: Origin, revision: int) -> None:
        content = study_file.encode(study)
        with self._disk:
            if revision == self._revision:
                write_atomically(self._folder.path / _ORIGIN, msgspec.json.encode(origin))
                write_atomically(self._folder.file, content)

    def _warn(self, cause: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._document.refused.emit(
                f"Unsaved work can't be kept for recovery on this machine, so save often. {cause}"
            )

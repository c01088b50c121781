"""Slow work on other threads. Work gets immutable values, and never touches a widget."""

import contextvars
import gc
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, override

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.gui.widgets.text import plain_label

PROGRESS_STEPS = 1000
_POLL_MS = 15
_running: set[_Job[Any]] = set()


class _Job[T](threading.Thread):
    """Leaves its outcome in attributes for the GUI thread to poll, so it never touches Qt."""

    result: T

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.cancelled = False
        self.fraction: float | None = None
        self.error: Exception | None = None

    @override
    def run(self) -> None:
        contextvars.Context().run(self._attempt)

    def _attempt(self) -> None:
        progress.listener.set(self._hear)
        try:
            self.result = self._work()
        except Exception as error:  # Raised again on the GUI thread.
            self.error = error

    def _hear(self, fraction: float | None) -> None:
        if self.cancelled:
            raise progress.CancelledError
        self.fraction = self.fraction if fraction is None else fraction


class Runner(QObject):
    """Runs one job at a time: the newest wins, and an older one's result is never delivered."""

    # Whether a job is waiting or running.
    busy_changed = Signal(bool)
    # The fraction done, or -1 when the work can't tell.
    progressed = Signal(float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        prepare_threads()
        self._job: _Job[Any] | None = None
        self._done: Callable[[Any], object] = print
        self._failed: Callable[[str], object] = print
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[str], object],
        delay_ms: int = 0,
    ) -> None:
        """`done` gets the result and `failed` a MisheardError's message, both on this thread.

        A delay keeps the work from starting while the user is still typing.
        """
        was_busy = self.busy
        if self._job is not None:
            self._job.cancelled = True
        self._job, self._done, self._failed = _Job(work), done, failed
        self._timer.start(delay_ms)
        if not was_busy:
            self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancelled = True
            self._finish()

    def _poll(self) -> None:
        job = self._job
        if job is None:
            return
        if job.ident is None:
            _running.difference_update([old for old in _running if not old.is_alive()])
            _running.add(job)
            job.start()
            self._timer.start(_POLL_MS)
        if job.is_alive():
            self.progressed.emit(-1.0 if job.fraction is None else job.fraction)
            return
        _running.discard(job)
        done, failed = self._done, self._failed
        self._finish()
        if isinstance(job.error, MisheardError):
            failed(str(job.error))
        elif job.error is not None:
            raise job.error
        else:
            done(job.result)

    def _finish(self) -> None:
        self._job = None
        self._timer.stop()
        self.busy_changed.emit(False)


def wait_for[T](parent: QWidget, title: str, work: Callable[[], T], cancellable: bool = True) -> T:
    """Do work that the user must wait for, with a progress dialog if it takes more than a moment.

    Raises what the work raises, or CancelledError.
    """
    prepare_threads()
    job = _Job(work)
    job.start()
    job.join(0.1)
    if job.is_alive():
        _show_progress(parent, title, job, cancellable)
    if job.error is not None:
        raise job.error
    return job.result


def _show_progress(parent: QWidget, title: str, job: _Job[Any], cancellable: bool) -> None:
    dialog = QProgressDialog(parent.window())
    dialog.setWindowTitle("Misheard")
    dialog.setLabel(plain_label(title))
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setAutoReset(False)
    dialog.setRange(0, 0)
    if not cancellable:
        dialog.setCancelButtonText("")
    dialog.show()
    loop, timer = QEventLoop(), QTimer(dialog)

    def poll() -> None:
        job.cancelled = cancellable and dialog.wasCanceled()
        # Waiting even after Cancel tells the caller truly whether a file was written.
        if not job.is_alive():
            loop.quit()
        elif job.fraction is not None and not job.cancelled:
            dialog.setMaximum(PROGRESS_STEPS)
            dialog.setValue(int(job.fraction * PROGRESS_STEPS))

    timer.timeout.connect(poll)
    timer.start(_POLL_MS)
    loop.exec()
    timer.stop()
    job.join()
    dialog.hide()
    dialog.deleteLater()


def stop_all(patience_s: float = 5.0) -> None:
    """Cancel every job and wait for it, before the program ends."""
    deadline = time.monotonic() + patience_s
    for job in _running:
        job.cancelled = True
    for job in _running:
        job.join(max(0.0, deadline - time.monotonic()))
    _running.clear()


@cache
def prepare_threads() -> None:
    """Make threads safe beside Qt, and keep them from holding up a repaint."""
    # A collection that starts on a worker destroys widgets there, which crashes or hangs.
    gc.disable()
    collector = QTimer(QCoreApplication.instance())
    collector.timeout.connect(_collect)
    collector.start(1000)
    # A repaint takes the interpreter back hundreds of times, and waits this long each time.
    sys.setswitchinterval(0.0002)


def _collect() -> None:
    due = zip(gc.get_count(), gc.get_threshold(), strict=True)
    generations = [generation for generation, (count, most) in enumerate(due) if count > most > 0]
    if generations:
        gc.collect(generations[-1])

"""Starting Qt and the window, and what happens to an error that nobody expected."""

import gc
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import override

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from misheard.core import __version__
from misheard.core.errors import MisheardError
from misheard.core.progress import CancelledError
from misheard.gui import jobs, settings, theme
from misheard.gui.actions import perform
from misheard.gui.window import Window

_LONGEST_LOG = 1_000_000


def dress(application: QApplication) -> None:
    application.setApplicationName("Misheard")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("misheard")
    application.setWindowIcon(QIcon(str(files("misheard.resources") / "icon.svg")))
    application.setStyle("Fusion")
    theme.apply()
    application.styleHints().colorSchemeChanged.connect(theme.apply)


def run(paths: Sequence[Path]) -> int:
    application = QApplication(sys.argv[:1])
    dress(application)
    window = Window()
    sys.excepthook = lambda *caught: report_error(window, *caught)
    if sys.platform == "darwin":
        application.installEventFilter(_FinderOpener(window))
    window.show()

    def begin() -> None:
        window.open_paths(paths)
        perform(window, lambda _: window.keeper.offer_recovery())
        # What is loaded by now stays, so collections need not walk it while the user types.
        gc.freeze()

    QTimer.singleShot(0, begin)
    status = application.exec()
    jobs.stop_all()
    return status


def report_error(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Say so briefly and log it. The study is immutable, so a failed edit has left it whole."""
    if isinstance(error, CancelledError):
        return
    if isinstance(error, MisheardError):
        window.toast.say(str(error))
        return
    log = settings.home() / "errors.log"
    details = "".join(traceback.format_exception(kind, error, trace))
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        is_long = log.exists() and log.stat().st_size > _LONGEST_LOG
        with log.open("w" if is_long else "a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Misheard {__version__}\n{details}\n")
    window.toast.say(
        f"Something went wrong inside Misheard ({kind.__name__}). Your study is unharmed. "
        f"The details are in {log}."
    )


class _FinderOpener(QObject):
    """macOS sends a double-clicked file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_paths([Path(event.file())])
        return isinstance(event, QFileOpenEvent)

"""The checks of the self-test that need Qt."""

import sys
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from PySide6.QtCore import QThread
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtWidgets import QApplication

from misheard.core import manual
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.selfcheck import Check
from misheard.gui import jobs
from misheard.gui.charts.figures import write_figure
from misheard.gui.fonts import LABEL_FAMILIES, load_fonts
from misheard.gui.panels import PANELS
from misheard.gui.window import Window

_PATIENCE_S = 120


def installation() -> Iterator[Check]:
    """Much of the program loads late, so a bundle could lack a part and still start."""
    missing = []
    for package in map(import_module, ("misheard.core", "misheard.gui")):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            try:
                import_module(module.name)
            except ImportError as error:
                missing.append(str(error))
    yield Check(f"Every module loads {' '.join(missing)}".strip(), not missing)
    load_fonts()
    yield Check("The IPA fonts load", all(map(QFontDatabase.hasFamily, LABEL_FAMILIES)))
    pages = {entry.manual_page for entry in PANELS.values()}
    yield Check("The manual has a page for each panel", pages <= set(manual.pages()))


def figures() -> Iterator[Check]:
    study, figure = EXAMPLES["huang-1991"].load(), Figure("Check", (ChartSpec("heatmap"),))
    with tempfile.TemporaryDirectory() as folder:
        for ending, mark in {"pdf": b"%PDF", "svg": b"<svg", "png": b"", "tiff": b""}.items():
            path = Path(folder, f"check.{ending}")
            write_figure(study, figure, path)
            is_whole = mark in path.read_bytes() if mark else not QImage(str(path)).isNull()
            yield Check(f"{ending.upper()} figure: written", is_whole)


def window() -> Iterator[Check]:
    """Shows each panel on two examples, and waits for its background work."""
    shown = Window()
    shown.show()
    studies = [EXAMPLES[id].load() for id in ("miller-nicely-1955", "juang-digits")]
    errors: list[BaseException] = []
    # Qt hands an exception in a slot to this hook, and carries on.
    usual_hook, sys.excepthook = sys.excepthook, lambda _, error, __: errors.append(error)
    for title in PANELS:
        errors.clear()
        shown.show_panel(title)
        for study in studies:
            shown.document.reset(study)
            _wait_for_jobs(shown)
            shown.grab()
        yield Check(f"The {title} panel opens {' '.join(map(repr, errors))}".strip(), not errors)
    sys.excepthook = usual_hook
    shown.close()
    jobs.stop_all()


def _wait_for_jobs(shown: Window) -> None:
    deadline = time.monotonic() + _PATIENCE_S
    QApplication.processEvents()
    while any(r.busy for r in shown.findChildren(jobs.Runner)) and time.monotonic() < deadline:
        QThread.msleep(5)
        QApplication.processEvents()

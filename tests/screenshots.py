"""Make the manual's screenshots: `python tests/screenshots.py`."""

import os
import tempfile

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driving import activate, finish_jobs
from misheard.core.examples import EXAMPLES
from misheard.gui.application import dress
from misheard.gui.window import Window
from support import ROOT

# Each picture's example and panel.
PICTURES = {
    "matrix": ("miller-nicely-1955", "Matrix"),
    "compare": ("huang-1991", "Compare"),
    "study": ("simulated-listeners", "Study"),
}


def main():
    dress(QApplication([]))
    window = Window()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 768)
    window.show()
    activate(window)
    folder = ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    for name, (example, panel) in PICTURES.items():
        window.keeper.start(EXAMPLES[example].load(), EXAMPLES[example].title)
        window.show_panel(panel).setFocus()
        QTest.qWait(100)
        finish_jobs(window)
        QTest.qWait(100)
        window.grab().save(str(folder / f"{name}.png"))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MISHEARD_HOME=home, QT_QPA_PLATFORM="offscreen")
        main()

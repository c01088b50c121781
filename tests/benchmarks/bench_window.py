"""From a key press to the repainted window, and from launch to a usable one."""

import gc
import itertools
import subprocess
import sys

import numpy as np
import pycm
from bench_measures import listener
from harness import Row, side_by_side
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from sklearn.metrics import ConfusionMatrixDisplay

from driving import activate, finish_jobs, press, type_text
from misheard.core import Study
from misheard.gui.application import dress
from misheard.gui.window import Window

# Each quits as soon as its event loop has painted and fallen idle.
OUR_START = """
import os
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda _: (QApplication.processEvents(), os._exit(0))
from misheard.gui.main import main
main([])
"""
EMPTY_START = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph
application = QApplication([])
window = QMainWindow()
window.setCentralWidget(pyqtgraph.GraphicsView())
window.show()
application.processEvents()
os._exit(0)
"""


def key_press(size):
    rng = np.random.default_rng(size)
    study = Study().add(*(listener(size, rng) for _ in range(200)))
    window = Window()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 768)
    window.show()
    activate(window)
    window.keeper.start(study)
    digits = itertools.cycle("123456789")

    def ours():
        type_text(next(digits))
        press("Tab")
        QApplication.processEvents()

    canvas = FigureCanvasAgg(Figure(figsize=(4.4, 3.5)))
    counts = study[0].counts.astype(int)

    def peer():
        pycm.ConfusionMatrix(matrix=counts)
        canvas.figure.clear()
        ConfusionMatrixDisplay(counts).plot(ax=canvas.figure.add_subplot())
        canvas.draw()

    def catch_up():
        """The peer holds up the event loop, so due timers and its garbage would fall on us."""
        gc.collect()
        QApplication.processEvents()
        finish_jobs(window)
        QApplication.processEvents()

    readings = side_by_side(ours, peer, rounds=15, prepare=catch_up)
    assert window.document.study != study
    window.document.undo_stack.setClean()
    window.close()
    work = f"Key press to repaint, {size}×{size}, among 200 matrices"
    return Row(work, "PyCM and scikit-learn's display", *readings, target=20)


def rows():
    dress(QApplication.instance() or QApplication([]))
    yield key_press(16)
    yield key_press(40)
    ours, empty = (
        lambda script=script: subprocess.run([sys.executable, "-c", script], check=True)
        for script in (OUR_START, EMPTY_START)
    )
    readings = side_by_side(ours, empty)
    yield Row("Start to a usable window", "an empty pyqtgraph window", *readings, target=1 / 1.3)

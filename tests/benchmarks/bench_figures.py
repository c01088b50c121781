"""A heatmap with a number in every cell, to a PDF file."""

import tempfile
from itertools import count
from pathlib import Path

import matplotlib
from harness import Row, side_by_side
from matplotlib.figure import Figure as PeerFigure
from sklearn.metrics import ConfusionMatrixDisplay

from misheard.core import Study
from misheard.core.figure import ChartSpec, Figure, FigureStyle
from misheard.gui.charts.figures import write_figure
from support import published


def rows():
    matrix = published("miller-nicely-1955-snr-minus12")
    widths = count(120, 0.1)  # A new one each time, so that no layout is reused.
    # Embeds the font as TrueType, as ours does.
    matplotlib.rcParams.update({"pdf.fonttype": 42, "font.size": 8})
    with tempfile.TemporaryDirectory() as folder:

        def ours():
            style = FigureStyle(next(widths), blank_zeros=False)
            figure = Figure("Heatmap", (ChartSpec("heatmap"),), style)
            write_figure(Study().add(matrix), figure, Path(folder, "ours.pdf"))

        def peer():
            figure = PeerFigure(figsize=(4.7, 4.7), layout="constrained")
            display = ConfusionMatrixDisplay(matrix.counts, display_labels=matrix.stimuli)
            display.plot(ax=figure.subplots(), values_format=".0f")
            figure.savefig(Path(folder, "peer.pdf"))

        yield Row("Heatmap to PDF, 16×16", "matplotlib", *side_by_side(ours, peer), target=10)

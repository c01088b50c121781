"""Figures in the Export menu."""

from typing import TYPE_CHECKING

from misheard.core.figure import ChartSpec
from misheard.gui.actions import Action, has_matrices

if TYPE_CHECKING:
    from misheard.gui.window import Window


def _export_heatmaps(window: Window) -> None:
    from misheard.gui.charts.exporting import export_chart, figure_of

    document = window.document
    figure = figure_of(document.study, ChartSpec("heatmap", document.selected))
    export_chart(window, document, figure)


# fmt: off
ACTIONS = (
    Action("File/Export", 34, "Selected matrices as a &figure…", _export_heatmaps,
           enabled=has_matrices, tip="A heatmap of each, as the panels of one figure"),
)
# fmt: on

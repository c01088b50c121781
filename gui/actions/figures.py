"""Figures in the Export menu."""

from typing import TYPE_CHECKING

from misheard.core.figure import ChartSpec
from misheard.gui.actions import Action, has_matrices

if TYPE_CHECKING:
    from misheard.gui.window import Window


def _export_heatmaps(window: "Window") -> None:
    from misheard.gui.charts.exporting import export_chart, new_figure

    document = window.document
    export_chart(window, document, new_figure(ChartSpec("heatmap", document.selected)))


def _export_all(window: "Window") -> None:
    from misheard.gui.charts.exporting import export_all

    export_all(window, window.document)


def _has_figures(window: "Window") -> bool:
    return bool(window.document.study.figures)


# fmt: off
ACTIONS = (
    Action("File/Export", 34, "Selected matrices as a &figure…", _export_heatmaps,
           enabled=has_matrices, tip="A heatmap of each, as the panels of one figure"),
    Action("File/Export", 35, "All fi&gures", _export_all, enabled=_has_figures,
           tip="Write each of the study's figures to where it last went"),
)
# fmt: on

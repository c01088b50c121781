"""The Figures panel: the study's figures, previewed at their printed size."""

from misheard.gui.panels.figures.panel import FiguresPanel as FiguresPanel

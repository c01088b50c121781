"""The widget by which every panel shows a chart."""

from misheard.gui.charts.canvas import ChartCanvas as ChartCanvas

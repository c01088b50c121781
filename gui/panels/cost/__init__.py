"""The Cost panel: cost matrices, and what the errors cost under them."""

from misheard.gui.panels.cost.panel import CostPanel as CostPanel

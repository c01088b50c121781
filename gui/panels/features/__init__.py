"""The Features panel."""

from misheard.gui.panels.features.panel import FeaturesPanel as FeaturesPanel

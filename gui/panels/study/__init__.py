"""The Study panel: measures, tests and charts by factor."""

from misheard.gui.panels.study.panel import StudyPanel as StudyPanel

"""The Training panel: classifiers trained on tokens, with and without costs."""

from misheard.gui.panels.training.panel import TrainingPanel as TrainingPanel

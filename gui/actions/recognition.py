"""Ways in for those who start from transcripts or tokens rather than from a matrix."""

from misheard.gui.actions import Action

# fmt: off
ACTIONS = (
    Action("File", 15, "Score &transcripts…", "misheard.gui.panels.transcripts.panel:score_new",
           tip="Word error rate, mis-information and a confusion matrix from two transcripts"),
    Action("File", 16, "Train on to&kens…", "misheard.gui.panels.training.panel:open_tokens",
           tip="Open a table of measurements, such as formants, to train classifiers on"),
)
# fmt: on

"""The tabs of the window. A panel's module loads when its tab is first shown."""

from typing import NamedTuple


class PanelEntry(NamedTuple):
    # `module:Class` within this package.
    home: str
    manual_page: str
    tip: str


PANELS = {
    "Matrix": PanelEntry("matrix:MatrixPanel", "matrix", "Edit a matrix and read its measures"),
    "Compare": PanelEntry("compare:ComparePanel", "comparing", "Do the errors differ?"),
    "Study": PanelEntry("study:StudyPanel", "studies", "Conditions, listeners and tests"),
    "Features": PanelEntry("features:FeaturesPanel", "features", "Which features get through?"),
    "Map": PanelEntry("map:MapPanel", "similarity", "Which sounds are close?"),
    "Cost": PanelEntry("cost:CostPanel", "costs", "What do the errors cost?"),
    "Transcripts": PanelEntry("transcripts:TranscriptsPanel", "transcripts", "Score a recogniser"),
    "Training": PanelEntry("training:TrainingPanel", "training", "Train a classifier on costs"),
    "Figures": PanelEntry("figures:FiguresPanel", "figures", "Figures for a paper"),
}

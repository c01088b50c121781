"""The version, how to cite, and the self-test."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from misheard.core import __version__, selfcheck
from misheard.gui import selfcheck as with_qt
from misheard.gui import settings
from misheard.gui.widgets.controls import STRETCH, button, column, row
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import TextLabel, heading
from misheard.gui.window import Window

_CITATION = (
    f"The program: Misheard (version {__version__}) [Computer program].\n"
    "The method: van Son, R. J. J. H. (1994). A method to quantify the error distribution in "
    "confusion matrices. IFA Proceedings, 18, 41–63.\n"
    "Export › Copy methods paragraph gives every reference that your own analysis needs."
)


class AboutDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("About Misheard")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(700, 620)
        self.results = ResultView("Self-test", sortable=False)
        privacy = f"It never uses the network. Its settings and log are in {settings.home()}."
        layout = column(
            heading(f"Misheard {__version__}", 1.6),
            TextLabel(f"A workbench for confusion matrices. {privacy}", muted=True),
            heading("How to cite"),
            TextLabel(_CITATION),
            heading("Self-test"),
            self.results,
            row(STRETCH, button("Close", self.close)),
        )
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setStretchFactor(self.results, 1)
        self.setLayout(layout)
        self.results.compute(
            lambda: selfcheck.checks_table(
                [*selfcheck.published_figures(), *selfcheck.formats(), *with_qt.figures()]
            )
        )


def show_about(window: Window) -> None:
    AboutDialog(window).open()

"""The few choices for exporting a chart at once. The Figures panel has all the others."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from misheard.core.charts.model import Heatmap
from misheard.core.figure import Figure
from misheard.core.study import Study
from misheard.gui.charts.fields import ExportForm, Form, add_numbers, add_palette, add_size
from misheard.gui.charts.preview import Preview
from misheard.gui.widgets.controls import STRETCH, button, column, row
from misheard.gui.widgets.notice import Notice


class ExportDialog(QDialog):
    # The result when the user wants to go on in the Figures panel.
    ELABORATE = 2

    def __init__(self, parent: QWidget, study: Study, figure: Figure) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Export figure")
        self._study, self._figure = study, figure
        self.preview = Preview()
        self.refusal = Notice()
        self.style_form, self.export_form = Form(figure.style), ExportForm()
        add_size(self.style_form)
        add_numbers(self.style_form)
        add_palette(self.style_form)
        for form, value in ((self.style_form, figure.style), (self.export_form, figure.export)):
            form.show_value(value)
            form.edited.connect(self._show)
            form.refused.connect(self._refuse)
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.more_button = button(
            "Titles, fonts and more…",
            lambda: self.done(self.ELABORATE),
            "Add it to the Figures panel, and go on there",
        )
        layout = row(
            self.preview,
            column(
                self.style_form, self.export_form, self.refusal, self.more_button, STRETCH, buttons
            ),
        )
        layout.setStretch(0, 1)
        layout.setSpacing(12)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self._export.setDefault(True)
        self.preview.built.connect(self._offer_numbers)
        self.style_form.controls["width_mm"].setFocus()
        self._show()

    @property
    def figure(self) -> Figure:
        return replace(self._figure, style=self.style_form.value, export=self.export_form.value)

    def _offer_numbers(self) -> None:
        has_counts = any(isinstance(c, Heatmap) and c.has_totals for c in self.preview.charts)
        self.style_form.controls["cell_numbers"].setEnabled(has_counts)

    def _refuse(self, message: str) -> None:
        """The Enter that ended a refused entry must not go on to export the old value."""
        self.refusal.say(message)
        self._export.setEnabled(False)
        QTimer.singleShot(0, self, lambda: self._export.setEnabled(True))

    def _show(self) -> None:
        self.refusal.say("")
        self.preview.show_figure(self._study, self.figure)

"""Choosing, styling and exporting the study's figures."""

from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtWidgets import QCheckBox

from misheard.core.charts.model import Heatmap, Plot
from misheard.core.figure import ChartSpec, Export, Figure, FigureStyle
from misheard.gui.charts import exporting
from misheard.gui.charts.fields import ExportForm
from misheard.gui.charts.preview import Preview
from misheard.gui.document import Document
from misheard.gui.panels.figures import style_forms
from misheard.gui.panels.figures.chart_list import ChartList, kind_entries
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.widgets.acts import guarded, menu_button
from misheard.gui.widgets.controls import STRETCH, Part, boxed, button, column, row, tabs
from misheard.gui.widgets.item_bar import ItemBar
from misheard.gui.widgets.text import TextLabel, rich

_CONTROLS_WIDTH = 320
_RANGES = ("x_min", "x_max", "y_min", "y_max", "shared_scales")


class FiguresPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        new = menu_button(
            "New",
            lambda: [kind_entries(document, self._add)],
            "A figure of the matrices that are selected in the list",
        )
        elsewhere = {"Export all to another folder…": partial(self._export_all, elsewhere=True)}
        self.bar = ItemBar(document, Figure, "Figure", new, extras=elsewhere, copied=_unexported)
        self.bar.chooser.chosen.connect(self.invalidate)
        self.preview = Preview()
        self.preview.built.connect(self._follow_charts)
        self.chart_list = ChartList(document)
        self.chart_list.edited.connect(self._update)
        self.page, self.arrangement = style_forms.page_form(), style_forms.arrangement_form()
        self.axes, self.cells = style_forms.axes_form(), style_forms.cells_form()
        self._style_forms = (self.page, self.arrangement, self.axes, self.cells)
        for form in self._style_forms:
            form.edited.connect(self._restyle)
            form.refused.connect(document.refused)
        self.export_form = ExportForm()
        self.export_form.edited.connect(self._set_export)
        self.export_form.refused.connect(document.refused)
        self._destination = TextLabel(muted=True)
        self.in_report = QCheckBox("In the Word report")
        self.in_report.setToolTip("It takes the place of the report's standard figure of its kind")
        self.in_report.clicked.connect(self._include)

        self.tabs = tabs("Settings of the figure", {})
        self._add_tab("Page", self.page, STRETCH)
        self._add_tab("Panels", self.chart_list, self.arrangement)
        self._add_tab("Axes", self.axes, STRETCH)
        self._add_tab("Cells", self.cells, STRETCH)
        self.copy_button = button("Copy", guarded(self, self._copy), "For Word or PowerPoint")
        self.export_button = button("Export…", guarded(self, self._export), "Write it to a file")
        self.export_all_button = button(
            "Export all",
            guarded(self, self._export_all),
            "Write every figure again, to where it last went",
        )
        exports = row(self.copy_button, self.export_button, self.export_all_button)
        side = boxed(column(self.tabs, self.export_form, self._destination, exports))
        side.setFixedWidth(max(_CONTROLS_WIDTH, side.minimumSizeHint().width()))
        whole = row(column(row(self.bar, STRETCH, self.in_report), self.preview), side)
        whole.setSpacing(10)
        self.set_content(whole)
        self.main_control = self.bar.chooser

    def _add_tab(self, title: str, *parts: Part) -> None:
        layout = column(*parts)
        layout.setContentsMargins(0, 10, 0, 10)
        self.tabs.addTab(boxed(layout), title)

    @property
    def figure(self) -> Figure:
        return self.bar.item

    @override
    def refresh(self) -> None:
        if not self.bar.follow(usual=lambda: self.document.study.figures[-1].name):
            raise self._need()
        figure = self.figure
        for form in self._style_forms:
            form.show_value(figure.style)
        self.export_form.show_value(figure.export)
        self.chart_list.show_figure(figure)
        self.in_report.setChecked(figure.in_report)
        path = exporting.own_path(figure)
        self._destination.show_text(f"Last exported as {path.name}" if path else "")
        self._destination.setToolTip(rich(str(path or "")))
        self.preview.show_figure(self.document.study, figure)

    def _need(self) -> NeedsError:
        self.require_matrix()
        return NeedsError(
            "Figures are kept with the study and follow its data. Start with the matrices that "
            "are selected in the list, or press Add to figures under any chart.",
            {
                "New heatmap": partial(self._add_of_selection, "heatmap"),
                "New bubble chart": partial(self._add_of_selection, "bubbles"),
            },
        )

    def _add_of_selection(self, kind: str) -> None:
        self._add(ChartSpec(kind, self.document.selected))

    def _follow_charts(self) -> None:
        """Offer only the settings that these charts have."""
        charts = self.preview.charts
        self.chart_list.show_charts(charts)
        self.tabs.setTabEnabled(3, any(isinstance(chart, Heatmap) for chart in charts))
        for field in _RANGES:
            self.axes.controls[field].setEnabled(any(isinstance(c, Plot) for c in charts))

    def _update(self, step: str, figure: Figure) -> None:
        self.document.edit(step, lambda study: study.update(figure))

    def _include(self, is_wanted: bool) -> None:
        self._update("Figure: in the report", replace(self.figure, in_report=is_wanted))

    def _restyle(self, name: str, style: FigureStyle) -> None:
        self._update(f"Figure: {name}", replace(self.figure, style=style))

    def _set_export(self, name: str, export: Export) -> None:
        # A file of another format is another file, which the user has not yet agreed to write.
        path = export.path if export.ending == self.figure.export.ending else ""
        self._update(f"Figure: {name}", replace(self.figure, export=replace(export, path=path)))

    def _add(self, spec: ChartSpec) -> None:
        self.document.add("Add figure", exporting.figure_of(self.document.study, spec))

    def _copy(self) -> None:
        exporting.copy_figure(self, self.document, self.figure)

    def _export(self) -> None:
        exporting.export_figure(self, self.document, self.figure)

    def _export_all(self, elsewhere: bool = False) -> None:
        exporting.export_all(self, self.document, elsewhere)


def _unexported(figure: Figure) -> Figure:
    """A copy must not be written over its original's file."""
    return replace(figure, export=replace(figure.export, path=""))

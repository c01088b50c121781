"""Choosing, styling and exporting the study's figures."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QTabWidget, QToolButton

from misheard.core.charts.model import Heatmap, Plot
from misheard.core.figure import ChartSpec, Export, Figure, FigureStyle
from misheard.core.text import clean_text
from misheard.gui.charts import exporting
from misheard.gui.charts.fields import ExportForm, text_line
from misheard.gui.charts.preview import Preview
from misheard.gui.document import Document
from misheard.gui.panels.figures import style_forms
from misheard.gui.panels.figures.chart_list import ChartList, kinds_button
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.widgets.controls import STRETCH, LabelChoice, Part, boxed, button, column, row
from misheard.gui.widgets.text import TextLabel, rich

_CONTROLS_WIDTH = 320
_RANGES = ("x_min", "x_max", "y_min", "y_max", "shared_scales")


class FiguresPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._seen: tuple[Figure, ...] = ()
        self.chooser = LabelChoice("Figure")
        self.chooser.chosen.connect(self.invalidate)
        self.preview = Preview()
        self.preview.built.connect(self._follow_charts)
        self.name = text_line("Name of the figure")
        self.name.editingFinished.connect(self._rename)
        self.chart_list = ChartList(document)
        self.chart_list.edited.connect(self._update)
        self.page, self.arrangement = style_forms.page_form(), style_forms.arrangement_form()
        self.axes, self.cells = style_forms.axes_form(), style_forms.cells_form()
        self.page.rows.insertRow(0, "Name", self.name)
        self._style_forms = (self.page, self.arrangement, self.axes, self.cells)
        for form in self._style_forms:
            form.edited.connect(self._restyle)
            form.refused.connect(document.refused)
        self.export_form = ExportForm()
        self.export_form.edited.connect(self._set_export)
        self.export_form.refused.connect(document.refused)
        self._destination = TextLabel(muted=True)

        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Settings of the figure")
        self._add_tab("Page", self.page, STRETCH)
        self._add_tab("Panels", self.chart_list, self.arrangement)
        self._add_tab("Axes", self.axes, STRETCH)
        self._add_tab("Cells", self.cells, STRETCH)
        self.new_button = kinds_button("New", document, self._add)
        self.new_button.setToolTip(rich("A figure of the matrices that are selected in the list"))
        self.duplicate_button = button("Duplicate", self._duplicate)
        self.delete_button = button("Delete", self._delete)
        self.copy_button = button("Copy", self._copy, "Copy the figure, for Word or PowerPoint")
        self.export_button = button("Export…", self._export)
        self.export_all_button = self._export_all_button()
        top = row(
            "Figure",
            self.chooser,
            self.new_button,
            self.duplicate_button,
            self.delete_button,
            STRETCH,
        )
        exports = row(self.copy_button, self.export_button, self.export_all_button)
        side = boxed(column(self.tabs, self.export_form, self._destination, exports))
        side.setFixedWidth(max(_CONTROLS_WIDTH, side.minimumSizeHint().width()))
        whole = row(column(top, self.preview), side)
        whole.setSpacing(10)
        self.set_content(whole)

    def _add_tab(self, title: str, *parts: Part) -> None:
        layout = column(*parts)
        layout.setContentsMargins(10, 10, 10, 10)
        self.tabs.addTab(boxed(layout), title)

    def _export_all_button(self) -> QToolButton:
        export = partial(exporting.export_all, self, self.document)
        pushed = QToolButton()
        pushed.setText("Export all")
        pushed.setToolTip(rich("Write every figure again, to where it last went"))
        pushed.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        pushed.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        pushed.clicked.connect(lambda: export())
        menu = QMenu(pushed)
        menu.addAction("Export all to another folder…", lambda: export(elsewhere=True))
        pushed.setMenu(menu)
        return pushed

    @property
    def figure(self) -> Figure:
        return self._seen[self.chooser.currentIndex()]

    def refresh(self) -> None:
        study = self.document.study
        # Turn to a figure that was just added, or changed by Undo.
        fresh = [figure.name for figure in study.figures if figure not in self._seen]
        turns = len(fresh) == 1 or len(study.figures) > len(self._seen) > 0
        self._seen = study.figures
        if not study.figures:
            raise self._need()
        self.chooser.offer([figure.name for figure in study.figures])
        if turns:
            self.chooser.pick(fresh[-1])
        figure = self.figure
        if self.name.text() != figure.name:
            self.name.setText(figure.name)
            self.name.setCursorPosition(0)
        for form in self._style_forms:
            form.show_value(figure.style)
        self.export_form.show_value(figure.export)
        self.chart_list.show_figure(figure)
        path = exporting.own_path(figure)
        self._destination.show_text(f"Last exported as {path.name}" if path else "")
        self._destination.setToolTip(rich(str(path or "")))
        self.preview.show_figure(study, figure)

    def _need(self) -> NeedsError:
        self.shown_matrix()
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

    def _restyle(self, name: str, style: FigureStyle) -> None:
        self._update(f"Figure: {name}", replace(self.figure, style=style))

    def _set_export(self, name: str, export: Export) -> None:
        # A file of another format is another file, which the user has not yet agreed to write.
        path = export.path if export.ending == self.figure.export.ending else ""
        self._update(f"Figure: {name}", replace(self.figure, export=replace(export, path=path)))

    def _rename(self) -> None:
        name = clean_text(self.name.text())
        if self._seen and name != self.figure.name:
            self.document.edit("Rename figure", lambda study: study.rename(self.figure, name))
            self.name.setText(self.figure.name)

    def _add(self, spec: ChartSpec) -> None:
        self.document.add("Add figure", exporting.new_figure(spec))

    def _duplicate(self) -> None:
        copy = replace(self.figure, export=replace(self.figure.export, path=""))
        self.document.add("Duplicate figure", copy)

    def _delete(self) -> None:
        self.document.edit("Delete figure", lambda study: study.remove(self.figure))

    def _copy(self) -> None:
        exporting.copy_figure(self, self.document, self.figure)

    def _export(self) -> None:
        exporting.export_figure(self, self.document, self.figure)

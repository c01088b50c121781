"""The charts that make up a figure, and the titles of their panels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget

from misheard.core.charts.kinds import all_kinds
from misheard.core.charts.matrices import one_for_each_panel
from misheard.core.charts.model import Chart, panel_names
from misheard.core.figure import ChartSpec, Figure
from misheard.core.text import clean_text, compact, listing
from misheard.gui.document import Document
from misheard.gui.widgets.acts import Entries, menu_button
from misheard.gui.widgets.controls import Choice, button, column, row, text_line
from misheard.gui.widgets.text import font_for


def kind_entries(document: Document, chosen: Callable[[ChartSpec], object]) -> Entries:
    """Every kind of chart, to be made of the selected matrices."""
    return {k.title: partial(chosen, ChartSpec(k.id, document.selected)) for k in all_kinds()}


class ChartList(QWidget):
    # The name of the step, and the figure after it.
    edited = Signal(str, object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._figure = Figure("", ())
        self.list = QListWidget()
        self.list.setAccessibleName("Charts in the figure")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.add_button = menu_button("Add", self._additions)
        self.up, self.down = (
            button(text, partial(self._move, by)) for text, by in (("Up", -1), ("Down", 1))
        )
        self.remove = button("Remove", self._remove)
        self.panel = Choice("Panel to retitle")
        self.panel.chosen.connect(self._show_title)
        self.title = text_line("Title of the panel", "the chart's own")
        self.title.editingFinished.connect(self._retitle)
        buttons = (self.add_button, self.remove, self.up, self.down)
        for each in (*buttons, self.panel):
            each.setMinimumWidth(40)
        titles = QFormLayout()
        titles.addRow("Panel", self.panel)
        titles.addRow("Its title", self.title)
        self.setLayout(column(self.list, row(*buttons), titles))

    def show_figure(self, figure: Figure) -> None:
        if figure.charts != self._figure.charts:
            place = max(self.list.currentRow(), 0)
            titles = {kind.id: compact(kind.title) for kind in all_kinds()}
            self.list.clear()
            for spec in figure.charts:
                kind = titles.get(spec.kind, spec.kind).removesuffix(" of each matrix")
                self.list.addItem(f"{kind}: {listing(spec.matrices, 3) or 'the whole study'}")
            names = (name for spec in figure.charts for name in spec.matrices)
            self.list.setFont(font_for(names))
            self.list.setCurrentRow(min(place, len(figure.charts) - 1))
        self._figure = figure
        self._enable_buttons()
        self._show_title()

    def show_charts(self, charts: Sequence[Chart]) -> None:
        self.panel.offer(panel_names(charts))
        # The charts arrive from a job, perhaps while a title is being typed.
        if not (self.title.hasFocus() and self.title.isModified()):
            self._show_title()

    def _additions(self) -> list[Entries]:
        """Charts with options are set up in their own panels, and arrive here as figures."""
        others = [it for it in self._document.study.figures if it.name != self._figure.name]
        return [
            kind_entries(self._document, lambda spec: self._add(one_for_each_panel(spec))),
            {f"The charts of “{it.name}”": partial(self._add, it.charts) for it in others},
        ]

    def _enable_buttons(self) -> None:
        place, count = self.list.currentRow(), self.list.count()
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < count - 1)
        self.remove.setEnabled(count > 1)

    def _change(self, step: str, charts: Sequence[ChartSpec], current: int) -> None:
        self.edited.emit(step, replace(self._figure, charts=tuple(charts)))
        self.list.setCurrentRow(min(current, self.list.count() - 1))

    def _add(self, specs: Sequence[ChartSpec]) -> None:
        self._change("Add chart", (*self._figure.charts, *specs), self.list.count())

    def _remove(self) -> None:
        charts, place = list(self._figure.charts), self.list.currentRow()
        del charts[place]
        self._change("Remove chart", charts, place)

    def _move(self, by: int) -> None:
        charts, place = list(self._figure.charts), self.list.currentRow()
        charts.insert(place + by, charts.pop(place))
        self._change("Move chart", charts, place + by)

    def _show_title(self) -> None:
        self.title.setText(dict(self._figure.style.panel_titles).get(self.panel.key, ""))

    def _retitle(self) -> None:
        titles = dict(self._figure.style.panel_titles) | {
            self.panel.key: clean_text(self.title.text())
        }
        pairs = tuple((own, title) for own, title in titles.items() if title)
        style = replace(self._figure.style, panel_titles=pairs)
        self.edited.emit("Retitle panel", replace(self._figure, style=style))

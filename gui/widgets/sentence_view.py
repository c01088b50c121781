"""A table of tests, with a sentence for a paper: that of the chosen row."""

from typing import override

from misheard.core.results import ResultTable
from misheard.core.text import compact, html
from misheard.gui.exporting import copy_text
from misheard.gui.widgets.acts import window_of
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.text import TextLabel


class SentenceView(ResultView):
    def __init__(self, name: str, *, sortable: bool = True, key: str = "") -> None:
        super().__init__(name, sortable=sortable, key=key)
        self.sentence = TextLabel()
        self.body.setDirection(self.body.Direction.TopToBottom)
        self.body.addWidget(self.sentence)
        self.sentence_button = self.add_button("Copy sentence", self._copy_sentence, "For a paper")
        self.view.row_chosen.connect(self._show_sentence)
        self.view.model().modelReset.connect(self._show_sentence)

    def sentence_in(self, table: ResultTable, place: int) -> str:
        return "".join(table.row_help[place : place + 1])

    @override
    def present(self, result: ResultTable) -> bool:
        has_rows = super().present(result)
        self._show_sentence()
        return has_rows

    @override
    def fade(self) -> None:
        super().fade()
        self.sentence.show_text("")

    def _show_sentence(self) -> None:
        table, place = self.table, max(self.view.currentIndex().row(), 0)
        self.sentence.show_text(self.sentence_in(table, place))

    def _copy_sentence(self) -> None:
        sentence = self.sentence.marked_text
        copy_text(compact(sentence), html(sentence))
        window_of(self).document.announced.emit("Copied the sentence")

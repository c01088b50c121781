"""The score, over the utterances and their alignments."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast, override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from misheard.core.cost_matrix import parse_amount
from misheard.core.costs.weights import WEIGHT_RULE, Weights
from misheard.core.figure import ChartSpec
from misheard.core.formats.word_files import read_frequencies, read_weights
from misheard.core.numbers import cell_text, show
from misheard.core.recognition import joining, score_tables
from misheard.core.recognition.scoring import scored
from misheard.core.recognition.transcripts import Scoring, Transcript
from misheard.core.text import clean_text
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.jobs import wait_for
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.panels.transcripts.alignments import AlignmentView
from misheard.gui.panels.transcripts.texts import TextsDialog
from misheard.gui.widgets.acts import Act, guarded, menu_button, window_of
from misheard.gui.widgets.controls import (
    STRETCH,
    boxed,
    button,
    column,
    row,
    splitter,
    tabs,
    text_line,
)
from misheard.gui.widgets.frame import shared
from misheard.gui.widgets.item_bar import ItemBar
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.sources import opened
from misheard.gui.widgets.text import TextLabel
from misheard.gui.window import Window

_INTRODUCTION = (
    "Score what a recogniser, or a listener, wrote down against what was said. You get the word "
    "error rate, the mis-information, and a confusion matrix to compare with others."
)
_KEY = "S substituted, D deleted, I inserted. Mis-information counts each word by its weight."
_ERRORS_COLUMN = 2
_CONFUSIONS_LISTED = 5_000


class TranscriptsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._scoring = Scoring("")
        self._score = shared(partial(scored, self._scoring))
        new = button("New…", self.new, "Score another hypothesis")
        self.bar = ItemBar(document, Scoring, "Transcripts", new, renamed=joining.renamed)
        self.weights = menu_button("", lambda: [self._weight_sources()])
        self.weights.setAccessibleName("Weights of the words")
        self.weights.setMaximumWidth(280)
        self.unlisted = text_line("Weight of words that are not listed")
        self.unlisted.setFixedWidth(60)
        self.skipped = text_line("Words that are not scored", "such as sil sp")
        self.skipped.setFixedWidth(130)
        self.ignore_case = QCheckBox("Ignore case")
        self.summary = ResultView("Score", sortable=False)
        self.summary.fit_height()
        self.utterances = ResultView("Utterances")
        self.utterances.view.sortByColumn(_ERRORS_COLUMN, Qt.SortOrder.DescendingOrder)
        self.alignments = AlignmentView()
        self.confusions = ResultView("Confusions")
        self.scores, self.chart = ResultView("Score of each transcript"), ChartView(document)
        aligned = boxed(column(self.alignments, TextLabel(_KEY, muted=True)))
        self.pages = tabs(
            "Details of the score",
            {
                "Alignments": splitter({self.utterances: 3, aligned: 4}),
                "Confusions": self.confusions,
                "All transcripts": splitter({self.scores: 2, self.chart: 3}, vertical=True),
            },
        )
        self.matrix_button = button(
            "Show the confusion matrix", guarded(self, self._show_matrix), "With Ins and Del"
        )
        texts = button("Edit texts…", lambda: self._edit(self.bar.item))
        layout = column(
            row(self.bar, texts, STRETCH, self.matrix_button),
            row(
                *("Weights", self.weights, "Unlisted words", self.unlisted),
                *("Skip", self.skipped, self.ignore_case, STRETCH),
            ),
            self.summary,
        )
        layout.addWidget(self.pages, 1)
        self.set_content(layout)
        self.main_control = self.utterances

        self.bar.chooser.chosen.connect(self.invalidate)
        self.utterances.settled.connect(self._show_alignments)
        self.utterances.view.row_chosen.connect(self._show_alignments)
        self.utterances.view.horizontalHeader().sortIndicatorChanged.connect(self._show_alignments)
        self.unlisted.editingFinished.connect(guarded(self, self._set_unlisted))
        self.skipped.editingFinished.connect(guarded(self, self._set_skipped))
        self.ignore_case.clicked.connect(guarded(self, self._set_case))

    @override
    def refresh(self) -> None:
        if not self.bar.follow():
            raise NeedsError(_INTRODUCTION, {"Score transcripts…": self.new})
        chosen = self.bar.item
        self._show_settings(chosen)
        if chosen != self._scoring:
            self._scoring = chosen
            self._score = score = shared(partial(scored, chosen))
            self.summary.compute(lambda: score_tables.score_table(score()))
            self.utterances.compute(lambda: score_tables.utterance_table(score()))
            self.confusions.compute(
                lambda: score_tables.confusion_list(score(), _CONFUSIONS_LISTED)
            )
        scorings = self.document.study.scorings
        self.scores.compute(partial(score_tables.scores_table, scorings), inputs=scorings)
        self.chart.show_spec(ChartSpec("misinformation"))

    def new(self) -> TextsDialog:
        """Another hypothesis, for the reference and settings in view."""
        like = self.bar.item if self.document.study.scorings else Scoring("")
        reference = Transcript() if like.reference.aligned else like.reference
        return self._edit(replace(like, name="", reference=reference, hypothesis=Transcript()))

    def _edit(self, chosen: Scoring) -> TextsDialog:
        dialog = TextsDialog(self, self.document, chosen)
        dialog.open()
        return dialog

    def _show_settings(self, chosen: Scoring) -> None:
        weights = chosen.weights
        self.weights.setText((weights.name if weights else "None").replace("&", "&&"))
        self.unlisted.setEnabled(weights is not None)
        self.unlisted.setPlaceholderText(show(weights.default if weights else 1, "count"))
        given = weights.unlisted if weights else None
        self.unlisted.setText("" if given is None else cell_text(given))
        self.skipped.setText(" ".join(chosen.skipped))
        self.ignore_case.setChecked(chosen.ignore_case)

    def _show_alignments(self) -> None:
        """From the chosen utterance on, in the order that the list is sorted in."""
        if not self.utterances.is_ready:
            self.alignments.clear()
        else:
            first = max(self.utterances.view.currentIndex().row(), 0)
            ids = (str(line[0]) for line in self.utterances.table.rows[first:])
            self.alignments.show_utterances(self._score(), ids)

    def _weight_sources(self) -> dict[str, Act]:
        return {
            "From a table of words and weights…": partial(self._open_weights, read_weights),
            "From word frequencies in a text (−ln P)…": partial(
                self._open_weights, read_frequencies
            ),
            "None: every word weighs 1": lambda: self._change("Remove weights", weights=None),
        }

    def _open_weights(self, read: Callable[[Path], Weights]) -> None:
        self._change("Weigh words", weights=opened(self, "Open weights", read))

    def _set_unlisted(self) -> None:
        if self.unlisted.isModified() and (weights := self.bar.item.weights):
            self.unlisted.setModified(False)
            text = self.unlisted.text().strip()
            unlisted = parse_amount(text, WEIGHT_RULE) if text else None
            self._change("Weigh unlisted words", weights=replace(weights, unlisted=unlisted))

    def _set_skipped(self) -> None:
        if self.skipped.isModified():
            self.skipped.setModified(False)
            words = clean_text(self.skipped.text()).replace(", ", " ").split()
            self._change("Skip words", skipped=tuple(words))

    def _set_case(self) -> None:
        self._change("Ignore case or not", ignore_case=self.ignore_case.isChecked())

    def _change(self, step: str, **settings: Any) -> None:
        changed = partial(
            joining.with_scoring, self.document.study, replace(self.bar.item, **settings)
        )
        try:
            self.document.commit(step, wait_for(self, "Scoring", changed))
        finally:
            self._show_settings(self.bar.item)

    def _show_matrix(self) -> None:
        work = partial(joining.with_matrix, self.document.study, self.bar.item)
        study, name = wait_for(self, "Scoring", work)
        self.document.commit("Add the confusion matrix", study)
        self.document.select([name])
        window_of(self).show_panel("Matrix").setFocus()


def score_new(window: Window) -> None:
    cast(TranscriptsPanel, window.show_panel("Transcripts")).new()

"""The score, over the utterances and their alignments."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTabWidget

from misheard.core.cost_matrix import parse_amount
from misheard.core.costs.weights import WEIGHT_RULE, Weights
from misheard.core.figure import ChartSpec
from misheard.core.formats.word_files import read_frequencies, read_weights
from misheard.core.numbers import cell_text, show
from misheard.core.recognition import joining, score_tables
from misheard.core.recognition.scoring import Score, scored
from misheard.core.recognition.transcripts import Scoring, Transcript
from misheard.core.results import ResultTable
from misheard.core.text import clean_text
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.jobs import Runner, wait_for
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.panels.transcripts.alignments import AlignmentView
from misheard.gui.panels.transcripts.texts import TextsDialog
from misheard.gui.widgets.controls import STRETCH, JobBar, boxed, button, column, row, splitter
from misheard.gui.widgets.files import ask_open_paths
from misheard.gui.widgets.item_bar import Act, ItemBar, guarded, menu_button, window_of
from misheard.gui.widgets.results import ResultView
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
        self.runner, self._overview_runner = Runner(self), Runner(self)
        self.score: Score | None = None
        self._tables: list[ResultTable] = []
        new = button("New…", self.new, "Score another hypothesis")
        self.bar = ItemBar(document, Scoring, "Transcripts", new, joining.renamed)
        self.weights = menu_button("", self._weight_sources)
        self.weights.setAccessibleName("Weights of the words")
        self.weights.setMaximumWidth(280)
        self.unlisted = _line("Weight of words that are not listed", 60)
        self.skipped = _line("Words that are not scored", 130)
        self.skipped.setPlaceholderText("such as sil sp")
        self.ignore_case = QCheckBox("Ignore case")
        self.summary = ResultView("Score", sortable=False)
        self.summary.fit_height()
        self.utterances = ResultView("Utterances")
        self.utterances.view.sortByColumn(_ERRORS_COLUMN, Qt.SortOrder.DescendingOrder)
        self.alignments = AlignmentView()
        self.confusions = ResultView("Confusions")
        self.scores, self.chart = ResultView("Score of each transcript"), ChartView(document)
        self.pages = QTabWidget(documentMode=True)
        self.pages.setAccessibleName("Details of the score")
        aligned = boxed(column(self.alignments, TextLabel(_KEY, muted=True)))
        self.pages.addTab(splitter({self.utterances: 3, aligned: 4}), "Alignments")
        self.pages.addTab(self.confusions, "Confusions")
        self._overview = splitter({self.scores: 1, self.chart: 3}, vertical=True)
        self.pages.addTab(self._overview, "All transcripts")
        self.matrix_button = button(
            "Show the confusion matrix", guarded(self, self._show_matrix), "With Ins and Del"
        )
        texts = button("Edit texts…", lambda: self._edit(self.bar.item))
        progress = JobBar(self.runner, "Scoring")
        layout = column(
            row(self.bar, texts, STRETCH, progress, self.matrix_button),
            row(
                *("Weights", self.weights, "Unlisted words", self.unlisted),
                *("Skip", self.skipped, self.ignore_case, STRETCH),
            ),
            self.summary,
        )
        layout.addWidget(self.pages, 1)
        self.set_content(layout)
        self.setFocusProxy(self.utterances)

        self.bar.chooser.chosen.connect(self.invalidate)
        self.pages.currentChanged.connect(self.invalidate)
        self.utterances.row_chosen.connect(self._show_alignments)
        self.utterances.view.horizontalHeader().sortIndicatorChanged.connect(self._show_alignments)
        self.unlisted.editingFinished.connect(guarded(self, self._set_unlisted))
        self.skipped.editingFinished.connect(guarded(self, self._set_skipped))
        self.ignore_case.clicked.connect(guarded(self, self._set_case))

    def refresh(self) -> None:
        if not self.bar.follow():
            self.runner.cancel()
            raise NeedsError(_INTRODUCTION, {"Score transcripts…": self.new})
        chosen = self.bar.item
        self._show_settings(chosen)
        if self.pages.currentWidget() is self._overview:
            table = partial(score_tables.scores_table, self.document.study.scorings)
            self.scores.mark_stale()
            self._overview_runner.start(table, self.scores.show_table, self.document.refused.emit)
            self.chart.show_spec(ChartSpec("misinformation"))
        if self.score is not None and self.score.scoring == chosen:
            self.runner.cancel()
            self._show_tables(self._tables)
            return
        for view in (self.summary, self.utterances, self.confusions):
            view.mark_stale()
        self.runner.start(partial(_tabulated, chosen), self._show_score, self._explain)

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

    def _show_score(self, found: tuple[Score, list[ResultTable]]) -> None:
        self.score, self._tables = found
        self._show_tables(self._tables)
        self._show_alignments()

    def _show_tables(self, tables: list[ResultTable]) -> None:
        for view, table in zip(
            (self.summary, self.utterances, self.confusions), tables, strict=True
        ):
            view.show_table(table)

    def _explain(self, problem: str) -> None:
        self.score = None
        self._show_tables([ResultTable("", (), (), notes) for notes in ([problem], [], [])])
        self.alignments.clear()

    def _show_alignments(self) -> None:
        """From the chosen utterance on, in the order that the list is sorted in."""
        if self.score is not None:
            first = max(self.utterances.view.currentIndex().row(), 0)
            ids = (str(line[0]) for line in self.utterances.table.rows[first:])
            self.alignments.show_utterances(self.score, ids)

    def _weight_sources(self) -> dict[str, Act]:
        return {
            "From a table of words and weights…": partial(self._open_weights, read_weights),
            "From word frequencies in a text (−ln P)…": partial(
                self._open_weights, read_frequencies
            ),
            "None: every word weighs 1": lambda: self._change("Remove weights", weights=None),
        }

    def _open_weights(self, read: Callable[[Path], Weights]) -> None:
        for path in ask_open_paths(self, "Open weights", "All files (*)", many=False):
            self._change("Weigh words", weights=wait_for(self, "Reading", partial(read, path)))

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


def _line(name: str, width: int) -> QLineEdit:
    line = QLineEdit()
    line.setAccessibleName(name)
    line.setFixedSize(width, line.sizeHint().height())
    line.setFont(label_font())
    return line


def _tabulated(chosen: Scoring) -> tuple[Score, list[ResultTable]]:
    score = scored(chosen)
    return score, [
        score_tables.score_table(score),
        score_tables.utterance_table(score),
        score_tables.confusion_list(score, _CONFUSIONS_LISTED),
    ]

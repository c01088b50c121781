"""The choices beside the four classifiers' results."""

from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import cast, override

from PySide6.QtWidgets import QStackedWidget

from misheard.core.charts.training import default_axes
from misheard.core.cost_matrix import CostMatrix
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Option
from misheard.core.formats.token_files import read_tokens
from misheard.core.recognition.measurements import with_likely_choices
from misheard.core.recognition.overview import overview
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.training import MODELS, Trained, costs_for, train, with_dearer
from misheard.core.text import counted
from misheard.gui.charts.view import ChartView
from misheard.gui.document import Document
from misheard.gui.jobs import Runner
from misheard.gui.panels.panel import NeedsError, Panel
from misheard.gui.panels.training.choices import Choices
from misheard.gui.panels.training.confusions import Confusions
from misheard.gui.widgets.acts import Act, guarded, menu_button, window_of
from misheard.gui.widgets.controls import STRETCH, Choice, JobBar, boxed, button, column, row, tabs
from misheard.gui.widgets.item_bar import ItemBar
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.results import ResultView
from misheard.gui.widgets.sources import opened
from misheard.gui.widgets.text import TextLabel
from misheard.gui.window import Window

_INTRODUCTION = (
    "Train classifiers on measurements such as formants and duration, and steer their errors with "
    "costs. It takes a table with a row for each token: its label, speaker and measurements."
)
_BEFORE_TRAINING = (
    "Check the choices on the left, then press Train.\n\n"
    "Four Gaussian classifiers are trained: by maximum likelihood (ML), the same with least-risk "
    "decisions, and by minimum classification error (MCE), with uniform costs and with yours.\n\n"
    "Each is tested on speakers that it was not trained on, and its matrix joins the study."
)
_MEANING = "On held-out tokens. ML is maximum likelihood, and MCE minimum classification error."
_CHOICES_WIDTH = 240
_RESULTS_KEPT = 8
_MATRICES_OFFERED = 25

# Everything that a result depends on.
type Inputs = tuple[Training, CostMatrix | None]


class TrainingPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.runner = Runner(self)
        # The latest results, so that Undo brings them back. The last is the newest.
        self._results: dict[Inputs, Trained] = {}
        self._running: Inputs | None = None
        self.trained: Trained | None = None
        self._model = "mce_costed"
        self.bar = ItemBar(document, Training, "Tokens", button("Open…", guarded(self, self.open)))
        self.choices = Choices()
        self.train_button = button("Train", self.train)
        self.notice = Notice()
        self.compare_button = menu_button("Compare with", lambda: [self._comparisons()])
        self.models = ResultView("Held-out results", sortable=False, key=_MEANING)
        self.models.fit_height()
        self.confusions = Confusions(document)
        self.regions, self.curve = ChartView(document), ChartView(document)
        self.across, self.up = Choice("Measurement across"), Choice("Measurement up")
        axes = column("Across", self.across, "Up", self.up, STRETCH)
        regions = row(self.regions, axes)
        regions.setStretch(0, 1)
        regions.setContentsMargins(0, 6, 0, 0)
        self.pages = tabs(
            "The chosen classifier",
            {
                "Confusions": self.confusions,
                "Tokens and regions": boxed(regions),
                "Training curve": self.curve,
            },
        )
        results = column(self.models)
        results.addWidget(self.pages, 1)
        waiting = column(STRETCH, TextLabel(_BEFORE_TRAINING, muted=True), STRETCH)
        waiting.setContentsMargins(120, 0, 120, 0)
        self._right = QStackedWidget()
        self._right.addWidget(boxed(waiting))
        self._right.addWidget(boxed(results))
        self._size = TextLabel(muted=True)
        left = boxed(column(self._size, self.choices, self.train_button, STRETCH))
        left.setFixedWidth(_CHOICES_WIDTH)
        body = row(left, column(self.notice, self._right))
        body.setSpacing(12)
        top = row(self.bar, STRETCH, JobBar(self.runner, "Training"), self.compare_button)
        self.set_content(column(top, body))
        self.main_control = self.train_button

        for choice in (self.bar.chooser, self.across, self.up):
            choice.chosen.connect(self.invalidate)
        self.pages.currentChanged.connect(self.invalidate)
        self.runner.busy_changed.connect(self._follow_job)
        self.choices.edited.connect(self._choose)
        self.models.view.row_chosen.connect(self._choose_model)
        self.confusions.multiplier.applied.connect(self._raise_cost)

    @override
    def refresh(self) -> None:
        if not self.bar.follow():
            self.runner.cancel()
            offers = {
                "Open a table of tokens…": self.open,
                "Add Peterson and Barney's vowels": self._add_example,
            }
            raise NeedsError(_INTRODUCTION, offers)
        inputs = training, _ = self._inputs()
        if inputs != self._running:
            self.runner.cancel()
        self.choices.show_training(self.document.study, training)
        self._size.show_text(counted(len(next(iter(training.columns.values()))), "token"))
        if inputs in self._results:
            self.trained = self._results[inputs]
        elif self.trained is not None and self.trained.training.columns != training.columns:
            self.trained = None
        is_stale = self.trained is not None and inputs not in self._results
        stale_note = "These results are from before the last change." * (not self.runner.busy)
        self.notice.say(stale_note * is_stale, "Train again", self.train)
        self._right.setCurrentIndex(self.trained is not None)
        self.compare_button.setEnabled(self.trained is not None and not is_stale)
        self.pages.setEnabled(not is_stale)
        if self.trained is not None:
            self.models.show_result(overview(self.trained, self._before(self.trained)))
            self.models.view.selectRow(list(MODELS).index(self._model))
            if is_stale:
                self.models.mark_stale()
            else:
                self._show_page(self.trained)

    def train(self) -> None:
        inputs = self._running = self._inputs()
        self.runner.start(partial(train, *inputs), partial(self._keep, inputs), self.notice.say)

    def _inputs(self) -> Inputs:
        return self.bar.item, costs_for(self.document.study, self.bar.item)

    def _follow_job(self, is_busy: bool) -> None:
        self.train_button.setText("Training…" if is_busy else "Train")
        self.invalidate()

    def _keep(self, inputs: Inputs, trained: Trained) -> None:
        study, training = self.document.study, inputs[0]
        # The study may have changed, or been closed, while this panel was out of view.
        if training in study.trainings and costs_for(study, training) == inputs[1]:
            self._results.pop(inputs, None)
            self._results = dict([*self._results.items(), (inputs, trained)][-_RESULTS_KEPT:])
            self.document.edit("Train", trained.joined_to)
            self.invalidate()

    def _before(self, trained: Trained) -> Trained | None:
        """The last earlier training that it can be compared with."""
        earlier = takewhile(lambda other: other is not trained, self._results.values())
        return next((t for t in reversed(list(earlier)) if t.continues_in(trained)), None)

    def _show_page(self, trained: Trained) -> None:
        options: dict[str, Option] = {"tokens": trained.training.name, "model": self._model}
        if self.pages.currentWidget() is self.confusions:
            before = self._before(trained)
            matrix = None if before is None else before.models[self._model].matrix
            self.confusions.show_classifier(trained.models[self._model], matrix)
        elif self.pages.currentWidget() is self.curve:
            self.curve.show_spec(ChartSpec("training", (), options))
        else:
            using = trained.training.using
            for choice, usual in zip((self.across, self.up), default_axes(using), strict=True):
                choice.offer(using, prefer=usual)
            axes: dict[str, Option] = {"x": self.across.key, "y": self.up.key}
            self.regions.show_spec(ChartSpec("regions", (), options | axes))

    def _choose(self, step: str, training: Training) -> None:
        self.document.edit(step, lambda study: study.update(training))

    def _choose_model(self, index: int) -> None:
        if list(MODELS)[index] != self._model:
            self._model = list(MODELS)[index]
            self.invalidate()

    def _raise_cost(self, factor: float) -> None:
        chosen = self.bar.item, self.confusions.matrix, self.confusions.chosen, factor
        if self.document.edit("Multiply costs", lambda study: with_dearer(study, *chosen)):
            # The other two classifiers take no notice of costs.
            self._model = self._model if self._model == "ml_least_risk" else "mce_costed"
            self.train()

    def _comparisons(self) -> dict[str, Act]:
        """The study's own matrices first, then the other classifiers."""
        assert self.trained is not None
        trained = self.trained
        ours = [model.matrix.name for model in trained.models.values()]
        shown = trained.models[self._model].matrix.name
        others = [name for name in self.document.study.by_name if name not in ours]

        def compare(name: str) -> None:
            self.document.edit("Add the classifiers' matrices", trained.joined_to)
            self.document.select([shown, name])
            window_of(self).show_panel("Compare").setFocus()

        names = [*others[:_MATRICES_OFFERED], *ours]
        return {name: partial(compare, name) for name in names if name != shown}

    def open(self) -> None:
        training = opened(self, "Open a table of tokens", read_tokens)
        if not training.label:
            training = with_likely_choices(training)
        self.document.add("Add tokens", replace(training, costs=""))

    def _add_example(self) -> None:
        example = EXAMPLES["peterson-barney-1952"].load()
        self.document.grow("Add Peterson and Barney's vowels", lambda study: study.join(example))


def open_tokens(window: Window) -> None:
    cast(TrainingPanel, window.show_panel("Training")).open()

"""What every chart and table of results has: a job, notes, and Copy and Export…."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import override

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QPushButton, QWidget

from misheard.core.errors import MisheardError
from misheard.core.table import Table
from misheard.core.text import counted
from misheard.gui.jobs import Runner
from misheard.gui.widgets.acts import Act, guarded
from misheard.gui.widgets.controls import STRETCH, JobBar, button, column, row
from misheard.gui.widgets.text import TextLabel

# How long a job may take before its progress shows: with old results in view, and with a draft.
_PATIENCE_MS, _DRAFT_PATIENCE_MS = 200, 1500
_QUICK_TABLES, _QUICK_CELLS = 12, 100_000
_MOST_NOTES = 6


def are_small(tables: Sequence[Table]) -> bool:
    """Whether arithmetic on these, without random draws, fits within a repaint."""
    return len(tables) <= _QUICK_TABLES and sum(t.cells.size for t in tables) <= _QUICK_CELLS


def shared[T](work: Callable[[], T]) -> Callable[[], T]:
    """Work that several jobs need, done by whichever asks first."""
    lock, remembered = threading.Lock(), cache(work)

    def once() -> T:
        with lock:
            return remembered()

    return once


class ResultFrame[T](QWidget):
    """Computes only while it is in view. What is stale or unfinished can't be exported.

    A subclass passes its widgets to `lay_out`, and writes the five methods that follow it.
    """

    # A finished result, or the reason why there is none, is in view.
    settled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self.runner = Runner(self)
        self.is_ready = False
        self.notes = TextLabel(muted=True)
        self._begin: Act | None = None
        self._inputs: object = None
        # The inputs of what is shown or being computed.
        self._begun: object = None
        self._has_draft = False
        self._buttons: list[QPushButton] = []
        self._column, self._choices, self._outlets = column(), row(), row()
        self._progress = JobBar(self.runner, "Computing")
        self.runner.busy_changed.disconnect(self._progress.setVisible)
        self.runner.busy_changed.connect(self._stop_waiting)
        self._progress.cancelled.connect(self._show_cancelled)
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self._show_waiting)
        self.copy_button = self.add_button("Copy", self.copy, "For Word, Excel or PowerPoint")
        self.export_button = self.add_button("Export…", self.export, "Write it to a file")

    def lay_out(self, body: QLayout) -> None:
        self._progress.setAutoFillBackground(True)
        self._progress.setContentsMargins(10, 6, 6, 6)
        layers = QGridLayout()
        layers.addLayout(body, 0, 0)
        layers.addWidget(self._progress, 0, 0, Qt.AlignmentFlag.AlignCenter)
        footer = row(self._choices, self.notes, STRETCH, self._outlets)
        footer.setStretch(1, 1000)
        for controls in (self._choices, self._outlets):
            footer.setAlignment(controls, Qt.AlignmentFlag.AlignTop)
        self._column.addLayout(layers, 1)
        self._column.addLayout(footer)
        self.setLayout(self._column)

    def present(self, result: T) -> bool:
        """Returns whether there is anything to export."""
        raise NotImplementedError

    def explain(self, message: str) -> None:
        """Say this in place of a result."""
        raise NotImplementedError

    def fade(self) -> None:
        """Until the next result is presented."""
        raise NotImplementedError

    def copy(self) -> None:
        raise NotImplementedError

    def export(self) -> None:
        raise NotImplementedError

    def add_button(self, text: str, act: Act, tip: str) -> QPushButton:
        """It is on only while a finished result is in view."""
        pushed = button(text, guarded(self, act), tip)
        pushed.setAccessibleName(f"{text.removesuffix('…')}: {self._name}")
        pushed.setEnabled(self.is_ready)
        self._buttons.append(pushed)
        self._outlets.addWidget(pushed)
        return pushed

    def give_notes_a_line(self) -> None:
        """For a frame with little room beside its buttons."""
        self._column.insertWidget(1, self.notes)

    def add_choice(self, control: QWidget, caption: str = "") -> None:
        """A control that concerns this result alone."""
        self.give_notes_a_line()
        self._choices.addLayout(row(caption, control) if caption else row(control))
        for first, second in pairwise([control, *self._buttons]):
            self.setTabOrder(first, second)

    def compute(
        self,
        work: Callable[[], T],
        *,
        draft: Callable[[], T] | None = None,
        inputs: object = None,
        quick: bool = False,
        delay_ms: int = 0,
    ) -> None:
        """Show what the work returns, or the MisheardError that it raises.

        A draft is shown first, and the work follows after the delay. `quick` does the first of
        them at once, not in a job. Nothing is done again for inputs that equal the last.
        """
        finish = partial(self._run, work, self._finish)

        def go_on(result: T) -> None:
            self.present(result)
            self._has_draft = True
            finish(delay_ms=delay_ms)

        self._begin = partial(finish if draft is None else partial(self._run, draft, go_on), quick)
        self._inputs = object() if inputs is None else inputs
        if self.isVisible():
            self._catch_up()

    def show_result(self, result: T) -> None:
        self._drop_work()
        self._finish(result)

    def show_message(self, message: str) -> None:
        self._drop_work()
        self._fail(message)

    def mark_stale(self) -> None:
        self._drop_work()
        self.fade()
        self._set_ready(False)

    def show_notes(self, notes: Sequence[str]) -> None:
        if len(notes) > _MOST_NOTES:
            more = counted(len(notes) - _MOST_NOTES + 1, "more note")
            notes = [*notes[: _MOST_NOTES - 1], f"An export has {more}."]
        self.notes.show_text("\n".join(notes))

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        # A spontaneous one is the whole window being minimised, perhaps to wait for this result.
        if self.runner.busy and not event.spontaneous():
            self._stop()

    def _catch_up(self) -> None:
        if self._begin is not None and self._inputs != self._begun:
            self._begun, self._has_draft = self._inputs, False
            self._begin()

    def _run(
        self,
        work: Callable[[], T],
        done: Callable[[T], None],
        quick: bool = False,
        delay_ms: int = 0,
    ) -> None:
        if not quick:
            self._set_ready(False)
            self.runner.start(work, done, self._fail, delay_ms)
            if self._has_draft or not self._patience.isActive():
                self._patience.start(_DRAFT_PATIENCE_MS if self._has_draft else _PATIENCE_MS)
            return
        self.runner.cancel()
        try:
            done(work())
        except MisheardError as error:
            self._fail(str(error))

    def _finish(self, result: T) -> None:
        self._settle(self.present(result))

    def _fail(self, message: str) -> None:
        self.notes.show_text("")
        self.explain(message)
        self._settle(False)

    def _settle(self, is_ready: bool) -> None:
        self._set_ready(is_ready)
        self.settled.emit()

    def _set_ready(self, is_ready: bool) -> None:
        if is_ready != self.is_ready:
            self.is_ready = is_ready
            for each in self._buttons:
                each.setEnabled(is_ready)

    def _stop(self) -> None:
        """The work starts afresh when the frame is next shown."""
        self.runner.cancel()
        self._begun = None

    def _drop_work(self) -> None:
        self._stop()
        self._begin = None

    def _stop_waiting(self) -> None:
        self._progress.hide()
        self._patience.stop()

    def _show_waiting(self) -> None:
        self._progress.show()
        self._progress.raise_()
        if not self._has_draft:
            self.fade()

    def _show_cancelled(self) -> None:
        self._stop()
        self.notes.show_text("Cancelled. It starts again when you come back to this tab.")

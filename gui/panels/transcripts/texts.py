"""The dialog in which the two transcripts are opened, pasted or typed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from misheard.core.errors import MisheardError
from misheard.core.formats.transcript_files import as_text, read_sides, sides_in
from misheard.core.progress import CancelledError
from misheard.core.recognition.joining import with_scoring
from misheard.core.recognition.transcripts import Scoring, Transcript
from misheard.core.study import Study
from misheard.core.text import counted
from misheard.gui.dialogs.change_dialog import ChangeDialog
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.widgets.controls import STRETCH, button, column, row
from misheard.gui.widgets.sources import opened
from misheard.gui.widgets.text import TextLabel, heading

_FORMATS = (
    "Open, paste or type each side, in words or phones with spaces between them. Plain text has an "
    "utterance on each line; trn, Kaldi and HTK MLF files pair by id. An sgml alignment by sclite "
    "fills both sides."
)
# A longer transcript is only previewed.
_MOST_LINES = 2_000


class _Side(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._given, self._shown = Transcript(), ""
        self.setAccessibleName(name)
        self.setFont(label_font())
        self.setTabChangesFocus(True)

    def show_transcript(self, transcript: Transcript) -> None:
        is_long = len(transcript.utterances) > _MOST_LINES
        self.setReadOnly(is_long)
        self.setPlainText(as_text(transcript, _MOST_LINES) + "\n…" * is_long)
        self._given, self._shown = transcript, self.toPlainText()

    def transcript(self) -> Transcript:
        if (text := self.toPlainText()) == self._shown:
            return self._given
        first, *others = sides_in(text)
        if others:
            raise MisheardError("That is an alignment of both sides. Use Open to read its file.")
        return replace(first, name=self._given.name or "Typed text")


class TextsDialog(ChangeDialog):
    """Changes the scoring of that name or, if it has none, adds it."""

    def __init__(self, parent: QWidget, document: Document, scoring: Scoring) -> None:
        super().__init__(parent, document, "Score transcripts", "Score")
        self._scoring = scoring
        self.sides = _Side("Reference"), _Side("Hypothesis")
        titles = "Reference: what was said", "Hypothesis: what was recognised"
        halves = []
        for side, title in zip(self.sides, titles, strict=True):
            opener = button("Open…", partial(self.load, side))
            opener.setAccessibleName(f"Open the {side.accessibleName().lower()}")
            halves.append(column(row(heading(title), STRETCH, opener), side))
        self.lay_out(TextLabel(_FORMATS, muted=True), row(*halves))
        self.resize(860, 480)
        self._show(scoring.reference, scoring.hypothesis)
        for side in self.sides:
            side.textChanged.connect(self.refresh)
        self.refresh()

    @override
    def preview(self) -> str:
        said, heard = (sum(map(bool, side.transcript().utterances)) for side in self.sides)
        return f"{counted(said, 'utterance')} said, {heard:,} recognised." if said and heard else ""

    @override
    def change(self) -> Callable[[Study], Study]:
        reference, hypothesis = (side.transcript() for side in self.sides)
        scoring = replace(self._scoring, reference=reference, hypothesis=hypothesis)
        return lambda study: with_scoring(study, scoring)

    def _show(self, *transcripts: Transcript) -> None:
        for side, transcript in zip(self.sides, transcripts, strict=True):
            side.show_transcript(transcript)

    def load(self, side: _Side) -> None:
        try:
            found = opened(self, f"Open the {side.accessibleName().lower()}", read_sides)
        except MisheardError as error:
            self.notice.say(str(error))
            return
        except CancelledError:
            return
        if len(found) == 1:
            side.show_transcript(found[0])
        else:
            self._show(*found)
        self.refresh()

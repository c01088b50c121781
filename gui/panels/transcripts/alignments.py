"""Alignments: what was said over what was heard, with each error marked."""

from collections.abc import Iterable, Iterator, Sequence
from typing import override

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTextBrowser

from misheard.core.recognition.score_tables import alignment_lines
from misheard.core.recognition.scoring import Score
from misheard.core.text import html
from misheard.gui import theme
from misheard.gui.fonts import label_font

type Position = tuple[str, str, str]

# Utterances are added, from the chosen one on, until there are this many words.
_WORDS_SHOWN = 300
_PADDING = 4
# For the words Said and Heard, and a scroll bar.
_STUB_WIDTH = 85


class AlignmentView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._utterances: list[tuple[str, Sequence[Position]]] = []
        self.setAccessibleName("Alignments")
        self.setFont(label_font())
        self.setTabChangesFocus(True)

    def show_utterances(self, score: Score, ids: Iterable[str]) -> None:
        self._utterances, words = [], 0
        for id in ids:
            positions = alignment_lines(score, id)
            self._utterances.append((id, positions))
            if (words := words + len(positions) + 1) > _WORDS_SHOWN:
                break
        self._draw()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._draw()

    @override
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._draw()

    def _draw(self) -> None:
        parts = [
            f'<p style="margin: 8px 0 0 {_PADDING}px"><b>{html(id)}</b></p>'
            + "".join(map(_table, self._wrapped(positions)))
            for id, positions in self._utterances
        ]
        self.setHtml("".join(parts))

    def _wrapped(self, positions: Sequence[Position]) -> Iterator[Sequence[Position]]:
        metrics, start, used = QFontMetrics(self.font()), 0, 0
        room = self.width() - _STUB_WIDTH
        for place, position in enumerate(positions):
            width = max(map(metrics.horizontalAdvance, position)) + 2 * _PADDING + 2
            if used and used + width > room:
                yield positions[start:place]
                start, used = place, 0
            used += width
        yield positions[start:]


def _table(positions: Sequence[Position]) -> str:
    scheme = theme.colours()
    plain = f"white-space: pre; padding: 0 {_PADDING}px"
    wrong = f"{plain}; color: {scheme.warning}; background-color: {scheme.warning_fill}"
    stubs = ["Said", "Heard", "Error"][: 2 + any(mark for _, _, mark in positions)]
    rows = [
        f'<tr><td style="{plain}; color: {scheme.muted}">{stub}</td>'
        + "".join(f'<td style="{wrong if p[2] else plain}">{html(p[line])}</td>' for p in positions)
        + "</tr>"
        for line, stub in enumerate(stubs)
    ]
    return f'<table cellspacing="0" style="margin-bottom: 6px">{"".join(rows)}</table>'

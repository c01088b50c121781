"""A line edit for labels: IPA from a palette, or typed as Praat trigraphs or X-SAMPA."""

from typing import override

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QLineEdit, QWidget

from misheard.core.phonetics.notation import from_trigraphs, from_xsampa
from misheard.gui.dialogs.ipa_palette import IpaPalette
from misheard.gui.fonts import label_font
from misheard.gui.widgets.text import rich

TYPING_HINT = (
    "F3 opens the IPA palette. F4 turns X-SAMPA into IPA (S → ʃ).\n"
    "Praat trigraphs convert as you type (\\sh → ʃ)."
)


class LabelEdit(QLineEdit):
    """Trigraphs convert as they are typed. X-SAMPA converts on request, as S may well mean S."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFont(label_font())
        self.setAccessibleName("Label")
        self.setToolTip(rich(TYPING_HINT))
        button = QAction(_schwa_key(self.palette()), "IPA palette (F3)", self)
        button.triggered.connect(self.show_palette)
        self.addAction(button, QLineEdit.ActionPosition.TrailingPosition)

    def show_palette(self) -> None:
        palette = IpaPalette(self)
        palette.picked.connect(self.insert)
        palette.erased.connect(self.backspace)
        palette.show_at(self.mapToGlobal(QPoint(0, self.height())))

    def convert_xsampa(self) -> None:
        """The selection, or else everything. Like typing, it can be undone."""
        if not self.hasSelectedText():
            self.selectAll()
        self.insert(from_xsampa(self.selectedText()))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F3:
            self.show_palette()
        elif event.key() == Qt.Key.Key_F4:
            self.convert_xsampa()
        else:
            super().keyPressEvent(event)
            if event.text().isprintable() and event.text().strip():
                self._convert_trigraph()

    def _convert_trigraph(self) -> None:
        end = self.cursorPosition()
        typed = self.text()[:end][-3:]
        if (symbol := from_trigraphs(typed)) != typed:
            self.setSelection(end - 3, 3)
            self.insert(symbol)


def _schwa_key(palette: QPalette) -> QIcon:
    """A ə on a coloured key, so that it isn't read as part of the label."""
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    font = label_font()
    font.setPixelSize(72)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(palette.highlight())
        painter.drawRoundedRect(picture.rect(), 14, 14)
        painter.setFont(font)
        painter.setPen(palette.highlightedText().color())
        painter.drawText(14, 49, "ə")
    return QIcon(picture)

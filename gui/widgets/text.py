"""Labels and tooltips in which users' text stays text."""

import re
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QLabel

from misheard.core.text import html
from misheard.gui.fonts import LABEL_FAMILIES, label_font, load_fonts

_IPA = re.compile("[\u0250-\u036f\u1d00-\u1dff]")


class TextLabel(QLabel):
    """Wrapping, selectable marked text (see `core.text`). It hides itself while empty."""

    def __init__(self, text: str = "", *, muted: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.marked_text = text
        self.setText(rich(text))
        if not text:
            self.hide()

    def show_text(self, text: str) -> None:
        if text != self.marked_text:
            self.marked_text = text
            self.setText(rich(text))
            self.setVisible(bool(text))


def plain_label(text: str = "", *, muted: bool = False) -> QLabel:
    """One line, such as the caption of a control."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str = "", scale: float = 1.0) -> QLabel:
    label = plain_label(text)
    font = label.font()
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * scale)
    label.setFont(font)
    return label


def has_ipa(text: str) -> bool:
    return _IPA.search(text) is not None


def font_for(texts: Iterable[str]) -> QFont:
    """The IPA font only if one of the texts needs it, so that controls mostly look alike."""
    return label_font() if any(map(has_ipa, texts)) else QFont()


def rich(text: str) -> str:
    """Marked text as HTML for a label or tooltip, with the words that hold IPA in its font."""
    load_fonts()
    families = ", ".join(f"'{family}'" for family in LABEL_FAMILIES)
    words = [
        f'<span style="font-family: {families}">{html(word)}</span>'
        if has_ipa(word)
        else html(word)
        for word in text.split(" ")
    ]
    return f"<qt>{' '.join(words)}</qt>" if text else ""

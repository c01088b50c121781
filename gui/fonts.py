"""The bundled fonts. Qt's usual default draws the tilde of ɛ̃ below the letter: creaky voice."""

from functools import cache
from importlib.resources import files

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

# Charis SIL lacks some Greek letters (κ, η, Σ), which Gentium Plus supplies.
LABEL_FAMILIES = ("Charis SIL", "Gentium Plus")
# Liberation Sans has Arial's measurements, and places diacritics and tie bars correctly.
BUNDLED_FAMILIES = (*LABEL_FAMILIES, "Liberation Sans")


@cache
def load_fonts() -> None:
    for file in (files("misheard.resources") / "fonts").iterdir():
        if file.name.endswith(".ttf"):
            QFontDatabase.addApplicationFont(str(file))


def label_font(scale: float = 1.1) -> QFont:
    """For every widget that shows a label or a name, sized relative to the system's font."""
    load_fonts()
    font = QFont(list(LABEL_FAMILIES))
    font.setPointSizeF(QGuiApplication.font().pointSizeF() * scale)
    return font


def is_installed(family: str) -> bool:
    load_fonts()
    return QFontDatabase.hasFamily(family)

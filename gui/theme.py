"""The light and dark looks, and the few colours that carry meaning in both."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from misheard.gui import settings

CHOICES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    stripe: str
    button: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    selection: str
    correct: str
    warning: str
    warning_fill: str


# fmt: off
LIGHT = Colours(
    window="#f3f4f6", base="#ffffff", stripe="#f7f8fa", button="#f8f9fa", line="#d9dde2",
    text="#1c2024", muted="#5c6570", faint="#a3aab3", accent="#1c63b7", selection="#cfe2f9",
    correct="#e9eef3", warning="#a33c00", warning_fill="#fff1dc",
)
DARK = Colours(
    window="#33373e", base="#1b1d21", stripe="#22252a", button="#454a52", line="#474d56",
    text="#e6e8eb", muted="#adb5bf", faint="#858d98", accent="#7db4f5", selection="#294a73",
    correct="#2c333c", warning="#ffb86b", warning_fill="#45321a",
)
# fmt: on


def colours() -> Colours:
    return DARK if QGuiApplication.palette().base().color().lightness() < 128 else LIGHT


@cache
def choice() -> str:
    return settings.recall("theme", "System")


def choose(name: str) -> None:
    settings.remember("theme", name)
    choice.cache_clear()
    apply()


def apply() -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = {"Light": False, "Dark": True}.get(choice(), system_is_dark)
    palette = _palette(DARK if is_dark else LIGHT)
    QApplication.setPalette(palette)
    # Fusion frames a tick box in a darker shade of the window, which vanishes on a dark one.
    if is_dark:
        palette.setColor(QPalette.ColorRole.Window, QColor(DARK.muted))
    for kind in ("QCheckBox", "QRadioButton", "QListWidget"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]  # The stub wants bytes.


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.button), QColor(scheme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in (
        (texts, scheme.text),
        ((role.Base, role.ToolTipBase), scheme.base),
        ((role.AlternateBase,), scheme.stripe),
        ((role.Highlight,), scheme.selection),
        ((role.Link, role.LinkVisited, role.Accent), scheme.accent),
        ((role.PlaceholderText,), scheme.muted),
        ((role.Mid,), scheme.line),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.faint))
    return palette

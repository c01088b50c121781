"""What the program remembers between runs, and where."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

_MOST_RECENT_FILES = 8


def home() -> Path:
    """The folder for settings, recovery files and the log. MISHEARD_HOME moves it."""
    chosen = os.environ.get("MISHEARD_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("Misheard", appauthor=False)


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    """Remembered text. Keep anything richer as JSON."""
    return str(settings().value(key, default))


def remember(key: str, text: str) -> None:
    settings().setValue(key, text)


def recent_files() -> list[Path]:
    return [Path(line) for line in recall("recent").split("\n") if line]


def add_recent_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_files()]))
    remember("recent", "\n".join(map(str, paths[:_MOST_RECENT_FILES])))

"""Marked text, shaped and measured in points."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath, QTransform

from misheard.core.text import compact, runs
from misheard.gui.fonts import BUNDLED_FAMILIES, LABEL_FAMILIES, load_fonts

# Text is shaped large and unhinted, then scaled, so that it measures the same on every device.
SHAPING_SIZE = 100
# Crowded text shrinks, but not below this many points.
SMALLEST_SIZE = 6.0

# In ems, from the middle of a line.
LEADING = 1.2
_BASELINE = 0.3
_HALF_HEIGHT = 0.45
_SUBSCRIPT_SIZE, _SUBSCRIPT_DROP = 0.75, 0.18
# A space, but not within "p = 0.01" or between a number and its unit.
_BREAK = re.compile(r"(?<![=<>≤≥]) (?![=<>≤≥]|(?:dB|k?Hz|ms)\b)")
_NARROWER = (0.9, 0.8, 0.7, 0.6)


class Font(NamedTuple):
    family: str
    size: float
    bold: bool = False

    def sized(self, size: float) -> Font:
        return Font(self.family, size, self.bold)

    def bolder(self) -> Font:
        return Font(self.family, self.size, True)

    def shrinking(self) -> list[Font]:
        """This font, then each smaller one that is still readable."""
        least = min(self.size, max(SMALLEST_SIZE, 0.65 * self.size))
        return [
            self.sized(self.size - step / 2) for step in range(int(2 * (self.size - least)) + 1)
        ]


class Run(NamedTuple):
    """A stretch in one size, and where its baseline starts."""

    string: str
    font: Font
    x: float
    y: float


@dataclass(frozen=True, eq=False, slots=True)
class Text:
    """The origin is the left edge, at the middle of the first line. All ink is within the box."""

    runs: tuple[Run, ...]
    outline: QPainterPath
    width: float
    above: float
    below: float
    # From the middle of the first line to the middle of the last.
    drop: float
    shortened: bool

    @property
    def height(self) -> float:
        return self.above + self.below


def shaping_font(font: Font) -> QFont:
    """A new one each time, because a QFont belongs to the thread that first uses it."""
    load_fonts()
    shaping = QFont(list(dict.fromkeys([font.family, *LABEL_FAMILIES])))
    shaping.setPixelSize(SHAPING_SIZE)
    shaping.setBold(font.bold)
    shaping.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Qt gives a ligature no characters in a PDF, so "fi" could not be searched for.
    shaping.setFeature(QFont.Tag("liga"), 0)
    return shaping


@lru_cache(maxsize=8192)
def shape(text: str, font: Font) -> Text:
    """One line."""
    return _set([text], font, 0.0, shortened=False)


@lru_cache(maxsize=4096)
def wrap(text: str, font: Font, width: float, most_lines: int = 3, align: float = 0.0) -> Text:
    """Broken at spaces to fit the width. What still doesn't fit loses its middle.

    `align` is 0 for flush left, 0.5 for centred and 1 for flush right.
    """
    words = _BREAK.split(text)
    if any(_advance(word, font) > width for word in words):
        words = text.split(" ")
    lines = _filled(words, font, width, most_lines)
    # The narrowest setting with as many lines is the most even.
    for share in _NARROWER if 1 < len(lines) < len(words) else ():
        even = _filled(words, font, share * width, len(lines))
        if max(_advance(line, font) for line in even) <= share * width:
            lines = even
    fitted = [line if _advance(line, font) <= width else _cut(line, font, width) for line in lines]
    return shape(text, font) if fitted == [text] else _set(fitted, font, align, fitted != lines)


def _filled(words: list[str], font: Font, width: float, most_lines: int) -> list[str]:
    """The last line takes whatever is left."""
    lines = words[:1]
    for word in words[1:]:
        if len(lines) == most_lines or _advance(f"{lines[-1]} {word}", font) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _cut(line: str, font: Font, width: float) -> str:
    metrics = QFontMetricsF(shaping_font(font))
    room = width * SHAPING_SIZE / font.size
    return metrics.elidedText(compact(line), Qt.TextElideMode.ElideMiddle, room) or "…"


def _advance(line: str, font: Font) -> float:
    return sum(_run_advance(string, run_font) for string, run_font, _ in _styled(line, font))


def _run_advance(string: str, font: Font) -> float:
    return _shaped(string, font.sized(SHAPING_SIZE))[1] * font.size / SHAPING_SIZE


def _styled(line: str, font: Font) -> list[tuple[str, Font, float]]:
    """Each run, with its font and how far it is lowered."""
    # Other fonts misplace diacritics, and a tilde that slips below its letter means creaky voice.
    if font.family not in BUNDLED_FAMILIES and any("\u0300" <= char <= "\u036f" for char in line):
        font = font._replace(family=LABEL_FAMILIES[0])
    small, drop = font.sized(font.size * _SUBSCRIPT_SIZE), font.size * _SUBSCRIPT_DROP
    return [(run, small, drop) if low else (run, font, 0.0) for run, low in runs(line)]


@lru_cache(maxsize=8192)
def _shaped(string: str, font: Font) -> tuple[QPainterPath, float]:
    shaping, path = shaping_font(font), QPainterPath()
    path.addText(0, 0, shaping, string)
    return path, QFontMetricsF(shaping).horizontalAdvance(string)


def _set(lines: list[str], font: Font, align: float, shortened: bool) -> Text:
    em, width = font.size, max(_advance(line, font) for line in lines)
    placed, outline, middle = [], QPainterPath(), 0.0
    outline.setFillRule(Qt.FillRule.WindingFill)
    for number, line in enumerate(lines):
        x, middle = (width - _advance(line, font)) * align, number * LEADING * em
        for string, run_font, lowered in _styled(line, font):
            y, scale = middle + _BASELINE * em + lowered, run_font.size / SHAPING_SIZE
            path, advance = _shaped(string, run_font.sized(SHAPING_SIZE))
            outline.addPath(QTransform(scale, 0, 0, scale, x, y).map(path))
            placed.append(Run(string, run_font, x, y))
            x += advance * scale
    # Tie bars and stacked diacritics reach beyond the advance and the line.
    ink = outline.boundingRect()
    overhang = max(0.0, -ink.left())
    return Text(
        tuple(run._replace(x=run.x + overhang) for run in placed),
        outline.translated(overhang, 0),
        max(width, ink.right()) + overhang,
        max(_HALF_HEIGHT * em, -ink.top()),
        max(middle + _HALF_HEIGHT * em, ink.bottom()),
        middle,
        shortened,
    )

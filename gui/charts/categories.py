"""The labels along one side of a chart, set so that none touches another."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from misheard.gui.charts.drawing import Colour, Drawing, Shortfall
from misheard.gui.charts.lettering import LEADING, Font, Text, shape, wrap

Side = Literal["left", "right", "top", "bottom"]

# In ems: from the chart to its labels, and between labels in a line and in a stack.
GAP = 0.35
_WORD_SPACE, _LINE_SPACE = 0.25, 0.05
# Labels up to this wide are symbols, which must not be turned: a turned ʌ is another letter.
_SYMBOL_WIDTH = 1.6
_MOST_TIERS = 3
_SAMPLE = 200


class _Setting(NamedTuple):
    """One way to set the labels."""

    font: Font
    # Whether the text runs along the side, rather than out from it.
    along: bool
    # Neighbours alternate between this many distances from the side.
    tiers: int = 1
    # Only every so many are labelled.
    every: int = 1


@lru_cache(maxsize=256)
def widest(labels: tuple[str, ...], font: Font) -> float:
    """Judged from a sample, when there are too many for all to be shown."""
    return max(shape(label, font).width for label in labels[:: 1 + len(labels) // _SAMPLE])


def are_symbols(labels: tuple[str, ...], font: Font) -> bool:
    return widest(labels, font) <= _SYMBOL_WIDTH * font.size


def column_pitch(labels: tuple[str, ...], font: Font) -> float:
    """How wide columns must be for these labels, turned if need be."""
    if are_symbols(labels, font):
        return widest(labels, font) + _WORD_SPACE * font.size
    return LEADING * font.size


def fit_upright(labels: tuple[str, ...], font: Font, length: float) -> bool:
    """Whether all can be read in one row, whole and at full size."""
    return _texts(labels, _Setting(font, along=True), length / len(labels), 0, 0) is not None


@lru_cache(maxsize=256)
def category_labels(
    labels: tuple[str, ...], font: Font, side: Side, length: float, room: float, colour: Colour
) -> Drawing:
    """Evenly spread from 0 to `length`, outside an edge at 0, and about `room` deep at most."""
    pitch, level = length / len(labels), side in ("top", "bottom")
    align = 1.0 if side in ("left", "bottom") else 0.0
    setting, texts = next(
        (setting, texts)
        for setting in _settings(labels, font, pitch, level)
        if (texts := _texts(labels, setting, pitch, room, align)) is not None
    )
    drawing = Drawing()
    if setting.every > 1:
        drawing.shortfalls.add(Shortfall.FEWER_LABELS)
    elif setting.font != font:
        drawing.shortfalls.add(Shortfall.SMALL_LABELS)
    above, below = max(text.above for text in texts), max(text.below for text in texts)
    last_below = max(text.below - text.drop for text in texts)
    depth = above + below if setting.along else max(text.width for text in texts)
    upright = _symbols_among(texts, setting.font, pitch * setting.every) if level else set()
    for index, text in enumerate(texts):
        middle = (index * setting.every + 0.5) * pitch
        out = GAP * font.size + index % setting.tiers * (depth + 0.15 * font.size)
        if setting.along:
            y = -out - last_below - text.drop if side == "top" else out + above
            drawing.write(text, middle - text.width / 2, y, colour)
        elif level and text in upright:
            drawing.write(
                text,
                middle - text.width / 2,
                -out - last_below if side == "top" else out + above,
                colour,
            )
        elif level:
            y = -out if side == "top" else out + text.width
            drawing.write(text, middle - text.drop / 2, y, colour, turned=True)
        else:
            # Symbols look best centred on each other, and words and numbers flush right.
            centred = side == "left" and are_symbols(labels, font)
            x = -out - depth if side == "left" else out
            drawing.write(
                text, x + (depth - text.width) / (1 + centred), middle - text.drop / 2, colour
            )
    return drawing


def _symbols_among(texts: Sequence[Text], font: Font, pitch: float) -> set[Text]:
    """Where a few words, such as "other", have to be turned, the symbols stay upright."""
    reach = pitch / 2 - _LINE_SPACE * font.size
    if any(max(t.above + t.drop / 2, t.below - t.drop / 2) > pitch / 2 for t in texts):
        return set()
    narrow = {
        t for t in texts if t.width <= min(2 * reach, _SYMBOL_WIDTH * font.size) and not t.drop
    }
    return narrow if 2 * len(narrow) > len(texts) else set()


def _settings(labels: tuple[str, ...], font: Font, pitch: float, level: bool) -> Iterator[_Setting]:
    """From the best to the worst. The last ones always fit."""
    symbols, fonts = are_symbols(labels, font), font.shrinking()
    # A little smaller is better than turned.
    for some in (fonts[:3], fonts[3:]):
        if level:
            yield from (_Setting(smaller, along=True) for smaller in some)
        if not (level and symbols):
            yield from (_Setting(smaller, along=False) for smaller in some)
    if symbols:
        for tiers in range(2, _MOST_TIERS + 1):
            yield _Setting(fonts[-1], level, tiers=tiers)
    every = 2
    while True:
        yield _Setting(font, level and symbols, every=every)
        every = math.ceil(every * 1.2)


def _texts(
    labels: Sequence[str], setting: _Setting, pitch: float, room: float, align: float
) -> list[Text] | None:
    """The labels as this setting has them, or None if they would touch."""
    font, shown = setting.font, labels[:: setting.every]
    space, em = pitch * setting.every * setting.tiers, font.size
    if space < em / 2 and len(shown) > 1:
        return None
    if setting.along:
        width = max(space - _WORD_SPACE * em, _SYMBOL_WIDTH * em)
        texts = [wrap(label, font, width, align=0.5) for label in shown]
        if any(text.shortened for text in texts):
            return None
        reaches = [(text.width / 2, text.width / 2 + _WORD_SPACE * em) for text in texts]
    else:
        most_lines = min(3, max(1, int(space / (LEADING * em) - 0.3)))
        texts = [wrap(label, font, max(room, 2 * em), most_lines, align) for label in shown]
        reaches = [(t.above + t.drop / 2, t.below - t.drop / 2 + _LINE_SPACE * em) for t in texts]
    neighbours = zip(reaches, reaches[setting.tiers :], strict=False)
    return texts if all(one[1] + other[0] <= space for one, other in neighbours) else None

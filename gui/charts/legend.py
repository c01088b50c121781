"""The keys that explain shades and symbols, and their arrangement as one legend."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.charts.ticks import tick_labels
from misheard.core.numbers import NumberStyle
from misheard.gui.charts.drawing import (
    POINTS_PER_MM,
    Cells,
    Colours,
    Drawing,
    Shape,
    rectangles,
    rules,
)
from misheard.gui.charts.lettering import shape, wrap
from misheard.gui.charts.look import Look

# In ems.
SAMPLE_WIDTH = 1.6
_BAR_WIDTH, _BAR_HEIGHT = 9.0, 0.6
_KEY_SPACE, _ROW_SPACE = 1.3, 0.35


def key_room(look: Look) -> float:
    """How wide the text of a key may be."""
    page = look.style.width_mm * POINTS_PER_MM
    return page * (0.3 if look.style.legend == "right" else 0.9) - 2 * look.em


def key(samples: Sequence[Shape], name: str, look: Look) -> Drawing:
    """Shapes drawn around y = 0, then what they mean."""
    drawing = Drawing(list(samples))
    right = max(
        (sample.path.boundingRect().right() + 0.4 * look.em for sample in samples), default=0
    )
    drawing.write(wrap(name, look.font, key_room(look), most_lines=5), right, 0, look.ink)
    return drawing


@lru_cache(maxsize=64)
def words(text: str, look: Look) -> Drawing:
    return key([], text, look)


def bar_box(look: Look) -> QRectF:
    """Where a colour bar lies in its key."""
    width = min(_BAR_WIDTH * look.em, key_room(look))
    return QRectF(0, -_BAR_HEIGHT * look.em / 2, width, _BAR_HEIGHT * look.em)


def colour_bar(
    title: str, colours: Colours, span: tuple[float, float], style: NumberStyle, look: Look
) -> Drawing:
    box, em = bar_box(look), look.em
    drawing = Drawing([Cells(box, colours[np.newaxis])])
    drawing.shapes.append(Shape(rectangles([box]), stroke=look.tone(0.45), square=True))
    if title:
        text = wrap(title, look.font, max(box.width(), min(12 * em, key_room(look))))
        drawing.write(text, 0, box.top() - 0.3 * em - text.below, look.ink)
    texts = [
        shape(label, look.font) for label in tick_labels(np.linspace(*span, 3).tolist(), style)
    ]
    places = [0.0, 0.5, 1.0]
    if 3.2 * max(text.width for text in texts) > box.width():
        texts, places = [shape(label, look.font) for label in tick_labels(span, style)], [0.0, 1.0]
    # The end labels turn inwards, and stand apart even when the bar is short.
    width = max(box.width(), sum(text.width for text in texts) + em / 2)
    for place, text in zip(places, texts, strict=True):
        drawing.write(text, place * (width - text.width), box.bottom() + 0.85 * em, look.ink)
    ticks = [
        (x * box.width(), box.bottom(), x * box.width(), box.bottom() + em / 5) for x in places
    ]
    drawing.shapes.append(rules(ticks, look.tone(0.45)))
    return drawing


def arrange(keys: Sequence[Drawing], width: float, look: Look) -> Drawing:
    """In centred rows of about equal length within the width; with no width, in a column."""
    space = _KEY_SPACE * look.em
    rows = _rows(keys, width, space)
    while 1 < len(rows) < len(keys) and len(even := _rows(keys, 0.95 * width, space)) == len(rows):
        rows, width = even, 0.95 * width
    legend, y = Drawing(), 0.0
    for row in rows:
        above = max(-key.bounds.top() for key in row)
        below = max(key.bounds.bottom() for key in row)
        length = sum(key.bounds.width() + space for key in row) - space
        x = -length / 2 if len(rows) < len(keys) else 0.0
        for key in row:
            legend.place(key, x - key.bounds.left(), y + above)
            x += key.bounds.width() + space
        is_tall = above + below > 2 * look.em
        y += above + below + (space if is_tall else _ROW_SPACE * look.em)
    return legend


def _rows(keys: Sequence[Drawing], width: float, space: float) -> list[list[Drawing]]:
    rows: list[list[Drawing]] = []
    left = 0.0
    for key in keys:
        if not rows or key.bounds.width() > left:
            rows.append([])
            left = width
        rows[-1].append(key)
        left -= key.bounds.width() + space
    return rows

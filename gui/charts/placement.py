"""Finding each value's label a place where it covers nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from misheard.core.arrays import Bools, Floats
from misheard.gui.charts.drawing import Drawing, Shape, Shortfall, lines
from misheard.gui.charts.lettering import shape
from misheard.gui.charts.look import Look

# More labels than this could not be read, so no place is sought for the rest.
_MOST_LABELS = 300
_AROUND = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)], float)
# In ems. Beyond the first, a line leads from the label to its value.
_DISTANCES = (0.15, 0.9, 1.7, 2.6)


class Caption(NamedTuple):
    text: str
    # What it stands beside.
    anchor: QRectF
    # The only direction in which it may lie, such as off the end of a bar.
    direction: tuple[int, int] | None = None


def place_captions(
    captions: Sequence[Caption], solid: Floats, strokes: Floats, area: QRectF, look: Look
) -> Drawing:
    """Within the area and off the `solid` boxes; off the `strokes` too, where that is possible.

    Boxes are rows of left, top, right, bottom, and strokes are rows of x0, y0, x1, y1.
    """
    drawing = Drawing()
    dots = np.linspace(strokes[:2000, :2], strokes[:2000, 2:], 24).reshape(-1, 2)
    dots = np.hstack([dots, dots])
    for caption in captions[:_MOST_LABELS]:
        text = shape(caption.text, look.font)
        boxes, reaches = _candidates(caption, text.width, text.height, look.em)
        inside = (boxes[:, :2] >= (area.left(), area.top())).all(axis=1)
        inside &= (boxes[:, 2:] <= (area.right(), area.bottom())).all(axis=1)
        free = inside & ~_overlaps(boxes, solid).any(axis=1)
        if not free.any():
            continue
        cost = 2 * reaches + 3 * _overlaps(boxes, dots).any(axis=1) + np.arange(len(boxes)) / 1000
        best = int(np.argmin(np.where(free, cost, np.inf)))
        box = boxes[best]
        drawing.write(text, box[0], box[1] + text.above, look.ink)
        solid = np.vstack([solid, box + np.array([-1, -0.3, 1, 0.3]) * 0.2 * look.em])
        if reaches[best] and caption.direction is None:
            centre = np.array([caption.anchor.center().x(), caption.anchor.center().y()])
            end = np.clip(centre, box[:2], box[2:])
            start = centre + (end - centre) * caption.anchor.width() / 2 / np.hypot(*(end - centre))
            drawing.shapes.append(Shape(lines([(*start, *end)]), stroke=look.tone(0.55)))
    if len(drawing.labels) < len(captions):
        drawing.shortfalls.add(Shortfall.NO_POINT_LABELS)
    return drawing


def _candidates(caption: Caption, width: float, height: float, em: float) -> tuple[Floats, Floats]:
    """Boxes around the anchor, the nearest first, and which of the distances each lies at."""
    directions = _AROUND if caption.direction is None else np.array([caption.direction], float)
    anchor, half = caption.anchor, np.array([width, height]) / 2
    slant = 1 / np.hypot(*directions.T)[:, np.newaxis]
    clearance = np.array([anchor.width(), anchor.height()]) / 2
    centres = np.vstack(
        [directions * (half + slant * (clearance + far * em)) for far in _DISTANCES]
    ) + np.array([anchor.center().x(), anchor.center().y()])
    reaches = np.repeat(np.arange(len(_DISTANCES), dtype=float), len(directions))
    return np.hstack([centres - half, centres + half]), reaches


def _overlaps(boxes: Floats, others: Floats) -> Bools:
    left, top, right, bottom = boxes.T[:, :, np.newaxis]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray(across & (top < others[:, 3]) & (bottom > others[:, 1]))

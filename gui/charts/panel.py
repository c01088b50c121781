"""What the page asks of each of its panels."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from PySide6.QtCore import QRectF

from misheard.gui.charts.categories import GAP, Side
from misheard.gui.charts.drawing import Drawing
from misheard.gui.charts.lettering import wrap
from misheard.gui.charts.look import Look


class Slot(NamedTuple):
    """A panel's place on the page."""

    # How deep its labels may be, beside it and above or below it.
    room_beside: float
    room_above: float
    left: Panel | None
    below: Panel | None


class Panel(Protocol):
    """Sizes are those of the area that holds the data, whose top left corner is the origin."""

    @property
    def least_width(self) -> float:
        """Below this it is better to have fewer panels in a row. It includes the labels."""

    def size(self, width: float, height: float | None) -> tuple[float, float]:
        """How much of this room it takes. With no height given, it chooses one."""

    def frame(self, width: float, height: float, slot: Slot) -> Drawing:
        """Everything outside the area."""

    def contents(self, width: float, height: float) -> Drawing: ...

    def legend_keys(self) -> Sequence[Drawing]:
        """Its entries in the legend. Equal entries of different panels are the same object."""


def add_axis_title(
    frame: Drawing, title: str, side: Side, length: float, outside: QRectF, look: Look
) -> None:
    """Centred on one side of the area, beyond the box that holds that side's labels."""
    if not title:
        return
    text = wrap(title, look.font, max(length, 5 * look.em), align=0.5)
    gap = 1.2 * GAP * look.em
    if side == "left":
        x = min(0, outside.left()) - gap - text.below
        frame.write(text, x, (length + text.width) / 2, look.ink, turned=True)
    elif side == "top":
        frame.write(text, (length - text.width) / 2, outside.top() - gap - text.below, look.ink)
    else:
        frame.write(text, (length - text.width) / 2, outside.bottom() + gap + text.above, look.ink)

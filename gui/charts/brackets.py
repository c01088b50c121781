"""Brackets between categories. They stand outside the area, so they never cover data."""

from collections.abc import Sequence

from misheard.core.charts.model import Bracket
from misheard.gui.charts.axes import Axis
from misheard.gui.charts.drawing import Drawing, Shape, polyline
from misheard.gui.charts.lettering import shape
from misheard.gui.charts.look import Look

# In ems: from one tier to the next, the length of a bracket's ends, and how far each is set in.
_TIER, _END, _INSET = 1.15, 0.28, 0.2
# Stars sit high in their line of text, so its middle can be this close to the bracket.
_LABEL_OFFSET = 0.22


def drawn_brackets(
    brackets: Sequence[Bracket], axis: Axis, length: float, upright: bool, look: Look
) -> Drawing:
    """Above y = 0 or, if `upright`, to the right of x = 0."""
    drawing, em = Drawing(), look.em
    for number, tier in enumerate(_tiers(brackets)):
        foot = (0.3 + number * _TIER) * em
        back = foot + _END * em
        for bracket in tier:
            start, end = axis.place([bracket.start, bracket.end], length).tolist()
            start, end = start + _INSET * em, end - _INSET * em
            corners = [(start, foot), (start, back), (end, back), (end, foot)]
            path = polyline((out, at) if upright else (at, -out) for at, out in corners)
            drawing.shapes.append(Shape(path, stroke=look.ink, square=True))
            text, middle = shape(bracket.label, look.font), (start + end) / 2
            if upright:
                x = back + (0.9 - _LABEL_OFFSET) * em
                drawing.write(text, x, middle + text.width / 2, look.ink, turned=True)
            else:
                drawing.write(text, middle - text.width / 2, -back - _LABEL_OFFSET * em, look.ink)
    return drawing


def _tiers(brackets: Sequence[Bracket]) -> list[list[Bracket]]:
    """Short brackets nearest the data, each in the first tier that has room."""
    tiers: list[list[Bracket]] = [[] for _ in brackets]
    for new in sorted(brackets, key=lambda bracket: bracket.end - bracket.start):
        free = (t for t in tiers if all(it.end <= new.start or new.end <= it.start for it in t))
        next(free).append(new)
    return tiers

"""Panels in rows and columns, with their areas in line and room for all their labels."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QRectF

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.figure import PAGE_HEIGHT_MM
from misheard.core.text import counted
from misheard.gui.charts.drawing import POINTS_PER_MM, Drawing
from misheard.gui.charts.lettering import shape, wrap
from misheard.gui.charts.look import Look
from misheard.gui.charts.panel import Panel, Slot

# In ems: between panels, the least room for data, and the narrowest panel worth having.
_GAP, _LEAST_AREA, _NARROWEST = 1.2, 3.0, 11.0


class TooSmallError(MisheardError):
    """The labels would leave no room for the data."""


class Heading(NamedTuple):
    letter: str
    title: str


class Grid(NamedTuple):
    drawing: Drawing
    width: float
    height: float
    areas: list[QRectF]


class _Fitted(NamedTuple):
    width: float
    height: float
    frame: Drawing
    heading: Drawing


class _Margins(NamedTuple):
    """Around the areas: two for each column of panels, and three for each row."""

    lefts: list[int]
    rights: list[int]
    heads: list[int]
    tops: list[int]
    bottoms: list[int]


def panel_grid(
    panels: Sequence[Panel], headings: Sequence[Heading], width: float, height: float, look: Look
) -> Grid:
    """No larger than this. The height may be infinite."""
    columns = _columns(panels, width, height, look)
    while columns > 1 and not look.style.columns:
        with suppress(TooSmallError):
            return _in_columns(panels, headings, columns, width, height, look)
        columns -= 1
    return _in_columns(panels, headings, columns, width, height, look)


def _in_columns(
    panels: Sequence[Panel],
    headings: Sequence[Heading],
    columns: int,
    width: float,
    height: float,
    look: Look,
) -> Grid:
    count, gap = len(panels), _GAP * look.em
    rows = math.ceil(count / columns)
    slots = [
        Slot(
            0.33 * width / min(columns, 1.5),
            min(0.33 * width / columns, 0.25 * height / rows),
            panels[index - 1] if index % columns else None,
            panels[index + columns] if index + columns < count else None,
        )
        for index in range(count)
    ]
    # The room that labels need depends on the areas' size, so margins grow until they suffice.
    allowed = _Margins(*([0] * length for length in (columns, columns, rows, rows, rows)))
    while True:
        across = (width - sum(allowed.lefts + allowed.rights) + gap) / columns - gap
        down = (height - sum(allowed.heads + allowed.tops + allowed.bottoms) + gap) / rows - gap
        if min(across, down) < _LEAST_AREA * look.em:
            raise TooSmallError(
                f"There is no room for {counted(count, 'panel')} at this size. Make the figure "
                f"{'wider' if across < down else 'taller'}, or its text smaller."
            )
        fitted = [
            _fit(*each, across, down, look) for each in zip(panels, headings, slots, strict=True)
        ]
        needed = _margins(fitted, columns, across)
        grown = _Margins(
            *(list(map(max, *pair, strict=True)) for pair in zip(allowed, needed, strict=True))
        )
        if grown == allowed:
            return _assembled(panels, fitted, needed, gap)
        allowed = grown


def _columns(panels: Sequence[Panel], width: float, height: float, look: Look) -> int:
    count, em = len(panels), look.em
    if look.style.columns or count == 1:
        return min(look.style.columns or 1, count)
    # Only numbers of columns that leave the last row as full as it can be.
    choices = sorted({math.ceil(count / rows) for rows in range(1, count + 1)})
    if math.isfinite(height):
        return max(choices, key=lambda c: min(width / c, 1.15 * height / math.ceil(count / c)))
    least = max(panel.least_width for panel in panels)
    fitting = [c for c in choices if c * least <= width + 2 * em * (c - 1)] or [1]
    full = [c for c in fitting if count % c == 0 and 2 * c > fitting[-1]]
    # Too many panels for one page are better small than off its foot.
    page = PAGE_HEIGHT_MM * POINTS_PER_MM
    short = next(c for c in choices if c == count or math.ceil(count / c) * width / c <= page)
    return max((full or fitting)[-1], min(short, int(width / (_NARROWEST * em))))


def _fit(
    panel: Panel, heading: Heading, slot: Slot, across: float, down: float, look: Look
) -> _Fitted:
    progress.report()
    width, height = panel.size(across, None if math.isinf(down) else down)
    frame = panel.frame(width, height, slot)
    title = _heading(heading, max(width, frame.bounds.right(), min(across, 20 * look.em)), look)
    return _Fitted(width, height, frame, title)


def _heading(heading: Heading, width: float, look: Look) -> Drawing:
    """The letter in bold and then the title, hanging from y = 0."""
    drawing, bold = Drawing(), look.font.bolder()
    letter = shape(heading.letter, bold)
    indent = letter.width + 0.35 * look.em if heading.letter else 0.0
    font = look.font if heading.letter else bold
    title = wrap(heading.title, font, max(width - indent, look.em))
    y = max(letter.above, title.above, 0.6 * look.em)
    for text, x in ((letter, 0.0), (title, indent)):
        if text.runs:
            drawing.write(text, x, y, look.ink)
    return drawing


def _margins(fitted: Sequence[_Fitted], columns: int, across: float) -> _Margins:
    """In whole points, so that the search for them ends soon."""
    needs = [
        (
            -frame.bounds.left(),
            max(frame.bounds.right() - width, heading.bounds.right() - across),
            heading.bounds.bottom() + 0.6 * heading.labels[0].y if heading.labels else 0,
            -frame.bounds.top(),
            frame.bounds.bottom() - height,
        )
        for width, height, frame, heading in fitted
    ]
    by_column = [needs[column::columns] for column in range(columns)]
    by_row = [needs[start : start + columns] for start in range(0, len(needs), columns)]
    return _Margins(
        *(
            [math.ceil(max(0, *(need[side] for need in line))) for line in lines]
            for side, lines in enumerate((by_column, by_column, by_row, by_row, by_row))
        )
    )


def _assembled(
    panels: Sequence[Panel],
    fitted: Sequence[_Fitted],
    margins: _Margins,
    gap: float,
) -> Grid:
    columns = len(margins.lefts)
    widths = [
        max(max(it.width + right, it.heading.bounds.right()) for it in fitted[column::columns])
        for column, right in enumerate(margins.rights)
    ]
    drawing, areas, y = Drawing(), [], 0.0
    for row, start in enumerate(range(0, len(fitted), columns)):
        x, top = 0.0, y + margins.heads[row] + margins.tops[row]
        line = fitted[start : start + columns]
        for column, (width, height, frame, heading) in enumerate(line):
            x += margins.lefts[column]
            drawing.place(heading, x, y)
            drawing.place(panels[start + column].contents(width, height), x, top)
            drawing.place(frame, x, top)
            areas.append(QRectF(x, top, width, height))
            x += widths[column] + gap
        y = top + max(it.height for it in line) + margins.bottoms[row] + gap
    return Grid(drawing, sum(margins.lefts) + sum(widths) + gap * (columns - 1), y - gap, areas)

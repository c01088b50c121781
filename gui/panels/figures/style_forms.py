"""The controls of a figure's style, a tab's worth at a time."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox

from misheard.core.figure import FigureStyle
from misheard.gui.charts.fields import Form, add_numbers, add_palette, add_size
from misheard.gui.fonts import BUNDLED_FAMILIES

_MOST_COLUMNS = 8


def page_form() -> Form:
    form = Form(FigureStyle())
    add_size(form)
    add_palette(form)
    families = [f for f in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(f)]
    font = form.choice("font", "Font", {name: name for name in (*BUNDLED_FAMILIES, *families)})
    font.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    form.add("Font", font)
    sizes = dict.fromkeys((7.0, 8.0, 9.0, 10.0, 12.0, 18.0), "")
    form.add("Font size", form.number_among("font_size", "Font size", sizes), "pt")
    places = {"below": "Below", "right": "On the right", "none": "None"}
    form.add("Legend", form.choice("legend", "Legend", places))
    form.add("Title", form.text("title", "Title", "none"))
    return form


def arrangement_form() -> Form:
    form = Form(FigureStyle())
    counts = {None: "Automatic"} | {count: str(count) for count in range(1, _MOST_COLUMNS + 1)}
    form.add("Panels in a row", form.choice("columns", "Panels in a row", counts))
    form.rows.addRow(form.tick("lettered_panels", "Letters: (a), (b) and so on"))
    form.rows.addRow(form.tick("titled_panels", "A title on each panel"))
    return form


def axes_form() -> Form:
    form = Form(FigureStyle())
    for axis in "xy":
        name = f"{axis.upper()} axis"
        form.add(f"{name} title", form.text(f"{axis}_title", f"{name} title", "the chart's own"))
        start = form.number(f"{axis}_min", f"{name} start", "auto")
        form.add(f"{name} range", start, "to", form.number(f"{axis}_max", f"{name} end", "auto"))
    tip = "Panels that show the same quantity get the same range"
    form.rows.addRow(form.tick("shared_scales", "The same ranges in every panel", tip))
    return form


def cells_form() -> Form:
    form = Form(FigureStyle())
    add_numbers(form)
    form.add("Darkest at", form.number("shade_max", "Value with the darkest shade", "automatic"))
    groups = "Groups, such as stops and fricatives, are set in the Labels menu"
    own_scale = "So that the correct answers don't drown the errors"
    for field, name, tip in (
        ("blank_zeros", "Leave zeros blank", ""),
        ("totals", "Row and column totals", ""),
        ("group_lines", "Lines between groups of categories", groups),
        ("correct_apart", "Correct cells on a scale of their own", own_scale),
    ):
        form.rows.addRow(form.tick(field, name, tip))
    return form

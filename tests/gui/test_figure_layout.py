"""No text leaves the page or lies on other text, whatever is drawn at whatever size."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from figure_support import LABEL_SETS, inked, layout_faults, random_matrix, random_plot, texts
from misheard.core import ConfusionMatrix, MisheardError
from misheard.core.charts.matrices import heatmap
from misheard.core.charts.model import Heatmap, Plot, Scale, Series
from misheard.core.figure import FigureStyle
from misheard.gui.charts.drawing import Cells, Shortfall
from misheard.gui.charts.figures import draw, notes_on
from misheard.gui.charts.panel_grid import TooSmallError
from misheard.gui.fonts import BUNDLED_FAMILIES
from support import published

pytestmark = pytest.mark.usefixtures("qapp")

FORMS = ("bars", "points", "line", "curve", "map", "regions")
label_sets = st.sampled_from(list(LABEL_SETS.values()))
styles = st.builds(
    FigureStyle,
    width_mm=st.integers(40, 250),
    height_mm=st.none() | st.integers(40, 200),
    columns=st.sampled_from([None, None, 1, 2, 3]),
    font=st.sampled_from(BUNDLED_FAMILIES),
    font_size=st.sampled_from([6.0, 8.0, 8.0, 11.0]),
    palette=st.sampled_from(["colour", "greyscale"]),
    legend=st.sampled_from(["below", "right", "none"]),
    title=st.sampled_from(["", "Confusions among consonants in noise, by t͡ʃ and ɛ̃́ " * 2]),
    cell_numbers=st.sampled_from(["counts", "percentages"]),
    totals=st.booleans(),
)


@st.composite
def charts(draw):
    labels, size = draw(label_sets), st.integers(2, 8) | st.integers(2, 60)
    if draw(st.booleans()):
        return random_plot(draw(st.sampled_from(FORMS)), labels[: draw(size)])
    matrix = random_matrix(draw(size), draw(size), labels, draw(st.sampled_from([3, 30, 3000])))
    return replace(heatmap(matrix), bubbles=draw(st.integers(0, 4)) == 0)


@pytest.mark.parametrize("labels", LABEL_SETS)
@pytest.mark.parametrize("size", [2, 5, 16, 33, 60])
def test_a_matrix_fits_a_journal_column(size, labels):
    chart = heatmap(random_matrix(size, size, LABEL_SETS[labels]))
    for style in (FigureStyle(80), FigureStyle(170, totals=True)):
        assert layout_faults(draw([chart], style)) == []


@pytest.mark.parametrize("labels", LABEL_SETS)
@pytest.mark.parametrize("form", FORMS)
def test_a_plot_fits_a_journal_column(form, labels):
    for size in (2, 12, 60):
        chart = random_plot(form, LABEL_SETS[labels][:size])
        assert layout_faults(draw([chart], FigureStyle(80))) == []


@settings(max_examples=100)
@given(st.lists(charts(), min_size=1, max_size=4), styles)
def test_any_figure_fits_or_is_refused_as_too_small(panels, style):
    try:
        page = draw(panels, style)
    except TooSmallError:
        reject()
    assert layout_faults(page) == []


def test_sixty_ipa_labels_are_all_shown_in_one_column():
    labels = LABEL_SETS["letters"]
    shown = texts(draw([heatmap(random_matrix(60, 60, labels))], FigureStyle(85)))
    assert [shown.count(label) for label in labels] == [2] * 60


def test_numbers_that_do_not_fit_are_left_out_and_the_width_named_brings_them_back():
    panels = [heatmap(random_matrix(30, 30, LABEL_SETS["letters"], 300))]
    page = draw(panels, FigureStyle(85))
    (note,) = [note for note in notes_on(page, panels) if "numbers" in note]
    width = int(re.search(r"left out\. They need (\d+) mm", note)[1])
    corner = f"{panels[0].numbers[0, 0]:.0f}"
    assert corner not in texts(page)
    assert corner in texts(draw(panels, FigureStyle(width)))
    assert corner not in texts(draw(panels, FigureStyle(width - 1)))


def test_each_count_is_in_its_own_cell_with_stimuli_down_the_side():
    matrix = ConfusionMatrix([[11, 12, 13], [21, 22, 23]], "pt", "ptk")
    page = draw([heatmap(matrix)], FigureStyle(legend="none"))
    area, boxes = page.areas[0], dict(inked(page))
    for (row, column), count in np.ndenumerate(matrix.counts):
        centre = boxes[f"{count:.0f}"].center() - area.topLeft()
        assert (centre.y() * 2 // area.height(), centre.x() * 3 // area.width()) == (row, column)
    assert boxes["Stimulus"].right() < area.left() < boxes["Response"].left()


def printed_numbers(counts, **style):
    page = draw([heatmap(ConfusionMatrix(counts, "ptk", "ptk"))], FigureStyle(**style))
    return [words for words, box in inked(page) if page.areas[0].contains(box)]


def test_cell_numbers_follow_the_style():
    counts = [[299, 1, 0], [1, 0, np.nan], [0, 0, 0]]
    assert printed_numbers(counts) == ["299", "1", "1", "0", "?", "0"]
    # One trial of an unknown number is no percentage.
    assert printed_numbers(counts, cell_numbers="percentages") == ["100", "<1", "?"]
    assert len(printed_numbers(counts, blank_zeros=False)) == 9
    assert printed_numbers(counts, cell_numbers="none") == []


def test_totals_are_printed_and_unknown_where_a_count_is():
    chart = heatmap(ConfusionMatrix([[100, 20], [3, np.nan]], "pt", "pt"))
    shown = texts(draw([chart], FigureStyle(totals=True, cell_numbers="none")))
    assert {"120", "103"} <= set(shown)
    assert shown.count("?") == 3


def cell_colours(page):
    shapes = [shape for part, _, _ in page.drawing.walk() for shape in part.shapes]
    return [it.colours for it in shapes if isinstance(it, Cells) and len(it.colours) > 1]


def test_panels_are_lettered_and_share_a_scale_and_a_legend():
    few, many = ([[90, 10], [errors, 100 - errors]] for errors in (0, 40))
    page = draw([heatmap(ConfusionMatrix(c, "pt", "pt")) for c in (few, many)], FigureStyle())
    first, second = cell_colours(page)
    assert first[0, 1] == second[0, 1] != second[1, 0]
    assert [texts(page).count(text) for text in ("(a)", "(b)", "Correct", "40%")] == [1] * 4
    assert page.areas[0].top() == page.areas[1].top()


def test_one_error_among_thousands_is_shaded_unlike_none():
    matrix = ConfusionMatrix([[5000, 1, 0], [500, 500, 0]], "pt", "ptk")
    (colours,) = cell_colours(draw([heatmap(matrix)], FigureStyle()))
    assert colours[0, 1] != colours[0, 2]


def test_a_huge_matrix_is_drawn_in_blocks_that_keep_a_lone_value():
    values = np.zeros((2000, 2000))
    values[1234, 77] = 1
    labels = [str(number) for number in range(2000)]
    page = draw([Heatmap(values, labels, labels)], FigureStyle())
    (colours,) = cell_colours(page)
    assert np.argwhere(colours != colours[0, 0]).tolist() == [[1234 // 5, 77 // 5]]
    assert Shortfall.BLOCKS in page.drawing.shortfalls
    assert layout_faults(page) == []


def test_lines_are_drawn_where_the_group_changes():
    matrix = published("huang-1991-isolated")
    groups = dict(zip(matrix.stimuli, "aabbb", strict=True))
    chart = heatmap(replace(matrix, groups=groups))
    with_lines, without = (
        draw([chart], FigureStyle(group_lines=on)).image(4, "outlines") for on in (True, False)
    )
    area = draw([chart], FigureStyle()).areas[0]
    x = round(4 * (area.left() + 0.9 * area.width()))
    changed = [y for y in range(without.height()) if with_lines.pixel(x, y) != without.pixel(x, y)]
    assert np.mean(changed) / 4 == pytest.approx(area.top() + 0.4 * area.height(), abs=0.5)


def bars(*heights, **scale):
    x = np.arange(len(heights), dtype=float)
    layers = [Series("bars", x, np.array(heights, dtype=float))]
    return Plot(Scale(categories="abcd"[: len(heights)]), Scale("ε", **scale), layers)


def test_bars_rise_from_zero_to_the_tick_of_their_value():
    page = draw([bars(0.2, 0.4, style="percent")], FigureStyle())
    ticks = {words: box.center().y() for words, box in inked(page)}
    boxes = [
        shape.path.boundingRect().translated(x, y)
        for part, x, y in page.drawing.walk()
        for shape in part.shapes
        if shape.fill
    ]
    edges = [edge for box in boxes for edge in (box.bottom(), box.top())]
    assert edges == pytest.approx([ticks[tick] for tick in ("0%", "20%", "0%", "40%")], abs=0.5)


def test_plots_share_their_range_unless_told_not_to():
    panels = [bars(1, 2), bars(40, 80)]
    assert texts(draw(panels, FigureStyle(columns=1))).count("80") == 2
    assert texts(draw(panels, FigureStyle(columns=1, shared_scales=False))).count("80") == 1


def test_an_axis_range_is_given_in_the_units_shown():
    shown = texts(draw([bars(0.2, 0.4, style="percent")], FigureStyle(y_max=100, y_title="Errors")))
    assert {"100%", "Errors"} <= set(shown)
    with pytest.raises(MisheardError, match="must end above where it starts"):
        draw([bars(0.2)], FigureStyle(y_min=5))


@pytest.mark.parametrize(
    "values", [(np.nan, np.nan), (0, 0), (1e-7, 3e-7), (1e15, np.inf), (-3, -3)]
)
@pytest.mark.parametrize("log", [False, True])
def test_degenerate_values_still_make_a_plot(values, log):
    assert layout_faults(draw([bars(*values, log=log)], FigureStyle())) == []


def test_a_font_that_misplaces_diacritics_is_not_used_for_them():
    chart = heatmap(ConfusionMatrix([[1, 2], [3, 4]], ["ɛ̃", "p"], ["ɛ̃", "p"]))
    page = draw([chart], FigureStyle(font="DejaVu Sans"))
    runs = [run for part, _, _ in page.drawing.walk() for it in part.labels for run in it.text.runs]
    families = {run.string: run.font.family for run in runs}
    assert (families["ɛ̃"], families["p"]) == ("Charis SIL", "DejaVu Sans")


def two_measures():
    x, places, y = Scale("Condition", ["quiet", "noise"]), np.arange(2.0), np.array([0.2, 0.5])
    return [
        Plot(x, scale, [Series("points", places, y, low=y - 0.1, high=y + 0.1)])
        for scale in (
            Scale("Proportion", style="percent"),
            Scale("Dispersion d as it is corrected"),
        )
    ]


def test_plots_are_stacked_in_one_column_with_their_titles_in_line():
    page = draw(two_measures(), FigureStyle(85))
    upper, lower = page.areas
    assert (upper.left(), upper.size()) == (lower.left(), lower.size())
    assert upper.bottom() < lower.top()
    labels = [(label, x) for part, x, _ in page.drawing.walk() for label in part.labels]
    first, second = (x + label.x for label, x in labels if label.turned)
    assert first == pytest.approx(second, abs=0.5)
    assert texts(page).count("95% interval") == 1


def test_plots_side_by_side_share_a_baseline():
    left, right = draw(two_measures(), FigureStyle(85, columns=2)).areas
    assert (left.top(), left.bottom()) == (right.top(), right.bottom())


def test_a_reversed_axis_runs_backwards():
    series = Series("points", np.array([1.0, 3.0]), np.array([10.0, 30.0]))
    page = draw([Plot(Scale(reverse=True), Scale(reverse=True), [series])], FigureStyle(85))
    boxes = dict(inked(page))
    assert boxes["3.0"].left() < boxes["1.0"].left()
    assert boxes["10"].top() < boxes["30"].top()

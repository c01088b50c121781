"""Awkward charts, and the ink that a page really has."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from misheard.core import ConfusionMatrix
from misheard.core.charts.model import Bracket, Plot, Regions, Scale, Segments, Series
from misheard.core.text import plain
from support import HOSTILE_LABELS

_LETTERS = "ptkbdɡfθsʃvðzʒmnŋlrjwhiɪeɛæɑɔoʊuʌəyøœɯɤɲɳʎʈɖχʁħʕʔɸβçʝxɣɬɮʋɹɻ"
LABEL_SETS = {
    "letters": list(_LETTERS),
    "diacritics": [f"{letter}{'̥̃́' if i % 2 else '͡ʃʰ'}" for i, letter in enumerate(_LETTERS)],
    "numbers": [str(number) for number in range(1, 61)],
    "words": [f"{'voiceless alveolar fricative'[: 5 + i % 24]} {i}" for i in range(60)],
    "unbroken": [f"speaker_{i:02}_recording_{'x' * (i % 40)}.wav" for i in range(60)],
    "mixed": ["other", *HOSTILE_LABELS, "妈", "مرحبا", "˥˩", *_LETTERS[:43]],
}


def random_matrix(rows, columns, labels, scale=30, name="A matrix"):
    counts = np.random.default_rng(rows).poisson(scale / 10, (rows, columns))
    counts += scale * np.eye(rows, columns, dtype=int)
    return ConfusionMatrix(counts, labels[:rows], labels[:columns], name=name)


def random_plot(form, labels, series=3):
    random, count = np.random.default_rng(len(labels)), len(labels)
    x = np.arange(count, dtype=float)
    if form == "map":
        points = random.normal(size=(count, 2))
        arrows = Segments(np.hstack([points[1:], points[:-1]]), arrows=True, name="Heard as")
        layers = [arrows, Series("points", *points.T, labels=labels)]
        return Plot(Scale("Dimension 1"), Scale("Dimension 2"), layers, equal_units=True)
    if form == "regions":
        grid, centres = np.linspace(200, 3000, 20), random.uniform(200, 3000, (count, 2))
        layers = [Regions(grid, grid, random.integers(0, count, (20, 20)), labels, centres)]
        layers += [Series("points", *random.uniform(200, 3000, (2, 4)), name) for name in labels]
        return Plot(
            Scale("F1", log=True), Scale("F2", log=True, reverse=True), layers, legend_title="Vowel"
        )
    layers = [
        Series(
            form, x * 1000 if form == "curve" else x, y, name, y - 0.1, y + 0.1, ["p = 0.01"] * 3
        )
        for name, y in zip(labels, random.uniform(-0.2, 1, (series, count)), strict=False)
    ]
    return Plot(
        Scale("Condition", () if form == "curve" else labels),
        Scale("Share of responses that were correct", style="percent"),
        [layer if count > 2 else Series(form, layer.x, layer.y, layer.name) for layer in layers],
        title="A title that is long enough to need a second line in a narrow figure",
        remark="Spearman's ρ = 0.98, p < 0.001",
        brackets=[Bracket(a, b, "***", "p < 0.001") for a, b in combinations(x, 2)]
        if count <= 4 and form != "curve"
        else [],
    )


def inked(page):
    """Each text with the box of its glyphs' outlines, whatever the layout believed it to be."""
    found = []
    for part, x, y in page.drawing.walk():
        for label in part.labels:
            place = QTransform().translate(x + label.x, y + label.y).rotate(-90 * label.turned)
            words = " ".join(plain(run.string) for run in label.text.runs)
            found.append((words, place.map(label.text.outline).boundingRect()))
    return found


def texts(page):
    return [words for words, _ in inked(page)]


def layout_faults(page):
    ink, paper = inked(page), QRectF(0, 0, page.width, page.height)
    faults = [f"{words!r} is off the page" for words, box in ink if not paper.contains(box)]
    faults += ["an area is off the page" for area in page.areas if not paper.contains(area)]
    left, top, right, bottom = np.array([box.getCoords() for _, box in ink]).reshape(-1, 4).T
    meet = (left[:, None] < right) & (top[:, None] < bottom)
    pairs = np.argwhere(np.triu(meet & meet.T, 1))
    return faults + [f"{ink[one][0]!r} is on {ink[other][0]!r}" for one, other in pairs]

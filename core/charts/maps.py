"""Which sounds are close: maps, dendrograms and tables of similarity."""

from collections.abc import Sequence

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.charts.features import ACROSS_HELP, MOST_PANELS, shown_matrices
from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.model import Heatmap, Plot, Scale, Segments, Series
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.clustering import Dendrogram, dendrogram
from misheard.core.measures.pairing import paired
from misheard.core.measures.scaling import PerceptualMap, perceptual_maps
from misheard.core.measures.similarity import METHODS, default_method, similarity
from misheard.core.measures.similarity_tables import STRESS_KEY
from misheard.core.measures.stacking import gathered
from misheard.core.numbers import show
from misheard.core.study import Study

DEFAULT_ARROWS = 12

_KEYS = {
    "map": f"Sounds that are often confused lie close together. {STRESS_KEY}",
    "dendrogram": "The lower two branches join, the more often their sounds are confused.",
}


def map_plots(
    matrices: Sequence[ConfusionMatrix], method: str = "", arrows: int = DEFAULT_ARROWS
) -> list[Plot]:
    """Maps on the same axes, with arrows from stimulus to response for the commonest confusions."""
    maps = perceptual_maps(matrices, method)
    points = np.vstack([found.points for found in maps])
    x, y = (
        Scale(f"Dimension {axis + 1}", includes=(line.min(), line.max()))
        for axis, line in enumerate(points.T)
    )
    return [
        Plot(
            x,
            y,
            [
                *_arrows(matrix, found, arrows),
                Series("points", *found.points.T, labels=found.labels),
            ],
            title=matrix.name,
            remark=f"{found.similarity.method.name}, stress = {show(found.stress, 'decimal3')}",
            equal_units=True,
        )
        for matrix, found in zip(matrices, maps, strict=True)
    ]


def tree_plot(tree: Dendrogram) -> Plot:
    tops = [(float(leaf), 0.0) for leaf in range(len(tree.labels))]
    lines = []
    for first, second, height, _ in tree.linkage.tolist():
        (left, left_height), (right, right_height) = tops[int(first)], tops[int(second)]
        lines += [
            (left, left_height, left, height),
            (left, height, right, height),
            (right, height, right, right_height),
        ]
        tops.append(((left + right) / 2, height))
    return Plot(
        Scale("Stimulus", tree.labels),
        Scale("Distance (−ln similarity)", includes=(0,)),
        [Segments(np.array(lines))],
        title=tree.similarity.name,
        remark=f"{tree.similarity.method.name}, average linkage",
    )


def chart_notes(study: Study, spec: ChartSpec) -> list[str]:
    """How to read a chart of this module, what it leaves out, and where a rule was applied."""
    matrices, method = _chosen(study, spec)
    notes = {}
    for matrix in progress.tracked(matrices):
        alike = similarity(matrix, method)
        distances = [] if spec.kind == "similarity" else alike.distance_notes
        notes[matrix.name] = [_KEYS.get(spec.kind, alike.method.meaning), *alike.notes, *distances]
    return gathered(notes, most=2)


def _arrows(matrix: ConfusionMatrix, found: PerceptualMap, most: int) -> list[Segments]:
    """The largest shares of a row, among the responses that are on the map."""
    rows, columns = paired(matrix)
    shares: Floats = matrix.row_shares[np.ix_(rows, columns)] * ~np.eye(len(rows), dtype=bool)
    labels = np.array(matrix.stimuli)[rows]
    said, heard = np.nonzero(shares)
    ranked = np.lexsort((labels[heard], labels[said], -shares[said, heard].round(12)))[:most]
    if not ranked.size:
        return []
    said, heard = said[ranked], heard[ranked]
    points = found.points[[found.labels.index(label) for label in labels]]
    sizes = shares[said, heard]
    ends = np.hstack([points[said], points[heard]])
    name = f"Heard as, in {show(sizes.min(), 'percent')} of trials or more"
    return [Segments(ends, arrows=True, weights=sizes / sizes.max(), name=name)]


def _chosen(study: Study, spec: ChartSpec) -> tuple[list[ConfusionMatrix], str]:
    matrices = shown_matrices(study, spec, MOST_PANELS)
    return matrices, str(spec.options.get("similarity") or default_method(matrices))


def _maps(study: Study, spec: ChartSpec) -> list[Plot]:
    arrows = str(spec.options.get("arrows", DEFAULT_ARROWS)).removesuffix(".0")
    if not arrows.isdecimal():
        raise MisheardError(f"The number of arrows must be a whole number, not “{arrows}”.")
    return map_plots(*_chosen(study, spec), int(arrows))


def _trees(study: Study, spec: ChartSpec) -> list[Plot]:
    matrices, method = _chosen(study, spec)
    return [tree_plot(dendrogram(matrix, method)) for matrix in progress.tracked(matrices)]


def _similarities(study: Study, spec: ChartSpec) -> list[Heatmap]:
    matrices, method = _chosen(study, spec)
    charts = []
    for matrix in progress.tracked(matrices):
        alike = similarity(matrix, method)
        hidden = np.eye(len(alike.labels), dtype=bool) | np.isinf(alike.values)
        charts.append(
            Heatmap(
                np.where(hidden, np.nan, alike.values),
                alike.labels,
                alike.labels,
                title=matrix.name,
                column_title="Stimulus",
                scale_title=alike.method.name,
                number_style="decimal2",
            )
        )
    return charts


_OPTIONS = {
    "similarity": f"{', '.join(METHODS)}. The default is shepard, or overlap if not square.",
    "across": ACROSS_HELP,
}
_ARROWS = {"arrows": f"How many of the commonest confusions to draw ({DEFAULT_ARROWS})."}

KINDS = (
    ChartKind("map", "Perceptual map", _maps, _OPTIONS | _ARROWS),
    ChartKind("dendrogram", "Dendrogram", _trees, _OPTIONS),
    ChartKind("similarity", "Similarity of each pair", _similarities, _OPTIONS),
)

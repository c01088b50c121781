"""Which sounds are close: maps, dendrograms and tables of similarity."""

from collections.abc import Sequence

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.charts.kinds import ACROSS_HELP, MOST_PANELS, ChartKind, shown_matrices
from misheard.core.charts.model import Heatmap, Layer, Plot, Scale, Segments, Series
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.numbers import show
from misheard.core.similarities.clustering import Dendrogram, dendrogram
from misheard.core.similarities.methods import METHODS, default_method, similarity
from misheard.core.similarities.scaling import PerceptualMap, perceptual_maps
from misheard.core.similarities.squares import largest_cells, paired
from misheard.core.similarities.tables import STRESS_KEY
from misheard.core.stacking import gathered
from misheard.core.study import Study

DEFAULT_ARROWS = 12

_KEYS = {
    "map": f"Arrows run from a stimulus to what it was heard as. {STRESS_KEY}",
    "dendrogram": "The lower two branches join, the more often their sounds are confused.",
}


def map_plots(
    matrices: Sequence[ConfusionMatrix], method: str = "", arrows: int = DEFAULT_ARROWS
) -> list[Plot]:
    """Maps on the same axes, with arrows from stimulus to response for the commonest confusions."""
    maps = perceptual_maps(matrices, method)
    points = np.vstack([found.points for found in maps])
    # Side by side, maps need the room; they share one scale, and only distances mean anything.
    x, y = (
        Scale("" if maps[1:] else title, includes=(line.min(), line.max()), hidden=bool(maps[1:]))
        for title, line in zip(("Dimension 1", "Dimension 2"), points.T, strict=True)
    )
    confusions = [_commonest(*both, arrows) for both in zip(matrices, maps, strict=True)]
    largest = max(shares.max(initial=0) for _, shares in confusions)
    plots = []
    for found, (ends, shares) in zip(maps, confusions, strict=True):
        across, up = found.points.T
        layers: list[Layer] = [Series("points", across, up, labels=found.labels)]
        remark = f"Stress {show(found.stress, 'decimal2')}"
        if shares.size:
            layers.insert(0, Segments(ends, arrows=True, weights=shares / largest))
            remark += f", arrows ≥ {show(shares.min(), 'percent')}" * (len(maps) == 1)
        plots.append(Plot(x, y, layers, found.similarity.name, remark=remark, equal_units=True))
    return plots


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
        key = f"{alike.method.name}. {_KEYS.get(spec.kind, alike.method.meaning)}"
        notes[matrix.name] = [key, *alike.notes, *distances]
    return gathered(notes, most=1)


def _commonest(matrix: ConfusionMatrix, found: PerceptualMap, most: int) -> tuple[Floats, Floats]:
    """The ends and sizes of the largest shares of a row, among responses that are on the map."""
    rows, columns = paired(matrix)
    shares = matrix.row_shares[np.ix_(rows, columns)] * ~np.eye(len(rows), dtype=bool)
    labels = np.array(matrix.stimuli)[rows]
    said, heard = largest_cells(shares, labels.tolist(), most + 1)
    # Confusions that tie are drawn all or not at all, unless even the commonest are too many.
    sizes = shares[said, heard].round(12)
    drawn = most if len(sizes) <= most else int((sizes > sizes[most]).sum()) or most
    said, heard = said[:drawn], heard[:drawn]
    points = found.points[np.isin(found.labels, labels)]
    return np.hstack([points[said], points[heard]]), shares[said, heard]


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

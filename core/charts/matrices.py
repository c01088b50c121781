"""A matrix as a picture."""

import numpy as np

from misheard.core.arrays import ratio
from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.model import Heatmap
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Study


def heatmap(matrix: ConfusionMatrix) -> Heatmap:
    """Cells shaded by their share of the row's known counts."""
    return Heatmap(
        ratio(matrix.counts, np.nansum(matrix.counts, axis=1, keepdims=True)),
        matrix.stimuli,
        matrix.responses,
        title=matrix.name,
        scale_title="Share of row",
        scale_style="percent",
        correct=matrix.correct,
        numbers=matrix.counts,
        row_groups=[matrix.groups.get(label, "") for label in matrix.stimuli],
        column_groups=[matrix.groups.get(label, "") for label in matrix.responses],
    )


def _heatmaps(study: Study, spec: ChartSpec) -> list[Heatmap]:
    return [heatmap(matrix) for matrix in study.named(spec.matrices)]


KINDS = (ChartKind("heatmap", "Heatmap of each matrix", _heatmaps),)

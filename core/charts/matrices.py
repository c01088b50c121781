"""A matrix as a picture."""

from dataclasses import replace

import numpy as np

from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.model import Heatmap
from misheard.core.figure import ChartSpec
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Study


def heatmap(matrix: ConfusionMatrix) -> Heatmap:
    """Cells shaded by their share of the row. A row with an unknown count has no shares.

    Where most rows have one, as with an unknown diagonal, the counts are shaded instead.
    """
    has_shares = np.isnan(matrix.row_totals).mean() <= 0.5
    return Heatmap(
        matrix.row_shares if has_shares else matrix.counts,
        matrix.stimuli,
        matrix.responses,
        title=matrix.name,
        scale_title="Share of row" if has_shares else "Count",
        scale_style="percent" if has_shares else "count",
        correct=matrix.correct,
        numbers=matrix.counts,
        row_groups=[matrix.groups.get(label, "") for label in matrix.stimuli],
        column_groups=[matrix.groups.get(label, "") for label in matrix.responses],
        has_totals=True,
        missing="?",
    )


def _heatmaps(study: Study, spec: ChartSpec) -> list[Heatmap]:
    return [heatmap(matrix) for matrix in study.named(spec.matrices)]


def _bubbles(study: Study, spec: ChartSpec) -> list[Heatmap]:
    return [replace(chart, bubbles=True) for chart in _heatmaps(study, spec)]


def one_for_each_panel(spec: ChartSpec) -> tuple[ChartSpec, ...]:
    """Pictures of several matrices as separate charts, so that each can be moved or removed."""
    if spec.matrices and any(kind.id == spec.kind for kind in KINDS):
        return tuple(replace(spec, matrices=(name,)) for name in spec.matrices)
    return (spec,)


KINDS = (
    ChartKind("heatmap", "Heatmap of each matrix", _heatmaps),
    ChartKind("bubbles", "Bubble chart of each matrix", _bubbles),
)

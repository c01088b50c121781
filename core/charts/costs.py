"""Where the cost of a matrix's errors comes from."""

import numpy as np

from misheard.core.charts.kinds import ChartKind
from misheard.core.charts.model import Heatmap, Plot, Scale, Series
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.empirical import Cost
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec
from misheard.core.recognition.score_tables import RATES
from misheard.core.recognition.scoring import scored
from misheard.core.recognition.transcripts import Scoring
from misheard.core.study import Study

_COSTS = {"costs": "The name of one of the study's cost matrices.  [default: the first]"}


def cost_heatmap(result: Cost) -> Heatmap:
    matrix = result.matrix
    if result.misfit:
        raise MisheardError(f"“{matrix.name}” has no cost: {result.misfit}.")
    return Heatmap(
        np.where(matrix.correct, np.nan, result.cells),
        matrix.stimuli,
        matrix.responses,
        title=matrix.name,
        scale_title="Cost × share" if matrix.is_shares else "Cost × count",
        scale_style="count",
    )


def _cost_heatmaps(study: Study, spec: ChartSpec) -> list[Heatmap]:
    costs = study.require(CostMatrix, spec.options.get("costs", ""))
    return [cost_heatmap(Cost(matrix, costs)) for matrix in study.named(spec.matrices)]


def _cost_matrix(study: Study, spec: ChartSpec) -> list[Heatmap]:
    costs = study.require(CostMatrix, spec.options.get("costs", ""))
    each = np.where(costs.correct, np.nan, costs.costs)
    sides = costs.stimuli, costs.responses
    return [Heatmap(each, *sides, title=costs.name, scale_title="Cost", scale_style="count")]


def _scores(study: Study, spec: ChartSpec) -> list[Plot]:
    study.require(Scoring)
    scores = [scored(scoring) for scoring in study.scorings]
    places = np.arange(len(scores), dtype=np.float64)
    bars = [
        Series("bars", places, np.array([getattr(s, rate.id) for s in scores], float), rate.title)
        for rate in RATES
    ]
    names = Scale(categories=[s.scoring.name for s in scores])
    return [Plot(names, Scale("Share of the reference", style="percent", includes=(0,)), bars)]


KINDS = (
    ChartKind("cost", "Where the cost comes from", _cost_heatmaps, _COSTS),
    ChartKind("cost-matrix", "Cost of each error", _cost_matrix, _COSTS),
    ChartKind("misinformation", "Word error rate and mis-information", _scores),
)

"""`train`: four classifiers on one table of tokens, each judged on held-out tokens (Juang)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.costing import multiplied, uniform_costs
from misheard.core.costs.decisions import risks
from misheard.core.costs.empirical import ERRORS, TOTAL_COST, Cost
from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.recognition.folds import Fit, Folds
from misheard.core.recognition.gaussians import posteriors
from misheard.core.recognition.measurements import Tokens, prepare
from misheard.core.recognition.tokens import Training
from misheard.core.results import Column, ResultTable
from misheard.core.study import Study
from misheard.core.text import counted

MODELS = {
    "ml": "Maximum likelihood",
    "ml_least_risk": "ML, least risk",
    "mce": "MCE, uniform cost",
    "mce_costed": "MCE, with costs",
}
# The factor by which the classifiers' matrices are known in a study.
FACTOR = "classifier"

# fmt: off
FIGURES = (
    ERRORS.column,
    TOTAL_COST.column,
    Column("mean_cost", "Empirical cost", "decimal3", "The total cost, per token."),
    Column("smoothed_cost", "Smoothed cost", "decimal3",
           "The same with each decision shared out by the discriminants: what MCE lowers. "
           "Least-risk decisions don't follow the discriminants, so they have none."),
    Column("bayes_cost", "Bayes cost", "decimal3",
           "Empirical Bayes cost: the mean risk, by the model's own posteriors, of answering "
           "the true class."),
)
# fmt: on


@dataclass(frozen=True, eq=False)
class Classifier:
    """Its figures are held-out, and all under the user's costs, whatever it was trained on."""

    id: str
    training: Training
    tokens: Tokens
    costs: CostMatrix
    fit: Fit

    @cached_property
    def matrix(self) -> ConfusionMatrix:
        tokens = self.tokens
        counts = np.zeros(self.costs.costs.shape)
        np.add.at(counts, (tokens.classes, self._answers(self.fit.scores)), 1)
        return ConfusionMatrix(
            counts,
            tokens.labels,
            tokens.labels,
            name=f"{MODELS[self.id]} ({self.training.name})" if self.training.name else self.id,
            factors={FACTOR: MODELS[self.id]},
            source=f"Held-out tokens, classified by {', '.join(self.training.using)}",
        )

    @property
    def errors(self) -> int:
        return int(self.matrix.total - np.trace(self.matrix.counts))

    @property
    def total_cost(self) -> float:
        return float((self.matrix.counts * self.costs.costs).sum())

    @property
    def mean_cost(self) -> float:
        return self.total_cost / self.matrix.total

    @property
    def smoothed_cost(self) -> float | None:
        """None for least-risk decisions, which don't follow the highest discriminant."""
        if self.id == "ml_least_risk":
            return None
        each = self.costs.costs[self.tokens.classes].T
        return float((each * self.fit.shares).sum(axis=0).mean())

    @property
    def bayes_cost(self) -> float:
        """The mean risk of answering the true class."""
        classes = self.tokens.classes
        each = risks(self.costs.costs, posteriors(self.fit.scores))
        return float(each[classes, np.arange(len(classes))].mean())

    def classify(self, values: Floats) -> Indices:
        """The answers of the model of all tokens, for values transformed as the tokens' were."""
        model = self.fit.model
        standard = _folds(_essence(self.training)).standardised(values)
        return self._answers(model.scores(model.products(standard)))

    def _answers(self, scores: Floats) -> Indices:
        if self.id == "ml_least_risk":
            scores = -risks(self.costs.costs, posteriors(scores))
        answers: Indices = scores.argmax(axis=0)
        return answers


@dataclass(frozen=True, eq=False)
class Trained:
    training: Training
    tokens: Tokens
    models: Mapping[str, Classifier]
    notes: Sequence[str]

    @property
    def table(self) -> ResultTable:
        rows = [
            [MODELS[id], *(getattr(model, column.id) for column in FIGURES)]
            for id, model in self.models.items()
        ]
        title = f"Held-out results on {counted(len(self.tokens.classes), 'token')}"
        return ResultTable(title, [Column(FACTOR, "Classifier"), *FIGURES], rows, self.notes)

    def continues_in(self, later: Trained) -> bool:
        """Whether the two can be compared cell by cell."""
        is_same_table = self.training.columns == later.training.columns
        return is_same_table and self.tokens.labels == later.tokens.labels

    def joined_to(self, study: Study) -> Study:
        """The study with the four matrices, in the place of those of an earlier training."""
        matrices = [model.matrix for model in self.models.values()]
        new = [matrix for matrix in matrices if not study.find(ConfusionMatrix, matrix.name)]
        return study.update(*matrices).add(*new)


def train(training: Training, costs: CostMatrix | None = None, **choices: Any) -> Trained:
    """Train by maximum likelihood and by MCE, with uniform costs and with these.

    The choices replace those of the `Training`: label, using, speaker, log, and so on.
    """
    training = replace(training, **choices)
    essence = _essence(training)
    tokens = prepare(essence)
    uniform = applied = uniform_costs(tokens.labels, tokens.labels)
    notes = list(tokens.notes)
    if costs is None:
        notes.append("With no cost matrix every error costs 1, so costs change no decision.")
    else:
        laid = Cost(ConfusionMatrix(uniform.costs, tokens.labels, tokens.labels), costs)
        if laid.misfit:
            raise MisheardError(f"These tokens can't be trained with costs: {laid.misfit}.")
        applied = uniform.with_cells(laid.each)
        notes += laid.notes
    likeliest = _folds(essence).maximum_likelihood()
    plain, costed = (_mce(essence, each) for each in progress.tracked([uniform, applied]))
    fits = zip(MODELS, (likeliest, likeliest, plain, costed), strict=True)
    models = {id: Classifier(id, training, tokens, applied, fit) for id, fit in fits}
    return Trained(training, tokens, models, notes)


def train_in(study: Study, training: Training) -> Trained:
    """With the study's cost matrix that the training names."""
    return train(training, costs_for(study, training))


def costs_for(study: Study, training: Training) -> CostMatrix | None:
    return study.require(CostMatrix, training.costs) if training.costs else None


def with_dearer(
    study: Study, training: Training, matrix: ConfusionMatrix, where: Bools, factor: float
) -> Study:
    """With the training's costs of these confusions multiplied, starting from 1 if it has none."""
    if (costs := costs_for(study, training)) is None:
        study = study.add(uniform_costs(matrix.stimuli, matrix.responses))
        costs = study.costs[-1]
    return study.update(
        multiplied(costs, matrix, where, factor), replace(training, costs=costs.name)
    )


def _essence(training: Training) -> Training:
    """Without the names, so that what a change of costs leaves alone is not trained again."""
    return replace(training, name="", costs="")


@lru_cache(maxsize=2)
def _folds(training: Training) -> Folds:
    return Folds(prepare(training), training.covariance)


@lru_cache(maxsize=8)
def _mce(training: Training, costs: CostMatrix) -> Fit:
    return _folds(training).mce(costs.costs)

"""Gaussian classifiers and MCE. Expected values are scikit-learn's, SciPy's, or closed forms."""

from contextvars import Context
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from misheard.core import CostMatrix, MisheardError, Study, progress
from misheard.core.charts.kinds import build
from misheard.core.costs import costing
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec
from misheard.core.recognition.folds import Folds
from misheard.core.recognition.gaussians import maximum_likelihood
from misheard.core.recognition.mce import Objective, Setting
from misheard.core.recognition.measurements import prepare, with_likely_choices
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.training import train

VOWELS = EXAMPLES["peterson-barney-1952"].load()
FORMANTS, COSTS = VOWELS.trainings[0], VOWELS.costs[0]


def cloud(size=60):
    random = np.random.default_rng(1)
    classes = np.arange(size) % 3
    return random.normal(size=(size, 2)) @ [[1, 0.5], [0, 1]] + classes[:, np.newaxis], classes


def small(**columns):
    values, classes = cloud()
    table = {"who": np.arange(60) // 6 + 1, "vowel": np.array(list("iau"))[classes]}
    table |= {"F1": values[:, 0] + 9, "F2": values[:, 1] + 9} | columns
    cells = {name: tuple(map(str, column)) for name, column in table.items()}
    return Training("small", cells, "vowel", ("F1", "F2"), "who")


def outcome(model):
    return model.errors, model.total_cost


def log_discriminants(values, classes, diagonal):
    scores = []
    for index in range(3):
        own = values[classes == index]
        covariance = np.diag(own.var(axis=0)) if diagonal else np.cov(own.T, bias=True)
        density = multivariate_normal(own.mean(axis=0), covariance)
        scores.append(np.log(len(own) / len(values)) + density.logpdf(values))
    return np.array(scores)


def test_mce_beats_maximum_likelihood_and_costs_steer_it():
    models = train(FORMANTS, COSTS).models
    # scikit-learn's GaussianNB on the same folds.
    assert outcome(models["ml"]) == (335, 992)
    assert outcome(models["ml_least_risk"]) == (558, 621)
    assert models["mce"].errors <= 0.6 * models["ml"].errors
    assert models["mce_costed"].total_cost <= 0.9 * models["mce"].total_cost


def test_full_covariance_is_scikit_learns_qda_and_normalising_beats_it():
    models = train(FORMANTS, COSTS, covariance="full").models
    assert outcome(models["ml"]) == (193, 490)
    assert outcome(models["ml_least_risk"]) == (277, 376)
    errors, cost = outcome(train(FORMANTS, COSTS, normalise=True).models["mce_costed"])
    assert errors < 193
    assert cost < 376


def test_raising_a_confusions_cost_shrinks_it():
    before = train(FORMANTS, COSTS).models["mce_costed"].matrix
    worst = before.counts == before.counts[~before.correct].max()
    after = train(FORMANTS, costing.multiplied(COSTS, before, worst, 3)).models["mce_costed"]
    assert after.matrix.counts[worst].sum() < before.counts[worst].sum()


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("sharpness", [0.5, 1, 4])
def test_the_objective_is_the_slides_and_its_gradient_matches_finite_differences(
    diagonal, sharpness
):
    values, classes = cloud()
    costs = np.array([[0, 1, 5], [2, 0, 1], [7, 3, 0]]) * 6 / 19  # The mean error costs 1.
    start = maximum_likelihood(values, classes, diagonal=diagonal)
    objective = Objective(start, values, classes, costs, Setting(sharpness, 2))
    log_g = log_discriminants(values, classes, diagonal)
    log_big_g = logsumexp(sharpness * log_g, axis=0) / sharpness
    expected = (costs[classes].T * np.exp(log_g - log_big_g) ** sharpness).sum()
    assert objective(np.zeros(objective.size))[0] == pytest.approx(expected)
    change = np.random.default_rng(2).normal(0, 0.2, objective.size)
    numeric = approx_fprime(change, lambda point: objective(point)[0], 1e-7)
    assert objective(change)[1] == pytest.approx(numeric, abs=1e-4)


def test_bayes_cost_is_the_risk_of_answering_the_true_class():
    costs = CostMatrix([[0, 1, 5], [2, 0, 1], [7, 3, 0]], "iau", "iau")
    model = train(small(), costs).models["ml"]
    shares = np.exp(model.fit.scores - logsumexp(model.fit.scores, axis=0))
    true = list(enumerate(model.tokens.classes))
    risks = [sum(costs.costs[s, answer] * shares[s, n] for s in range(3)) for n, answer in true]
    smooth = [sum(costs.costs[said, r] * shares[r, n] for r in range(3)) for n, said in true]
    assert (model.bayes_cost, model.smoothed_cost) == pytest.approx(
        (np.mean(risks), np.mean(smooth))
    )


@pytest.mark.parametrize("covariance", ["diagonal", "blended"])
def test_a_held_out_folds_labels_sway_nothing_about_its_model(covariance):
    tokens = prepare(small())
    held_out = tokens.folds == 0
    relabelled = replace(
        tokens, classes=np.where(held_out, (tokens.classes + 1) % 3, tokens.classes)
    )
    one, other = (Folds(t, covariance).mce(1 - np.eye(3)) for t in (tokens, relabelled))
    assert one.settings[0] == other.settings[0]
    assert one.scores[:, held_out] == pytest.approx(other.scores[:, held_out])


def test_folds_keep_speakers_whole_and_rank_numbers_as_numbers():
    assert prepare(small()).folds.tolist() == (np.arange(60) // 6 % 5).tolist()


def test_two_speakers_are_enough():
    assert train(small(who=np.arange(60) // 30)).models["mce"].matrix.total == 60


def test_without_speakers_each_class_is_dealt_out_evenly():
    tokens = prepare(replace(small(), speaker=""))
    assert np.bincount(tokens.folds * 3 + tokens.classes).tolist() == [4] * 15


def test_normalising_gives_each_speaker_z_scores():
    values = prepare(replace(small(), normalise=True)).values.reshape(10, 6, 2)
    assert values.mean(axis=1) == pytest.approx(0)
    assert values.std(axis=1) == pytest.approx(1)


def test_rows_with_missing_values_are_counted():
    training = small(F2=["", "NA", "--undefined--", *(f"{n},5" for n in range(57))])
    tokens = prepare(training)
    assert (tokens.left_out, tokens.values[0, 1]) == (3, 0.5)
    assert "3 in F2" in tokens.notes[0]


@pytest.mark.parametrize(
    ("training", "message"),
    [
        (small(vowel=["ø", *"iau" * 19, "i", "a"]), r"Too few tokens of ø \(1 token\)"),
        (small(vowel="i" * 60), "two or more classes"),
        (small(F1=["5oo", *range(59)]), "“5oo”, in F1 of token 1"),
        (replace(small(F1=["1,200", *range(59)]), using=("F1",)), "1200 or a number with three"),
        (replace(small(F1=range(60)), log=True), "no logarithm"),
        (small(F1=[7] * 60), "never varies"),
        (small(who=[1] * 60), "one speaker"),
        (replace(small(), using=("F3",)), "no column called “F3”"),
        (replace(small(), using=("F1", "who")), "chosen twice"),
        (replace(small(), speaker="", normalise=True), "which column names the speakers"),
    ],
    ids=range(10),
)
def test_what_cannot_be_trained_is_refused(training, message):
    with pytest.raises(MisheardError, match=message):
        train(training)


def test_costs_for_other_labels_are_refused():
    with pytest.raises(MisheardError, match="other labels"):
        train(small(), CostMatrix([[0, 1], [1, 0]], "pt", "pt"))


def test_training_reports_progress_and_can_be_cancelled():
    heard = []

    def listen(fraction):
        heard.extend(filter(None, [fraction]))
        if heard and heard[-1] > 0.7:
            raise progress.CancelledError

    def work():
        progress.listener.set(listen)
        train(small(F1=np.arange(60) % 7), CostMatrix([[0, 3], [1, 0]], "ia", "ia"))

    with pytest.raises(progress.CancelledError):
        Context().run(work)
    assert heard == sorted(heard)


def test_training_again_replaces_the_matrices_in_the_study():
    first = train(small()).joined_to(Study())
    second = train(small(), using=("F1",)).joined_to(first)
    assert [matrix.name for matrix in first] == [matrix.name for matrix in second]
    assert len(second) == 4
    assert first != second


def test_columns_are_suggested_by_their_names():
    likely = with_likely_choices(Training("", FORMANTS.columns))
    assert (likely.label, likely.speaker, likely.using) == ("vowel", "speaker", FORMANTS.using)


def test_each_vowels_mean_lies_in_its_own_region():
    (plot,) = build(VOWELS, ChartSpec("regions", options={"model": "mce"}))
    regions, *classes = plot.layers
    assert (plot.x.title, plot.y.title) == ("F2 (Hz)", "F1 (Hz)")
    assert (plot.x.reverse, plot.y.reverse) == (True, True)
    # Trained on logs, so the symbol stands at the geometric mean.
    assert regions.centres[0, 0] == pytest.approx(np.exp(np.log(classes[0].x).mean()))
    for points in classes:
        if points.name in "iɪɛæɑɔu":
            x, y = (
                regions.x.searchsorted(np.median(points.x)),
                regions.y.searchsorted(np.median(points.y)),
            )
            assert regions.names[regions.winners[y, x]] == points.name


def test_the_training_curve_ends_at_the_held_out_cost():
    (plot,) = build(VOWELS, ChartSpec("training"))
    smoothed, _, held_out = (series.y for series in plot.layers)
    assert smoothed[-1] < smoothed[0]
    assert held_out[0] == pytest.approx(992 / 1520, abs=0.005)
    assert held_out[-1] == pytest.approx(
        train(FORMANTS, COSTS).models["mce_costed"].mean_cost, abs=0.005
    )

"""Costs and decisions. Expected values are Juang's, or worked by hand in the comments."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from misheard.core import ConfusionMatrix, CostMatrix, MisheardError, Study, measure
from misheard.core.charts.kinds import build
from misheard.core.costs import costing
from misheard.core.costs.cost_tables import costliest_confusions
from misheard.core.costs.decisions import decide, reread
from misheard.core.costs.empirical import cost, cost_quantities, mean_cost_interval
from misheard.core.costs.lexicon import Entry, lexical_costs
from misheard.core.costs.weights import Weights
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.formats import study_file
from support import EXPECTED, matrices

PT = ConfusionMatrix([[8, 2], [1, 9]], "pt", "pt", name="pt")
DEAR_P = CostMatrix([[0, 5], [1, 0]], "pt", "pt", name="dear p")
three_by_three = arrays(np.int64, (3, 3), elements=st.integers(0, 9))


def test_juangs_digit_matrices_cost_what_his_slides_give():
    study = EXAMPLES["juang-digits"].load()
    for matrix, expected in zip(study, EXPECTED["costs"].values(), strict=True):
        result = cost(matrix, study.costs[0])
        assert (result.errors, result.total_cost) == (expected["errors"], expected["total_cost"])
        assert result.mean_cost is None
        assert "unknown" in result.undefined["mean_cost"]


def test_the_slides_least_risky_answer_is_not_the_most_probable():
    costs = CostMatrix([[0, 0.1, 0.1], [0.1, 0, 0.1], [0.5, 0.5, 0]])
    for posteriors in ([0.35, 0.40, 0.25], [35, 40, 25]):
        decision = decide(costs, posteriors)
        assert list(decision.risks.values()) == pytest.approx([0.165, 0.160, 0.075])
        assert (decision.most_probable, decision.least_risky) == (("2",), ("3",))


def test_answers_that_tie_are_all_named():
    assert decide(costing.uniform_costs("ptk", "ptk"), [0.4, 0.2, 0.4]).least_risky == ("p", "k")


@pytest.mark.parametrize("posteriors", [[0, 0], [-1, 2], [1], [np.nan, 1]])
def test_unusable_posteriors_are_refused(posteriors):
    with pytest.raises(MisheardError, match="osterior"):
        decide(DEAR_P, posteriors)


@given(matrices())
def test_uniform_mean_cost_is_the_error_rate(matrix):
    uniform = costing.uniform_costs(matrix.stimuli, matrix.responses)
    assert cost(matrix, uniform).mean_cost == pytest.approx(measure(matrix).error_rate)


@given(matrices(3, 0), three_by_three, st.permutations(range(3)), st.permutations(range(3)))
def test_costs_align_by_label_not_by_position(matrix, cells, rows, columns):
    costs = CostMatrix(cells, "ptk", "ptk")
    shuffled = costs.rearranged(0, rows).rearranged(1, columns)
    expected = (matrix.counts * cells * (1 - np.eye(3))).sum()
    assert cost(matrix, shuffled).total_cost == expected


@given(matrices(3, 0), three_by_three)
def test_rereading_reaches_the_best_of_all_relabellings(matrix, cells):
    each = cells * (1 - np.eye(3))
    best = min((matrix.counts * each[:, list(to)]).sum() for to in product(range(3), repeat=3))
    assert reread(matrix, CostMatrix(cells, "ptk", "ptk")).total_cost == best


def test_rereading_may_drop_a_word_but_cannot_restore_a_deleted_one():
    matrix = ConfusionMatrix([[1, 7], [5, 0]], ["oh", "Ins"], ["oh", "Del"])
    rereading = reread(matrix, costing.uniform_costs(matrix.stimuli, matrix.responses))
    assert [reading.best for reading in rereading.readings] == ["Del", "Del"]
    assert rereading.total_cost == 1 + 7


def test_a_response_may_be_read_as_a_stimulus_that_was_never_an_answer():
    matrix = ConfusionMatrix([[5, 0], [0, 4]], "pt", ["p", "other"])
    assert reread(matrix, DEAR_P).readings[1].best == "t"


def test_unlisted_errors_cost_one_and_are_noted():
    result = cost(ConfusionMatrix([[8, 2, 3]], "p", "ptk"), DEAR_P)
    assert result.total_cost == 2 * 5 + 3
    assert "k" in result.notes[0]


def test_costs_for_other_labels_give_no_figure():
    result = cost(ConfusionMatrix([[8, 2], [1, 9]], "iu", "iu"), DEAR_P)
    assert (result.errors, result.total_cost, result.mean_cost) == (3, None, None)
    assert "other labels" in result.undefined["total_cost"]


def test_percentages_have_a_mean_cost_but_no_total():
    result = cost(ConfusionMatrix([[80, 20], [10, 90]], "pt", "pt", holds="shares"), DEAR_P)
    assert (result.errors, result.total_cost, result.mean_cost) == (None, None, 110 / 200)


@pytest.mark.parametrize("text", ["-1", "dear", "?", "inf"])
def test_a_typed_cost_must_be_a_number_of_zero_or_more(text):
    with pytest.raises(MisheardError, match="A cost must be a number, zero or more"):
        DEAR_P.parse(text)


def test_costliest_confusions_come_first():
    rows = costliest_confusions(cost(PT, DEAR_P)).rows
    assert rows == [["p", "t", 2, 5, 10, 10 / 11], ["t", "p", 1, 1, 1, 1 / 11]]


@pytest.mark.parametrize("trials", [10, 100])
def test_the_interval_of_the_mean_cost_covers_the_truth(trials):
    shares = np.array([[0.8, 0.18, 0.02], [0.1, 0.85, 0.05], [0.01, 0.09, 0.9]])
    costs = CostMatrix([[0, 1, 10], [1, 0, 10], [3, 1, 0]])
    truth, random = (shares * costs.costs).sum() / 3, np.random.default_rng(1)
    samples = (ConfusionMatrix(random.multinomial(trials, shares)) for _ in range(400))
    intervals = [mean_cost_interval(cost(sample, costs)) for sample in samples]
    assert 0.93 <= np.mean([low <= truth <= high for _, low, high in intervals]) < 1


def test_weights_make_costs_as_in_misinformation():
    weights = Weights({"four": 10, "oh": 2})
    costs, _ = costing.weighted_costs(["four", "oh", "Ins"], ["four", "oh", "Del"], weights)
    assert costs.costs.tolist() == [[0, 10, 10], [2, 0, 2], [10, 2, 0]]


def test_rare_stimuli_carry_more_information():
    weights = costing.stimulus_frequencies(ConfusionMatrix([[3, 0], [0, 1]], "pt", "pt"))
    costs, _ = costing.weighted_costs("pt", "pt", weights)
    assert costs.costs == pytest.approx(np.array([[0, -np.log(0.75)], [-np.log(0.25), 0]]))


def test_multiplying_finds_cells_by_label_and_adds_missing_labels():
    matrix = ConfusionMatrix(np.ones((2, 2)), "kp", "tk")
    costs = costing.multiplied(DEAR_P, matrix, np.ones((2, 2), bool), 3)
    assert (costs.stimuli, costs.responses) == (("p", "t", "k"), ("p", "t", "k"))
    assert costs.costs.tolist() == [[0, 15, 3], [1, 0, 1], [1, 3, 0]]


def test_multiplying_only_correct_cells_is_refused():
    with pytest.raises(MisheardError, match="cost nothing"):
        costing.multiplied(DEAR_P, PT, PT.correct, 3)


@pytest.mark.parametrize("space", [" ", ""])
def test_a_phone_error_costs_the_words_that_it_merges(space):
    words = {"pin": "p ɪ n", "tin": "t ɪ n", "pop": "p ɒ p", "in": "ɪ n", "chin": "tʃ ɪ n"}
    frequencies = {"pin": 6, "tin": 1, "pop": 1, "in": 9, "chin": 0}
    entries = [Entry(w, words[w].replace(" ", space), frequencies[w]) for w in words]
    costs, notes = lexical_costs("ptk", ["p", "t", "tʃ", "Del"], entries)
    # p occurs 8 times, 6 of them in "pin"; every change of the t of "tin" makes a word.
    shares = np.array([[0, 0.75, 0.75, 0.75], [1, 0, 1, 1]])
    assert costs.costs[:2] == pytest.approx(shares / (shares.sum() / 6))
    assert costs.costs[2].tolist() == [1, 1, 1, 1]
    assert "k" in notes[0]


def test_another_pronunciation_of_the_same_word_is_no_merger():
    entries = [Entry("either", "IY1 DH ER0"), Entry("either", "AY1 DH ER0")]
    with pytest.raises(MisheardError, match="No two words"):
        lexical_costs(["IY", "AY"], ["IY", "AY"], entries)
    costs, _ = lexical_costs(
        ["IY", "AY"], ["IY", "AY"], [*entries, Entry("eye", "AY1"), Entry("E", "IY1")]
    )
    assert costs.costs.tolist() == [[0, 1], [1, 0]]


def with_a_cost_figure():
    study = Study().add(PT, DEAR_P)
    measured = next(cost_quantities(study)).definition.id
    charts = ChartSpec("cost", (), {"costs": "dear p"}), ChartSpec("", (), {"measure": measured})
    training = replace(EXAMPLES["peterson-barney-1952"].load().trainings[0], costs="dear p")
    return study.add(Figure("figure", charts), training)


def test_renaming_costs_follows_into_figures_and_training():
    study = with_a_cost_figure().rename(DEAR_P, "keywords")
    heatmap, by_measure = study.figures[0].charts
    assert build(study, heatmap)[0].values[0, 1] == 10
    assert by_measure.options["measure"] == next(cost_quantities(study)).definition.id
    assert study.trainings[0].costs == "keywords"


def test_removing_costs_leaves_a_figure_that_says_why():
    study = with_a_cost_figure().remove(DEAR_P)
    assert study.trainings[0].costs == ""
    with pytest.raises(MisheardError, match="no costs called “dear p”"):
        build(study, study.figures[0].charts[0])


def test_a_joined_study_keeps_its_own_costs_when_names_clash():
    ours = Study().add(replace(costing.uniform_costs("pt", "pt"), name="dear p"))
    study = ours.join(with_a_cost_figure())
    assert build(study, study.figures[0].charts[0])[0].values[0, 1] == 10
    assert study.require(CostMatrix, study.trainings[0].costs).costs[0, 1] == 5


@pytest.mark.parametrize("example", ["juang-digits", "peterson-barney-1952"])
def test_transcripts_and_tokens_survive_saving(example):
    study = EXAMPLES[example].load()
    assert study.scorings or study.trainings
    assert study_file.decode(study_file.encode(study)) == study

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, MisheardError, Study, compare, measure
from misheard.core.charts.kinds import build
from misheard.core.figure import ChartSpec
from misheard.core.inference.pairs import compare_pairs
from support import EXPECTED, matrices, published

HUANG = [published("huang-1991-isolated"), published("huang-1991-in-context")]
several = st.lists(matrices(), min_size=2, max_size=4)


@pytest.mark.parametrize("entry", EXPECTED["comparisons"], ids=lambda entry: entry["files"][1])
def test_published_figures(entry):
    result = compare([published(file) for file in entry["files"]], weights=entry["weights"])
    for kind, tolerance in (("exact", 1e-9), ("printed", 1e-3)):
        for id, value in entry[kind].items():
            assert getattr(result, id) == pytest.approx(value, abs=tolerance), (kind, id)


@given(several, st.data())
def test_pooled_d_is_the_mean_d_times_the_share_not_in_common(group, data):
    weights = np.array([data.draw(st.integers(1, 9)) for _ in group], dtype=float)
    result, each = compare(group, weights.tolist()), measure(group)
    alphas, pooled = weights / weights.sum(), measure(result.pooled)
    h_alpha = -sum(alpha * math.log2(alpha) for alpha in alphas)
    for d, delta in (("d_s", result.delta_s), ("d_r", result.delta_r)):
        phis = [a * m.error_rate / pooled.error_rate for a, m in zip(alphas, each, strict=True)]
        product = math.prod(m[d] ** phi for m, phi in zip(each, phis, strict=True))
        assert pooled[d] == pytest.approx(2 ** (delta * h_alpha) * product, rel=1e-7)


@given(several, st.randoms(use_true_random=False))
def test_reordering_and_scaling_change_nothing(group, random):
    changed = []
    for matrix in random.sample(group, len(group)):
        matrix = matrix.with_cells(matrix.counts * random.randint(1, 50))
        for axis, size in enumerate(matrix.counts.shape):
            matrix = matrix.rearranged(axis, random.sample(range(size), size))
        changed.append(matrix)
    assert compare(changed).values == pytest.approx(compare(group).values, abs=1e-8)


@given(matrices())
def test_a_matrix_does_not_differ_from_itself(matrix):
    assert list(compare([matrix, matrix]).values.values()) == pytest.approx([0] * 7, abs=1e-9)


def test_weighting_by_trials_sums_the_counts():
    double = HUANG[1].with_cells(HUANG[1].counts * 2)
    pooled = compare([HUANG[0], double], "trials").pooled
    assert pooled.counts.tolist() == (HUANG[0].counts + double.counts).tolist()


def test_matrices_align_by_label_whatever_the_spelling():
    respelled = HUANG[1].rearranged(1, [4, 3, 2, 1, 0], ["/ʌ/", "ε", "e", "ɪ", "i"])
    assert compare([HUANG[0], respelled]).delta_s == pytest.approx(0.022537193790759)


def test_different_stimulus_sets_are_called_incomparable():
    assert "incomparable" in compare([HUANG[0], published("kuwabara-1985-isolated")]).notes[0]
    assert compare(HUANG).notes == []


def test_matrices_that_disagree_on_what_is_correct_are_refused():
    lenient = HUANG[1].with_correct(HUANG[1].correct | np.eye(5, k=1, dtype=bool))
    with pytest.raises(MisheardError, match="response ɪ to the stimulus i"):
        compare([HUANG[0], lenient])


@pytest.mark.parametrize(
    ("counts", "responses", "reason"),
    [
        ([[5, 0], [0, 5]], "pt", "no errors"),
        ([[0, 0], [0, 0]], "pt", "empty"),
        ([[5, np.nan], [0, 5]], "pt", "unknown"),
        ([[5, 1], [1, 5]], "xy", "marked as correct"),
    ],
)
def test_an_undefined_delta_says_why(counts, responses, reason):
    pair = [ConfusionMatrix([[9, 0], [0, 9]], "pt", "pt"), ConfusionMatrix(counts, "pt", responses)]
    result = compare(pair)
    assert result.delta_s is None
    assert reason in result.undefined["delta_s"]
    assert np.isnan(compare_pairs(pair, seed=1).delta).all()


@pytest.mark.parametrize("weights", ["some", [1], [1, 0], [1, -1], [1, math.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(MisheardError, match="eights"):
        compare(HUANG, weights)


@pytest.mark.parametrize("weights", ["equal", "trials"])
def test_every_pair_is_compared_as_it_would_be_alone(weights):
    group = [*HUANG, published("kuwabara-1985-isolated"), published("van-son-fig2")]
    alone = [compare(pair, weights) for pair in combinations(group, 2)]
    expected = [[each.delta_s for each in alone], [each.delta_r for each in alone]]
    np.testing.assert_allclose(compare_pairs(group, weights).delta, expected, atol=1e-10)


def test_the_charts_show_the_published_values():
    study = Study().add(*HUANG)

    def charts(kind):
        return build(study, ChartSpec(kind, options={"observed": True}))

    rates, dispersions = charts("dispersion")
    assert rates.layers[0].y == pytest.approx([0.291, 0.207], abs=1e-3)
    assert dispersions.layers[0].y == pytest.approx([2.426, 2.350], abs=1e-3)
    assert charts("difference")[0].layers[0].y == pytest.approx([0.0225], abs=1e-4)
    change = charts("error-difference")[0].values
    assert change[0, 1] == round(100 * (65 - 100) / 860)  # Shaded as it is printed.
    assert np.isnan(change.diagonal()).all()


def test_a_heatmap_shows_no_shares_of_rows_whose_totals_are_unknown():
    study = Study().add(published("juang-digits-baseline"))
    (chart,) = build(study, ChartSpec("heatmap"))
    assert (chart.scale_title, chart.values[5, 6]) == ("Count", 1)


def test_a_pool_that_is_not_the_sum_of_its_sources_says_so():
    unequal = [HUANG[0], published("kuwabara-1985-isolated")]
    assert compare(unequal).pooled.name == "Pooled, weighted"
    assert compare(unequal, "trials").pooled.name == "Pooled"

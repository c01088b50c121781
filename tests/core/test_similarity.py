from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform
from scipy.special import log_softmax

from misheard.core import ConfusionMatrix, MisheardError, Study
from misheard.core.charts.kinds import build
from misheard.core.charts.maps import map_plots
from misheard.core.figure import ChartSpec
from misheard.core.matrix import Mark
from misheard.core.similarities.choice import choice_model
from misheard.core.similarities.clustering import dendrogram, order_by_similarity
from misheard.core.similarities.methods import METHODS, similarity
from misheard.core.similarities.scaling import perceptual_map, perceptual_maps
from misheard.core.similarities.sensitivity import asymmetries, sensitivity
from misheard.core.similarities.tables import closest_pairs, fit_table
from misheard.core.stacking import stacked
from support import matrices, published

NOISY = published("miller-nicely-1955-snr-minus12")
GROUPS = {frozenset("ptkfθsʃ"), frozenset("bdɡvðzʒ"), frozenset("mn")}
# Each row has 10 trials, the last column being "other".
SMALL = ConfusionMatrix([[6, 3, 0, 1], [1, 8, 1, 0], [0, 2, 8, 0]], "ptk", [*"ptk", "other"])


def luce_rows(similarities, biases):
    return similarities * biases / (similarities @ biases)[:, np.newaxis]


def on_a_plane(points):
    """A matrix whose Shepard distances are exactly those between the points."""
    alike = np.exp(-squareform(pdist(points)))
    labels = [f"s{index}" for index in range(len(points))]
    rest = len(points) - alike.sum(axis=1, keepdims=True)
    return ConfusionMatrix(np.hstack([alike, rest]), labels, [*labels, "other"], holds="counts")


def test_shepard_and_overlap_by_their_formulas():
    assert similarity(SMALL)["p", "t"] == pytest.approx((0.3 + 0.1) / (0.6 + 0.8))
    assert similarity(SMALL, "overlap")["p", "t"] == pytest.approx(0.1 + 0.3)
    with pytest.raises(MisheardError, match="no similarity “cosine”"):
        similarity(SMALL, "cosine")


def test_overlap_is_praats_houtgast_similarity():
    call = pytest.importorskip("parselmouth.praat").call
    table = call("Create simple Confusion", "noisy", " ".join("abcdefghijklmnop"))
    for (row, column), count in np.ndenumerate(NOISY.counts):
        call(table, "Set value", row + 1, column + 1, count)
    praats = call(table, "To Similarity", True, "Houtgast (s[i][j]= sum (min(c[i][k],c[j][k])))")
    values = call(praats, "To Matrix").values
    assert similarity(NOISY, "overlap").values == pytest.approx(values)


def test_the_rules_for_distances():
    alike = similarity(SMALL)
    assert alike.distances[0, 2] == pytest.approx(-np.log(0.3 / 1.6 / 2))
    assert "1 pair" in alike.distance_notes[0]
    noisy = similarity(NOISY)
    assert noisy["p", "t"] > 1
    assert noisy.distances[0, 1] == 0
    assert "p–t" in noisy.distance_notes[0]
    with pytest.raises(MisheardError, match="no confusions"):
        perceptual_map(ConfusionMatrix(np.eye(3), "ptk", "ptk"))


def test_an_assimilation_table_goes_by_overlap():
    table = ConfusionMatrix([[9, 1], [0, 10], [7, 3], [1, 9]], ["i", "æ", "ɪ", "ɑ"], ["i", "a"])
    assert similarity(table).method.id == "overlap"
    assert set(map(frozenset, dendrogram(table).groups(2))) == {frozenset("iɪ"), frozenset("æɑ")}
    with pytest.raises(MisheardError, match="use overlap"):
        similarity(table, "shepard")


def test_stimuli_that_cannot_be_used_are_named():
    counts = [[6, 3, 0, 1], [1, 8, 1, 0], [0, 0, 0, 0], [1, 1, 1, np.nan]]
    alike = similarity(ConfusionMatrix(counts, "ptkb", "ptkb"))
    assert alike.labels == ("p", "t")
    assert [note.split()[-1] for note in alike.notes] == ["k.", "b."]


def test_luces_model_recovers_its_parameters():
    rng = np.random.default_rng(1963)
    similarities = np.exp(-squareform(pdist(rng.normal(size=(8, 3)))))
    biases = rng.dirichlet(np.full(8, 4))
    rows = luce_rows(similarities, biases)
    exact = choice_model(ConfusionMatrix(rows * 1000))
    assert list(exact.biases.values()) == pytest.approx(biases, abs=1e-9)
    assert exact.similarities == pytest.approx(similarities, abs=1e-9)
    assert exact.g_squared == pytest.approx(0, abs=1e-7)
    fits = [choice_model(ConfusionMatrix(rng.multinomial(20_000, rows))) for _ in range(60)]
    assert list(fits[0].biases.values()) == pytest.approx(biases, rel=0.05)
    assert fits[0].similarities == pytest.approx(similarities, abs=0.025)
    # G² is χ² with (n − 1)(n − 2)/2 degrees of freedom, whose mean is that number.
    assert fits[0].df == 21
    assert np.mean([fit.g_squared for fit in fits]) == pytest.approx(21, abs=2.5)


def test_luces_fit_is_the_maximum_of_the_full_likelihood():
    counts = NOISY.counts[:5, :5]

    def misfit(logs):
        rows = log_softmax(squareform(logs[4:]) + np.r_[0, logs[:4]], axis=1)
        return 2 * (counts * (np.log(counts / counts.sum(axis=1, keepdims=True)) - rows)).sum()

    direct, model = minimize(misfit, np.zeros(14)), choice_model(ConfusionMatrix(counts))
    assert model.g_squared == pytest.approx(direct.fun, abs=1e-6)
    assert model.similarities == pytest.approx(np.exp(squareform(direct.x[4:])), abs=1e-4)


def test_luces_model_with_responses_that_were_not_offered():
    similarities, biases = np.exp(-squareform([1, 2, 1.5, 0.5, 1, 2])), np.array([1, 2, 3, 4]) / 10
    closed = np.zeros((4, 4), dtype=bool)
    closed[0, 3] = closed[1, 2] = closed[2, 1] = True
    matrix = ConfusionMatrix(100 * luce_rows(similarities * ~closed, biases))
    model = choice_model(matrix.with_mark(Mark.NOT_OFFERED, closed))
    assert list(model.biases.values()) == pytest.approx(biases)
    assert model.similarities[0] == pytest.approx(similarities[0])
    assert np.isnan(model.similarities[1, 2])


def test_a_bias_that_the_data_do_not_settle_is_undefined():
    model = choice_model(ConfusionMatrix([[8, 2, 1], [2, 8, 0], [0, 0, 9]], "ptk", "ptk"))
    assert model.biases == {"p": pytest.approx(0.5), "t": pytest.approx(0.5), "k": None}
    assert model.notes[0].endswith("both directions: k.")
    assert (model.df, model.p, model.similarities[0, 2]) == (0, None, 0)
    assert fit_table(SMALL.with_cells(SMALL.row_shares)).rows[0][0] is None


def test_d_prime_and_the_unbiased_hit_rate():
    z = NormalDist().inv_cdf
    p = sensitivity(SMALL).records()[0]
    assert p["d_prime"] == pytest.approx(z(0.6) - z(1 / 20))
    assert p["unbiased_hit_rate"] == pytest.approx(36 / (10 * 7))
    perfect = ConfusionMatrix(10 * np.eye(3), "ptk", "ptk")
    assert sensitivity(perfect).records()[0]["d_prime"] == pytest.approx(z(19 / 20) - z(1 / 40))
    assert "half a trial" in sensitivity(perfect).notes[0]
    assert sensitivity(replace(perfect, holds="shares")).records()[0]["d_prime"] is None


def test_asymmetries_and_closest_pairs_are_ranked():
    assert [row[:2] for row in asymmetries(SMALL).rows] == [["p", "t"], ["k", "t"]]
    assert asymmetries(SMALL).rows[0][2:] == pytest.approx([0.3, 0.1, 0.2])
    assert [row[:2] for row in closest_pairs(SMALL).rows] == [["p", "t"], ["t", "k"]]


def test_a_map_recovers_points_on_a_plane():
    points = np.random.default_rng(2).uniform(0, 3, (12, 2))
    found = perceptual_map(on_a_plane(points))
    assert found.stress < 1e-4
    assert pdist(found.points) == pytest.approx(pdist(points), abs=1e-3)


def test_stress_is_kruskals():
    found = perceptual_map(NOISY)
    shown, wanted = pdist(found.points), squareform(found.similarity.distances)
    fitted = wanted * (shown @ wanted) / (wanted @ wanted)
    assert found.stress == pytest.approx(np.linalg.norm(shown - fitted) / np.linalg.norm(shown))


def test_maps_are_turned_to_agree():
    # Moving one point far out changes the principal axes, but not the rest of the map.
    points = np.random.default_rng(3).uniform(0, 1, (9, 2)) * [3, 1]
    taller = np.vstack([points, [1.5, 8]])
    first, second = perceptual_maps([on_a_plane(points), on_a_plane(taller)])
    assert second.points[:9] == pytest.approx(first.points, abs=0.02)
    assert not np.allclose(perceptual_map(on_a_plane(taller)).points[:9], first.points, atol=0.5)


@pytest.mark.parametrize("method", METHODS)
def test_voiceless_voiced_and_nasal_sounds_come_apart_at_minus_12_db(method):
    assert set(map(frozenset, dendrogram(NOISY, method).groups(3))) == GROUPS
    found = perceptual_map(NOISY, method)
    places = dict(zip(found.labels, found.points, strict=True))
    centres = {group: np.mean([places[label] for label in group], axis=0) for group in GROUPS}
    for label, place in places.items():
        assert label in min(centres, key=lambda group: np.linalg.norm(centres[group] - place))


def test_ordering_by_similarity_makes_blocks_and_keeps_every_cell():
    mixed = NOISY.rearranged(0, np.argsort(NOISY.stimuli).tolist())
    ordered = order_by_similarity(mixed)
    assert ordered.stimuli == ordered.responses
    for group in GROUPS:
        places = sorted(map(ordered.stimuli.index, group))
        assert places[-1] - places[0] == len(group) - 1
    back = [ordered.stimuli.index(label) for label in NOISY.stimuli]
    assert ordered.rearranged(0, back).rearranged(1, back) == NOISY
    assert order_by_similarity(SMALL.rearranged(1, [3, 2, 0, 1])).responses[-1] == "other"


@given(matrices(), st.sampled_from(list(METHODS)), st.randoms(use_true_random=False))
def test_no_result_depends_on_the_order_of_rows_or_columns(matrix, method, random):
    assume((matrix.row_totals > 0).sum() > 1)
    rows, columns = (random.sample(range(size), size) for size in matrix.counts.shape)
    other = matrix.rearranged(0, rows).rearranged(1, columns)
    alike, shuffled = similarity(matrix, method), similarity(other, method)
    back = [shuffled.labels.index(label) for label in alike.labels]
    np.testing.assert_allclose(shuffled.values[np.ix_(back, back)], alike.values, atol=1e-9)
    assert asymmetries(other).rows == asymmetries(matrix).rows
    for row in sensitivity(other).rows:
        assert sensitivity(matrix).rows[alike.labels.index(row[0])] == pytest.approx(row)
    if not alike.why_no_distances:
        assert order_by_similarity(other, method) == order_by_similarity(matrix, method)
        points = perceptual_map(other, method).points[back]
        assert points == pytest.approx(perceptual_map(matrix, method).points, abs=1e-9)


def test_stacked_tables_name_their_matrices():
    perfect = ConfusionMatrix(10 * np.eye(3), "ptk", "ptk", name="quiet")
    table = stacked(asymmetries, [replace(SMALL, name="noise"), perfect])
    assert [row[0] for row in table.rows] == ["noise", "noise"]
    assert table.notes == ["quiet: No confusion is commoner in one direction."]


def test_the_charts():
    study = Study().add(NOISY)
    (plot,) = build(study, ChartSpec("map", (), {"arrows": "2"}))
    arrows, points = plot.layers
    place = {label: [x, y] for label, x, y in zip(points.labels, points.x, points.y, strict=True)}
    # The largest shares off the diagonal are 84 of 260 and 60 of 212.
    assert arrows.ends.tolist() == [place["n"] + place["m"], place["m"] + place["n"]]
    (tree,) = build(study, ChartSpec("dendrogram"))
    assert (len(tree.x.categories), len(tree.layers[0].ends)) == (16, 3 * 15)
    assert build(study, ChartSpec("similarity"))[0].values[0, 1] == similarity(NOISY)["p", "t"]
    with pytest.raises(MisheardError, match="whole number"):
        build(study, ChartSpec("map", (), {"arrows": "many"}))


def test_arrows_never_split_a_tie():
    matrix = ConfusionMatrix([[14, 4, 2], [2, 17, 1], [1, 1, 18]], "ptk", "ptk")
    drawn = [len(map_plots([matrix], arrows=most)[0].layers[0].ends) for most in range(1, 7)]
    assert drawn == [1, 1, 3, 3, 3, 6]

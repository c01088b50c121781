from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from simulations.features import coverage

from misheard.core import ConfusionMatrix, FeatureSet, MisheardError, Study, measure
from misheard.core.charts.kinds import build
from misheard.core.features.sinfa import sinfa
from misheard.core.features.tables import merged_table, sinfa_table, transmission_table
from misheard.core.features.transmission import estimate_transmission, transmission
from misheard.core.figure import ChartSpec
from misheard.core.formats.feature_files import read_features
from misheard.core.matrix import Mark
from misheard.core.measures.catalogue import quantities
from misheard.core.phonetics.features import feature_set, with_missing_segments
from misheard.core.pools import summed
from support import EXPECTED, PUBLISHED, ROOT, matrices, published

FIELD = ROOT.parent / "shared" / "field"
NOISY = published("miller-nicely-1955-snr-minus12")
VOICING = FeatureSet([["-"], ["-"], ["+"], ["+"]], "ptbd", ["voicing"], name="Mine")
STOPS = ConfusionMatrix([[6, 2, 1, 1], [2, 6, 1, 1], [1, 1, 6, 2], [1, 1, 2, 6]], "ptbd", "ptbd")


def shuffled(matrix, rng):
    rows, columns = (rng.permutation(size).tolist() for size in matrix.counts.shape)
    return matrix.rearranged(0, rows).rearranged(1, columns)


def binary_entropy(p):
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


@pytest.mark.parametrize("name", EXPECTED["features"])
@pytest.mark.parametrize("source", ["built in", "file"])
def test_miller_and_nicelys_figures(name, source):
    file = PUBLISHED / "miller-nicely-1955-features.csv"
    found = transmission(published(name), read_features(file) if source == "file" else "")
    for kind, tolerance in (("exact", 1e-9), ("printed", 1e-3)):
        for feature, bits in EXPECTED["features"][name][kind].items():
            assert found[feature].transmitted == pytest.approx(bits, abs=tolerance)


def test_a_symmetric_binary_channel():
    found = transmission(STOPS, VOICING)["voicing"]
    assert found.merged.counts.tolist() == [[16, 4], [4, 16]]
    assert found.transmitted == found.relative == pytest.approx(1 - binary_entropy(0.2))
    assert found.correct == pytest.approx(0.8)


def test_merged_classes_keep_the_order_of_the_set():
    merged = transmission(NOISY)["place"].merged
    assert merged.stimuli == merged.responses == ("front", "middle", "back")
    assert merged.row_totals[2] == sum(NOISY.row_totals[NOISY.stimuli.index(s)] for s in "kʃɡʒ")


def test_a_feature_with_one_value_has_no_relative_transmission():
    found = transmission(STOPS, "miller-nicely")["nasality"]
    assert (found.transmitted, found.relative) == (0, None)
    assert "same value" in found.undefined


def test_each_response_without_values_is_a_class_of_its_own():
    matrix = ConfusionMatrix([[0, 0, 4, 0], [0, 0, 0, 4]], "pb", ["p", "b", "other", "+"])
    found = transmission(matrix, VOICING)["voicing"]
    assert (found.relative, found.correct) == (pytest.approx(1), 0)
    assert "+ and other" in transmission_table([matrix], VOICING).notes[1]


def test_a_stimulus_without_values_is_named_unless_it_has_no_trials():
    labels = ["p", "b", "zh"]
    with pytest.raises(MisheardError, match="no values for the stimulus zh"):
        transmission(ConfusionMatrix(np.eye(3), labels, labels), VOICING)
    unused = ConfusionMatrix(np.diag([5, 5, 0]), labels, labels)
    assert transmission(unused, VOICING)["voicing"].transmitted == pytest.approx(1)


def test_a_blank_value_names_its_feature_and_stimulus():
    features = FeatureSet([["-", "lip"], ["+", ""]], "pb", ["voicing", "place"])
    with pytest.raises(MisheardError, match="no place for the stimulus b"):
        transmission(ConfusionMatrix(np.eye(2), "pb", "pb"), features)


def test_insertions_are_left_out():
    matrix = ConfusionMatrix([[4, 0, 0], [0, 4, 0], [9, 1, np.nan]], [*"pb", "Ins"], [*"pb", "Del"])
    assert transmission(matrix, VOICING)["voicing"].transmitted == pytest.approx(1)
    assert sinfa(matrix, VOICING)[0].transmitted == pytest.approx(1)


def test_labels_that_the_set_lacks_go_by_their_correct_partners():
    keys = replace(STOPS, responses=tuple("1234"))
    with pytest.raises(MisheardError, match="none of the responses"):
        transmission(keys, VOICING)
    words = replace(STOPS, stimuli=("pea", "tea", "bee", "dee"))
    for matrix in (keys, words):
        found = transmission(matrix.with_correct(np.eye(4)), VOICING)["voicing"]
        assert found.merged.counts.tolist() == [[16, 4], [4, 16]]


def test_unknown_counts_and_shares():
    unknown = STOPS.with_cells(np.where(np.eye(4), np.nan, STOPS.counts))
    found = transmission(unknown, VOICING)["voicing"]
    assert (found.transmitted, found.merged.counts[0, 1]) == (None, 4)
    assert "unknown" in found.undefined
    with pytest.raises(MisheardError, match="unknown"):
        sinfa(unknown, VOICING)
    shares = STOPS.with_cells(STOPS.row_shares)
    assert transmission(shares, VOICING)["voicing"].correct == pytest.approx(0.8)
    assert estimate_transmission(shares, VOICING) == {"voicing": {}}
    assert {row[3] for row in merged_table([shares], VOICING).rows} == {None}


@given(matrices(), st.integers(0, 99))
def test_order_changes_nothing_and_merging_only_loses(matrix, seed):
    other = shuffled(matrix, np.random.default_rng(seed))
    assert estimate_transmission(other, "ipa") == estimate_transmission(matrix, "ipa")
    whole = measure(matrix).transmitted
    assert all(it.transmitted <= whole + 1e-9 for it in transmission(matrix, "ipa").values())
    steps, others = sinfa(matrix, "ipa"), sinfa(other, "ipa")
    assert [it.features for it in steps] == [it.features for it in others]
    assert [it.transmitted for it in steps] == pytest.approx([it.transmitted for it in others])


def test_the_interval_for_percent_correct_is_close_to_jeffreys():
    found = estimate_transmission(STOPS.with_cells(STOPS.counts * 10), VOICING)["voicing"]
    assert found["correct"][1:] == pytest.approx(beta.ppf([0.025, 0.975], 320.5, 80.5), abs=0.006)


def test_responses_that_were_not_offered_get_no_draws():
    counts = np.kron(np.eye(2), [[3, 2], [2, 3]])
    matrix = ConfusionMatrix(counts, "ptbd", "ptbd").with_mark(Mark.NOT_OFFERED, counts == 0)
    assert estimate_transmission(matrix, VOICING)["voicing"]["correct"] == (1, 1, 1)


def test_a_pool_of_unlike_listeners_has_wider_intervals():
    guessing = STOPS.with_cells(np.full((4, 4), 25))
    pool = summed((guessing, STOPS.with_cells(100 * np.eye(4))) * 3, "pool")
    among, plain = (
        estimate_transmission(matrix, VOICING)["voicing"]["correct"]
        for matrix in (pool, replace(pool, parts=()))
    )
    assert among.high - among.low > 5 * (plain.high - plain.low)


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("miller-nicely-1955-snr-minus12", "consonants"),
        ("peterson-barney-1952-listeners", "vowels"),
    ],
)
def test_intervals_cover_a_transmission_near_nothing_or_everything(name, features):
    found = coverage(name, feature_set(features, [published(name)]), 10, 0, runs=100)
    assert found.min() >= 0.85
    assert found.mean() >= 0.92


@pytest.mark.skipif(not FIELD.exists(), reason="needs Wang and Bilger's table")
def test_sinfa_agrees_with_van_leeuwens_r_program():
    features = read_features(FIELD / "wang-bilger-1973-features.csv")
    steps = sinfa(published(FIELD / "wang-bilger-1973.csv"), features)
    assert {step.features: step.transmitted for step in steps} == pytest.approx(
        {
            ("high",): 0.6005651,
            ("voice",): 0.5859866,
            ("back",): 0.2106004,
            ("sibil",): 0.2599006,
            ("fric",): 0.2467895,
            ("dur", "cont"): 0.1119903,
            ("pl1", "pl2", "pl3", "coron"): 0.1751605,
        },
        abs=1e-6,
    )


def test_sinfa_by_its_definition():
    # Within each voicing, 16 of 20 trials stay in the block, and a quarter of them miss the place.
    voicing, place = sinfa(STOPS, "ipa")
    assert (voicing.features, place.features) == (("voicing",), ("place",))
    assert place.transmitted == pytest.approx(0.8 * (1 - binary_entropy(0.25)))
    assert place.candidates["place"].entropy == pytest.approx(1)
    assert (
        "The features chosen leave no doubt about manner, so nothing is added."
        in sinfa_table([STOPS], feature_set("ipa", [STOPS])).notes
    )


def test_sinfa_in_a_fixed_order():
    steps = sinfa(NOISY, order=["Place", "duration"])
    assert [step.features for step in steps[:2]] == [("place",), ("duration",)]
    assert steps[2].relative == max(it.relative for it in steps[2].candidates.values())
    exact = EXPECTED["features"]["miller-nicely-1955-snr-minus12.csv"]["exact"]
    assert steps[0].transmitted == pytest.approx(exact["place"])
    with pytest.raises(MisheardError, match="no feature called “height”"):
        sinfa(NOISY, order=["height"])


def test_independent_features_that_tie_add_up():
    (step,) = sinfa(STOPS.with_cells(np.eye(4)), "ipa")
    assert (step.features, step.transmitted) == (("voicing", "place"), pytest.approx(2))


def test_costs_count_the_differing_features():
    costs = feature_set("miller-nicely", []).costs()
    cost = dict(zip(costs.responses, costs.costs[costs.stimuli.index("p")], strict=True))
    assert [cost[label] for label in "pbtmʒ"] == [0, 1, 1, 2, 4]
    with pytest.raises(MisheardError, match="values of b"):
        FeatureSet([["-", "lip"], ["+", ""]], "pb").costs()


def test_missing_stimuli_get_blank_rows():
    fuller = with_missing_segments(VOICING, [ConfusionMatrix(np.eye(2), "pk", "pk")])
    assert (fuller.segments[-1], fuller.values[-1, 0], len(fuller.segments)) == ("k", "", 5)


def test_the_catalogue_offers_features_without_any_setting_up():
    vowels = published("huang-1991-isolated")
    offered = quantities(Study().add(NOISY, vowels, VOICING))
    voicing = offered["features:miller-nicely:voicing:transmitted"]
    assert voicing.observe([NOISY, vowels]) == [pytest.approx(0.5158771569953748), None]
    assert voicing.estimate(vowels, 1) is None
    assert {"features:ipa-vowels:height:relative", "features:Mine:voicing:correct"} <= set(offered)
    assert "features:ipa-vowels:nasality:relative" not in offered
    words = ConfusionMatrix(np.eye(2), ["yes", "no"], ["yes", "no"])
    assert not [id for id in quantities(Study().add(words)) if id.startswith("features:")]


def test_features_are_drawn_across_a_numeric_factor():
    files = {"+6 dB": "plus6", "−12 dB": "minus12", "0 dB": "0"}
    study = Study().add(
        *(
            replace(published(f"miller-nicely-1955-snr-{file}"), factors={"SNR": level})
            for level, file in files.items()
        )
    )
    (plot,) = build(study, ChartSpec("features", (), {"across": "SNR", "measure": "transmitted"}))
    voicing = plot.layers[0]
    assert (plot.x.title, voicing.name, voicing.x.tolist()) == ("SNR (dB)", "voicing", [-12, 0, 6])
    assert voicing.y == pytest.approx([0.516, 0.944, 0.951], abs=1e-3)
    assert ((voicing.low < voicing.y) & (voicing.y < voicing.high)).all()
    assert len(build(study, ChartSpec("features"))[0].layers) == 3
    assert len(build(study, ChartSpec("sinfa"))) == 3
    assert build(study, ChartSpec("merged", (study[0].name,)))[4].title == "place"


def test_a_pools_transmission_stays_below_the_features_entropy():
    cells = [[[49, 1], [1, 49]]] * 5 + [[[25, 25], [25, 25]]]
    pool = summed(tuple(ConfusionMatrix(each, "pb", "pb") for each in cells), "pool")
    # Two equally frequent values carry one bit.
    found = estimate_transmission(pool, "miller-nicely")["voicing"]["transmitted"]
    assert found.high == pytest.approx(1)

"""Renaming, merging, dropping, grouping, pairing and sorting categories."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, CostMatrix, FeatureSet, MisheardError, Study, measure
from misheard.core.categories.census import Census
from misheard.core.categories.pairing import pair, suggest_pairs, with_insertions_and_deletions
from misheard.core.categories.relabelling import describe, in_ipa, relabel
from misheard.core.categories.sorting import sort_by_group, sort_like, sort_phonetically
from misheard.core.matrix import Mark
from misheard.core.problems import problems
from misheard.core.recognition.tokens import Training
from misheard.core.table import COLUMNS, ROWS
from support import HOSTILE_LABELS, matrices, published

PBM = ConfusionMatrix([[8, 2, 0], [1, 6, 3], [4, 0, 9]], "pbm", "pbm", name="a")
COSTS = CostMatrix([[0, 2, 4], [1, 0, 6], [3, 5, 0]], "pbm", "pbm")
FEATURES = FeatureSet([["-", "-"], ["+", "-"], ["+", "+"]], "pbm", ["voiced", "nasal"])


def labelled(stimuli, responses, **details):
    rows, columns = stimuli.split(), responses.split()
    counts = np.arange(len(rows) * len(columns)).reshape(len(rows), -1) + 1
    return ConfusionMatrix(counts, rows, columns, **details)


def changed(matrix, new_labels, groups=None):
    return relabel(Study().add(matrix), new_labels, groups)[0]


def test_the_census_names_what_matches_nothing():
    census = Census([labelled("g S Ins", "ɡ S x Del"), labelled("ɡ ʃ Ins", "ɡ ʃ x Del")])
    assert {c.label: c.oddity for c in census.categories() if c.oddity} == {
        "S": "in 1 of 2 matrices",
        "ʃ": "in 1 of 2 matrices",
        "x": "only a response",
    }


@given(matrices(), st.permutations(HOSTILE_LABELS))
def test_renaming_changes_no_measure(matrix, labels):
    renamed = changed(matrix, dict(zip(matrix.responses, labels, strict=False)))
    assert renamed.responses == tuple(labels[: len(matrix.responses)])
    assert measure(renamed).as_dict() == measure(matrix).as_dict()
    assert renamed.marks is None


@given(matrices(), st.lists(st.sampled_from("xyz"), min_size=8, max_size=8))
def test_merging_is_the_same_as_relabelling_every_trial(matrix, targets):
    new = dict(zip(matrix.responses, targets, strict=False))
    merged = changed(matrix, new)
    expected = np.zeros(merged.counts.shape)
    for (row, column), count in np.ndenumerate(matrix.counts):
        heard = merged.responses.index(new[matrix.responses[column]])
        expected[merged.stimuli.index(new[matrix.stimuli[row]]), heard] += count
    assert merged.counts.tolist() == expected.tolist()
    assert merged.marks is None


def test_labels_can_be_swapped():
    assert changed(PBM, {"p": "b", "b": "p"}) == replace(PBM, stimuli="bpm", responses="bpm")


def test_a_merge_reaches_every_spelling():
    merged = changed(labelled("heed hid had", "HEED HID HAD"), {"hid": "heed"})
    assert merged.counts.tolist() == [[12, 9], [15, 9]]
    assert merged.correct.tolist() == [[True, False], [False, True]]


def test_marks_and_unknown_counts_follow():
    matrix = ConfusionMatrix([[5, 0, np.nan], [1, 0, 2]], "12", "abc").with_correct(np.eye(2, 3))
    matrix = matrix.with_mark(Mark.NOT_OFFERED, np.array([[0, 1, 0], [0, 0, 0]], bool))
    assert changed(matrix, {"a": "x"}).marks.tolist() == matrix.marks.tolist()
    merged = changed(matrix, {"b": "c"})
    np.testing.assert_equal(merged.counts, [[5, np.nan], [1, 2]])
    assert merged.correct.tolist() == [[True, False], [False, True]]
    assert not merged.marked(Mark.NOT_OFFERED).any()


def test_printed_totals_still_check_after_a_drop_or_merge():
    matrix = replace(PBM, printed_row_totals=[10, 10, 13], printed_column_totals=[13, 8, 12])
    assert changed(matrix, {"m": None}).printed_row_totals.tolist() == [10, 7]
    assert problems(changed(matrix, {"m": None})) == problems(changed(matrix, {"b": "p"})) == []


def test_percentages_stay_percentages_and_their_rows_are_not_added():
    table = ConfusionMatrix([[50.5, 9.5, 40], [9.5, 50.5, 40]], "pt", "ptx")
    assert changed(table, {"x": None}).is_shares
    assert changed(table, {"x": "t"}).counts.tolist() == [[50.5, 49.5], [9.5, 90.5]]
    with pytest.raises(MisheardError, match="trials per row"):
        changed(table, {"p": "t"})


@pytest.mark.parametrize(
    ("new_labels", "cause"),
    [({"x": "y"}, "no category x"), ({"p": " "}, "empty"), (dict.fromkeys("pbm"), "no stimulus")],
)
def test_refusals(new_labels, cause):
    with pytest.raises(MisheardError, match=cause):
        changed(PBM, new_labels)


def test_the_description_says_what_is_lost():
    assert describe(Census([PBM]), {"b": "p", "m": None}) == [
        "Merges p + b → p.",
        "Drops m.",
        "That leaves out 16 trials.",
    ]
    assert describe(Census([PBM]), {"p": "/p/"}) == []


def test_costs_features_and_tokens_follow_a_study_wide_rename():
    tokens = Training("tokens", {"class": ("p", "m", "/p/")}, label="class")
    study = Study().add(PBM, replace(PBM, name="b"), COSTS, FEATURES, tokens)
    renamed = relabel(study, {"p": "pʰ"})
    assert renamed.costs[0].over(renamed["b"]).tolist() == COSTS.costs.tolist()
    assert renamed.feature_sets[0].segments == ("pʰ", "b", "m")
    assert renamed.trainings[0].columns["class"] == ("pʰ", "m", "pʰ")
    alone = relabel(study, {"p": "pʰ"}, only=["a"])
    assert alone == study.update(renamed["a"])


def test_merged_categories_get_mean_costs_and_their_shared_features():
    merged = relabel(Study().add(PBM, COSTS, FEATURES), {"b": "p"})
    assert merged.costs[0].costs.tolist() == [[0, 5], [4, 0]]
    assert merged.feature_sets[0].values.tolist() == [["", "-"], ["+", "+"]]


def test_a_corrected_label_takes_the_features_that_it_already_has():
    study = Study().add(labelled("p m", "p m"), FEATURES)
    assert relabel(study, {"p": "b"}).feature_sets == study.feature_sets


def test_conversion_to_ipa_spares_ins_and_del():
    matrix = labelled("S T Ins", "S T Del")
    converted = changed(matrix, in_ipa(Census([matrix]).labels, "X-SAMPA"))
    assert (converted.stimuli, converted.responses) == (("ʃ", "θ", "Ins"), ("ʃ", "θ", "Del"))


def test_groups_survive_renaming_and_sort_together():
    grouped = changed(PBM, {"m": "n"}, {"p": "edge", "m": "edge"})
    assert grouped.groups == {"p": "edge", "n": "edge"}
    assert sort_by_group(grouped).responses == ("p", "n", "b")
    assert changed(grouped, {}, {"p": ""}).groups == {"n": "edge"}


def test_pairs_are_suggested_by_case_and_then_by_order():
    assert suggest_pairs(labelled("p s 1", "p r1 S")) == {"s": "S", "1": "r1"}
    assert suggest_pairs(labelled("1 2", "a b other")) == {}


@pytest.mark.parametrize(("rename", "responses"), [(True, ("2", "1")), (False, ("a", "b"))])
def test_pairing(rename, responses):
    paired = pair(labelled("1 2 3", "a b"), {"1": "b", "2": "a", "3": "a", "9": "a"}, rename)
    assert paired.responses == responses
    assert paired.correct.astype(int).tolist() == [[0, 1], [1, 0], [1, 0]]


def test_insertions_and_deletions_are_added_once_as_errors():
    padded = with_insertions_and_deletions(PBM)
    assert (padded.stimuli[-1], padded.responses[-1]) == ("Ins", "Del")
    assert padded.correct.sum() == 3
    assert problems(padded) == []
    assert with_insertions_and_deletions(padded) == padded


@given(st.permutations(range(16)), st.permutations(range(16)))
def test_sorting_undoes_any_shuffle(rows, columns):
    model = published("miller-nicely-1955-snr-0")
    shuffled = model.rearranged(ROWS, rows).rearranged(COLUMNS, columns)
    assert sort_like(shuffled, model) == model
    assert sort_phonetically(shuffled) == sort_phonetically(model)
    assert sort_phonetically(shuffled).correct.diagonal().all()


def test_paired_responses_follow_their_stimuli_and_gaps_come_last():
    matrix = pair(labelled("Ins u i", "Del other who heed"), {"u": "who", "i": "heed"}, False)
    ordered = sort_phonetically(matrix)
    assert ordered.stimuli == ("i", "u", "Ins")
    assert ordered.responses == ("heed", "who", "other", "Del")

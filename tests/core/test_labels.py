"""When two labels name one category."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import MisheardError
from misheard.core.labels import checked_labels, clean_label, match_labels, unite_labels
from support import HOSTILE_LABELS

SPELLINGS = [*"sStTgɡaAε", "ɛ", "a:", "aː", "tʃ", "t͡ʃ", "ʧ", "tS", "ɚ", "ə˞", "1"]
sides = st.lists(st.sampled_from(SPELLINGS), min_size=1, max_size=6, unique=True).map(tuple)


def match(labels, others):
    return match_labels(tuple(labels.split()), tuple(others.split()))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" /i/ ", "i"),
        ("[ tʰ ]", "tʰ"),
        ("a\u0303", "ã"),
        ("\ufeffp\u200b", "p"),
        ("/", "/"),
        ("[]", "[]"),
        ("/i/-/e/", "/i/-/e/"),
        *((label, label) for label in HOSTILE_LABELS),
    ],
)
def test_cleaning(typed, clean):
    assert clean_label(typed) == clean


@given(st.text(alphabet="/[] a\u0303\u200bʰ", max_size=8))
def test_cleaning_twice_changes_nothing(text):
    once = clean_label(text)
    assert clean_label(once) == once == unicodedata.normalize("NFC", once)


@pytest.mark.parametrize(("labels", "cause"), [(("i", "/i/"), "twice"), (("i", " "), "no label")])
def test_repeated_and_empty_labels_are_refused(labels, cause):
    with pytest.raises(MisheardError, match=cause):
        checked_labels(labels, "stimulus")


def test_look_alikes_match():
    assert match("g a: ε tʃ dʒ ɚ ∫ p'", "ɡ aː ɛ t͡ʃ ʤ ə˞ ʃ pʼ") == tuple(range(8))


def test_different_sounds_do_not_match():
    assert match("tʰ a: ã ɪ ɑ ə", "th a an I a1 e") == (None,) * 6


def test_look_alikes_stay_apart_where_one_side_uses_both():
    assert match("tʃ t͡ʃ g", "t͡ʃ ɡ") == (None, 0, 1)


def test_case_matters_in_sampa():
    assert match("s S t", "S t T") == (None, 0, 1)
    assert match("p t s", "p t S x") == (0, 1, None)


def test_case_is_ignored_where_the_sides_match_only_without_it():
    assert match("heed hid", "HID HEED") == (1, 0)
    assert match("heed hid ʌ", "HID HEED ʌ OTHER") == (1, 0, 2)
    assert match("Heed hid", "hid heed") == (1, 0)


@given(sides, sides)
def test_matching_is_one_to_one_and_mutual(labels, others):
    forward, back = match_labels(labels, others), match_labels(others, labels)
    pairs = {(i, j) for i, j in enumerate(forward) if j is not None}
    assert pairs == {(i, j) for j, i in enumerate(back) if i is not None}
    assert all(
        forward[labels.index(label)] == others.index(label) for label in {*labels} & {*others}
    )


@given(st.lists(sides, min_size=1, max_size=4))
def test_a_union_never_merges_labels_of_one_side(some):
    union, places = unite_labels(some)
    assert union[: len(some[0])] == some[0]
    assert len(set(union)) == len(union)
    assert [len(set(place)) for place in places] == [len(side) for side in some]

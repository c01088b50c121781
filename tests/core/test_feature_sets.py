from dataclasses import astuple, replace

import numpy as np
import pytest

from misheard.core import ConfusionMatrix, FeatureSet, MisheardError
from misheard.core.features.merging import cover_notes
from misheard.core.formats.feature_files import read_features
from misheard.core.formats.writing import write_tables
from misheard.core.phonetics.chart import describe, phonetic_order
from misheard.core.phonetics.features import feature_set
from support import HOSTILE_LABELS


def matrix_of(labels, more=""):
    stimuli, responses = labels.split(), f"{labels} {more}".split()
    return ConfusionMatrix(np.ones((len(stimuli), len(responses))), stimuli, responses)


# As the IPA chart (2020) has them.
@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("g ɡ", "voiced velar plosive"),
        ("tʃ t͡ʃ ʧ", "voiceless postalveolar affricate"),
        ("pf", "voiceless labiodental affricate"),
        ("ç", "voiceless palatal fricative"),
        ("n̥", "voiceless alveolar nasal"),
        ("t̪ʰ", "voiceless dental plosive aspirated"),
        ("kʼ k'", "voiceless velar plosive unaspirated short ejective"),
        ("β̞", "voiced bilabial approximant"),
        ("w", "voiced labial-velar approximant"),
        ("k͡p", "voiceless labial-velar plosive"),
        ("ɛ̃ ε̃", "open-mid front unrounded short nasal"),
        ("aː a: aa", "open front unrounded long oral"),
        ("ʊ", "near-close back rounded short"),
        ("ɝ", "open-mid central unrounded short oral rhotic"),
        ("eɪ ˈeɪ̯", "close-mid front unrounded diphthong"),
    ],
)
def test_what_the_chart_says(labels, words):
    for label in labels.split():
        assert " ".join(astuple(describe(label))).startswith(words)


@pytest.mark.parametrize("label", ["sh", "th", "ng", "S", "ks", "pa", "ö", "è", "ñ", "å", "1", ":"])
def test_other_notations_are_not_guessed(label):
    assert describe(label) is None


def test_phonetic_order():
    labels = ["?", "u", "ə", "m", "ɑ", "s", "i", "b", "æ", "k", "p", "!"]
    assert "".join(labels[index] for index in phonetic_order(labels)) == "pkbsmiæɑuə?!"


@pytest.mark.parametrize(
    ("labels", "more", "name"),
    [
        ("p t k g", "", "Miller and Nicely"),
        ("p t k g", "h", "IPA consonants"),
        ("p t l", "", "IPA consonants"),
        ("p t sh", "", "IPA consonants"),
        ("i a u", "other", "IPA vowels"),
        ("p i", "", "IPA chart"),
    ],
)
def test_the_set_that_fits_best(labels, more, name):
    assert feature_set("", [matrix_of(labels, more)]).name == name


def test_an_own_set_comes_first_if_it_fits():
    own = FeatureSet([["0"], ["1"]], "pb", name="My set")
    assert feature_set("", [matrix_of("p b")], [own]) is own
    assert feature_set("", [matrix_of("i u")], [own]).name == "IPA vowels"
    assert feature_set("my-set", [], [own]) is own


@pytest.mark.parametrize(
    "name", ["miller-nicely", "Miller & Nicely (1955)", "MillerNicely", "miller_nicely_1955", "MN"]
)
def test_names_are_forgiving(name):
    assert feature_set(name, []).name == "Miller and Nicely"


def test_unknown_names_and_labels_are_refused():
    with pytest.raises(MisheardError, match="miller-nicely, ipa-consonants"):
        feature_set("chomsky", [matrix_of("p b")])
    with pytest.raises(MisheardError, match="not IPA"):
        feature_set("", [matrix_of("a cat sat on it")])


def test_words_that_are_answered_in_ipa_get_its_features():
    words = ConfusionMatrix(np.eye(2), ["heed", "hod"], "iɑ").with_correct(np.eye(2))
    assert feature_set("", [words]).name == "IPA vowels"


def test_the_chart_gives_further_features_only_where_they_are_used():
    assert feature_set("ipa", [matrix_of("p b")]).features == ("voicing", "place", "manner")
    thai = feature_set("ipa", [matrix_of("p pʰ b sh")])
    assert thai.values[:, thai.features.index("aspiration")].tolist() == [
        *("unaspirated", "aspirated", "unaspirated", "")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "segment,voice,lip\np,-,+\nb,+,+\nd,+,-\n",
        ",p,b,d\nvoice,-,+,+\nlip,+,+,−\n",
        "Table 3. Features\n\n;voice;lip\n/p/;–;+\n/b/;+;+\n/d/;+;-\n\nAfter Jakobson\n",
        "voice\tlip\np\t-\t+\nb\t+\t+\nd\t+\t-\n",
    ],
)
def test_either_orientation_reads_alike(tmp_path, text):
    (path := tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    values = [["-", "+"], ["+", "+"], ["+", "-"]]
    assert read_features(path) == FeatureSet(values, "pbd", ["voice", "lip"], name="mine")


def test_the_matrix_tells_which_side_has_the_segments(tmp_path):
    (path := tmp_path / "words.csv").write_text(",heed,hid\na,1,0\nb,0,0\n", encoding="utf-8")
    assert read_features(path, [matrix_of("heed hid")]).segments == ("heed", "hid")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("just words\n", "No table"),
        (",p,b\np,9,1\nb,2,8\n", "like a confusion matrix"),
        (",voice\np,0\np,1\n", "“p” occurs twice"),
    ],
)
def test_bad_files_are_refused(tmp_path, text, message):
    (path := tmp_path / "bad.csv").write_text(text, encoding="utf-8")
    with pytest.raises(MisheardError, match=f"bad.csv.*{message}"):
        read_features(path)


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_what_is_exported_reads_back(tmp_path, ending):
    values = np.transpose([HOSTILE_LABELS, (["+", "-", "", "01"] * 4)[: len(HOSTILE_LABELS)]])
    features = FeatureSet(values, HOSTILE_LABELS, ["=odd", "sign"], name="Set")
    write_tables([features], path := tmp_path / f"Set{ending}")
    assert replace(read_features(path), name="Set") == features


def test_values_that_differ_only_in_spelling_are_pointed_out():
    features = FeatureSet([["Lip", "1"], ["lip", "1.0"], ["tip", "0"]], "pbt", ["place", "voice"])
    assert cover_notes(matrix_of("p b t"), features) == [
        "“Lip” and “lip” count as different values of place.",
        "“1” and “1.0” count as different values of voice.",
    ]

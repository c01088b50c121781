"""Notations turned into IPA, and typed sets of labels."""

import shutil
import subprocess
import unicodedata

import pytest

from misheard.core.phonetics.chart import describe
from misheard.core.phonetics.inventories import INVENTORIES, blank_matrix, join_labels, split_labels
from misheard.core.phonetics.notation import from_arpabet, from_trigraphs, from_xsampa
from misheard.core.phonetics.symbols import PALETTE, ways_to_type

EVERY_TRIGRAPH = r"""
for first from 32 to 126
    for second from 32 to 126
        typed$ = "\" + unicode$(first) + unicode$(second)
        appendInfoLine: typed$, backslashTrigraphsToUnicode$(typed$)
    endfor
endfor
"""


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat")
def test_every_trigraph_of_praat_converts_as_in_praat(tmp_path):
    script = tmp_path / "trigraphs.praat"
    script.write_text(EVERY_TRIGRAPH)
    command = ["praat", "--run", "--no-pref-files", script]
    lines = subprocess.check_output(command, encoding="utf-8").rstrip("\n").split("\n")
    assert len(lines) == 95 * 95
    wrong = [
        line for line in lines if from_trigraphs(line[:3]) != unicodedata.normalize("NFC", line[3:])
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("typed", "ipa"), [(r"\ef\~^", "ɛ̃"), (r"a\~^", "ã"), (r"\qq\sh", r"\qqʃ"), ("r\\", "r\\")]
)
def test_trigraphs_in_text(typed, ipa):
    assert from_trigraphs(typed) == ipa


@pytest.mark.parametrize(
    ("typed", "ipa"),
    [
        ('"TIN.kIN', "ˈθɪŋ.kɪŋ"),
        ("r r\\ r` r\\`", "r ɹ ɽ ɻ"),
        ("G G\\ G\\_<", "ɣ ɢ ʛ"),
        ("t_S t_h t_> t_d", "t͡ʃ tʰ tʼ t̪"),
        ("{ @ @` 3: 2 9~ n=", "æ ə ɚ ɜː ø œ̃ n̩"),
        ("|\\ |\\|\\", "ǀ ǁ"),
        ("S Ins Del Dels pIns", "ʃ Ins Del ðels pɪns"),
        ("ʃɛ̃ other", "ʃɛ̃ other"),
    ],
)
def test_xsampa(typed, ipa):
    assert from_xsampa(typed) == ipa


@pytest.mark.parametrize(
    ("typed", "ipa"),
    [("iy", "i"), ("JH", "dʒ"), ("AH0", "ə"), ("AH1", "ˈʌ"), ("IH0", "ɪ"), ("B AA", "bɑ")],
)
def test_arpabet(typed, ipa):
    assert from_arpabet(typed) == ipa


@pytest.mark.parametrize("label", ["sil", "h#", "no answer", "1", "IY7", ""])
def test_what_is_not_arpabet_is_left(label):
    assert from_arpabet(label) == label


def test_the_39_phones_of_the_cmu_dictionary_are_distinct_sounds():
    phones = (
        "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW "
        "V W Y Z ZH"
    )
    ipa = {from_arpabet(phone) for phone in phones.split()}
    assert len(ipa) == 39
    assert all(map(describe, ipa))


def test_the_codes_that_the_palette_teaches_give_its_symbols():
    symbols = [symbol for row in PALETTE.values() for symbol in row]
    assert len(set(symbols)) == len(symbols)
    convert = {"X-SAMPA": from_xsampa, "Praat": from_trigraphs}
    for symbol in symbols:
        for notation, codes in ways_to_type(symbol).items():
            assert {convert[notation](code) for code in codes.split(" or ")} == {symbol}


@pytest.mark.parametrize("labels", [("i", "ɪ"), ("high level", "low"), ("no answer",), ()])
def test_labels_survive_being_typed(labels):
    assert split_labels(join_labels(labels)) == labels


@pytest.mark.parametrize("text", ["p t k", "p,t, k", "p\tt\tk\n", "p\nt\nk", " /p/ /t/ [k]\n"])
def test_ways_to_separate_labels(text):
    assert blank_matrix(split_labels(text)).responses == ("p", "t", "k")


@pytest.mark.parametrize("title", INVENTORIES)
def test_each_inventory_makes_a_matrix(title):
    assert blank_matrix(split_labels(INVENTORIES[title])).correct.diagonal().all()

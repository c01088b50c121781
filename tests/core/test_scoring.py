"""Transcript scoring. Expected values are Juang's, sclite's and HTK's."""

import math
import random
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import MisheardError, compare, measure
from misheard.core.costs.weights import Weights
from misheard.core.formats.transcript_files import read_sides, read_transcript, sides_in
from misheard.core.formats.word_files import read_frequencies, read_weights
from misheard.core.recognition.score_tables import confusion_list
from misheard.core.recognition.scoring import COUNTS, score
from misheard.core.recognition.transcripts import Transcript
from support import DATA, ROOT

TRANSCRIPTS = DATA / "transcripts"
FIELD = ROOT.parent / "shared" / "field"
lines = st.lists(st.sampled_from("abcd"), max_size=12).map(" ".join)


def score_texts(reference, hypothesis, *arguments, **options):
    return score(*sides_in(reference), *sides_in(hypothesis), *arguments, **options)


def totals(result):
    return tuple(getattr(result, count) for count in COUNTS)


def alignments(result):
    return [result.alignment(id) for id in result.ids]


@pytest.mark.parametrize(("sentence", "expected"), [(1, 0.2551), (2, 0.2464)])
def test_juangs_sentences_have_one_error_rate_but_differ_in_misinformation(sentence, expected):
    result = score(
        read_transcript(TRANSCRIPTS / "juang-reference.txt"),
        read_transcript(TRANSCRIPTS / f"juang-hypothesis-{sentence}.txt"),
        read_weights(TRANSCRIPTS / "juang-weights.csv"),
    )
    assert result.word_error_rate == 0.25
    assert result.misinformation == pytest.approx(expected, abs=5e-5)


def test_sclites_totals_and_alignments():
    ours = score(*(read_transcript(TRANSCRIPTS / name) for name in ("ref.trn", "hyp.trn")))
    sclites = score(*read_sides(TRANSCRIPTS / "sclite-alignment.sgml"))
    assert totals(ours) == totals(sclites) == (35, 23, 9, 3, 1)
    assert alignments(ours) == alignments(sclites)


@pytest.mark.skipif(not shutil.which("sctk"), reason="sclite is not installed")
def test_ties_are_broken_as_sclite_breaks_them(tmp_path):
    draw = random.Random(1)
    for name in ("ref.trn", "hyp.trn"):
        utterances = (
            draw.choices(["a", "b", "i:", "S", "s"], k=draw.randint(0, 20)) for _ in range(400)
        )
        text = "".join(f"{' '.join(words)} (s_{n})\n" for n, words in enumerate(utterances))
        (tmp_path / name).write_text(text)
    command = "sctk sclite -r ref.trn -h hyp.trn -i spu_id -s -o sgml"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    ours = score(read_transcript(tmp_path / "ref.trn"), read_transcript(tmp_path / "hyp.trn"))
    assert alignments(ours) == alignments(score(*read_sides(tmp_path / "hyp.trn.sgml")))


@pytest.mark.skipif(not FIELD.exists(), reason="other researchers' files are not here")
def test_htks_totals_on_connected_digits():
    sides = (read_transcript(FIELD / f"digits-{side}.mlf") for side in ("reference", "recognised"))
    assert totals(score(*sides)) == (8694, 8651, 23, 20, 57)


@given(st.lists(st.tuples(lines, lines), max_size=6))
def test_an_alignment_keeps_every_word_in_order(pairs):
    said, heard = zip(("a", "a"), *pairs, strict=True)
    result = score(Transcript(said), Transcript(heard))
    for (_, *texts), alignment in zip(result.pairing.pairs, alignments(result), strict=True):
        for side, text in enumerate(texts):
            assert [pair[side] for pair in alignment if pair[side]] == text.split()
    assert result.misinformation == pytest.approx(result.word_error_rate)
    errors = result.substitutions + result.deletions + result.insertions
    assert measure(result.matrix).error_rate == pytest.approx(errors / (errors + result.correct))


def test_the_matrix_has_ins_and_del_and_compares_with_others():
    result = score_texts("p t k\nt", "t k\nt p")
    assert result.matrix.stimuli == ("p", "t", "k", "Ins")
    assert result.matrix.responses == ("p", "t", "k", "Del")
    assert result.matrix.counts.tolist() == [[0, 0, 0, 1], [0, 2, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0]]
    assert compare([result.matrix, result.matrix]).delta_s == pytest.approx(0)


def test_words_that_would_clash_as_labels_stay_apart():
    text = "Del del Ins [noise] noise /p/"
    matrix = score_texts(text, text).matrix
    assert matrix.stimuli == ("“Del”", "del", "“Ins”", "“[noise]”", "noise", "p", "Ins")
    assert measure(matrix).error_rate == 0


def test_a_vocabulary_too_large_for_a_matrix_is_still_scored():
    words = "\n".join(f"the w{number}" for number in range(2500))
    result = score_texts(words, words.replace("w77\n", "x\n"))
    assert confusion_list(result).rows == [["w77", "x", 1, 1]]
    with pytest.raises(MisheardError, match="2,000"):
        _ = result.matrix


def test_case_counts_unless_it_is_ignored():
    result = score_texts("THE CAT", "the cat")
    assert result.correct == 0
    assert "case" in result.notes[0]
    assert score_texts("THE CAT", "the cat", ignore_case=True).correct == 2


def test_look_alikes_match_unless_one_side_uses_both():
    assert score_texts("ɡ aː", "g a:").correct == 2
    assert score_texts("ɡ g", "g g").correct == 1


def test_utterances_pair_by_id_and_unpaired_ones_are_reported():
    result = score_texts("a b (u1)\nc (u2)\nd (u3)", "x (u4)\n(u2)\na b (u1)")
    assert totals(result) == (3, 2, 0, 1, 0)
    assert (result.pairing.only_in_reference, result.pairing.only_in_hypothesis) == (["u3"], ["u4"])
    assert "u3" in result.notes[0]


def test_ids_at_the_start_of_lines_are_not_scored_as_words():
    assert totals(score_texts("utt1 a b\nutt2 c", "utt2 c\nutt1 a x")) == (3, 2, 1, 0, 0)


def test_syllables_with_tone_numbers_are_not_taken_for_ids():
    assert score_texts("ni3 hao3\nwo3 men5", "ni3 hao3\nwo3 men5").words == 4


def test_an_empty_line_is_an_empty_utterance():
    assert totals(score_texts("a\nb\nc\n", "a\n\nc\n\n\n")) == (3, 2, 0, 1, 0)


def test_texts_with_other_line_breaks_are_aligned_whole():
    result = score_texts("a b\nc d", "a b c d")
    assert result.correct == 4
    assert "running text" in result.notes[0]


def test_master_label_files_with_times_scores_and_escapes():
    reference = '#!MLF!#\n"*/a.lab"\nsil\nʃ\n1\n.\n"*/b.lab"\n\'em\n.\n'
    hypothesis = (
        '#!MLF!#\n"out/b.rec"\n0 10 \\\'em -5.2\n///\n0 10 them -9\n.\n'
        '"out/a.rec"\n0 10 \\312\\203 -1.5 WORD\n10 20 1 -2\n20 20 sp 0\n.\n'
    )
    assert totals(score_texts(reference, hypothesis, skipped=["sil", "sp"])) == (3, 3, 0, 0, 0)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "message"),
    [
        ("a (u1)\nb (u1)", "a (u1)", "occurs 2 times"),
        ("a (u1)", "a (v1)", "can't be paired"),
        ("a (u1)\nb (u2)\nc", "a (u1)", "lacks the"),
        ("{ a / b } (u1)", "a (u1)", "alternatives"),
        ('#!MLF!#\n"a.lab"\none', "one", "no full stop"),
        ("(u1)", "a (u1)", "no words"),
        ("a " * 10_001, "a", "Split it"),
    ],
    ids=range(7),
)
def test_what_cannot_be_scored_is_refused(reference, hypothesis, message):
    with pytest.raises(MisheardError, match=message):
        score_texts(reference, hypothesis)


def test_an_inserted_word_weighs_its_own_weight_and_an_unlisted_one_weighs_one():
    result = score_texts("go left now", "go go left", Weights({"go": 2, "left": 5}))
    assert result.misinformation == (2 + 1) / (2 + 5 + 1)
    assert "now" in result.notes[0]


def test_misinformation_is_undefined_when_the_reference_weighs_nothing():
    assert score_texts("a", "b", Weights({"c": 1}, unlisted=0)).misinformation is None


def test_weights_from_running_text(tmp_path):
    (tmp_path / "text.txt").write_text("The cat, the dog.\n")
    weights, _ = read_frequencies(tmp_path / "text.txt").of(["the", "cat", "emu"])
    assert weights == pytest.approx([-math.log(2 / 4), -math.log(1 / 4), -math.log(0.5 / 4)])

"""The commands cost, score and train."""

import pytest

from misheard.core import read
from support import DATA, EXPECTED, PUBLISHED, ROOT, run, run_json

TRANSCRIPTS = DATA / "transcripts"
EXAMPLES = ROOT / "resources" / "examples"
DIGIT_COSTS = "--costs", PUBLISHED / "juang-digit-costs.csv"
FORMANTS = PUBLISHED / "peterson-barney-1952-formants.csv"
TRN = TRANSCRIPTS / "ref.trn", TRANSCRIPTS / "hyp.trn"


@pytest.mark.parametrize(("name", "expected"), EXPECTED["costs"].items())
def test_cost_of_juangs_matrices(name, expected):
    (entry,) = run_json("cost", PUBLISHED / name, *DIGIT_COSTS)["matrices"]
    assert (entry["errors"], entry["total_cost"]) == (expected["errors"], expected["total_cost"])
    assert entry["mean_cost"] is None


def test_transposing_the_matrix_leaves_the_costs_alone(tmp_path):
    (tmp_path / "m.csv").write_text(",p,t\np,8,2\nt,1,9\n")
    (tmp_path / "c.csv").write_text(",p,t\np,0,5\nt,1,0\n")
    printed = run_json("cost", tmp_path / "m.csv", "--transpose", "--costs", tmp_path / "c.csv")
    assert printed["matrices"][0]["total_cost"] == 1 * 5 + 2 * 1


def test_a_study_brings_its_own_costs():
    output = run("cost", EXAMPLES / "juang-digits.misheard", "--details").stdout
    assert "248" in output
    assert "Costliest confusions of Baseline (ML)" in output


def test_score_prints_sclites_totals_and_writes_the_matrix(tmp_path):
    printed = run_json("score", *TRN, "-o", tmp_path / "out.misheard")
    keys = "words", "correct", "substitutions", "deletions", "insertions", "word_error_rate"
    assert [printed[key] for key in keys] == [35, 23, 9, 3, 1, 13 / 35]
    assert read(tmp_path / "out.misheard")[0].total == 36
    assert run_json("score", *TRN, "--ignore-case")["correct"] == 25


def test_score_shows_alignments_with_their_errors_marked():
    output = run("score", TRANSCRIPTS / "sclite-alignment.sgml", "--alignments").stdout
    assert "s2_003\nSaid   θ  ɪ  n  ***\nHeard  f  ɪ  n  t\n       S        I\n" in output


def test_train_on_a_table_or_on_a_study(tmp_path):
    choices = "--label", "vowel", "--using", "F0,F1,F2,F3", "--log", "--folds-by", "speaker"
    costs = "--costs", PUBLISHED / "vowel-costs.csv"
    models = run_json("train", FORMANTS, *choices, *costs, "-o", tmp_path / "o.misheard")["models"]
    assert list(models) == ["ml", "ml_least_risk", "mce", "mce_costed"]
    assert (models["ml"]["errors"], models["ml"]["total_cost"]) == (335, 992)
    assert run_json("train", tmp_path / "o.misheard")["models"] == models
    assert len(read(tmp_path / "o.misheard")) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cost", PUBLISHED / "huang-1991-isolated.csv"), "--costs"),
        (("cost", PUBLISHED / "huang-1991-isolated.csv", *DIGIT_COSTS), "other labels"),
        (("cost", EXAMPLES / "juang-digits.misheard", "--costs", "mine"), "Juang's costs"),
        (("score", TRN[0]), "hypothesis"),
        (("score", TRN[0], "missing.trn"), "missing.trn"),
        (("score", *TRN, "--unlisted", "0"), "--weights"),
        (("train", FORMANTS), "--label"),
        (("train", FORMANTS, "--label", "vowel", "--using", "group"), "not a plain number"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr

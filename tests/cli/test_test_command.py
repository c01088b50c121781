"""`misheard test`"""

import pytest
from scipy import stats

from support import ROOT, run, run_json

EXAMPLE = ROOT / "resources" / "examples" / "simulated-listeners.misheard"
ERRORS = {"quiet": [1, 4, 2, 6, 3, 5, 2], "noise": [4, 3, 9, 8, 9, 9, 7]}


@pytest.fixture
def log(tmp_path):
    lines = ["who,room,stimulus,response"]
    for room, own in ERRORS.items():
        for who, errors in enumerate(own):
            lines += [
                f"{who},{room},p,{response}" for response in "b" * errors + "p" * (12 - errors)
            ]
            lines += [f"{who},{room},b,b"] * 12
    (tmp_path / "log.csv").write_text("\n".join(lines))
    return tmp_path / "log.csv"


def test_a_log_of_trials_gives_wilcoxons_test(log):
    (pair,) = run_json("test", log, "--across", "room", "--unit", "who")["pairs"]
    statistic, p = stats.wilcoxon(*ERRORS.values())
    assert (pair["levels"], pair["n"], pair["statistic"]) == (["quiet", "noise"], 7, statistic)
    assert pair["p"] == pair["p_adjusted"] == pytest.approx(p)


def test_features_can_be_tested(log):
    options = "--across", "room", "--unit", "who", "--features", "miller-nicely"
    (pair,) = run_json("test", log, *options, "--measure", "voicing:correct")["pairs"]
    assert pair["medians"] == pytest.approx([21 / 24, 16 / 24])


def test_costs_can_be_tested(log, tmp_path):
    (tmp_path / "costs.csv").write_text("stimulus,p,b\np,0,6\nb,1,0\n")
    options = "--across", "room", "--unit", "who", "--costs", tmp_path / "costs.csv"
    (pair,) = run_json("test", log, *options, "--measure", "mean_cost")["pairs"]
    assert pair["medians"] == pytest.approx([18 / 24, 48 / 24])


def test_d_is_matched_unless_the_plain_test_is_asked_for():
    command = "test", EXAMPLE, "--measure", "d_s", "--across", "SNR"
    assert [pair["matched"] for pair in run_json(*command)["pairs"]] == ["errors"] * 3
    assert [pair["matched"] for pair in run_json(*command, "--observed")["pairs"]] == [None] * 3
    assert "Wilcoxon signed-rank test across 24 listeners" in run(*command).output


def test_an_unknown_measure_is_refused_with_the_known_ones():
    result = run("test", EXAMPLE, "--measure", "wer", "--across", "SNR")
    assert result.exit_code == 1
    assert "d_s" in result.stderr

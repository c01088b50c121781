"""What holds for every command: nothing is left out in silence, and no data are overwritten."""

import shutil

import pytest

from misheard.core import ConfusionMatrix, CostMatrix, Study, measure, pools_by, write
from misheard.core.pools import Pool
from support import DATA, PUBLISHED, run, run_json

LOG = "listener,snr,stimulus,response\n" + "".join(
    f"L{listener},{snr},{stimulus},{response}\n"
    for listener in range(3)
    for snr in (0, 6)
    for stimulus, responses in {"p": "ppptb", "t": "tttp?", "b": "bbbbp"}.items()
    for response in responses
)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "costs.csv").write_text(",p,t,b\np,0,5,1\nt,1,0,1\nb,1,1,0\n")
    (tmp_path / "mine.csv").write_text("segment,voice\np,0\nt,0\nb,1\n")


@pytest.mark.parametrize(
    "command",
    [
        "measure --across snr --unit listener",
        "compare --across snr",
        "test --across snr --unit listener",
        "features --across snr",
        "features --across snr --json",
        "similarity --across snr --json",
        "cost --costs costs.csv --across snr --json",
        "convert -o out.csv",
        "figure heatmap -o out.svg",
        "figure cost --costs costs.csv -o out.svg",
        "figure features --features mine.csv --across snr -o out.svg",
        "figure dispersion --across snr --observed -o out.svg --width 170",
        "figure by-condition --set across=snr --set observed=Yes -o out.svg --width 170",
    ],
)
def test_unanswered_trials_are_always_mentioned(command, qapp):
    result = run(*command.split(), "log.csv")
    assert result.exit_code == 0, result.output
    assert "unanswered" in result.output


def test_pools_by_condition_have_the_summed_counts():
    costs = run_json("cost", "log.csv", "--costs", "costs.csv", "--across", "snr")["matrices"]
    assert [(it["name"], it["errors"], it["total_cost"]) for it in costs] == [
        ("0", 12, 24),
        ("6", 12, 24),
    ]


@pytest.mark.parametrize("command", ["measure", "features", "similarity", "cost"])
def test_a_pool_with_no_members_stops_nothing(command):
    matrix = ConfusionMatrix([[8, 2], [1, 9]], "pb", "pb", name="one")
    costs, dead = CostMatrix([[0, 1], [1, 0]], "pb", "pb"), Pool("gone", where={"snr": "9"})
    write(Study().add(matrix, costs, dead), "study.misheard")
    result = run(command, "study.misheard")
    assert result.exit_code == 0
    assert "“gone” is left out" in result.stderr


def test_percentages_and_proportions_weigh_alike_in_a_pool():
    def shares(cells):
        return ConfusionMatrix(cells, "pb", "pb", holds="shares", factors={"set": "all"})

    (pool,) = pools_by([shares([[90, 10], [10, 90]]), shares([[0.5, 0.5], [0.5, 0.5]])], "set")
    assert measure(pool).error_rate == pytest.approx(0.3)


@pytest.mark.parametrize(
    "command",
    [
        "convert data -o data/log.csv",
        "convert data/*.csv -o data/log.csv",
        "train tokens.csv --label vowel --using F1,F2 -o tokens.csv",
        "score ref.trn ref.trn --weights juang-weights.csv -o juang-weights.csv",
    ],
)
def test_a_file_that_is_read_is_never_written_over(command, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy("log.csv", "data")
    shutil.copy(PUBLISHED / "peterson-barney-1952-formants.csv", "tokens.csv")
    shutil.copytree(DATA / "transcripts", ".", dirs_exist_ok=True)
    target = tmp_path / command.split()[-1]
    before = target.read_bytes()
    assert "one of the files being read" in run(*command.split()).stderr
    assert target.read_bytes() == before

import pytest

from support import DATA, EXPECTED, PUBLISHED, ROOT, run, run_json

NOISY = PUBLISHED / "miller-nicely-1955-snr-minus12.csv"
FEATURES = PUBLISHED / "miller-nicely-1955-features.csv"
EXACT = EXPECTED["features"][NOISY.name]["exact"]
LISTENERS = ROOT / "resources" / "examples" / "simulated-listeners.misheard"


@pytest.mark.parametrize("options", [(), ("--features", "miller-nicely"), ("--features", FEATURES)])
def test_features_as_json(options):
    (matrix,) = run_json("features", NOISY, *options, "--sinfa")["matrices"]
    assert {name: it["transmitted"] for name, it in matrix["features"].items()} == pytest.approx(
        EXACT
    )
    voicing = matrix["features"]["voicing"]
    assert voicing["estimates"]["relative"]["low"] < voicing["relative"]
    assert matrix["sinfa"][0]["features"] == ["voicing"]
    assert matrix["sinfa"][0]["transmitted"] == pytest.approx(EXACT["voicing"])


def test_reading_options_leave_the_feature_file_alone():
    options = "--features", FEATURES, "--transpose", "--observed"
    found = run_json("features", NOISY, *options)["matrices"][0]["features"]["place"]
    assert found["transmitted"] == pytest.approx(EXACT["place"])
    assert "estimates" not in found


def test_features_as_text():
    text = run("features", NOISY, "--order", "place", "--merged").stdout
    for words in ("voicing      0.995  0.516", "Merged matrices", "fixed order", "1  place"):
        assert words in text


def test_features_by_condition():
    found = run_json("features", LISTENERS, "--across", "SNR")["matrices"]
    place = [matrix["features"]["place"]["relative"] for matrix in found]
    assert len(place) == 3
    assert place == sorted(place)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--features", "jakobson"), "no feature set called “jakobson”"),
        (("--features", "absent.csv"), "absent.csv”: It could not be opened"),
        (("--features", "vowels"), "no values for the stimuli p, t, k"),
        (("--order", "height"), "no feature called “height”"),
    ],
)
def test_bad_requests_get_one_message(options, message):
    result = run("features", NOISY, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_similarity():
    (matrix,) = run_json("similarity", NOISY)["matrices"]
    assert matrix["similarity"][0][1] == pytest.approx(
        (53 / 256 + 64 / 292) / (51 / 256 + 57 / 292)
    )
    assert sum(matrix["luce"]["biases"].values()) == pytest.approx(1)
    assert matrix["categories"]["n"]["hit_rate"] == pytest.approx(145 / 260)
    assert set(matrix["order"]) == set(matrix["map"]["points"]) == set(matrix["labels"])
    assert "Most asymmetric confusions" in run("similarity", NOISY).stdout


def test_similarity_without_errors_has_no_map_and_says_why():
    path = DATA / "cases" / "no-errors.csv"
    (matrix,) = run_json("similarity", path)["matrices"]
    assert matrix["map"] is None
    assert any("no confusions" in note for note in matrix["notes"])
    assert "no confusions" in run("similarity", path).stdout

"""Every sample file gives the figures that were computed for it independently."""

import json

import pytest

from support import DATA, ROOT, run

FIELD = ROOT.parent / "shared" / "field"


def entries():
    for folder in (DATA / "cases", DATA / "praat", FIELD):
        if folder.exists():
            for entry in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
                yield pytest.param(folder / entry["file"], entry, id=entry["file"])


@pytest.mark.parametrize(("file", "entry"), list(entries()))
def test_sample(file, entry):
    result = run("measure", file, *entry["args"], "--observed", "--json")
    if "refused" in entry or ("or_refused" in entry and result.exit_code):
        assert result.exit_code
        for words in entry.get("refused") or entry["or_refused"]:
            assert words in result.stderr
        return
    assert result.exit_code == 0, result.output
    matrices = json.loads(result.stdout)["matrices"]
    for matrix, expected in zip(matrices, entry["matrices"], strict=True):
        assert {id: matrix["measures"][id] for id in expected} == pytest.approx(expected, abs=1e-9)
    assert matrices[0]["stimuli"] == entry.get("stimuli", matrices[0]["stimuli"])
    for matrix, name in zip(matrices, entry.get("names", ()), strict=False):
        assert name in matrix["name"]
    for words in entry.get("note_mentions", ()):
        assert any(words in note for note in matrices[0]["notes"])

import json
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import (
    ConfusionMatrix,
    CostMatrix,
    FeatureSet,
    MisheardError,
    Study,
    Transcript,
    Weights,
    read,
)
from misheard.core.figure import ChartSpec, Export, Figure, FigureStyle
from misheard.core.formats import study_file
from misheard.core.pools import Pool
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.transcripts import Scoring
from support import DATA, HOSTILE_LABELS, matrices

SAMPLE = DATA / "studies" / "version-1.misheard"

# What the sample holds: something other than the default in every field.
VERSION_1 = Study(
    matrices=(
        ConfusionMatrix(
            [[8, 2, 0], [1, np.nan, 3]],
            ["t͡ʃ", "ɛ̃"],
            ["t͡ʃ", "ɛ̃", "=1+1"],
            name="L1, quiet",
            factors={"listener": "L1", "noise": "quiet"},
            holds="counts",
            marks=[[0, 1, 4], [0, 2, 0]],
            printed_row_totals=[10, np.nan],
            printed_column_totals=[9, 7, 3],
            groups={"ɛ̃": "vowels"},
            source="Invented",
            notes=("3 unanswered trials were left out.",),
        ),
        ConfusionMatrix([[82.5, 17.5], [10, 90]], "pt", "pt", name="printed", holds="shares"),
    ),
    pools=(Pool("quiet", where={"noise": "quiet"}), Pool("chosen", members=("printed",))),
    costs=(CostMatrix([[0, 10], [0.5, 0]], "pt", "pt", name="keywords"),),
    feature_sets=(FeatureSet([["labial"], [""]], "pt", ["place"], name="mine"),),
    scorings=(
        Scoring(
            "digits",
            Transcript(["one two"], ["u1"], "ref.trn", notes=("A note.",)),
            Transcript(["one sil oh"], ["u1"], "hyp.trn"),
            Weights({"one": 3, "two": 1}, are_frequencies=True, unlisted=2, name="counts"),
            ignore_case=True,
            skipped=("sil",),
        ),
    ),
    trainings=(
        Training(
            "tokens",
            {"who": ("1", "2"), "sound": ("p", "t"), "VOT": ("58", "70")},
            label="sound",
            using=("VOT",),
            speaker="who",
            log=True,
            normalise=True,
            covariance="full",
            costs="keywords",
        ),
    ),
    figures=(
        Figure(
            "Figure 1",
            (ChartSpec("heatmap", ("printed",)), ChartSpec("dispersion", (), {"observed": True})),
            FigureStyle(width_mm=170, palette="greyscale", title="Errors", y_max=5, totals=True),
            Export(".tif", dpi=1200, live_text=True),
        ),
    ),
    seed=7,
    unit="listener",
    weights="trials",
    analysis=ChartSpec("by-condition", options={"across": "noise", "measures": ("d_s",)}),
)


def test_version_1_opens_whole():
    assert read(SAMPLE) == VERSION_1


def test_the_sample_uses_every_field_of_a_study():
    assert [f.name for f in fields(Study) if getattr(VERSION_1, f.name) == f.default] == []


def test_everything_is_saved():
    assert study_file.decode(study_file.encode(VERSION_1)) == VERSION_1


@given(matrices(), st.floats(1e-9, 1e9), st.permutations(HOSTILE_LABELS), st.text())
def test_any_matrix_comes_back_exactly(matrix, scale, labels, text):
    rows, columns = matrix.counts.shape
    details = {"name": text, "source": text, "factors": {text: text}}
    study = Study().add(
        ConfusionMatrix(matrix.counts * scale, labels[:rows], labels[-columns:], **details)
    )
    assert study_file.decode(study_file.encode(study)) == study


def test_a_study_reformatted_in_notepad_still_opens():
    text = json.dumps(json.loads(SAMPLE.read_bytes()), indent=2).replace("\n", "\r\n")
    assert study_file.decode(text.encode("utf-8-sig")) == VERSION_1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2,"matrices":5', "newer version"),
        ("misheard study", "other", "not a Misheard study"),
        ("[8.0,2.0,0.0]", "[8,2]", "damaged"),
        ("[8.0,2.0,0.0]", '[8,2,"x"]', "damaged"),
        ("[8.0,2.0,0.0]", "[8,2,-1]", "negative"),
        ('"not_offered":[[0,2]]', '"not_offered":[[0,9]]', "damaged"),
        ('"name":"printed"', '"name":"quiet"', "same name"),
        ('"factors"', '"fcators"', "damaged"),
        ('"seed":7', '"seed":' + "[" * 100_000, "damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(old, new, message):
    text = SAMPLE.read_text(encoding="utf-8")
    assert old in text
    with pytest.raises(MisheardError, match=message):
        study_file.decode(text.replace(old, new).encode())


def test_every_truncation_is_refused():
    content = SAMPLE.read_bytes().rstrip()
    for end in range(len(content)):
        with pytest.raises(MisheardError):
            study_file.decode(content[:end])


def test_a_changed_byte_is_refused_or_gives_a_study_that_can_be_saved_again():
    content, rng, opened = SAMPLE.read_bytes(), np.random.default_rng(1), []
    for place in range(len(content)):
        with suppress(MisheardError):
            opened.append(study_file.decode(content[:place] + rng.bytes(1) + content[place + 1 :]))
    assert 0 < len(opened) < len(content)
    assert [study_file.decode(study_file.encode(study)) for study in opened] == opened

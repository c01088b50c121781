"""Praat's Confusion file as we write it, read back by us and by Praat itself."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, read
from misheard.core.formats.praat import encode_confusions
from support import HOSTILE_LABELS, matrices, published

LABELS = st.permutations([*HOSTILE_LABELS, "\\sh", "! x", "Total", "𝼊", "a b"])


@given(st.lists(matrices(), min_size=1, max_size=3), LABELS, st.sampled_from([0.1, np.nan, 1e-7]))
def test_round_trip(drawn, labels, odd_count):
    written = []
    for number, matrix in enumerate(drawn):
        counts = matrix.counts.copy()
        counts[1, 0] = odd_count
        sides = (labels[:size] for size in counts.shape)
        written.append(ConfusionMatrix(counts, *sides, name=f'"m" {number}'))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "m.Confusion"
        path.write_bytes(encode_confusions(written))
        assert list(read(path)) == (written if drawn[1:] else [replace(written[0], name="m")])


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat")
@pytest.mark.parametrize("copies", [1, 2])
def test_praat_reads_what_we_write(tmp_path, copies):
    matrix = published("huang-1991-isolated")
    matrix = replace(matrix, responses=(*matrix.responses[:-1], '"ɛ̃'))
    (tmp_path / "ours").write_bytes(encode_confusions([matrix] * copies))
    (tmp_path / "script").write_text(
        'Read from file: "ours"\nselectObject: selected("Confusion", -1)\n'
        'count = Get value: 3, 4\nwriteInfo: count\nSave as binary file: "theirs"\n',
        encoding="utf-8",
    )
    command = ["praat", "--no-pref-files", "--run", tmp_path / "script"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b"132"
    assert list(read(tmp_path / "theirs")) == [replace(matrix, name="theirs")]

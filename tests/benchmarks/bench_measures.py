"""Observed measures, against Praat and PyCM."""

import tempfile
from pathlib import Path

import numpy as np
import parselmouth
import pycm
from harness import Row, side_by_side
from parselmouth.praat import call

from misheard.core import ConfusionMatrix, measure, write


def listener(size, rng):
    counts = rng.poisson(2, (size, size)) + np.diag(rng.poisson(5 * size, size))
    labels = [f"c{index}" for index in range(size)]
    return ConfusionMatrix(counts, labels, labels)


def in_praat(matrix):
    with tempfile.TemporaryDirectory() as folder:
        write(matrix, Path(folder, "one.Confusion"))
        return parselmouth.read(str(Path(folder, "one.Confusion")))


def read_off(results):
    return [(r.error_rate, r.h_stim, r.h_resp, r.h_cm, r.transmitted, r.d_s) for r in results]


def against_praat(work, matrices):
    objects = [in_praat(matrix) for matrix in matrices]
    assert call(objects[0], "Get fraction correct") + measure(matrices[0]).error_rate > 1 - 1e-9
    readings = side_by_side(
        lambda: read_off(measure(matrices)), lambda: [each.info() for each in objects], 15
    )
    return Row(work, "Praat's Info", *readings, target=2)


def rows():
    rng = np.random.default_rng(1)
    yield against_praat(
        "Measures of 1,000 16×16 matrices", [listener(16, rng) for _ in range(1000)]
    )
    yield against_praat("Measures of one 1000×1000 matrix", [listener(1000, rng)])

    one, times = listener(16, rng), 50
    counts = one.counts.astype(int)
    ours, peer = side_by_side(
        lambda: [read_off([measure(one)]) for _ in range(times)],
        lambda: [pycm.ConfusionMatrix(matrix=counts) for _ in range(times)],
    )
    yield Row("Measures of one 16×16 matrix", "PyCM", ours / times, peer / times, target=50)

"""Hostile studies, and the other programs that read what we export."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from misheard.core import ConfusionMatrix, CostMatrix, FeatureSet, Study
from misheard.core.figure import ChartSpec, Figure
from misheard.core.labels import clean_label
from misheard.core.matrix import Mark
from misheard.core.pools import Pool
from support import HOSTILE_LABELS

# Text that means something to a spreadsheet, or to our own layouts.
_TRAPS = ("'=a", "'", "@U", "-x", "007", "1e3", "TRUE", "_x0041_", "a,b", "History", "中")
_OUR_WORDS = ("Total", "Printed total", "Matrix 1", "Note", "count", "factor_count", "matrix")

texts = (
    (st.sampled_from(HOSTILE_LABELS + _TRAPS + _OUR_WORDS) | st.text(min_size=1, max_size=5))
    .map(clean_label)
    .filter(lambda text: text and text == clean_label(text))
)
_sides = st.lists(texts, min_size=1, max_size=4, unique=True)
_numbers = st.integers(0, 10**6) | st.floats(0, 1000, allow_subnormal=False)


@st.composite
def hostile_matrices(draw):
    stimuli = draw(_sides)
    responses = draw(st.just(stimuli) | _sides)
    shape = len(stimuli), len(responses)
    cells = _numbers | st.just(np.nan)
    counts = draw(arrays(float, shape, elements=cells))
    matrix = ConfusionMatrix(
        counts,
        stimuli,
        responses,
        name=draw(texts),
        factors=draw(st.dictionaries(texts, texts, max_size=2)),
        holds=draw(st.sampled_from([None, "counts", "shares"])),
        printed_row_totals=draw(st.none() | arrays(float, shape[0], elements=cells)),
        printed_column_totals=draw(st.none() | arrays(float, shape[1], elements=cells)),
        groups=draw(st.dictionaries(st.sampled_from(stimuli), texts, max_size=2)),
        source=draw(st.just("") | texts),
        notes=tuple(draw(st.lists(texts, max_size=2))),
    )
    closed = draw(arrays(bool, shape)) & (counts == 0)
    return matrix.with_correct(draw(arrays(bool, shape))).with_mark(Mark.NOT_OFFERED, closed)


@st.composite
def hostile_studies(draw):
    study = Study(seed=draw(st.integers(0, 99)), unit=draw(texts), weights="trials")
    study = study.add(*draw(st.lists(hostile_matrices(), min_size=1, max_size=3)))
    rows, columns = draw(_sides), draw(_sides)
    shape = len(rows), len(columns)
    first = study[0].name
    return study.add(
        Pool(draw(texts), (first,)),
        CostMatrix(draw(arrays(float, shape, elements=_numbers)), rows, columns, name=draw(texts)),
        FeatureSet(draw(arrays(object, shape, elements=texts | st.just(""))), rows, columns),
        Figure(draw(texts), (ChartSpec("heatmap", (first,)),)),
    )


def hostile_matrix():
    """Every hostile label on both sides, and no two counts alike."""
    size = len(HOSTILE_LABELS)
    counts = np.arange(size * size).reshape(size, size)
    return ConfusionMatrix(counts, HOSTILE_LABELS, HOSTILE_LABELS, name="=2+2 & 50% <i>_#1")


def needs(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def libreoffice(path, to, *options):
    """The file as LibreOffice saves it in another format, in a folder beside it."""
    folder = path.parent / "saved"
    profile = f"-env:UserInstallation={(path.parent.parent / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--convert-to", to, "--outdir", folder]
    subprocess.run([*command, path], check=True, capture_output=True, timeout=300)
    return folder / f"{path.stem}.{to.partition(':')[0]}"


def pdf_text(path):
    command = ["pdftotext", "-layout", "-enc", "UTF-8", path, "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode()

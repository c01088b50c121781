"""Data and small tools that the tests share."""

import csv
import json
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from misheard.core import ConfusionMatrix
from misheard.gui.main import program

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
PUBLISHED = DATA / "published"
# Computed with mpmath at 40 digits ("exact"), and as each paper prints them ("printed").
EXPECTED = json.loads((PUBLISHED / "expected.json").read_text(encoding="utf-8"))

HOSTILE_LABELS = ("=1+1", "NA", "1-2", '"a', "<b>", "ɛ̃", "t͡ʃ", "aː", "&", "\\", "{", "_", "#N/A")


def published(name):
    """A published table, read without the product's own readers."""
    text = (PUBLISHED / name).with_suffix(".csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    counts = [[np.nan if cell == "*" else float(cell or 0) for cell in row[1:]] for row in rows]
    return ConfusionMatrix(counts, [row[0] for row in rows], header[1:], name=Path(name).stem)


def run(*arguments):
    """Run a command in this process. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(program, list(map(str, arguments)), catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@st.composite
def matrices(draw, size=None, extra_responses=None):
    """Matrices with a correct cell in each row, some right answers and some errors."""
    rows = draw(st.integers(2, 6)) if size is None else size
    columns = rows + (draw(st.integers(0, 2)) if extra_responses is None else extra_responses)
    counts = draw(arrays(np.int64, (rows, columns), elements=st.integers(0, 60)))
    counts[0, :2] += 1
    labels = "ptkbdgmnfsvz"
    return ConfusionMatrix(counts, labels[:rows], labels[:columns], name="drawn")

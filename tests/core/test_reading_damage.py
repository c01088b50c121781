"""Damaged and oversized input is refused. It never gives a traceback."""

import contextlib
import struct
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.core import MisheardError, limits, read
from support import DATA

SAMPLES = [
    path.read_bytes()
    for folder in ("cases", "praat")
    for path in sorted((DATA / folder).iterdir())
    if 0 < path.stat().st_size < 6_000
]
CELLS = st.sampled_from(
    ["", "", "p", "t", "k", "0", "1", "2", "3", "12", "1,234", "0.5", "5%", "-", "NA", "Total", "T",
     "N", "stimulus", "response", "% correct", '"', "1e999", "-1", "/", "n", "rt"]
)  # fmt: skip
GRIDS = st.lists(st.lists(CELLS, max_size=7), max_size=8)
DRESSES = [
    ("", ";", "\n"),
    ("", "\t", "\n"),
    ("", " ", "\n"),
    ("", "    ", "\n"),
    ("\\begin{tabular}{l}", "&", "\\\\\n"),
    ("<table><td>", "<td colspan=2>", "<tr><th rowspan=2>"),
    ("*** Header Start ***\n", ": ", "\n*** LogFrame End ***\n*** LogFrame Start ***\n"),
]


def read_or_refuse(content):
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(MisheardError):
        path = Path(folder) / "file"
        path.write_bytes(content)
        assert len(read(path)) > 0


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
def test_damaged_samples(content, where, cut, inserted):
    at = int(where * len(content))
    read_or_refuse(content[:at] + inserted + content[at + cut :])


@settings(max_examples=300)
@given(GRIDS, st.sampled_from(DRESSES))
def test_jumbled_cells(grid, dress):
    start, between, end = dress
    read_or_refuse((start + end.join(map(between.join, grid))).encode())


def log(header, rows):
    return "\n".join([header, *rows]).encode()


TOO_LARGE = {
    "trial labels": lambda: log("stimulus,response", (f"s{n},a" for n in range(2_001))),
    "table labels": lambda: log(",a,b", (f"s{n},1,2" for n in range(2_001))),
    "matrices": lambda: log("stimulus,response,who", (f"a,a,{n}" for n in range(10_001))),
    "cells": lambda: log("stimulus,response,who", (f"s{n},s{n},{n}" for n in range(400))),
    "trials": lambda: b"stimulus,response\n" + b"a,a\n" * 10_000_001,
    "Praat's sizes": lambda: b"ooBinaryFile\x09Confusion" + struct.pack(">ii", 10**9, 10**9),
}


@pytest.mark.parametrize("content", TOO_LARGE.values(), ids=TOO_LARGE)
def test_limits(tmp_path, content):
    (tmp_path / "large").write_bytes(content())
    with pytest.raises(MisheardError, match="limit of"):
        read(tmp_path / "large", by="who" if b"who" in content()[:30] else ())


def test_a_cell_in_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(MisheardError, match="limit of"):
        read(tmp_path / "far.xlsx")


def test_repeated_cells_in_ods(tmp_path):
    with zipfile.ZipFile(tmp_path / "far.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table-row table:number-rows-repeated="9000">'
            '<table:table-cell office:value-type="float" table:number-columns-repeated="9000"/>',
        )
    with pytest.raises(MisheardError, match="limit of"):
        read(tmp_path / "far.ods")


def test_the_size_limit_is_for_the_unpacked_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(10_000, "bytes"))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 20_000)
    with pytest.raises(MisheardError, match="limit of"):
        read(tmp_path / "packed.xlsx")

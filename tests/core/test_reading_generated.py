"""Random matrices, laid out and saved in many ways, must come back as they went in."""

import csv
import io
import itertools
from html import escape

import numpy as np
import openpyxl
import pytest

from misheard.core import read

LABELS = {
    "IPA": ["i", "ɪ", "e", "ɛ", "æ", "ɑ", "ɔ", "ʊ", "u", "ʌ", "θ", "ʃ"],
    "SAMPA": ["n", "N", "p", "t", "k", "s", "S", "f", "T"],
    "numbers": [str(number) for number in range(1, 31)],
    "syllables": ["ba", "da", "ga", "pa", "ma", "na"],
    "series": ["Tone 1", "Tone 2", "Tone 3", "Tone 4"],
}


def delimited(separator):
    def text(grid):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(grid)
        return buffer.getvalue().encode()

    return text


def aligned(grid):
    lines = (row[0].ljust(12) + "".join(cell.rjust(8) for cell in row[1:]) for row in grid)
    return "\n".join(lines).encode()


def web_page(grid):
    rows = ("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in grid)
    return f"<table>{''.join(rows)}</table>".encode()


def workbook(grid):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append([])
    for row in grid:
        book.active.append([None, *(int(c) if c.isdecimal() else c or None for c in row)])
    book.save(buffer)
    return buffer.getvalue()


def table(random, stimuli, responses, counts):
    zero, corner = random.choice(["0", "-", "."]), random.choice(["", "stimulus", "vowel"])
    grid = [[corner, *responses]]
    grid += [[s, *(str(n or zero) for n in row)] for s, row in zip(stimuli, counts, strict=True)]
    total = random.choice([None, "Total", "Σ", "Sum", ""])
    if total is not None:
        for row, text in zip(grid, [total, *counts.sum(axis=1)], strict=True):
            row.append(str(text))
        grid.append([total, *map(str, counts.sum(axis=0)), str(random.choice([counts.sum(), ""]))])
    return grid


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("save", [*map(delimited, ",;\t"), aligned, web_page, workbook])
def test_tables_come_back(tmp_path, labels, save):
    random = np.random.default_rng(1)
    for size, trials, missing in itertools.product([3, 4, len(labels)], [3, 200], [0, 1]):
        stimuli, responses = labels[: size - missing], labels[:size]
        chances = 0.6 * np.eye(len(stimuli), size) + 0.4 / size
        counts = random.multinomial(trials, chances)
        grid = table(random, stimuli, responses, counts)
        (tmp_path / "table").write_bytes(save(grid))
        (matrix,) = read(tmp_path / "table")
        assert (list(matrix.stimuli), list(matrix.responses)) == (stimuli, responses), grid
        assert matrix.counts.tolist() == counts.tolist(), grid

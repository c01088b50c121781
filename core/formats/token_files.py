"""A table of tokens: a row for each, under a line of column names."""

import os
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.formats import study_file
from misheard.core.formats.cells import about, read_cells
from misheard.core.formats.plain_table import plain_table, sheet_about
from misheard.core.numbers import is_printed_number
from misheard.core.recognition.tokens import Training
from misheard.core.text import unused_name


def read_tokens(path: str | os.PathLike[str]) -> Training:
    """The table with nothing chosen yet or, from a study, with its saved choices."""
    file = Path(path)
    if file.suffix.lower() == study_file.SUFFIX:
        return study_file.load(file).require(Training)
    sheets = read_cells(file)
    with about(file.name):
        header, *body = plain_table(sheet_about("token", sheets).rows)
        if not body or sum(map(is_printed_number, header)) >= len(header) / 2:
            raise MisheardError("It needs a line of column names, and then a row for each token.")
    columns: dict[str, tuple[str, ...]] = {}
    for name, cells in zip(header, zip(*body, strict=True), strict=True):
        columns[unused_name(name or "unnamed", columns)] = cells
    return Training(file.stem, columns)

"""A table of tokens: a row for each, under a line of column names."""

import os
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about
from misheard.core.formats.plain_table import plain_table, sheet_about
from misheard.core.formats.sources import open_source
from misheard.core.numbers import is_printed_number
from misheard.core.recognition.tokens import Training
from misheard.core.study import Study
from misheard.core.text import unused_name


def read_tokens(path: str | os.PathLike[str]) -> Training:
    """The table with nothing chosen yet or, from a study, with its saved choices."""
    return read_token_study(Path(path)).require(Training)


def read_token_study(file: Path) -> Study:
    """The study in the file, or a new one with just its table."""
    source = open_source(file)
    if source.study is not None:
        return source.study
    with about(file.name):
        header, *body = plain_table(sheet_about("token", source.sheets).rows)
        if not body or sum(map(is_printed_number, header)) >= len(header) / 2:
            raise MisheardError("It needs a line of column names, and then a row for each token.")
    columns: dict[str, tuple[str, ...]] = {}
    for name, cells in zip(header, zip(*body, strict=True), strict=True):
        columns[unused_name(name or "row label", columns)] = cells
    return Study().add(Training(file.stem, columns))

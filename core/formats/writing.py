"""`write`: a study or any tables to a file, in the format that its ending names."""

import os
from collections.abc import Sequence
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.formats.atomic import write_atomically
from misheard.core.formats.typeset.layout import AnyTable, Block, printed
from misheard.core.report.model import Report, Section
from misheard.core.results import ResultTable
from misheard.core.study import Study
from misheard.core.text import listing, plain

TABLE_FORMATS = {
    ".docx": "Word",
    ".xlsx": "Excel",
    ".tex": "LaTeX",
    ".csv": "Tidy CSV for R",
}


def write_tables(tables: Sequence[AnyTable], path: str | os.PathLike[str]) -> None:
    """Just these matrices, cost matrices, feature sets or tables of results."""
    match ending := _ending(path, TABLE_FORMATS):
        case ".csv":
            from misheard.core.formats import tidy

            content = tidy.encode(tables)
        case ".xlsx":
            from misheard.core.formats.workbook import writer

            results = [table for table in tables if isinstance(table, ResultTable)]
            study = Study().add(*(t for t in tables if not isinstance(t, ResultTable)))
            content = writer.encode(study, Report([Section(plain(t.title), [t]) for t in results]))
        case _:
            content = _document(ending, [printed(table) for table in tables])
    write_atomically(path, content)


def _document(ending: str, blocks: Sequence[Block]) -> bytes:
    if ending == ".tex":
        from misheard.core.formats.typeset import latex

        return latex.encode(blocks)
    from misheard.core.formats.typeset import word

    return word.encode(blocks)


def _ending(path: str | os.PathLike[str], known: dict[str, str]) -> str:
    for ending in known:
        if Path(path).suffix.lower() == ending.lower():
            return ending
    raise MisheardError(
        f"“{Path(path).name}” can't be written, because its ending names no format. "
        f"The endings are {listing(known)}."
    )

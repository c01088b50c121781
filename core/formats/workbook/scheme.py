"""What the workbook's writer and reader agree on.

Each matrix, cost matrix and feature set is a block of visible cells under a caption such as
"Matrix 3". A hidden sheet holds the study file, for all that has no cell of its own.
"""

import base64
import zlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.formats import study_file
from misheard.core.study import Study
from misheard.core.table import ROWS, Table
from misheard.core.text import unused_name

HIDDEN_SHEET = "Misheard data"
HIDDEN_HEADER = ("The study's settings, packed. Do not edit.", "Computed sheets")

TOTAL = "Total"
PRINTED_TOTAL = "Printed total"
# The lines beneath a table. The key is computed, so it is not read back.
FACTOR = "Factor: "
SOURCE = "Source"
NOTE = "Note"
KEY = "Key"

# A cell holds at most 32,767 characters.
_CHUNK = 30_000


def captioned_tables(study: Study) -> dict[str, Table]:
    """The study's tables by their captions, none of which is also the label of a row."""
    kinds = {"Matrix": study.matrices, "Costs": study.costs, "Features": study.feature_sets}
    labels = {label for tables in kinds.values() for t in tables for label in t.labels(ROWS)}
    return {
        unused_name(f"{kind} {number}", labels): table
        for kind, tables in kinds.items()
        for number, table in enumerate(tables, start=1)
    }


def corner(table: Table) -> str:
    rows, columns = map(str.capitalize, table.SIDES)
    return f"{rows} ↓ {columns} →"


def pack(study: Study) -> list[str]:
    """Whole counts are left out, so that deleting a sheet deletes its data.

    Fractions stay, because a spreadsheet keeps only 15 of their digits.
    """
    fractions = (m.with_cells(np.where(m.counts % 1 > 0, m.counts, 0)) for m in study)
    content = study_file.encode(replace(study, matrices=tuple(fractions)))
    text = base64.b64encode(zlib.compress(content)).decode()
    return [text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK)]


def unpack(chunks: Iterable[str]) -> Study:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.b64decode("".join(chunks)), limits.FILE_BYTES.most + 1)
    except ValueError, zlib.error:
        content = b""
    limits.FILE_BYTES.check(len(content))
    if not unpacker.eof:
        raise MisheardError(
            f"Its hidden sheet “{HIDDEN_SHEET}” is damaged. Unhide and delete that sheet to read "
            "the visible tables alone."
        )
    return study_file.decode(content)

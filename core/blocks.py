"""Blocks of cells on the clipboard, as spreadsheets exchange them."""

from collections.abc import Iterable

from misheard.core.errors import MisheardError


def block_text(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join("\t".join(row) for row in rows) + "\n"


def split_block(text: str, *, numbers: bool = True) -> list[list[str]]:
    """Rows of cells. Tabs part them; failing any tab, spaces part numbers, as copied from a PDF."""
    lines = text.splitlines() or [""]
    if "\t" in text or not numbers:
        return [line.split("\t") for line in lines]
    rows = [line.split() or [""] for line in lines]
    if max(map(len, rows)) > 1:
        rows = [row for row in rows if row != [""]]
    if len({len(row) for row in rows}) > 1:
        raise MisheardError(
            "Nothing was pasted. The copied rows differ in length, so empty cells were lost and "
            "the numbers could land in the wrong columns."
        )
    return rows

"""Any spreadsheet, text file or paste, as sheets of cell text."""

import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Sheet

ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = "It is not text or a spreadsheet. If it is text, save it as UTF-8."
_LATEX = re.compile(r"\\begin\{(tab|longtable|array|tblr|document)")
_LOOK_AHEAD = 100_000


def read_cells(path: str | os.PathLike[str]) -> list[Sheet]:
    """The file's sheets. Each has a `name`, and `rows` of trimmed text, all of one length."""
    with about(Path(path).name):
        return content_cells(file_content(Path(path)))


def clipboard_cells(text: str, html: str = "") -> list[Sheet]:
    """What was copied from a spreadsheet, PDF, word processor, web page or LaTeX source."""
    if "<table" in html.lower() and (sheets := _html_sheets(html)):
        return sheets
    if not text.strip():
        raise MisheardError("The clipboard holds no text. Copy a table first.")
    return _text_sheets(lambda: io.StringIO(text, newline=None), text.count("\n"))


@contextmanager
def about(name: str) -> Iterator[None]:
    """Say in any refusal which file it concerns. The error keeps its kind and details."""
    try:
        yield
    except MisheardError as error:
        error.args = (f"“{name}”: {error}" if name else str(error),)
        raise


def file_content(path: Path) -> bytes:
    try:
        limits.FILE_BYTES.check(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            content = file.read() if path.is_file() else file.read(limits.FILE_BYTES.most + 1)
    except OSError as error:
        raise MisheardError(f"It could not be opened: {error.strerror}.") from error
    limits.FILE_BYTES.check(len(content))
    if not content:
        raise MisheardError("The file is empty.")
    return content


def content_cells(content: bytes) -> list[Sheet]:
    """The format is told by the content, because file endings often mislead."""
    if content.startswith((ZIP, _OLD_OFFICE)):
        from misheard.core.formats.office import office_sheets

        return office_sheets(content)
    if content.startswith(b"%PDF"):
        raise MisheardError("It is a PDF. Copy the table in your PDF viewer, and paste it.")
    lines = content.count(b"\n")
    limits.TRIALS.check(lines - 1)
    return _text_sheets(text_opener(content), lines)


def text_opener(content: bytes) -> Callable[[], TextIO]:
    """A way to read the bytes as text, as often as needed, without keeping a second copy."""
    from charset_normalizer import from_bytes

    # IPA looks like noise to the library, so it gets no sample to judge: the first that fits wins.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=1e9,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise MisheardError(_NOT_TEXT)
    codec = match.encoding.replace("utf_8", "utf_8_sig")
    return lambda: io.TextIOWrapper(io.BytesIO(content), codec, errors="replace")


def _text_sheets(open_text: Callable[[], TextIO], lines: int) -> list[Sheet]:
    start = open_text().read(_LOOK_AHEAD)
    if not start.strip():
        raise MisheardError("The file is empty.")
    if "\0" in start:
        raise MisheardError(_NOT_TEXT)
    if start.lstrip().startswith("*** Header Start ***"):
        from misheard.core.formats.eprime import eprime_sheet

        return [eprime_sheet(open_text())]
    if start.lstrip().startswith("<") and re.search(r"<(table|html)\b", start, re.IGNORECASE):
        return _html_sheets(open_text().read())
    if _LATEX.search(start) or 1 < len(re.findall(r"\\\\(?!\S)", start)) <= start.count("&"):
        from misheard.core.formats.latex_source import latex_sheets

        return latex_sheets(open_text().read())
    from misheard.core.formats.delimited import text_sheet

    return [text_sheet(open_text, start, lines)]


def _html_sheets(html: str) -> list[Sheet]:
    from misheard.core.formats.web_page import html_sheets

    return html_sheets(html)

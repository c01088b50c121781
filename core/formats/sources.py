"""Files and pastes, opened but not yet interpreted."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.formats.cells import ZIP, about, clipboard_cells, content_cells, file_content
from misheard.core.formats.sheet import Sheet
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Study

# What is taken from a folder, which may also hold sounds, scripts and papers.
ENDINGS = (
    *(".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".misheard"),
    *(".Confusion", ".TableOfReal", ".Table", ".ResultsMFC", ".Collection"),
)
_TRANSCRIPTS = (".trn", ".mlf", ".sgml")
PASTED = "Pasted table"

type Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True, eq=False)
class Source:
    """`study` has what needs no interpreting. `path` is None for a paste."""

    path: Path | None
    sheets: tuple[Sheet, ...] = ()
    study: Study | None = None
    # Its parts carry names of their own, as the objects in a Praat Collection do.
    has_named_parts: bool = False

    @property
    def name(self) -> str:
        return self.path.name if self.path else PASTED


def files_in(paths: Paths) -> list[Path]:
    """The files, each once, with every folder replaced by the data files in and below it."""
    files: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
            files += _data_files(path)
        elif not os.path.exists(path) and set("*?") & set(path.name):  # noqa: PTH110
            # The Windows shell leaves wildcards to the program.
            files += sorted(path.parent.glob(path.name), key=_order) or [path]
        else:
            files.append(path)
    if not files:
        raise MisheardError("No file was given.")
    return list(dict.fromkeys(files))


def open_source(path: Path) -> Source:
    with about(path.name):
        if path.suffix.lower() in _TRANSCRIPTS:
            raise MisheardError(
                "It is a transcript. Score it against its reference in the Transcripts panel, or "
                "with `misheard score`."
            )
        content = file_content(path)
        start = content[:80].replace(b"\0", b"")
        if b"ooTextFile" in start or start.startswith(b"ooBinaryFile"):
            return _praat_source(path, content)
        if path.suffix.lower() == ".misheard" or b'"misheard study"' in start:
            from misheard.core.formats import study_file

            return Source(path, study=study_file.decode(content), has_named_parts=True)
        sheets = tuple(content_cells(content))
        if content.startswith(ZIP) and len(sheets) > 1:
            from misheard.core.formats.workbook.reader import read_workbook

            if (study := read_workbook(sheets)) is not None:
                return Source(path, study=study, has_named_parts=True)
        return Source(path, sheets)


def pasted_source(text: str, html: str = "") -> Source:
    return Source(None, tuple(clipboard_cells(text, html)))


def _praat_source(path: Path, content: bytes) -> Source:
    from misheard.core.formats.praat import read_praat

    objects = read_praat(content)
    matrices = tuple(found for found in objects if isinstance(found, ConfusionMatrix))
    return Source(
        path,
        tuple(found for found in objects if isinstance(found, Sheet)),
        Study(matrices) if matrices else None,
        has_named_parts=any(found.name for found in objects),
    )


def _data_files(folder: Path) -> list[Path]:
    endings = {ending.lower() for ending in ENDINGS}
    files = [
        file
        for file in folder.rglob("*")
        # Hidden files, and the lock files that Excel keeps beside open workbooks, are not data.
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.suffix.lower() in endings
        and file.is_file()
    ]
    if not files:
        raise MisheardError(f"The folder “{folder.name}” has no tables, logs or Praat files.")
    return sorted(files, key=_order)


def _order(path: Path) -> list[str]:
    """s2 before s10."""
    return [
        part.zfill(20) if part.isdecimal() else part
        for part in re.split(r"(\d+)", str(path).casefold())
    ]

"""The settings of earlier imports, kept for each kind of log."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from misheard.core.formats.options import ReadOptions
from misheard.gui import settings

_TEMPLATE = "import/file template"


def recall_options(columns: Sequence[str]) -> ReadOptions | None:
    try:
        return msgspec.json.decode(settings.recall(_key(columns)), type=ReadOptions)
    except msgspec.DecodeError:
        return None


def recall_file_template() -> str:
    return settings.recall(_TEMPLATE)


def remember_options(columns: Sequence[str], options: ReadOptions) -> None:
    if options.file_pattern:
        settings.remember(_TEMPLATE, options.file_pattern)
    if columns:
        lasting = replace(options, sheet="", range="")
        settings.remember(_key(columns), msgspec.json.encode(lasting).decode())


def _key(columns: Sequence[str]) -> str:
    """Logs of one kind have the same column names."""
    return "import/" + hashlib.sha256("\t".join(sorted(columns)).encode()).hexdigest()[:16]

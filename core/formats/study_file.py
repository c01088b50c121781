"""The `.misheard` file: versioned JSON. It is data only, so opening one runs nothing."""

import os
import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from misheard.core import limits
from misheard.core.arrays import Floats
from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.atomic import write_atomically
from misheard.core.matrix import ConfusionMatrix, Holds, Mark
from misheard.core.study import Study

SUFFIX = ".misheard"
FORMAT = "misheard study"
VERSION = 1

type Index = Annotated[int, msgspec.Meta(ge=0)]
type Numbers = list[int | float | None]

_MARK_FIELDS = {
    Mark.CORRECT: "marked_correct",
    Mark.WRONG: "marked_wrong",
    Mark.NOT_OFFERED: "not_offered",
}


class _Header(msgspec.Struct):
    format: str
    version: int


class _Matrix(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    stimuli: tuple[str, ...]
    responses: tuple[str, ...]
    # Decoded only once the labels have shown that the matrix is within the limits.
    counts: msgspec.Raw
    factors: dict[str, str] = {}
    holds: Holds | None = None
    marked_correct: list[tuple[Index, Index]] = []
    marked_wrong: list[tuple[Index, Index]] = []
    not_offered: list[tuple[Index, Index]] = []
    printed_row_totals: Numbers | None = None
    printed_column_totals: Numbers | None = None
    groups: dict[str, str] = {}
    source: str = ""
    notes: tuple[str, ...] = ()


class _Costs(msgspec.Struct):
    name: str
    stimuli: tuple[str, ...]
    responses: tuple[str, ...]
    costs: list[list[float]]


class _Features(msgspec.Struct):
    name: str
    segments: tuple[str, ...]
    features: tuple[str, ...]
    values: list[list[str]]


# Tables are stored in the shapes above. The study's other fields are stored as they are declared.
_TABLES = {"matrices": list[_Matrix], "costs": list[_Costs], "feature_sets": list[_Features]}
_PLAIN_FIELDS = [field for field in fields(Study) if field.name not in _TABLES]
_Stored: Any = msgspec.defstruct(
    "_Stored",
    [(name, kind, []) for name, kind in _TABLES.items()]
    + [(field.name, field.type, field.default) for field in _PLAIN_FIELDS],
    bases=(_Header,),
    omit_defaults=True,
    # A key that is not known would be dropped at the next save.
    forbid_unknown_fields=True,
)


def save(study: Study, path: str | os.PathLike[str]) -> None:
    write_atomically(path, encode(study))


def load(path: str | os.PathLike[str]) -> Study:
    file = Path(path)
    try:
        limits.FILE_BYTES.check(file.stat().st_size)
        return decode(file.read_bytes())
    except OSError as error:
        raise MisheardError(f"“{file.name}” could not be opened: {error.strerror}.") from error
    except MisheardError as error:
        raise MisheardError(f"“{file.name}” could not be opened. {error}") from error


def encode(study: Study) -> bytes:
    stored = _Stored(
        FORMAT,
        VERSION,
        matrices=[_stored_matrix(matrix) for matrix in study],
        costs=[_Costs(c.name, c.stimuli, c.responses, c.costs.tolist()) for c in study.costs],
        feature_sets=[
            _Features(f.name, f.segments, f.features, f.values.tolist()) for f in study.feature_sets
        ],
        **{field.name: getattr(study, field.name) for field in _PLAIN_FIELDS},
    )
    return msgspec.json.encode(stored) + b"\n"


def decode(content: bytes) -> Study:
    content = content.removeprefix(b"\xef\xbb\xbf")  # Notepad adds this.
    if not re.match(rb"\s*\{", content):
        raise MisheardError("It is not a Misheard study." if content else "The file is empty.")
    try:
        _check_header(msgspec.json.decode(content, type=_Header))
        return _restored_study(msgspec.json.decode(content, type=_Stored))
    except MisheardError:
        raise
    except (ValueError, IndexError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        raise MisheardError(f"The study is damaged: {error}.") from error


def _check_header(header: _Header) -> None:
    if header.format != FORMAT or header.version < 1:
        raise MisheardError("It is not a Misheard study.")
    if header.version > VERSION:
        raise MisheardError(
            f"It was saved by a newer version of Misheard (file format {header.version}; this "
            f"version reads up to {VERSION}). Update Misheard to open it."
        )


def _restored_study(stored: Any) -> Study:
    limits.MATRICES.check(len(stored.matrices))
    limits.CELLS.check(sum(len(m.stimuli) * len(m.responses) for m in stored.matrices))
    study = Study(
        matrices=tuple(map(_restored_matrix, stored.matrices)),
        costs=tuple(
            CostMatrix(np.array(c.costs), c.stimuli, c.responses, name=c.name) for c in stored.costs
        ),
        feature_sets=tuple(
            FeatureSet(np.array(f.values, dtype=object), f.segments, f.features, name=f.name)
            for f in stored.feature_sets
        ),
        **{field.name: getattr(stored, field.name) for field in _PLAIN_FIELDS},
    )
    if len(study.by_name) < len(study.matrices) + len(study.pools):
        raise MisheardError("The study is damaged: two of its matrices have the same name.")
    if study.seed < 0:
        raise MisheardError("The study is damaged: its seed is negative.")
    return study


def _stored_matrix(matrix: ConfusionMatrix) -> _Matrix:
    printed = matrix.printed_row_totals, matrix.printed_column_totals
    rows, columns = (None if totals is None else _numbers(totals) for totals in printed)
    marked: dict[str, Any] = {
        name: np.argwhere(matrix.marked(mark)).tolist() for mark, name in _MARK_FIELDS.items()
    }
    return _Matrix(
        matrix.name,
        matrix.stimuli,
        matrix.responses,
        msgspec.Raw(msgspec.json.encode(_numbers(matrix.counts))),
        factors=dict(matrix.factors),
        holds=matrix.holds,
        printed_row_totals=rows,
        printed_column_totals=columns,
        groups=dict(matrix.groups),
        source=matrix.source,
        notes=matrix.notes,
        **marked,
    )


def _restored_matrix(stored: _Matrix) -> ConfusionMatrix:
    limits.LABELS.check(max(len(stored.stimuli), len(stored.responses)))
    counts = np.array(msgspec.json.decode(stored.counts, type=list[Numbers]), dtype=np.float64)
    marks = np.zeros(counts.shape, np.uint8)
    for mark, name in _MARK_FIELDS.items():
        for cell in getattr(stored, name):
            marks[cell] |= np.uint8(mark)
    printed = stored.printed_row_totals, stored.printed_column_totals
    rows, columns = (None if totals is None else np.array(totals, float) for totals in printed)
    return ConfusionMatrix(
        counts,
        stored.stimuli,
        stored.responses,
        name=stored.name,
        factors=stored.factors,
        holds=stored.holds,
        marks=marks,
        printed_row_totals=rows,
        printed_column_totals=columns,
        groups=stored.groups,
        source=stored.source,
        notes=stored.notes,
    )


def _numbers(array: Floats) -> Any:
    """Whole counts without a decimal point. msgspec writes NaN as null."""
    return (array.astype(np.int64) if (np.floor(array) == array).all() else array).tolist()

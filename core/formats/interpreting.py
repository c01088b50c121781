"""What one source holds: for each sheet, its tables or its log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about
from misheard.core.formats.log_header import (
    ColumnsNeededError,
    likely_header,
    log_header,
)
from misheard.core.formats.logs import Log
from misheard.core.formats.options import ReadOptions, named_like
from misheard.core.formats.sheet import Area, Sheet
from misheard.core.formats.sources import Source
from misheard.core.formats.templates import Template
from misheard.core.formats.trials import count_log
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Study
from misheard.core.text import listing

if TYPE_CHECKING:
    from misheard.core.formats.finding.building import Found


class NothingFoundError(MisheardError):
    """The sheet has no table. That is a fault only if no other sheet has one."""


@dataclass(frozen=True)
class Result:
    """What was found on one sheet. `factors` are those that the names of file and sheet give."""

    sheet_name: str
    factors: Mapping[str, str]
    tables: Sequence[Found] = ()
    log: Log | None = None

    @property
    def matrices(self) -> list[ConfusionMatrix]:
        return [found.matrix for found in self.tables]


@dataclass(frozen=True)
class Reading:
    source: Source
    options: ReadOptions
    study: Study | None = None
    results: Sequence[Result] = ()
    notes: Sequence[str] = ()

    @property
    def matrices(self) -> int:
        made = sum(len(r.log.pairs) if r.log else len(r.tables) for r in self.results)
        return made + len(self.study or ())

    @property
    def cells(self) -> int:
        logs = [result.log for result in self.results if result.log]
        tables = [*(self.study or ()), *(m for result in self.results for m in result.matrices)]
        in_logs = sum(len(log.pairs) * len(log.stimuli) * len(log.responses) for log in logs)
        return in_logs + sum(matrix.counts.size for matrix in tables)

    def factors_of(self, part: str) -> dict[str, str]:
        return _outer_factors(self.source, part, self.options)

    def without_cells(self) -> Self:
        return replace(self, source=replace(self.source, sheets=()))


def interpret(source: Source, options: ReadOptions) -> Reading:
    study = _tidy_study(source, options) if source.study is None else source.study
    if study:
        _check_filters(options, [*study.factors, *_outer_factors(source, study[0].name, options)])
        if source.study is None:
            return Reading(replace(source, has_named_parts=True), options, study)
    sheets = _chosen_sheets(source, options)
    results, empty = [], {}
    for sheet in progress.tracked(sheets):
        try:
            with about(sheet.name if len(sheets) > 1 else ""):
                results.append(_read_sheet(source, sheet, options))
        except (NothingFoundError, ColumnsNeededError) as error:
            empty[sheet.name] = error
    if not results and source.study is None:
        raise next(iter(empty.values()), NothingFoundError("The file is empty."))
    # Beside sheets of matrices, one of the listeners' ages is not another.
    kept = [r for r in results if r.log or any(matrix.correct.any() for matrix in r.matrices)]
    if options.correct == "labels" and 0 < len(kept) < len(results):
        results = kept
    read = {result.sheet_name for result in results}
    names = listing(f"“{sheet.name}”" for sheet in sheets if sheet.name not in read)
    notes = [f"Not read, because no matrix or trials were found there: {names}."] if names else []
    return Reading(source, options, source.study, results, notes)


def _tidy_study(source: Source, options: ReadOptions) -> Study | None:
    """Misheard's own CSV, unless the user asks for it to be read as a log."""
    if len(source.sheets) != 1 or options.response or options.count:
        return None
    sheet = source.sheets[0]
    if not sheet.head or sheet.head[0][:1] != ["matrix"]:
        return None
    from misheard.core.formats.tidy import read_tidy

    return read_tidy(list(map(sheet.text, row)) for row in sheet.stream())


def _chosen_sheets(source: Source, options: ReadOptions) -> list[Sheet]:
    sheets = list(source.sheets)
    names = [sheet.name for sheet in sheets]
    if options.sheet and any(names):
        name = named_like(options.sheet, names)
        if name is None:
            raise MisheardError(f"It has no sheet “{options.sheet}”, only {listing(names, 20)}.")
        sheets = [sheets[names.index(name)]]
    return [s.cropped(Area.parse(options.range)) for s in sheets] if options.range else sheets


def _outer_factors(source: Source, part: str, options: ReadOptions) -> dict[str, str]:
    """From the file's name by the template; and `file` and `sheet` are factors on request."""
    factors: dict[str, str] = {}
    asked = [*options.by, *(rule.column for rule in options.where)]
    if options.file_pattern and source.path:
        template = Template(options.file_pattern)
        # Praat names the objects in a Collection after the files that they came from.
        found = template.split(part) if source.has_named_parts else None
        found = found or template.split(source.path.absolute().as_posix())
        if found is None:
            raise MisheardError(
                f"Its name doesn't fit the template {template.text} (--file-pattern)."
            )
        factors = {named_like(name, asked) or name: level for name, level in found.items()}
    elif source.has_named_parts and source.sheets and part:
        factors = {named_like("subject", asked) or "listener": part}
    levels = {"file": source.path.stem if source.path else "", "sheet": part}
    return {name: level for name, level in levels.items() if name in asked and level} | factors


def _read_sheet(source: Source, sheet: Sheet, options: ReadOptions) -> Result:
    factors = _outer_factors(source, sheet.name, options)
    header = log_header(sheet, options)
    if header is None:
        from misheard.core.formats.finding.tables import find_tables

        # Among logs, the column names are meant for them and not for this table.
        tables = find_tables(sheet, replace(options, stimulus="") if options.response else options)
        if not tables:
            if header := likely_header(sheet):
                raise header.columns_needed()
            raise NothingFoundError(
                "No table was found: it needs two or more rows and columns of numbers."
            )
        _check_filters(options, [*factors, *(name for t in tables for name in t.matrix.factors)])
        return Result(sheet.name, factors, tables)
    asked = options.response.split(",")[0]
    if asked and len(source.sheets) > 1 and not named_like(asked, header.names):
        raise NothingFoundError(f"There is no column “{asked}” (--response). {header.describe()}")
    log = count_log(sheet, header, options, list(factors))
    # A column of the log goes before the name of its file or sheet.
    return Result(sheet.name, {k: v for k, v in factors.items() if k not in log.factors}, log=log)


def _check_filters(options: ReadOptions, factors: Sequence[str]) -> None:
    for rule in options.where:
        if not named_like(rule.column, factors):
            raise MisheardError(f"There is no column or factor “{rule.column}” (--where).")

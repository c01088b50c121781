"""A batch as the import window shows it: what each file gives, or why it gives nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about
from misheard.core.formats.finding.blanks import Doubt, UnplacedError
from misheard.core.formats.interpreting import Reading, interpret
from misheard.core.formats.log_header import ColumnsNeededError, Header, likely_header, log_header
from misheard.core.formats.logs import Log
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.reading import finish, join, labels_for
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.sources import Source, open_source
from misheard.core.pools import has_levels
from misheard.core.study import Study

_MOST_ROWS_SHOWN = 3_000


@dataclass(frozen=True)
class Entry:
    """One file or paste. `error` says why it gives no matrices."""

    source: Source
    error: MisheardError | None = None
    reading: Reading | None = None

    @property
    def doubt(self) -> Doubt | None:
        return self.error.doubt if isinstance(self.error, UnplacedError) else None

    @property
    def logs(self) -> list[Log]:
        results = self.reading.results if self.reading else ()
        return [result.log for result in results if result.log]

    def with_doubt(self, doubt: Doubt) -> Entry:
        return Entry(self.source, UnplacedError(str(self.error), doubt))

    def with_sheet(self, sheet: Sheet) -> Entry:
        """With this in the place of the sheet that has its name."""
        sheets = tuple(sheet if old.name == sheet.name else old for old in self.source.sheets)
        return Entry(replace(self.source, sheets=sheets))


@dataclass(frozen=True)
class Preview:
    entries: Sequence[Entry]
    study: Study
    # The commonest among the logs, if there are any.
    header: Header | None = None
    # What is wrong with the batch as a whole.
    error: str = ""

    @property
    def is_of_logs(self) -> bool:
        """A stray text file doesn't make logs of a batch of tables."""
        others = sum(bool(entry.reading) and not entry.logs for entry in self.entries)
        return self.header is not None and 2 * others < len(self.entries)

    @property
    def keys(self) -> list[str]:
        """The responses as they were logged."""
        return list(dict.fromkeys(k for e in self.entries for log in e.logs for k in log.keys))


def open_entries(paths: Sequence[Path]) -> list[Entry]:
    entries = []
    for path in progress.tracked(paths):
        try:
            entries.append(Entry(open_source(path)))
        except MisheardError as error:
            entries.append(Entry(Source(path), error))
    return entries


def preview(opened: Sequence[Entry], options: ReadOptions) -> Preview:
    """A file that can't be read is left out, and keeps its reason."""
    entries = [_interpreted(entry, options) for entry in progress.tracked(opened)]
    headers = [header for entry in entries if (header := _header(entry, options))]
    header = Counter(headers).most_common(1)[0][0] if headers else None
    good = {at: entry.reading for at, entry in enumerate(entries) if entry.reading}
    studies: dict[int, Study] = {}
    try:
        limits.CELLS.check(sum(reading.cells for reading in good.values()))
        for (at, reading), labels in zip(good.items(), labels_for([*good.values()]), strict=True):
            progress.report()
            try:
                with about(reading.source.name):
                    studies[at] = finish(reading, labels, options)
            except MisheardError as error:
                entries[at] = Entry(reading.source, error)
        sources = [entries[at].source for at in studies]
        study = join(sources, [*studies.values()], options) if studies else Study()
    except MisheardError as error:
        return Preview(entries, Study(), header, str(error))
    return Preview(entries, study, header)


def shown_rows(sheet: Sheet) -> Grid:
    """The cells to show: of a long log, only the first rows."""
    try:
        return sheet.rows if sheet.length <= _MOST_ROWS_SHOWN else sheet.head
    except MisheardError:
        return []


def same_named(study: Study, imported: Study) -> list[str]:
    names = {matrix.name for matrix in study}
    return [matrix.name for matrix in imported if matrix.name in names]


def is_correction(study: Study, imported: Study) -> bool:
    """Whether the same-named matrices also have the same levels. A name alone may be chance."""
    again = [imported[name] for name in same_named(study, imported)]
    return all(new.factors and has_levels(study[new.name], new.factors) for new in again)


def replacing(study: Study, imported: Study) -> Study:
    """Imported matrices in the places of those with their names, which pools and figures follow.

    They keep the factors that were given in the study.
    """
    again = [imported[name] for name in same_named(study, imported)]
    renewed = [replace(new, factors={**study[new.name].factors, **new.factors}) for new in again]
    return study.update(*renewed).join(imported.remove(*again))


def _interpreted(entry: Entry, options: ReadOptions) -> Entry:
    source = entry.source
    if not source.sheets and source.study is None:
        return entry
    try:
        with about(source.name if source.path else ""):
            return Entry(source, None, interpret(source, options))
    except MisheardError as error:
        return Entry(source, error)


def _header(entry: Entry, options: ReadOptions) -> Header | None:
    if entry.reading:
        return next((log.header for log in entry.logs), None)
    try:
        sheets = entry.source.sheets
        if isinstance(entry.error, ColumnsNeededError):
            return next(filter(None, map(likely_header, sheets)), None)
        return next(filter(None, (log_header(sheet, options) for sheet in sheets)), None)
    except MisheardError:
        return None

"""E-Prime's text log, as a row for each of its innermost frames."""

from collections.abc import Iterable

from misheard.core import limits, progress
from misheard.core.formats.sheet import Sheet


def eprime_sheet(lines: Iterable[str]) -> Sheet:
    """A frame is logged after those inside it, which inherit its fields and the header's.

    As in E-DataAid, an outer field whose name is taken gets its level added: `Procedure[Block]`.
    """
    header: dict[str, str] = {}
    level_names: list[str] = []
    trials: list[dict[str, str]] = []
    # For each level, the first trial that its next frame will enclose.
    first_inside: dict[int, int] = {}
    fields: dict[str, str] | None = header
    level = 0
    for line in map(str.strip, lines):
        name, colon, value = (part.strip() for part in line.partition(":"))
        if line == "*** LogFrame Start ***":
            fields = {}
        elif line == "*** LogFrame End ***" and fields is not None:
            progress.report()
            start = max((first for at, first in first_inside.items() if at <= level), default=0)
            level_name = level_names[level - 1] if 0 < level <= len(level_names) else str(level)
            for trial in trials[start:]:
                for field, text in fields.items():
                    trial[f"{field}[{level_name}]" if field in trial else field] = text
            if start == len(trials):
                trials.append(fields)
            first_inside[level], fields = len(trials), None
        elif line == "*** Header End ***":
            fields = None
        elif fields is None:
            if name == "Level" and value.isdecimal() and len(value) < 3:
                level = int(value)
        elif name == "LevelName":
            level_names.append(value)
        elif colon:
            fields[name] = value
    rows = [header | trial for trial in trials]
    names = list(dict.fromkeys(name for row in [*trials, header] for name in row))
    limits.CELLS.check(len(rows) * len(names))
    return Sheet.of([names, *([row.get(name, "") for name in names] for row in rows)])

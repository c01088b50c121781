"""The matrices in all the tables of a sheet."""

from dataclasses import replace

from misheard.core import limits, progress
from misheard.core.errors import MisheardError
from misheard.core.formats.finding.building import Found, build
from misheard.core.formats.finding.finder import find_layouts
from misheard.core.formats.options import ReadOptions, named_like
from misheard.core.formats.sheet import Area, Sheet
from misheard.core.text import listing

# A sheet this long is searched for tables only if its first rows hold one within the limits.
_LONG = 5_000


def find_tables(sheet: Sheet, options: ReadOptions) -> list[Found]:
    """Empty if the sheet has no table."""
    named = options.stimulus, [*options.by, *(rule.column for rule in options.where)]
    is_worth_it = True
    if sheet.length > _LONG:
        start = sheet.cropped(Area(range(_LONG), range(limits.CELLS.most))).rows
        first = find_layouts(start, *named)[0]
        is_worth_it = bool(first)
        for layout in first:
            limits.LABELS.check(
                len({start[row][layout.label_column or 0] for row in layout.rows}) / 2
            )
    layouts, stray = find_layouts(sheet.rows, *named) if is_worth_it else ([], [])
    limits.MATRICES.check(len(layouts))
    rows = listing(str(row + 1) for row in stray)
    notes = (
        [f"Numbers outside the table were not read, in row{'s' * (len(stray) > 1)} {rows}."]
        if stray
        else []
    )
    alike = [layout for layout in layouts if layout.shares_labels(sheet.rows)]
    if 0 < len(alike) < len(layouts) and options.correct == "labels" and not options.map:
        kept = set(map(id, alike))
        others = listing(str(layout.area) for layout in layouts if id(layout) not in kept)
        notes.append(f"Not read, as no row has the label of a column: the table at {others}.")
        layouts = alike
    # Corners that differ from table to table are their titles.
    corners = {layout.corner for layout in layouts}
    tables = []
    for layout in progress.tracked(layouts):
        if options.stimulus and not named_like(options.stimulus, layout.headings.values()):
            raise MisheardError(
                f"The table at {layout.area} has no column “{options.stimulus}” (--stimulus)."
            )
        for found in build(sheet, layout, options):
            matrix = options.mapped(found.matrix)
            if len(corners) > 1 and not matrix.name:
                matrix = replace(matrix, name=layout.corner)
            matrix = replace(matrix, notes=(*matrix.notes, *notes)) if notes else matrix
            tables.append(replace(found, matrix=matrix))
    return tables

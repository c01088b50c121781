"""One table that holds several matrices: by factor columns, sections or repeated headings."""

from dataclasses import dataclass, field

from misheard.core import limits
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.options import ReadOptions, named_like
from misheard.core.formats.sheet import Grid
from misheard.core.formats.vocabulary import COUNT, SUMMARY, TOTAL, axis_words
from misheard.core.numbers import is_printed_number
from misheard.core.text import clean_text, listing

_UNNAMED = "condition"


@dataclass
class Part:
    """The cells of one matrix. Labels and groups are by row or column of the sheet."""

    labels: dict[int, str]
    headings: dict[int, str]
    title: str = ""
    factors: dict[str, str] = field(default_factory=dict)
    groups: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def split_table(grid: Grid, layout: Layout, options: ReadOptions) -> list[Part]:
    labels = {row: _label(grid, layout, row) for row in layout.rows}
    seconds = [
        row for row, label in labels.items() if not label and _is_second_line(grid[row], layout)
    ]
    if layout.label_column is not None and len(seconds) > 1:
        labels = {row: label for row, label in labels.items() if row not in seconds}
    sides = _side_levels(grid, layout, options)
    asked = [*options.by, *(rule.column for rule in options.where)]
    given = [label for label in labels.values() if label and label not in TOTAL]
    repeats = len(set(given)) < len(given)
    # What differs in every row, such as a row number or a key word, tells no matrices apart.
    factors = {
        name: levels
        for name, levels in sides.items()
        if name in asked or (repeats and len(set(levels.values())) <= len(labels) / 2)
    }
    others = {name: levels for name, levels in sides.items() if name not in factors}
    complete = (
        levels
        for levels in others.values()
        if all(level and not is_printed_number(level) for level in levels.values())
    )
    groups = next((g for g in complete if 1 < len(set(g.values())) < len(set(given))), {})
    unread = [
        f"the text “{max(levels.values())}”" if name == _UNNAMED else f"the column “{name}”"
        for name, levels in others.items()
        if levels is not groups
    ]
    unread += ["the lines of percentages under the counts"] * (len(labels) < len(layout.rows))
    notes = [f"Not read: {listing(unread)}."] if unread else []
    rows: dict[tuple[str, ...], dict[int, str]] = {}
    for row, label in labels.items():
        rows.setdefault(tuple(levels[row] for levels in factors.values()), {})[row] = label
    blocks = _column_blocks(layout)
    limits.MATRICES.check(len(rows) * len(blocks))
    return [
        Part(part, columns, title, dict(zip(factors, levels, strict=True)), groups, notes)
        for levels, part in rows.items()
        for title, columns in blocks
    ]


def _label(grid: Grid, layout: Layout, row: int) -> str:
    if layout.label_column is None:
        return ""
    totals = (text for column in layout.side_columns if (text := grid[row][column]) in TOTAL)
    return grid[row][layout.label_column] or next(totals, "")


def _is_second_line(cells: list[str], layout: Layout) -> bool:
    filled = [cells[column] for column in layout.columns if cells[column]]
    return 2 * sum(cell.endswith(("%", ")")) for cell in filled) > len(filled)


def _side_levels(grid: Grid, layout: Layout, options: ReadOptions) -> dict[str, dict[int, str]]:
    """Each side column's text for every row. A merged cell holds for the rows below it."""
    asked = [*options.by, *(rule.column for rule in options.where)]
    sides = [
        (layout.headings.get(c, ""), {r: grid[r][c] for r in layout.rows})
        for c in layout.side_columns
    ]
    found: dict[str, dict[int, str]] = {}
    for heading, cells in [*sides, ("", layout.sections)]:
        level, levels = "", {}
        for row in layout.rows:
            text = clean_text(cells.get(row, ""))
            levels[row] = level = level if not text or text in TOTAL or axis_words(text) else text
        name = heading if heading and not axis_words(heading) else _UNNAMED
        if any(levels.values()):
            name = name if name not in found else f"{name} {len(found) + 1}"
            found[named_like(name, asked) or name] = levels
    return found


def _column_blocks(layout: Layout) -> list[tuple[str, dict[int, str]]]:
    """Tables that share their row labels: the same headings again, under another title."""
    heads = [layout.headings.get(column, "") for column in layout.columns]
    size = heads.index(heads[0], 1) if heads[0] and heads[0] in heads[1:] else len(heads)
    if size < 2 or size == len(heads) or heads != heads[:size] * (len(heads) // size):
        return [("", dict(zip(layout.columns, heads, strict=True)))]
    blocks = [layout.columns[start : start + size] for start in range(0, len(heads), size)]
    over = [cell for cells in layout.above[:2] for cell in cells.items() if not axis_words(cell[1])]
    titles = [next((text for c, text in over if c in block), "") for block in blocks]
    counts = [place for place in range(size) if heads[place] in COUNT]
    if size == 2 and counts and heads[1 - counts[0]] in SUMMARY:
        # Not tables but responses, each with a column of n and one of %.
        return [("", {block[counts[0]]: t for block, t in zip(blocks, titles, strict=True)})]
    return [(t, dict(zip(b, heads, strict=False))) for t, b in zip(titles, blocks, strict=True)]

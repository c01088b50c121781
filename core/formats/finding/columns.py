"""Which of a table's columns holds its row labels, which its values, and which other text."""

from itertools import pairwise

from misheard.core.formats.finding.kinds import TEXT, Cells, kind_of, mostly_among, rises
from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.finding.margins import is_margin
from misheard.core.formats.vocabulary import LISTENER, STIMULUS, axis_words, label_key, label_keys


def label_column(cells: Cells, layout: Layout, left: int, stimulus: str) -> int | None:
    """`left` is where the header starts, and `stimulus` the heading that the user gave."""
    headings, rows = layout.headings, layout.rows
    for column, heading in headings.items():
        if stimulus and heading.casefold() == stimulus:
            return column
    heads = label_keys(headings.values())
    leading = list(headings)[:-2][:20]
    texts = [column for column in leading if cells.is_text(column, rows)]
    seen: set[str] = set()
    for column in leading:
        if headings[column] in STIMULUS and label_key(headings[column]) not in seen:
            return column
        seen |= label_keys(cells.column(column, rows))
    unheaded = [column for column in leading if column < left]
    trailing = [column for column in list(headings)[-2:] if cells.is_text(column, rows)]
    worded = [column for column in leading if kind_of(headings[column]) == TEXT]
    keys = {
        c: label_keys(cells.column(c, rows))
        for c in [*texts, *trailing, *unheaded, *leading[:1], *worded]
    }
    best = max(keys, key=lambda column: len(keys[column] & heads), default=None)
    if best is not None and mostly_among(keys[best], heads):
        return best
    if unheaded and not texts:
        return unheaded[-1]
    if texts:
        return next((c for c, after in pairwise(texts) if after > c + 1), texts[-1])
    return leading[0] if leading and _names_rows(cells, leading[0], headings, rows) else None


def _names_rows(cells: Cells, column: int, headings: dict[int, str], rows: list[int]) -> bool:
    """Whether a first column of numbers holds labels, such as the steps of a continuum."""
    is_rising = rises(cells.column(column, rows))
    return is_rising or bool(axis_words(headings[column])) or len(rows) == len(headings) - 1


def sort_columns(cells: Cells, layout: Layout, factors: set[str]) -> None:
    """Into values and side columns, stopping where the next table's labels start."""
    rows, label = layout.rows, layout.label_column
    labels = set() if label is None else label_keys(cells.column(label, rows))
    labels_are_last = label is not None and sum(c > label for c in layout.headings) < 2
    for column, heading in layout.headings.items():
        is_named = heading.casefold() in factors or heading in LISTENER
        is_text = cells.is_text(column, rows) and not is_margin(heading)
        if column == label:
            continue
        if label is not None and column < label and not labels_are_last:
            layout.side_columns.append(column)
        elif label_key(heading) in labels or not (is_named or is_text):
            if layout.columns and label is not None and heading == layout.headings[label] != "":
                break
            layout.columns.append(column)
        elif layout.columns and mostly_among(label_keys(cells.column(column, rows)), labels):
            break
        else:
            layout.side_columns.append(column)

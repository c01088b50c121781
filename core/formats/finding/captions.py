"""What the text around a table says: its title, its source, and which way round it is."""

import re
from dataclasses import dataclass

from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.sheet import Grid
from misheard.core.formats.vocabulary import RESPONSE, STIMULUS, axis_words

_NUMBERED = re.compile(r"(table|tab\.|tabel|tabelle|tableau|tabla|figure|fig\.)\s*[\dIVX]", re.I)
_FOOTNOTE = re.compile(r"(#|sep=|notes?\b|source\b|[*†‡])", re.I)
_SHARES = re.compile(r"(?<![\d.])(?<!\d )%(?! ?correct)|\b(per ?cent|proportion|probabilit)", re.I)
_ROWS_ARE = (
    re.compile(
        r"\b(row|column)s?\W+(?:(?:are|is|show|give|represent|indicate|the)s? +)*(\w+)", re.I
    ),
    re.compile(r"\b(?=\w+ +(?:are +)?(?:in|on|as) +(?:the +)?(row|column))(\w+)", re.I),
)


@dataclass(frozen=True)
class Captions:
    title: str
    source: str
    mention_shares: bool
    # None if nothing says.
    rows_are_responses: bool | None
    # The corner says just "Response", which some put over the rows and some before the columns.
    corner_says_response: bool


def read_captions(grid: Grid, layout: Layout) -> Captions:
    first = layout.columns[0]
    above = [
        " ".join(cells.values())
        for cells in layout.above
        # Several cells over the columns are headings of groups, such as Stops and Nasals.
        if (len(cells) == 1 or min(cells) < first) and not any(map(axis_words, cells.values()))
    ]
    below = [text for cells in layout.below if _FOOTNOTE.match(text := " ".join(cells.values()))]
    titles = [text for text in above if not _FOOTNOTE.match(text) and text not in RESPONSE]
    numbered = [text for text in titles if _NUMBERED.match(text)]
    # A caption that runs over several lines ends in the middle of a sentence.
    title = numbered[0] if numbered and not titles[0][0].isupper() else next(iter(titles), "")
    prose = [text.lstrip("# ") for text in [*reversed(above), *below] if text[:4] != "sep="]
    over = [text for cells in layout.above[:2] for text in cells.values()]
    corners = [layout.headings.get(column, "") for column in layout.text_columns]
    corners += [text for cells in layout.above[:1] for c, text in cells.items() if c < first]
    return Captions(
        title,
        " ".join(prose),
        any(_SHARES.search(text) for text in [*prose, *over, *corners]),
        _orientation(grid, layout, corners, prose),
        any(axis_words(text) == ("response",) for text in corners),
    )


def _orientation(grid: Grid, layout: Layout, corners: list[str], prose: list[str]) -> bool | None:
    for sides in map(axis_words, corners):
        if len(sides) == 2:
            return sides[0] == "response"
    for cells in layout.above[:2]:
        for column, text in cells.items():
            if column >= layout.columns[0] and len(sides := axis_words(_unmarked(text))) == 1:
                return sides[0] == "stimulus"
    beside = [grid[row][column] for column in layout.side_columns for row in layout.rows[:50]]
    for text in [*layout.sections.values(), *beside]:
        if len(sides := axis_words(text)) == 1 and len(set(beside) - {"", text}) < 2:
            return sides[0] == "response"
    for pattern in _ROWS_ARE:
        for lines, word in pattern.findall(" ".join(prose)):
            if word in STIMULUS or word in RESPONSE:
                return bool(lines.lower() == "row") == (word in RESPONSE)
    sides = tuple(side for text in corners for side in axis_words(text))
    if "stimulus" not in sides:
        return None
    # Of two titles in the corner, the one beside the labels names the rows.
    return "response" in sides and axis_words(corners[len(layout.side_columns)]) == ("response",)


def _unmarked(title: str) -> str:
    """`Response` from `Response (%)`."""
    return re.sub(r"\s*\(.*\)$", "", title[:80])

"""What the text around a table says: its title, its source, and which way round it is."""

import re
from dataclasses import dataclass
from textwrap import shorten

from misheard.core.formats.finding.layout import Layout
from misheard.core.formats.sheet import Grid
from misheard.core.formats.vocabulary import RESPONSE, STIMULUS, axis_words

_LONGEST_TITLE = 70
_NUMBERED = re.compile(
    r"(?i:(table|tab\.|tabel|tabelle|tableau|tabla|figure|fig\.))\s*"
    r"([A-Z]?\d+(?:\.\d+)*[a-z]?|[IVXL]+)\b"
)
_FOOTNOTE = re.compile(r"(#|```|sep=|notes?\b|source\b|[*†‡])", re.I)
_SHARES = re.compile(r"(?<![\d.])(?<!\d )%(?! ?correct)|\b(per ?cent|proportion|probabilit)", re.I)
# “Stimuli are listed in the rows”, “spoken vowels (rows)”; “each row represents a stimulus”.
_LINES_ARE = (
    re.compile(
        r"\b(?=(?P<word>\w+)(?: \w+)??(?: (?:are (?:\w+ )?)?(?:in|on|as) (?:the )?| ?\()"
        r"(?P<line>row|column)s)",
        re.I,
    ),
    re.compile(
        r"\b(?:each |(?=\w+s\b))(?P<line>row|column)s?[ :=(]+"
        r"(?:(?:are|is|show|give|represent|indicate|list|correspond|to|the|an?)s? )*(?P<word>\w+)",
        re.I,
    ),
)
# “Rows show the responses to each stimulus” is said of either kind of table, but this is not.
_RESPONSE_LINES = re.compile(
    r"\b(row|column)s(?::| =| are)(?: the)? responses\b(?! (?:to|of|for|per|given))", re.I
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
    prose = [text.lstrip("# ") for text in [*reversed(above), *below] if text[:4] != "sep="]
    over = [text for cells in layout.above[:2] for text in cells.values()]
    corners = [layout.headings.get(column, "") for column in layout.text_columns]
    corners += [text for cells in layout.above[:1] for c, text in cells.items() if c < first]
    return Captions(
        _title(titles),
        " ".join(prose),
        any(_SHARES.search(text) for text in [*prose, *over, *corners]),
        _orientation(grid, layout, corners, prose),
        any(axis_words(text) == ("response",) for text in corners),
    )


def _title(lines: list[str]) -> str:
    """A name from the lines above a table, nearest first. A long caption gives just its number."""
    if not lines:
        return ""
    title = lines[0]
    number = next(filter(None, map(_NUMBERED.match, lines)), None)
    # The last line of a caption starts or ends as no title does.
    is_continued = not _NUMBERED.match(title) and (title[0].islower() or title.endswith("."))
    if number and (is_continued or len(title) > _LONGEST_TITLE):
        return f"{number[1].capitalize()} {number[2]}"
    if len(title) <= _LONGEST_TITLE:
        return title
    sentence = title.partition(". ")[0]
    return shorten(sentence if len(sentence) > 10 else title, _LONGEST_TITLE, placeholder="…")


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
    caption = " ".join(prose)
    for match in (match for pattern in _LINES_ARE for match in pattern.finditer(caption)):
        if match["word"] in STIMULUS:
            return match["line"].lower() == "column"
    if said := _RESPONSE_LINES.search(caption):
        return said[1].lower() == "row"
    sides = tuple(side for text in corners for side in axis_words(text))
    if "stimulus" not in sides:
        return None
    # Of two titles in the corner, the one beside the labels names the rows.
    return "response" in sides and axis_words(corners[len(layout.side_columns)]) == ("response",)


def _unmarked(title: str) -> str:
    """`Response` from `Response (%)`."""
    return re.sub(r"\s*\(.*\)$", "", title[:80])

"""HTML tables, as browsers, Word and Excel put them on the clipboard."""

from html.parser import HTMLParser
from typing import override

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.text import clean_text

_PARAGRAPHS = frozenset({"p", "div", "caption", "h1", "h2", "h3", "h4", "h5", "h6", "table"})
_HIDDEN = frozenset({"style", "script", "title", "xml"})
_RAISED = dict(zip("hwjnlɣʕ", "ʰʷʲⁿˡˠˤ", strict=True))


def html_sheets(html: str) -> list[Sheet]:
    """All tables on one sheet, each under its caption; none if there is no table."""
    parser = _Tables()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError as error:  # How the parser refuses a broken declaration.
        raise MisheardError("The web page is damaged.") from error
    parser.end_cell()
    return [Sheet.of(parser.grid)] if parser.grid else []


def raised(base: str, superscript: str) -> str:
    """A superscript is a footnote mark after a number, and a diacritic after a letter: tʰ."""
    if base.rstrip()[-1:].isdigit() or base.rstrip().endswith("%"):
        return "*"
    return _RAISED.get(superscript, superscript)


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid = []
        self._text = ""
        self._caption = ""
        self._in_cell = self._in_superscript = self._hidden = False
        self._width = 1
        # For each column, the last row that a cell from above covers.
        self._covered: dict[int, int] = {}

    @override
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in _HIDDEN or (self._hidden and ":" in tag)
        self._in_superscript |= tag == "sup"
        if tag == "tr":
            self.end_cell()
            self.grid += [[self._caption], []] if self._caption else [[]]
            self._caption = ""
        elif tag in ("td", "th"):
            self.end_cell()
            self._start_cell(dict(attrs))
        elif tag == "br" or tag in _PARAGRAPHS:
            self._end_paragraph()

    @override
    def handle_endtag(self, tag: str) -> None:
        self._hidden &= tag not in _HIDDEN
        self._in_superscript &= tag != "sup"
        if tag in ("td", "th", "tr", "table"):
            self.end_cell()
        if tag == "table":
            self._covered.clear()
            self.grid += [[]] if self.grid else []
        elif tag in _PARAGRAPHS:
            self._end_paragraph()

    @override
    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._text += raised(self._text[-9:], data) if self._in_superscript else data

    def end_cell(self) -> None:
        if self._in_cell:
            self.grid[-1] += [clean_text(self._text), *[""] * (self._width - 1)]
        self._in_cell, self._text = False, ""

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        self.grid = self.grid or [[]]
        row, index = self.grid[-1], len(self.grid) - 1
        while self._covered.get(len(row), -1) >= index:
            row.append("")
        self._in_cell, self._width = True, _span(attributes.get("colspan"))
        limits.CELLS.check((len(row) + self._width) * len(self.grid))
        if (height := _span(attributes.get("rowspan"))) > 1:
            columns = range(len(row), len(row) + self._width)
            self._covered |= dict.fromkeys(columns, index + height - 1)

    def _end_paragraph(self) -> None:
        if self._in_cell:
            self._text += " "
        else:
            self._caption, self._text = clean_text(self._text) or self._caption, ""


def _span(text: str | None) -> int:
    return max(int(text), 1) if text and text.isdecimal() and len(text) < 5 else 1

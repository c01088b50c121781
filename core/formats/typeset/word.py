"""Word documents, with real tables, numbered captions and styles that a journal's can replace."""

import io
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from html import escape

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from misheard.core import progress
from misheard.core.formats.typeset.fitting import PAGE_POINTS, Part, fitted
from misheard.core.formats.typeset.layout import Block, Heading, Paragraph, Picture, Printed
from misheard.core.text import plain, runs

# Journals ask for it, and on Windows and macOS it has the whole IPA.
_FONT = "Times New Roman"
# Name: type size, space before and space after, in points.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (18, 0, 12),
    "Heading 1": (13, 18, 6),
    "Caption": (10, 12, 4),
    "Table Text": (10, 0.5, 1),
    "Table Note": (9, 3, 0),
    "Bibliography": (10, 0, 3),
}
# In eighths of a point.
_HEAVY_RULE, _LIGHT_RULE = 8, 4
_TWIPS_A_POINT = 20
# In ems, with room for tie bars and stacked diacritics.
_LINE_HEIGHT = 1.35
# A table with more rows than this may break across pages.
_ROWS_KEPT_TOGETHER = 35
_TALLEST_PICTURE = Mm(215)


def encode(blocks: Sequence[Block]) -> bytes:
    document = _blank_document()
    numbers: Counter[str] = Counter()
    # python-docx searches the whole body for its end at each addition, so we add before this.
    end = document.add_paragraph()

    def add(xml: str) -> None:
        for element in list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")):
            # lxml moves a tree in time quadratic in its size, so a table goes over row by row.
            end._p.addprevious(shell := end._p.makeelement(element.tag))
            shell.extend(list(element))

    for block in progress.tracked(blocks):
        match block:
            case Heading(text, level):
                add(_paragraph(_runs(text), f"Heading{level}" if level else "Title"))
                if not level:
                    document.core_properties.title = plain(text)[:255]
            case Paragraph(text, hanging):
                add(_paragraph(_runs(text), "Bibliography" if hanging else "Normal"))
            case Printed():
                numbers["Table"] += 1
                add("".join(_captioned(part, numbers["Table"]) for part in fitted(block)))
            case Picture():
                numbers["Figure"] += 1
                _add_picture(end.insert_paragraph_before(), block)
                add(_caption("Figure", numbers["Figure"], block.caption, "<w:keepLines/>"))
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank_document() -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    for name, (size, before, after) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style = document.styles[name]
        # The template's own look, such as blue headings in a theme font, would win over ours.
        for look in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
            look.getparent().remove(look)
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        style.font.bold = name in ("Title", "Heading 1")
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    number = f'<w:fldSimple {nsdecls("w")} w:instr=" PAGE ">{_runs("1")}</w:fldSimple>'
    page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    page.footer.paragraphs[0]._p.append(parse_xml(number))
    references = document.styles["Bibliography"].paragraph_format
    references.left_indent, references.first_line_indent = Mm(7), Mm(-7)
    return document


def _add_picture(paragraph: WordParagraph, picture: Picture) -> None:
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_before = Pt(12)
    width = min(Mm(picture.width_mm), Pt(PAGE_POINTS))
    shape = paragraph.add_run().add_picture(io.BytesIO(picture.png), width=width)
    if shape.height > _TALLEST_PICTURE:
        shape.width = Mm(shape.width.mm * _TALLEST_PICTURE / shape.height)
        shape.height = _TALLEST_PICTURE


def _captioned(part: Part, number: int) -> str:
    if part.continued:
        caption = _paragraph(_runs(f"Table {number} (continued)."), "Caption", "<w:keepNext/>")
    else:
        caption = _caption("Table", number, part.table.title, "<w:keepNext/>")
    # Each note keeps to the next, so that none strays from its table to another page.
    notes = (
        _paragraph(
            _runs(note),
            "TableNote",
            "<w:keepNext/>" * (place < len(part.table.notes)) + "<w:keepLines/>",
        )
        for place, note in enumerate(part.table.notes, start=1)
    )
    return caption + _table(part) + "".join(notes)


def _caption(kind: str, number: int, title: str, settings: str = "") -> str:
    """The number is a field, so that Word renumbers it and can refer to it."""
    bold = "<w:b/>"
    field = (
        f'<w:fldSimple w:instr=" SEQ {kind} \\* ARABIC ">{_runs(str(number), bold)}</w:fldSimple>'
    )
    content = _runs(f"{kind} ", bold) + field + _runs(". ", bold) + _runs(title)
    return _paragraph(content, "Caption", settings)


def _table(part: Part) -> str:
    """As XML, because python-docx takes time quadratic in the cells."""
    table, em = part.table, part.points * _TWIPS_A_POINT
    margin = f'w:w="{round(part.gutter / 2 * em)}" w:type="dxa"'
    widths = [round((width + part.gutter) * em) for width in part.widths]
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders>{_rule('top', _HEAVY_RULE)}{_rule('bottom', _HEAVY_RULE)}</w:tblBorders>"
        '<w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar></w:tblPr><w:tblGrid>"
        + "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        + f"</w:tblGrid>{_header_rows(table, part.points)}{_body_rows(table, part.points)}</w:tbl>"
    )


def _header_rows(table: Printed, points: int) -> str:
    ruled = f'<w:tcBorders>{_rule("bottom", _LIGHT_RULE)}</w:tcBorders><w:vAlign w:val="bottom"/>'
    rows = [
        "".join(
            _cell(text, points, "right" if numeric else "left", ruled)
            for text, numeric in zip(table.header, table.numeric, strict=True)
        )
    ]
    if table.spanned:
        blank = _cell("", points, "left")
        spanner = _cell(
            table.spanner, points, "center", f'<w:gridSpan w:val="{table.spanned}"/>{ruled}'
        )
        rows.insert(0, blank + spanner + blank * (len(table.header) - table.spanned - 1))
    return "".join(
        f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{row}</w:tr>" for row in rows
    )


def _body_rows(table: Printed, points: int) -> str:
    last = len(table.rows) - 1
    sides = ["right" if numeric else "left" for numeric in table.numeric]
    above_totals = f"<w:tcBorders>{_rule('top', _LIGHT_RULE)}</w:tcBorders>"
    rows = []
    for row, texts in enumerate(table.rows):
        settings = above_totals if table.has_totals and row == last else ""
        keep = bool(table.notes) if row == last else last < _ROWS_KEPT_TOGETHER
        cells = (
            _cell(text, points, sides[column], settings, (row, column) in table.bold, keep)
            for column, text in enumerate(texts)
        )
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(cells)}</w:tr>")
    return "".join(rows)


@lru_cache(maxsize=4096)
def _cell(
    text: str, points: int, side: str, settings: str = "", bold: bool = False, keep: bool = True
) -> str:
    size = f'<w:sz w:val="{2 * points}"/>'
    # An exact height keeps rows even where a letter comes from another font.
    height = (
        f'<w:spacing w:line="{round(_LINE_HEIGHT * points * _TWIPS_A_POINT)}" w:lineRule="exact"/>'
    )
    layout = f'{"<w:keepNext/>" * keep}{height}<w:jc w:val="{side}"/>'
    paragraph = _paragraph(_runs(text, "<w:b/>" * bold + size), "TableText", layout)
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph}</w:tc>"


def _rule(side: str, weight: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{weight}" w:space="0" w:color="000000"/>'


def _paragraph(content: str, style: str, settings: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{settings}</w:pPr>{content}</w:p>'


def _runs(text: str, look: str = "") -> str:
    lowered = '<w:vertAlign w:val="subscript"/>'
    return "".join(
        f"<w:r><w:rPr>{look}{lowered * is_subscript}</w:rPr>"
        f'<w:t xml:space="preserve">{escape(run)}</w:t></w:r>'
        for run, is_subscript in runs(text)
    )

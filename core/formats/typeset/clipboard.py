"""A table for the clipboard: HTML for Word and Excel, and tab-separated text for all else."""

from collections.abc import Sequence

from misheard.core.formats.tidy import guarded
from misheard.core.formats.typeset.layout import Printed
from misheard.core.text import html, plain

_RULE = "1px solid black"
# How Excel and LibreOffice are told that a cell is text, whatever it looks like.
_EXCEL_TEXT = "mso-number-format:'\\@'"
_LIBREOFFICE_TEXT = ' sdnum="1033;0;@"'


def as_text(table: Printed) -> str:
    lines = [[guarded(plain(cell)) for cell in table.header]]
    lines += [
        [
            # Programs read only the hyphen as a minus.
            cell.replace("−", "-") if numeric else guarded(plain(cell))
            for cell, numeric in zip(row, table.numeric, strict=True)
        ]
        for row in table.rows
    ]
    return "".join("\t".join(line) + "\n" for line in lines)


def as_html(table: Printed) -> str:
    """Ruled as in a journal. Styles are on each cell, since pasting drops style sheets."""
    lines = []
    if table.spanned:
        top = f"border-top:{_RULE}"
        lines.append(
            f'<tr><td style="{top}"></td><td colspan="{table.spanned}" align="center" '
            f'style="{top}">{html(table.spanner)}</td>'
            + f'<td style="{top}"></td>' * (len(table.header) - table.spanned - 1)
            + "</tr>"
        )
    lines.append(_row(table, None, ["bottom"] if table.spanned else ["top", "bottom"]))
    last = len(table.rows) - 1
    closing = ["top", "bottom"] if table.has_totals else ["bottom"]
    lines += [_row(table, row, closing if row == last else []) for row in range(last + 1)]
    across = f'colspan="{len(table.header)}" style="font-size:smaller;{_EXCEL_TEXT}"'
    lines += [f"<tr><td {across}{_LIBREOFFICE_TEXT}>{html(note)}</td></tr>" for note in table.notes]
    return (
        '<html><head><meta charset="utf-8"></head><body>'
        f'<table style="border-collapse:collapse">{"".join(lines)}</table></body></html>'
    )


def _row(table: Printed, row: int | None, ruled: Sequence[str]) -> str:
    """One row of the body, or the header for None."""
    cells = []
    for column, text in enumerate(table.header if row is None else table.rows[row]):
        styles = ["padding:1pt 4pt", *(f"border-{side}:{_RULE}" for side in ruled)]
        attributes = f'align="{"right" if table.numeric[column] else "left"}"'
        if row is not None and table.numeric[column]:
            content = html(text.replace("−", "-"))
        else:
            content = html(text)
            styles.append(_EXCEL_TEXT)
            attributes += _LIBREOFFICE_TEXT
        if (row, column) in table.bold:
            content = f"<b>{content}</b>"
        cells.append(f'<td {attributes} style="{";".join(styles)}">{content}</td>')
    return f"<tr>{''.join(cells)}</tr>"

"""LaTeX documents with booktabs tables, for pdfLaTeX, XeLaTeX and LuaLaTeX alike."""

from collections.abc import Iterable, Sequence

from misheard.core import progress
from misheard.core.formats.typeset.fitting import Part, fitted, text_width
from misheard.core.formats.typeset.latex_text import latex_text
from misheard.core.formats.typeset.layout import Block, Heading, Paragraph, Printed

_OPENING = r"""% Written by Misheard. Compiles with pdfLaTeX, XeLaTeX or LuaLaTeX.
\documentclass[a4paper]{article}
\usepackage[margin=24mm]{geometry}

% ---- To use a table in your own paper, copy it and the lines from here ...
\usepackage{array,booktabs,iftex,longtable}
\usepackage[T1]{fontenc}
\usepackage[safe,tone]{tipa}
% \ipa{letter}{the same for tipa}, and \foreign{letter}{its number}{shown if no font has it}.
\newcommand\ipa[2]{#2}
\newcommand\foreign[3]{[#3]}
\iftutex
  \usepackage{fontspec}
  \newcommand\ipafont[1]{\IfFontExistsTF{#1}{\setmainfont{#1}\renewcommand\ipa[2]{##1}}}
  \ipafont{Charis SIL}{\ipafont{Charis}{\ipafont{Doulos SIL}{\ipafont{Times New Roman}{}}}}
  \newcommand\otherfont[1]{\IfFontExistsTF{#1}{\newfontfamily\other{#1}}}
  \otherfont{Noto Serif CJK SC}{\otherfont{SimSun}{\otherfont{Songti SC}{\let\other\relax}}}
  \renewcommand\foreign[3]{\iffontchar\font#2 #1\else{\other\iffontchar\font#2 #1\else[#3]\fi}\fi}
\fi
% ---- ... to here.

\ifpdftex\usepackage{lmodern}\fi
\usepackage{float}\floatplacement{table}{H}
\setlength\belowcaptionskip{6pt}
\begin{document}
"""
_CLOSING = "\\end{document}\n"
_SIZES = {10: r"\normalsize", 9: r"\small", 8: r"\footnotesize"}
# A table with more lines than this runs over several pages.
_LINES_A_PAGE = 45
_NARROWEST_NOTES = 220


def encode(blocks: Sequence[Block]) -> bytes:
    """Pictures are left out: a paper includes them as files of their own."""
    pieces = []
    for block in progress.tracked(blocks):
        match block:
            case Heading(text, 0):
                pieces.append(f"\\begin{{center}}\\Large {latex_text(text)}\\end{{center}}")
            case Heading(text):
                pieces.append(f"\\section*{{{latex_text(text)}}}")
            case Paragraph(text, hanging):
                pieces.append(r"\noindent\hangindent=2em " * hanging + latex_text(text))
            case Printed():
                pieces += map(_table, fitted(block))
    return "\n\n".join([_OPENING.rstrip(), *pieces, _CLOSING]).encode()


def _table(part: Part) -> str:
    table = part.table
    setup = f"{_SIZES[part.points]}\\setlength\\tabcolsep{{{part.gutter / 2 * part.points:.1f}pt}}"
    # The short caption keeps our commands out of the list of tables, where they would break.
    caption = f"\\caption[]{{{'(continued)' if part.continued else latex_text(table.title)}}}"
    renumber = [r"\addtocounter{table}{-1}"] if part.continued else []
    columns = "".join(_column(part, column) for column in range(len(table.header)))
    notes = [f"{latex_text(note)}\\par" for note in table.notes]
    if _line_count(part) > _LINES_A_PAGE:
        head = _head(table)
        lines = [
            *(r"\begingroup" + setup, *renumber, f"\\begin{{longtable}}{{{columns}}}"),
            *(caption + r"\\", *head, r"\endfirsthead", *head, r"\endhead"),
            *(r"\bottomrule", r"\endfoot", *_body(table), r"\end{longtable}"),
            *(r"\footnotesize\setlength\parindent{0pt}", *notes, r"\endgroup"),
        ]
    else:
        lines = [
            *(r"\begin{table}", r"\centering" + setup, *renumber, caption),
            *(f"\\begin{{tabular}}{{{columns}}}", *_head(table), *_body(table)),
            *(r"\bottomrule", r"\end{tabular}", *_beneath(part, notes), r"\end{table}"),
        ]
    return "\n".join(lines)


def _beneath(part: Part, notes: Sequence[str]) -> list[str]:
    """The notes in a box about as wide as the table, unless that would make a ribbon of them."""
    width = sum(width + part.gutter for width in part.widths) * part.points
    box = f"\\begin{{minipage}}{{{max(0.92 * width, _NARROWEST_NOTES):.0f}pt}}"
    opening = r"\par\smallskip" + box + r"\footnotesize\raggedright"
    return [opening, *notes, r"\end{minipage}"] if notes else []


def _column(part: Part, column: int) -> str:
    """`l` or `r`, or a paragraph of fixed width where the text has to wrap."""
    table, width = part.table, part.widths[column]
    numeric = table.numeric[column]
    if all(text_width(row[column]) <= width + 1e-6 for row in (table.header, *table.rows)):
        return "r" if numeric else "l"
    ragged = r"\raggedleft" if numeric else r"\raggedright"
    return f">{{{ragged}\\arraybackslash}}p{{{width * part.points:.0f}pt}}"


def _line_count(part: Part) -> float:
    return sum(
        max(
            text_width(text) // (width + 1e-6) + 1
            for text, width in zip(row, part.widths, strict=True)
        )
        for row in part.table.rows
    )


def _head(table: Printed) -> list[str]:
    lines = [r"\toprule"]
    if table.spanned:
        spanner = f"\\multicolumn{{{table.spanned}}}{{c}}{{{latex_text(table.spanner)}}}"
        lines += [_row(["", spanner]), f"\\cmidrule(lr){{2-{table.spanned + 1}}}"]
    return [*lines, _row(map(latex_text, table.header)), r"\midrule"]


def _body(table: Printed) -> list[str]:
    lines = [
        _row(
            f"\\textbf{{{source}}}" if (row, column) in table.bold else source
            for column, source in enumerate(map(latex_text, texts))
        )
        for row, texts in enumerate(table.rows)
    ]
    if table.has_totals:
        lines.insert(-1, r"\midrule")
    return lines


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"

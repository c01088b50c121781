"""The tables in LaTeX source: a whole document, a `tabular`, or just its rows."""

import re

from misheard.core import limits
from misheard.core.formats.sheet import Grid, Sheet
from misheard.core.formats.web_page import raised
from misheard.core.text import clean_text

# A group in braces, with up to three more levels inside it.
_INSIDE = r"[^{}]*+"
for _ in range(3):
    _INSIDE = rf"(?:[^{{}}]++|\{{{_INSIDE}\}})*+"
_GROUP = rf"\s*\{{{_INSIDE}\}}"
_CAPTURED = rf"\s*\{{({_INSIDE})\}}"
_OPTION = r"(?:\[[^\]\n]{0,80}\])?"

_BEGIN = re.compile(
    rf"\\begin\{{(?:(?:tabular[x*y])\}}{_GROUP}|(?:tabular|longtable|array|tblr)\}}){_OPTION}{_GROUP}"
)
_END = re.compile(r"\\end\{(?:tabular|longtable|array|tblr)")
_CAPTION = re.compile(rf"\\caption\*?{_OPTION}{_CAPTURED}")
_ROW_END = re.compile(r"\\\\\*?(?:\[-?[\d.]+ ?[a-z]{2}\])?|\\tabularnewline")
_SPAN = re.compile(r"\\multicolumn\s*\{(\d{1,4})\}")
# Commands that go together with their arguments, or with those before the text.
_LAYOUT = re.compile(
    rf"\\(?:multicolumn|multirow\*?{_OPTION}){_GROUP}(?:{_GROUP}|\*)"
    rf"|\\(?:c?midrule(?:\([lr]*\))?(?=\{{\d)|cline|hhline|cellcolor|rowcolor|textcolor|color|label"
    rf"|rotatebox|[hv]space\*?|[hv]?phantom|footnote|tnote|caption\*?|begin|end){_OPTION}{_GROUP}"
    rf"|\\(?:(?:top|mid|bottom)rule|addlinespace|footnotemark){_OPTION}"
)
_STYLES = re.compile(
    r"\\(?:text(?:bf|it|rm|sf|tt|sc|sl|normal|up)?|math(?:bf|it|rm|sf)|emph|underline|bm|boldsymbol"
    r"|[bir][ftm](?:series|shape)?|hline|centering|small|footnotesize|scriptsize|[mf]box|makecell"
    r"|num|ipa|ipafont|relax|quad|qquad|end(?:first)?head|end(?:last)?foot)(?![a-zA-Z])|\\[,;! ]"
)
# Escaped characters are set aside in a private-use block while the markup is taken out.
_ASIDE = 0xF0000
_RESTORED = {_ASIDE + code: code for code in range(128)}
_ESCAPES = {"textbackslash": "\\", "backslash": "\\", "textasciitilde": "~", "textasciicircum": "^"}
# fmt: off
_SYMBOLS = {
    "textless": "<", "textgreater": ">", "textbar": "|", "textquotedbl": '"', "cdot": "·",
    "Sigma": "Σ", "sum": "Σ", "rightarrow": "→", "downarrow": "↓", "dag": "†", "dagger": "†",
    "textendash": "–", "textemdash": "—", "theta": "θ", "beta": "β", "chi": "χ", "pm": "±",
    "ae": "æ", "oe": "œ", "o": "ø", "aa": "å", "dh": "ð", "ng": "ŋ", "texttheta": "θ",
    "textschwa": "ə", "textepsilon": "ɛ", "textopeno": "ɔ", "textturnv": "ʌ", "textsci": "ɪ",
    "textupsilon": "ʊ", "textscripta": "ɑ", "textturnscripta": "ɒ", "textturna": "ɐ",
    "textrevepsilon": "ɜ", "textrhookrevepsilon": "ɝ", "textrhookschwa": "ɚ", "textscy": "ʏ",
    "textesh": "ʃ", "textyogh": "ʒ", "textteshlig": "ʧ", "textdyoghlig": "ʤ", "textbari": "ɨ",
    "textglotstop": "ʔ", "textturnr": "ɹ", "textfishhookr": "ɾ", "textgamma": "ɣ",
    "textscriptg": "ɡ", "textlengthmark": "ː", "textbaru": "ʉ", "textturnm": "ɯ",
}
# fmt: on
# The shortcut characters of the tipa package (Fukui 2004, TIPA manual, section 3.2.1).
_TIPA = str.maketrans(
    ':;"0123456789@ABCDEFGHIJKLMNOPQRSTUVWXYZ', "ːˑˈʉɨʌɜɥɐɒɤɵɘəɑβɕðɛɸɣɦɪʝʁʎɱŋɔʔʕɾʃθʊʋɯχʏʒ"
)
_ACCENTS = {"~": "\u0303", '"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302"}


def latex_sheets(source: str) -> list[Sheet]:
    source = re.sub(r"\\\\|\\([&%$#_{}])", lambda m: _aside(m[1]) if m[1] else m[0], source)
    source = re.sub(r"%.*", "", source)
    grid: Grid = []
    # A caption may stand above or below its table, but is in the same float.
    for part in re.split(r"\\begin\{(?:sub|sideways)?table\*?\}", source):
        for body in _BEGIN.split(part)[1:] if _BEGIN.search(source) else [part]:
            rows = _END.split(body)[0]
            caption = _CAPTION.search(rows) or _CAPTION.search(part)
            grid += [[_plain(caption[1])]] if caption else []
            # A longtable gives its header again, for the later pages.
            for line in _ROW_END.split(
                re.sub(r"(?s)\\endfirsthead.*?\\endhead", "", rows, count=1)
            ):
                grid.append(_cells(line))
                limits.CELLS.check(len(grid) * len(grid[-1]))
            grid.append([])
    return [Sheet.of(grid)]


def _cells(line: str) -> list[str]:
    cells = []
    for cell in line.split("&"):
        span = _SPAN.search(cell)
        cells += [_plain(cell), *[""] * (int(span[1]) - 1 if span else 0)]
    return cells


def _plain(cell: str) -> str:
    """The text of a cell. A command that is not known stays, so that nothing is lost unseen."""
    if "\\" not in cell and cell.strip().isalnum():
        return cell
    # Misheard's own tables spell a symbol twice: in Unicode, and for pdfLaTeX.
    text = re.sub(rf"\\ipa{_CAPTURED}\{{{_INSIDE}\}}", r"\1", cell)
    text = _STYLES.sub("", _LAYOUT.sub("", text))
    text = re.sub(rf"\\(?:diagbox|backslashbox){_OPTION}{_CAPTURED}{_CAPTURED}", r"\1 / \2", text)
    text = re.sub(rf"\\textipa{_CAPTURED}", lambda match: _from_tipa(match[1]), text)
    text = re.sub(r"\\([~\"'`^])\{?(\w)\}?", lambda m: m[2] + _ACCENTS[m[1]], text)
    text = re.sub(
        rf"(?:\$?\^|\\textsuperscript|\\super)(?:{_CAPTURED}|\s*(\w|\*))",
        lambda m: raised(m.string[: m.start()].rstrip("}$"), m[1] or m[2] or ""),
        text,
    )
    text = re.sub(r"\\([a-zA-Z]+) ?", _symbol, text)
    text = re.sub(r"[{}$]", "", text).replace("~", " ").replace("---", "—").replace("--", "–")
    return clean_text(text.translate(_RESTORED))


def _from_tipa(text: str) -> str:
    return re.sub(r"(\\[a-zA-Z]+)|[^\\]", lambda m: m[1] or m[0].translate(_TIPA), text)


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    return _aside(_ESCAPES[name]) if name in _ESCAPES else _SYMBOLS.get(name, command[0])


def _aside(character: str) -> str:
    return chr(_ASIDE + ord(character))

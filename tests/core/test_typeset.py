"""Tables in Word, LaTeX and the clipboard, as other programs read them."""

import subprocess
import unicodedata

import docx
import lxml.html
import numpy as np
import pytest
from hypothesis import given, settings

from export_support import hostile_matrices, hostile_matrix, libreoffice, needs, pdf_text
from misheard.core import ConfusionMatrix, breakdown
from misheard.core.formats.typeset import clipboard
from misheard.core.formats.typeset.fitting import PAGE_POINTS, fitted
from misheard.core.formats.typeset.layout import printed
from misheard.core.formats.writing import write_tables
from misheard.core.matrix import Mark
from misheard.core.results import Column, ResultTable
from misheard.core.text import plain
from support import HOSTILE_LABELS, published

IPA_CHART = [
    "p",
    "b",
    "t",
    "d",
    "ʈ",
    "ɖ",
    "c",
    "ɟ",
    "k",
    "ɡ",
    "q",
    "ɢ",
    "ʔ",
    "m",
    "ɱ",
    "n",
    "ɳ",
    "ɲ",
    "ŋ",
    "ɴ",
    "ʙ",
    "r",
    "ʀ",
    "ɾ",
    "ɽ",
    "ɸ",
    "β",
    "f",
    "v",
    "θ",
    "ð",
    "s",
    "z",
    "ʃ",
    "ʒ",
    "ʂ",
    "ʐ",
    "ç",
    "ʝ",
    "x",
    "ɣ",
    "χ",
    "ʁ",
    "ħ",
    "ʕ",
    "h",
    "ɦ",
    "ɬ",
    "ɮ",
    "ʋ",
    "ɹ",
    "ɻ",
    "j",
    "ɰ",
    "l",
    "ɭ",
    "ʎ",
    "ʟ",
    "ʘ",
    "ǀ",
    "ǃ",
    "ǂ",
    "ǁ",
    "ɓ",
    "ɗ",
    "ʄ",
    "ɠ",
    "ʛ",
    "ʍ",
    "w",
    "ɥ",
    "ʜ",
    "ʢ",
    "ʡ",
    "ɕ",
    "ʑ",
    "ɺ",
    "ɧ",
    "ɫ",
    "i",
    "y",
    "ɨ",
    "ʉ",
    "ɯ",
    "u",
    "ɪ",
    "ʏ",
    "ʊ",
    "e",
    "ø",
    "ɘ",
    "ɵ",
    "ɤ",
    "o",
    "ə",
    "ɛ",
    "œ",
    "ɜ",
    "ɞ",
    "ʌ",
    "ɔ",
    "æ",
    "ɐ",
    "a",
    "ɶ",
    "ɑ",
    "ɒ",
    "ɚ",
    "ɝ",
    "n̥",
    "s̬",
    "tʰ",
    "ɔ̹",
    "ɔ̜",
    "u̟",
    "e̠",
    "ë",
    "e̽",
    "n̩",
    "e̯",
    "b̤",
    "b̰",
    "t̼",
    "tʷ",
    "tʲ",
    "tˠ",
    "tˤ",
    "e̝",
    "e̞",
    "e̘",
    "e̙",
    "t̪",
    "t̺",
    "t̻",
    "ẽ",
    "dⁿ",
    "dˡ",
    "d̚",
    "kʼ",
    "ˈa",
    "ˌa",
    "aˑ",
    "ă",
    "a˥",
    "a˩",
    "é",
    "è",
    "ē",
    "ȅ",
    "ě",
    "ê",
    "k͡p",
    "t͜s",
    "ã̰ː ĩ́ a˨˩˦",
]


def square(size, labels=()):
    counts = np.arange(size * size).reshape(size, size) % 997
    return ConfusionMatrix(counts, labels, labels, name="Big")


def compiled(path, engine):
    """The text of the PDF. Nothing may be missing from a font or stick out of the page."""
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=600, check=False)
    log = path.with_suffix(".log").read_text(errors="replace")
    assert run.returncode == 0, log[-2000:]
    assert not any(fault in log for fault in ("Missing character", "Overfull", "Float too large"))
    return unicodedata.normalize("NFC", pdf_text(path.with_suffix(".pdf")))


def test_a_matrix_has_totals_bold_correct_cells_and_measures_beneath():
    table = printed(published("huang-1991-isolated"))
    # van Son (1994), Table 2.
    assert table.rows[0] == ["i", "706", "100", "33", "3", "18", "860"]
    assert table.rows[-1] == ["Total", "772", "1028", "930", "910", "905", "4545"]
    assert table.bold == {(row, row + 1) for row in range(5)}
    assert "ε = 29.1%; d_s = 2.43" in plain(table.notes[0]).replace("\xa0", " ")


def test_shares_line_up_and_odd_cells_are_explained():
    matrix = ConfusionMatrix([[87.5, 12.5, 0], [np.nan, 100, 0]], "pt", "ptk", holds="shares")
    table = printed(matrix.with_mark(Mark.NOT_OFFERED, np.array([[0, 0, 1], [0, 0, 0]], bool)))
    assert table.rows[:2] == [["p", "87.5", "12.5", "", "100.0"], ["t", "?", "100.0", "0.0", "?"]]
    assert all(word in table.notes[-1] for word in ("percentages", "blank", "unknown"))


@pytest.mark.parametrize("size", [2, 16, 25, 70])
def test_every_column_fits_the_page_once_in_readable_type(size):
    table = printed(square(size))
    parts = fitted(table)
    assert [title for part in parts for title in part.table.header[1:]] == table.header[1:]
    assert sum(len(part.table.bold) for part in parts) == size
    assert (len(parts) == 1) == (size <= 16)
    for part in parts:
        assert part.points >= 8
        assert sum(width + part.gutter for width in part.widths) * part.points <= PAGE_POINTS + 1e-6


@settings(max_examples=15)
@given(hostile_matrices())
def test_word_holds_any_labels_in_a_real_table(tmp_path_factory, matrix):
    path = tmp_path_factory.mktemp("word") / "table.docx"
    write_tables([matrix], path)
    tables = docx.Document(path).tables
    header = [cell.text for table in tables for cell in table.rows[1].cells[1:]]
    assert tuple(header[:-1]) == matrix.responses
    assert tuple(row.cells[0].text for row in tables[0].rows[2:-1]) == matrix.stimuli


def test_word_has_bold_correct_cells_and_real_subscripts(tmp_path):
    write_tables([published("huang-1991-isolated")], tmp_path / "table.docx")
    document = docx.Document(tmp_path / "table.docx")
    cells = document.tables[0].rows[2].cells
    assert [bool(cell.paragraphs[0].runs[0].bold) for cell in cells[:3]] == [False, True, False]
    runs = [run for paragraph in document.paragraphs for run in paragraph.runs]
    assert [run.text for run in runs if run.font.subscript] == ["s", "r"]


@needs("soffice")
def test_libreoffice_reads_the_word_table(tmp_path):
    write_tables([hostile_matrix()], tmp_path / "table.docx")
    text = libreoffice(tmp_path / "table.docx", "txt:Text (encoded):UTF8").read_text("utf-8-sig")
    assert text.startswith(f"Table 1. {hostile_matrix().name}")
    assert set(HOSTILE_LABELS) <= set(text.split())


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param(name, marks=needs(name, "pdftotext"))
        for name in ("pdflatex", "xelatex", "lualatex")
    ],
)
def test_latex_compiles_with_hostile_labels_and_the_whole_ipa_chart(tmp_path, engine):
    sounds = ConfusionMatrix(np.ones((len(IPA_CHART), 1)), IPA_CHART, ["a"])
    wordy = ResultTable("[Wordy]", [Column("a", "*"), Column("b", "[b]")], [["word " * 60] * 2] * 9)
    odd = square(8, ["--", "[x", "%", "$", "~", "^", "#", "\\input{x}"])
    tables = [hostile_matrix(), odd, sounds, wordy, square(30), breakdown(hostile_matrix())]
    write_tables(tables, tmp_path / "tables.tex")
    assert "\\foreign{" not in (tmp_path / "tables.tex").read_text("utf-8").split("{document}")[1]

    text = compiled(tmp_path / "tables.tex", engine)
    # pdfLaTeX builds IPA letters from pieces, as the others must where no IPA font is installed.
    has_ipa_font = (
        "Charis" in (tmp_path / "tables.log").read_text(errors="replace").split("tipa")[-1]
    )
    expected = [label for label in HOSTILE_LABELS if label.isascii() or has_ipa_font]
    assert {*expected, *odd.stimuli} <= set(text.split())
    assert hostile_matrix().name in text
    assert "(continued)" in text


@needs("xelatex", "pdftotext")
def test_latex_without_its_fonts_shows_ipa_and_names_what_it_cannot_set(tmp_path):
    path = tmp_path / "table.tex"
    write_tables([square(3, ["t͡ʃ", "ɛ̃", "中"])], path)
    path.write_text(
        path.read_text("utf-8").replace("IfFontExistsTF{#1}", "IfFontExistsTF{None}"), "utf-8"
    )
    assert "[U+4E2D]" in compiled(path, "xelatex")


@given(hostile_matrices())
def test_the_clipboard_holds_any_labels_as_text(matrix):
    rows = lxml.html.fromstring(clipboard.as_html(printed(matrix))).findall(".//tr")
    assert tuple(row[0].text_content() for row in rows[2:][: len(matrix.stimuli)]) == matrix.stimuli
    assert all("mso-number-format:'\\@'" in cell.get("style") for cell in rows[1])
    lines = [line.split("\t") for line in clipboard.as_text(printed(matrix)).splitlines()]
    assert {len(line) for line in lines} == {len(matrix.responses) + 2}
    assert not any(cell.startswith("=") and cell[1:] for line in lines for cell in line)


def test_copied_negative_numbers_are_numbers_to_a_spreadsheet():
    table = printed(ResultTable("", [Column("delta_s", "δ", "decimal3")], [[-0.25]]))
    assert clipboard.as_text(table) == "δ\n-0.250\n"
    assert ">-0.250<" in clipboard.as_html(table)

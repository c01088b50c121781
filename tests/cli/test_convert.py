import os
import shutil
import subprocess
import sys

import docx
import pytest

from export_support import libreoffice, needs, pdf_text
from misheard.core import read
from support import EXPECTED, PUBLISHED, run, run_json

HUANG = [PUBLISHED / f"huang-1991-{name}.csv" for name in ("isolated", "in-context")]


@pytest.mark.parametrize("ending", [".misheard", ".xlsx", ".csv", ".Confusion"])
def test_what_is_converted_measures_the_same(tmp_path, ending):
    assert run("convert", *HUANG, "-o", tmp_path / f"huang{ending}").exit_code == 0
    found = run_json("measure", tmp_path / f"huang{ending}", "--observed")["matrices"]
    for matrix, file in zip(found, HUANG, strict=True):
        exact = EXPECTED["matrices"][file.name]["exact"]
        assert {id: matrix["measures"][id] for id in exact} == pytest.approx(exact, abs=1e-9)


def test_the_seed_and_the_listeners_are_kept_in_the_study(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("who,stimulus,response\n" + "a,p,p\na,t,p\nb,p,p\nb,t,t\n" * 2)
    run("convert", log, "--unit", "who", "--seed", 9, "-o", tmp_path / "s.misheard")
    study = read(tmp_path / "s.misheard")
    assert (len(study), study.unit, study.seed) == (2, "who", 9)


def test_the_input_is_never_replaced(tmp_path):
    file = shutil.copy(HUANG[0], tmp_path)
    result = run("convert", file, "-o", file)
    assert result.exit_code == 1
    assert "being read" in result.stderr
    assert (tmp_path / HUANG[0].name).read_bytes() == HUANG[0].read_bytes()


def test_only_the_matrix_goes_to_latex(tmp_path):
    run("convert", HUANG[0], "--only", "matrices", "-o", tmp_path / "table.tex")
    source = (tmp_path / "table.tex").read_text("utf-8")
    assert source.count("\\toprule") == 1
    assert "i & \\textbf{706} & 100 & 33 & 3 & 18 & 860 \\\\" in source


@needs("pdflatex", "pdftotext")
def test_the_latex_report_compiles(tmp_path):
    run("convert", *HUANG, "-o", tmp_path / "huang.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "huang.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = pdf_text(tmp_path / "huang.pdf")
    assert all(words in text for words in ("Methods", "29.1%", "0.023", "References"))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Made by a process of its own that has no display."""
    path = tmp_path_factory.mktemp("report") / "Huang.docx"
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and not k.startswith("QT_")}
    program = [sys.executable, "-c", "from misheard.gui.main import main; main()"]
    subprocess.run([*program, "convert", *HUANG, "-o", path], env=bare, check=True)
    return path


def test_the_word_report_has_methods_tables_and_figures(report):
    document = docx.Document(report)
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    results = ["Measures", "Comparisons", "Features", "Figures"]
    assert headings == ["Methods", *results, "References", "Appendix"]
    assert [round(shape.width.mm) for shape in document.inline_shapes] == [160, 110, 160]
    cells = {cell.text for table in document.tables for row in table.rows for cell in row.cells}
    assert {"29.1%", "2.43", "0.023", "706"} <= cells


@needs("soffice", "pdftotext")
def test_libreoffice_reads_the_report(report):
    text = pdf_text(libreoffice(report, "pdf"))
    assert all(words in text for words in ("Table 5.", "Figure 3.", "van Son"))

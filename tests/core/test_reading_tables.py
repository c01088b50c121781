"""One small table, written in the many ways in which people save, print and paste it."""

import datetime
import itertools
import shutil
import subprocess

import docx
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.core import ConfusionMatrix, MisheardError, read
from misheard.core.formats.finding.blanks import placements_meeting
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.preview import Entry, preview
from misheard.core.formats.sources import pasted_source
from misheard.core.formats.writing import write
from misheard.core.study import Study
from support import DATA

COUNTS = [[50, 7, 0], [4, 41, 12], [0, 9, 33]]
ROWS = "p,50,7,0\nt,4,41,12\nk,0,9,33\n"
PLAIN = ",p,t,k\n" + ROWS


@pytest.fixture
def saved(tmp_path):
    def read_text(text, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read(tmp_path / "table.csv", **options)

    return read_text


def pasted(text, html="", **options):
    return preview([Entry(pasted_source(text, html))], ReadOptions.given(**options))


SAME_TABLE = {
    "R without a corner": '"p" "t" "k"\n"p" 50 7 0\n"t" 4 41 12\n"k" 0 9 33\n',
    "commas without a corner": "p,t,k\n" + ROWS,
    "R's row numbers": '"","stimulus","p","t","k"\n"1","p",50,7,0\n"2","t",4,41,12\n"3","k",0,9,33',
    "R's console": "        response\nstimulus  p  t  k\n       p 50  7  0\n       t  4 41 12\n"
    "       k  0  9 33\n",
    "caret": "          Reference\nPrediction  p  t  k\n p 50  4  0\n t  7 41  9\n k  0 12 33\n",
    "pandas": "response,p,t,k\nstimulus,,,\n" + ROWS,
    "margins": "stimulus,p,t,k,All\np,50,7,0,57\nt,4,41,12,57\nk,0,9,33,42\nAll,54,57,45,156",
    "only row labels": ROWS,
    "only column labels": "p,t,k\n50,7,0\n4,41,12\n0,9,33\n",
    "axis titles": "Stimulus,Response,,\n" + PLAIN,
    "title beside": ",,Response,,\n,,p,t,k\nStimulus,p,50,7,0\n,t,4,41,12\n,k,0,9,33\n",
    "corner says transposed": "heard\\sent,p,t,k\np,50,4,0\nt,7,41,9\nk,0,12,33\n",
    "arrows say transposed": "Response ↓ / Stimulus →,p,t,k\np,50,4,0\nt,7,41,9\nk,0,12,33\n",
    "merged titles": "Stimulus,Response,,,Total\n,p,t,k,\np,50,7,0,57\nt,4,41,12,57\nk,0,9,33,42",
    "a figure below": PLAIN + "Listeners,12\n",
    "a line after the totals": PLAIN + "Total,54,57,45\nrank,2,1,3\n",
    "title says transposed": "Rows are responses\n,p,t,k\np,50,4,0\nt,7,41,9\nk,0,12,33\n",
    "labels last": "p,t,k,stimulus\n50,7,0,p\n4,41,12,t\n0,9,33,k\n",
    "labels last, under no heading": "p,t,k,\n50,7,0,p\n4,41,12,t\n0,9,33,k\n",
    "beside a summary": PLAIN + "\n,errors made,time\nfirst,3,4.5\nsecond,2,1.5\n",
    "foreign score": ",p,t,k,goed\np,50,7,0,88\nt,4,41,12,72\nk,0,9,33,79\n",
    "n and %": ",p,,t,,k,\n,n,%,n,%,n,%\np,50,88,7,12,0,0\nt,4,7,41,72,12,21\nk,0,0,9,21,33,79\n",
    "lines of percentages": PLAIN.replace("\nt", "\n,88%,12%,0%\nt") + ",0%,21%,79%\n",
    "continued": PLAIN.replace("\nk", "\n(continued)\n,p,t,k\nk"),
    "a note with commas": PLAIN + "Source: Smith, 1999, p. 12\n",
    "blanks, the last ones dropped": ",p,t,k\np,50,7\nt,4,41,12\nk,,9,33\n",
    "a blank among zeros": PLAIN.replace("7,0", "7,"),
    "blank lines": PLAIN.replace("\n", "\n\n"),
    "offset": "\n\n" + "".join(f",,{line}\n" for line in PLAIN.splitlines()),
    "spacer columns": ",,p,t,k,,Total\np,,50,7,0,,57\nt,,4,41,12,,57\nk,,0,9,33,,42\n",
    "N first": ",N,p,t,k\np,57,50,7,0\nt,57,4,41,12\nk,42,0,9,33\n",
    "sigma": ",p,t,k,Σ\np,50,7,0,57\nt,4,41,12,57\nk,0,9,33,42\nΣ,54,57,45,156\n",
    "foreign totals": ",p,t,k,yht.\np,50,7,0,57\nt,4,41,12,57\nk,0,9,33,42\nyht.,54,57,45,156\n",
    "scores": ",p,t,k,n,% correct\np,50,7,0,57,87.7%\nt,4,41,12,57,71.9%\nk,0,9,33,42,78.6%\n",
    "unknown score": ",p,t,k,rating\np,50,7,0,4.5\nt,4,41,12,3.2\nk,0,9,33,2.7\n",
    "key words": ",word,p,t,k\np,pin,50,7,0\nt,tin,4,41,12\nk,kin,0,9,33\n",
    "comments": ",p,t,k,remark\np,50,7,0,\nt,4,41,12,check this\nk,0,9,33,\n",
    "groups": ",p,t,k\nFront\np,50,7,0\nt,4,41,12\nBack\nk,0,9,33\n",
    "footnotes": ",p,t,k\np,50*,7,0\nt,4,41†,12\nk,0,9,(33)\n* p < .05\n",
    "two numbers": "\tp\tt\tk\np\t50 (88%)\t7 (12%)\t–\nt\t7% (4)\t41 (72)\t12 (21%)\nk\t\t9\t33",
    "Markdown": "| | p | t | k |\n|---|--:|--:|--:|\n| p | **50** | 7 | 0 |\n| t | 4 | 41 | 12 |\n"
    "| k | 0 | 9 | 33 |\n",
    "Markdown, labels in bold": "| | **p** | *t* | `k` |\n|---|--:|--:|--:|\n"
    "| **p** | __50__ | 7 | 0 |\n| ***t*** | 4 | 41 | 12 |\n| _k_ | 0 | 9 | 33 |\n",
    "Stata": "         |   response\nstimulus |  p   t   k | Total\n---------+------------+------\n"
    "       p | 50   7   0 |    57\n       t |  4  41  12 |    57\n       k |  0   9  33 |    42\n"
    "---------+------------+------\n   Total | 54  57  45 |   156\n",
    "drawn boxes": "╒═══╤════╤════╤════╕\n│   │  p │  t │  k │\n╞═══╪════╪════╪════╡\n"
    "│ p │ 50 │  7 │    │\n├───┼────┼────┼────┤\n│ t │  4 │ 41 │ 12 │\n"
    "│ k │    │  9 │ 33 │\n└───┴────┴────┴────┘\n",
    "n in the labels": ",p,t,k\n/p/ (n=57),50,7,0\n/t/ (n=57),4,41,12\n/k/ (N = 42),0,9,33\n",
    "PDF, n in the labels": "p t k\np (n = 57) 50 7 0\nt (n = 57) 4 41 12\nk (n = 42) 0 9 33\n",
    "PDF, with spreads": "p t k\np 50 ± 3.1 7 ± 2 0\nt 4±1 41 ±4 12 ± 2\nk 0 9 ± 2 33 ± 3\n",
    "Excel's hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "metadata": "Listener,12\nDate,2024-03-01\n\n" + PLAIN,
    "PDF": "Table 3\nConfusions of 12 listeners\nResponse\nStimulus p t k Total % correct\n"
    "p 50 7 0 57 87.7\nt 4 41 12 57 71.9\nk 0 9 33 42 78.6\nTotal 54 57 45 156\n17",
    "PDF, a cell a line": "\n".join(
        ["p", "t", "k", "p", "50", "7", "0", "t", "4", "41", "12", "k", "0", "9", "33"]
    ),
    "PDF, one line": "p t k p 50 7 0 t 4 41 12 k 0 9 33",
    "PDF, blanks lost": "p t k\np 50 7\nt 4 41 12\nk 9 33\nTotal 54 57 45\n",
    "tabs, blanks lost": "\tp\tt\tk\tsum\np\t50\t7\t57\nt\t4\t41\t12\t57\nk\t9\t33\t42\n"
    "sum\t54\t57\t45\t156\n",
    "aligned": "     p    t    k\np   50    7\nt    4   41   12\nk         9   33\n",
    "LaTeX": r"""\begin{table}\caption{Stops (\% of nothing)}\begin{tabular}{@{}l*{3}{r}@{}}\toprule
        & \multicolumn{3}{c}{Response} \\ \cmidrule(lr){2-4}
        & \textipa{/p/} & t & k \\ \midrule % a comment & more
        p & \textbf{50} & 7$^{a}$ & -- \\
        t & 4\footnotemark[1] & \cellcolor{gray!20}41 & 12 \\[2pt]
        k & & $9 \pm 2$ & {\bf 33} \\ \bottomrule \end{tabular}\end{table}""",
    "HTML": "<table><caption>Stops</caption><tr><td rowspan=2 colspan=2><th colspan=3>Response"
    "<tr><th>p<th>t<th>k<tr><th rowspan=3>Stimulus<th>p<td><b>50</b><sup>1</sup><td>7<td>&nbsp;"
    "<tr><th>t<td>4<td><p>41</p><td>12<tr><th>k<td><td>9<td>33</table>",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_same_table(saved, text):
    (matrix,) = saved(text)
    assert (matrix.counts.tolist(), matrix.stimuli) == (COUNTS, ("p", "t", "k"))
    assert matrix.responses == matrix.stimuli
    assert not matrix.is_shares
    assert pasted(text).study[0].counts.tolist() == COUNTS


def test_an_n_in_the_labels_tells_percentages_from_counts(saved):
    text = ",p,t\np (n=50),80,20\nt (n=25),12,88\n"
    (matrix,) = saved(text)
    assert matrix.is_shares
    assert "enter 50,25" in matrix.notes[0]
    assert saved(text, trials_per_row="50,25")[0].counts.tolist() == [[40, 10], [3, 22]]
    assert not saved(",p,t\np (n=100),80,20\nt (n=100),12,88\n")[0].is_shares


def test_whole_numbers_that_could_be_percentages_are_pointed_out(saved):
    text = ",p,t,k\np,80,13,7\nt,10,83,7\nk,3,17,80\n"
    assert "If they are percentages" in saved(text)[0].notes[0]
    assert not saved(text, holds="counts")[0].notes
    (counted,) = saved(text, trials_per_row=30)
    assert counted.counts.tolist() == [[24, 4, 2], [3, 25, 2], [1, 5, 24]]
    assert not any("If they are percentages" in note for note in counted.notes)


def test_a_bar_among_the_labels_is_a_click(saved):
    (matrix,) = saved("   p   |   k\np 50   7   0\n|  4  41  12\nk  0   9  33\n")
    assert (matrix.counts.tolist(), matrix.stimuli) == (COUNTS, ("p", "|", "k"))


NUMBERED = {
    "spaces": "1 2 3\n1 50 7 0\n2 4 41 12\n3 0 9 33\n",
    "spaces and a corner": "Table 1\nTone 1 2 3\n1 50 7 0\n2 4 41 12\n3 0 9 33\n",
    "a corner": "tone,1,2,3\n1,50,7,0\n2,4,41,12\n3,0,9,33\n",
    "title with a comma": "Tones, all listeners\n,1,2,3,N\n1,50,7,0,57\n2,4,41,12,57\n3,0,9,33,42",
    "unlabelled totals": "SNR 6 dB\n     1   2   3\n1   50   7\n2    4  41  12\n3        9  33\n"
    "    54  57  45\n",
    "no corner": "1,2,3\n1,50,7,0\n2,4,41,12\n3,0,9,33\n",
    "zero in the corner": "0,1,2,3\n1,50,7,0\n2,4,41,12\n3,0,9,33\n",
    "totals": ",1,2,3,Total\n1,50,7,0,57\n2,4,41,12,57\n3,0,9,33,42\nTotal,54,57,45,156\n",
    "bare": "50 7 0\n4 41 12\n0 9 33\n",
    "bare with totals": "50,7,0,57\n4,41,12,57\n0,9,33,42\n54,57,45,156\n",
    "bare with blanks": "50,7,\n4,41,12\n,9,33\n",
}


@pytest.mark.parametrize("text", NUMBERED.values(), ids=NUMBERED)
def test_numbers_as_labels(saved, text):
    (matrix,) = saved(text)
    assert (matrix.counts.tolist(), matrix.stimuli) == (COUNTS, ("1", "2", "3"))


@pytest.mark.parametrize(
    "labels",
    ["heed heard sent", "m n N", "s t T", "sum some all", "NA ? -", '"a "e a', "b' d' g'", "ɛ̃ ə ʃ"],
)
@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("corner", ["", "stimulus"])
def test_labels_that_look_like_something_else(saved, labels, separator, corner):
    names = labels.split()
    rows = [[corner, *names], *([n, *map(str, row)] for n, row in zip(names, COUNTS, strict=True))]
    (matrix,) = saved("\n".join(map(separator.join, rows)))
    assert (matrix.counts.tolist(), list(matrix.responses)) == (COUNTS, names)


TWO_TABLES = {
    "stacked": f"quiet\n{PLAIN}noise\n{PLAIN}",
    "stacked, spaces": f"quiet\n{PLAIN}\nnoise\n{PLAIN}".replace(",", " "),
    "titles in the corners": f"quiet{PLAIN}noise{PLAIN}",
    "sections": f",p,t,k\nquiet\n{ROWS}noise\n{ROWS}",
    "merged factor": ",,p,t,k\n"
    + "".join(f"{name},{ROWS.replace(chr(10), chr(10) + ',', 2)}" for name in ("quiet", "noise")),
    "factor last": ",p,t,k,noise\n"
    + ROWS.replace("\n", ",quiet\n")
    + ROWS.replace("\n", ",noise\n"),
    "touching": "quiet,,,,noise\n" + "".join(f"{line},{line}\n" for line in PLAIN.splitlines()),
    "shared labels": ",quiet,,,noise\n"
    + "".join(f"{line},{line.partition(',')[2]}\n" for line in PLAIN.splitlines()),
}


@pytest.mark.parametrize("text", TWO_TABLES.values(), ids=TWO_TABLES)
def test_two_tables(saved, text):
    study = saved(text)
    assert [matrix.counts.tolist() for matrix in study] == [COUNTS, COUNTS]
    assert [matrix.name for matrix in study] == ["table, quiet", "table, noise"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, line_end):
    (matrix,) = saved(PLAIN.replace("p", "ø").replace("\n", line_end), encoding)
    assert (matrix.counts.tolist(), matrix.stimuli) == (COUNTS, ("ø", "t", "k"))


@pytest.mark.parametrize(
    ("text", "options", "first"),
    [
        (";p;t\np;1,234;5\nt;6;70", {}, 1234),
        (";p;t\np;1 234;5\nt;6;70", {}, 1234),
        (";p;t\np;1,234;5,5\nt;6;70", {}, 1.234),
        (";p;t;sum\np;1.234;5;1.239\nt;6;70;76", {}, 1234),
        (";p;t\np;1.234;5\nt;6;70", {"decimal": "comma"}, 1234),
        (";p;t\np;1.234,5;5\nt;6;70", {}, 1234.5),
        (";p;t\np;0,875;0,125\nt;0;1,000", {}, 0.875),
        (",p,t\np,1.000,0\nt,0.125,0.875", {}, 1),
    ],
)
def test_points_and_commas(saved, text, options, first):
    assert saved(text, **options)[0].counts[0, 0] == first


@pytest.mark.parametrize(
    "text",
    [
        ",p,t\np,80%,20%\nt,5%,95%",
        "Responses (in percent)\n,p,t\np,80,20\nt,5,95",
        ",p,t,N\np,80,20,120\nt,5,95,120",
        "%,p,t,N\np,80,20,40\nt,5,95,40",
        ",p,t,Total\np,80.0,20.1,100\nt,5,95,100",
    ],
)
def test_percentages(saved, text):
    (matrix,) = saved(text)
    assert matrix.is_shares
    assert matrix.responses == ("p", "t")


def test_percentages_by_column_give_counts_once_transposed(saved):
    text = ",p,t,k\np,87.5,25,0\nt,12.5,62.5,50\nk,0,12.5,50"
    with pytest.raises(MisheardError, match="--transpose"):
        saved(text)
    counts = saved(text, transpose=True, trials_per_row=8)[0].counts
    assert counts.tolist() == [[7, 1, 0], [2, 5, 1], [0, 4, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (";p;t\np;1.234;5\nt;6;70", "--decimal"),
        ("Response,p,t,k\n" + ROWS, "--transpose"),
        (PLAIN.replace("41", "<1"), "C3"),
        (PLAIN.replace("50", "5O"), "5O"),
        (PLAIN.replace("4,41,12", "x,y,12"), "B3"),
        (PLAIN.replace(",", " ").replace("41", "4l"), "4l"),
        (PLAIN.replace(",p,t,k", ",p,,k"), "no label"),
        (PLAIN.replace("\nt,", "\n,"), "no label"),
        (PLAIN.replace("12", "12,3"), "no label"),
        (PLAIN.replace("4,41,12", "41,12"), "missing from the row t"),
        ("1,2,3\n4,5,6\n", "not square"),
        ("p t k\np 5 5\nt 5\nk 5\nsum 10 5 5", "more than one placement"),
        ("Nothing but prose.\nTwo lines of it.", "No table"),
        ("%PDF-1.4", "paste"),
    ],
)
def test_refusals_name_their_cause(saved, text, cause):
    with pytest.raises(MisheardError, match=cause):
        saved(text)


def test_a_blank_first_cell_makes_no_header_of_bare_numbers(saved):
    assert saved(",7,1\n4,,12\n2,9,\n")[0].counts.tolist() == [[0, 7, 1], [4, 0, 12], [2, 9, 0]]


def test_doubtful_cells_slide_into_place():
    (entry,) = pasted("p t k\np 50 7\nt 4 41 12\nk 33 9\n").entries
    doubt = entry.doubt
    assert [doubt.sheet.rows[row][0] for row in doubt.rows] == ["p", "k"]
    moved = doubt.slid(3, 2, -1).slid(3, 1, -1)
    result = preview([entry.with_sheet(moved.sheet)], ReadOptions())
    assert result.study[0].counts.tolist() == [[50, 7, 0], [4, 41, 12], [33, 0, 9]]


@given(
    st.lists(
        st.lists(st.sampled_from([0, 0, 1, 2, 5]), min_size=4, max_size=4), min_size=1, max_size=3
    )
)
def test_the_search_agrees_with_trying_everything(table):
    rows, totals = [[n for n in row if n] for row in table], np.sum(table, axis=0).tolist()
    expected = []
    for places in itertools.product(*(itertools.combinations(range(4), len(r)) for r in rows)):
        sums = np.zeros(4)
        for row, columns in zip(rows, places, strict=True):
            sums[list(columns)] += row
        expected += [list(map(list, places))] if sums.tolist() == totals else []
    found, is_complete = placements_meeting(rows, totals)
    assert sorted(found) == sorted(expected) if is_complete else len(expected) >= 20


def test_the_search_gives_up():
    # Even numbers never add up to an odd total, but no partial sum shows it.
    rows = [[2 * (row + place) + 2 for place in range(20)] for row in range(40)]
    assert placements_meeting(rows, [801] * 40) == ([], False)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


TYPED = [[None, "p", "t", "k"], *([label, *row] for label, row in zip("ptk", COUNTS, strict=True))]


def test_sheets_and_ranges(tmp_path):
    margin = [[], *([None, None, *row] for row in TYPED)]
    path = workbook(tmp_path / "s1.xlsx", about=[["Run in May"]], quiet=TYPED, noise=margin)
    study = read(path, by="sheet")
    assert [(m.name, m.factors["sheet"]) for m in study] == [
        (f"s1, {n}", n) for n in ("quiet", "noise")
    ]
    assert "about" in study[0].notes[-1]
    (part,) = read(path, sheet="noise", range="C2:E4")
    assert (part.name, part.counts.tolist()) == ("s1, noise", [[50, 7], [4, 41]])


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2024, 1, 2), "=B2+1"])
def test_a_cell_that_is_no_number_is_never_zero(tmp_path, cell):
    with pytest.raises(MisheardError, match="D4"):
        read(workbook(tmp_path / "a.xlsx", one=[*TYPED[:3], ["k", 0, 9, cell]]))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["ods", "xls", "xlsx"])
def test_other_spreadsheets(tmp_path, kind):
    book = openpyxl.load_workbook(DATA / "cases" / "side-by-side.xlsx")
    book.worksheets[0]["E5"] = '=IF(C5>0,"",1)'
    book.save(source := tmp_path / "side-by-side.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", kind, "--outdir", tmp_path / "new", source]
    subprocess.run(command, capture_output=True, check=True)
    study = read(tmp_path / "new" / f"side-by-side.{kind}")
    assert [(m.name, m.counts.tolist()) for m in study] == [
        (m.name, m.counts.tolist()) for m in read(DATA / "cases" / source.name)
    ]
    assert study[0].printed_row_totals.tolist() == [800, 640, 720, 560, 480]


def test_word_document(tmp_path):
    document = docx.Document()
    document.add_paragraph("Table 1. Stops")
    table = document.add_table(4, 4)
    for row, column in itertools.product(range(4), repeat=2):
        table.cell(row, column).text = str(TYPED[row][column] or "")
    document.save(tmp_path / "paper.docx")
    (matrix,) = read(tmp_path / "paper.docx")
    assert (matrix.name, matrix.counts.tolist()) == ("paper, Table 1. Stops", COUNTS)


def test_tipa():
    text = r"& \textipa{S} & \textipa{t\super h} \\ \textesh & 5 & 1 \\ t$^{h}$ & 2 & 6 \\"
    (matrix,) = pasted(text).study
    assert matrix.stimuli == matrix.responses == ("ʃ", "tʰ")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        # Sums by chance, among tiny counts.
        (",a,b,other\na,1,0,1\nb,0,1,1\nc,0,2,2\n", [[1, 0, 1], [0, 1, 1], [0, 2, 2]]),
        ("5,0,1\n0,5,1\n5,5,2\n", [[5, 0, 1], [0, 5, 1], [5, 5, 2]]),
        (",n,p,g\nn,0,1,0\np,0,1,0\ng,0,0,1\nΣ,0,2,1\n", [[0, 1, 0], [0, 1, 0], [0, 0, 1]]),
        (",R,V\nR,3,0\nV,0,3\nN,3,0\nTotal,6,3\n", [[3, 0], [0, 3], [3, 0]]),
        (",R1,R2,R3\nS1,5,1,1\nS2,1,5,1\nS3,6,,\n", [[5, 1, 1], [1, 5, 1], [6, 0, 0]]),
        # Categories with the names of totals.
        (",α,σ,β\nα,50,7,0\nσ,4,41,12\nβ,0,9,33\n", COUNTS),
        (",total,tonal,towel\ntotal,50,7,0\ntonal,4,41,12\ntowel,0,9,33\n", COUNTS),
        # Totals that only their sums give away, even with a typo.
        ("8,2,10\n1,9,10\n9,11,20\n", [[8, 2], [1, 9]]),
        (",p,t,Razem\np,50,7,57\nt,4,41,45\nRazem,54,48,102\n", [[50, 7], [4, 41]]),
        (",p,t,Yht.\np,50,7,57\nt,4,14,45\nYht.,54,48,102\n", [[50, 7], [4, 14]]),
        (",p,t,N\np,2,0,2\nt,1,3,4\nN,3,3,\n", [[2, 0], [1, 3]]),
    ],
)
def test_totals_are_told_from_categories(saved, text, counts):
    assert saved(text)[0].counts.tolist() == counts


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        (",p,t,k\np,5,1,0\nt,x,x,x\nk,0,1,5\n", "B3"),
        (",p,t,k\np,5,1,0\nt,1,5,0\nk,n.d.,n.d.,n.d.\n", "B4"),
        (",p,t\np,1O,l\nt,1,5\n", "B2"),
    ],
)
def test_a_row_without_any_number_is_refused_and_not_dropped(saved, text, cell):
    with pytest.raises(MisheardError, match=f"Cell {cell}"):
        saved(text)


@pytest.mark.parametrize(
    ("caption", "is_transposed"),
    [
        ("Each column represents a stimulus", True),
        ("Spoken vowels (columns) by perceived vowels (rows)", True),
        ("Stimuli are listed in the columns", True),
        ("Stimuli in rows and responses in columns", False),
        ("Rows show the responses to each stimulus", False),
        ("In each row the responses add up", False),
        ("The first column gives the stimulus", False),
    ],
)
def test_only_a_clear_caption_transposes(saved, caption, is_transposed):
    counts = saved(f"{caption}\n{PLAIN}")[0].counts
    assert (counts.T if is_transposed else counts).tolist() == COUNTS


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("Table 2. Native listeners", "Table 2. Native listeners"),
        (
            "TABLE II. Confusions of native listeners. Correct responses are set in bold.",
            "Table II",
        ),
        ("Table 3\nConfusions of native listeners.\nCorrect responses are in bold.", "Table 3"),
        (
            "Native listeners. Correct responses are set in bold and zeros are kept.",
            "Native listeners",
        ),
    ],
)
def test_a_long_caption_is_the_source_and_not_the_name(caption, name):
    (matrix,) = pasted(f"{caption}\n{PLAIN}").study
    assert (matrix.name, matrix.source) == (name, caption.replace("\n", " "))


@pytest.mark.parametrize("titles", [("SNR,-6", "SNR,0"), ("p", "t")])
def test_titles_that_look_like_rows(saved, titles):
    study = saved("".join(f"{title}\n{PLAIN}\n" for title in titles))
    assert [matrix.counts.tolist() for matrix in study] == [COUNTS, COUNTS]
    assert study[1].name == f"table, {titles[1].replace(',', ' ')}"


def test_labels_on_the_right_need_not_be_in_order(saved):
    (matrix,) = saved("k,t,p,\n0,7,50,p\n12,41,4,t\n33,9,0,k\n")
    assert matrix.counts[matrix.correct].tolist() == [50, 41, 33]


def test_a_factor_column_beside_numbered_labels(saved):
    study = saved("noise,tone,1,2\nno,1,5,1\nno,2,2,4\nyes,1,3,3\nyes,2,1,5\n")
    assert {m.factors["noise"]: m.counts.tolist() for m in study} == {
        "no": [[5, 1], [2, 4]],
        "yes": [[3, 3], [1, 5]],
    }


def test_a_workbook_as_a_researcher_keeps_it(tmp_path):
    book = openpyxl.Workbook()
    counts, shares, people = book.active, book.create_sheet("Shares"), book.create_sheet("People")
    counts.append(["Vowel identified", "Vowel intended by the speaker", None, "Total", "% correct"])
    for row in [None, 1, 2], [1, 8, 1, "=B3+C3", "=B3/D3"], [2, 2, 9, "=B4+C4", "=C4/D4"]:
        counts.append(row)
    counts["A6"], counts["B6"] = "Listeners", 12
    for cells in "A1:A2", "B1:C1", "D1:D2", "E1:E2":
        counts.merge_cells(cells)
    for row in [None, "i", "e"], ["i", 1, 0], ["e", 0, 1]:
        shares.append(row)
    shares["B2"].number_format = shares["C3"].number_format = "0%"
    for row in ["id", "age", "years"], ["s1", 20, 3], ["s2", 30, 4]:
        people.append(row)
    book.save(tmp_path / "book.xlsx")
    first, second = read(tmp_path / "book.xlsx")
    assert first.counts.tolist() == [[8, 2], [1, 9]]
    assert second.is_shares
    assert "row 6" in " ".join(first.notes)
    assert "People" in first.notes[-1]


@pytest.mark.parametrize("ending", ["tex", "docx"])
@pytest.mark.parametrize("names", [["quiet"], ["quiet", "noise", "babble"]])
def test_a_report_gives_back_its_matrices_and_not_its_results(tmp_path, ending, names):
    matrices = [ConfusionMatrix(COUNTS, ("p", "θ", "k"), ("p", "θ", "k"), name=n) for n in names]
    write(Study(tuple(matrices)), tmp_path / f"report.{ending}")
    study = read(tmp_path / f"report.{ending}")
    assert [matrix.name.split()[-1] for matrix in study] == names
    assert all(matrix.counts.tolist() == COUNTS for matrix in study)

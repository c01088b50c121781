"""Files of costs, weights, word lists and tokens, as users save them."""

from dataclasses import replace

import numpy as np
import pytest

from misheard.core import CostMatrix, MisheardError
from misheard.core.costs.lexicon import Entry
from misheard.core.formats.cost_files import read_costs, read_costs_with_notes
from misheard.core.formats.token_files import read_tokens
from misheard.core.formats.word_files import read_weights, read_word_list
from misheard.core.formats.writing import write_tables
from misheard.core.recognition.measurements import prepare
from support import HOSTILE_LABELS


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "stimulus,p,t\np,0,2.5\nt,1,0\n",
        "My costs;;\n;/p/;/t/\n/p/;-;2,5\n/t/;1;-\n",
        "\tp\tt\np\t\t2.5\nt\t1\t\n",
        '"p","t"\n"p",0,2.5\n"t",1,0\n',
        "   p    t\np  *  2.5\nt  1    *\n",
        "response\\stimulus,p,t\np,0,1\nt,2.5,0\n",
        "decision,p,t\np,0,1\nt,2.5,0\n",
        ",,Response,\n,,p,t\nStimulus,p,0,2.5\n,t,1,0\n",
        ",,Stimulus,\n,,p,t\nResponse,p,0,1\n,t,2.5,0\n",
        "stimulus,response,cost\np,t,2.5\n",
        "response,stimulus,cost\nt,p,2.5\np,t,1\n",
        "cost,remark,stimulus,response\n2.5,checked,p,t\n",
        "said,heard,points\np,t,2.5\n",
        "Response →,p,t\np,0,2.5\nt,1,0\n",
        "response → stimulus ↓,p,t\np,0,2.5\nt,1,0\n",
        "Stimulus →,p,t\np,0,1\nt,2.5,0\n",
        "Response x Stimulus,p,t\np,0,1\nt,2.5,0\n",
        "```\n,p,t\np,0,2.5\nt,1,0\n```\n",
        "My costs,My costs,My costs\n,p,t\np,0,2.5\nt,1,0\n",
    ],
)
def test_layouts_of_one_cost_matrix(saved, text):
    assert read_costs(saved(text)) == CostMatrix([[0, 2.5], [1, 0]], "pt", "pt", name="file")


@pytest.mark.parametrize(
    ("small", "large"), [("2,5", "1.500"), ("2.5", "1,500"), ("2,5", "1 500"), ("2,5", "1500")]
)
def test_a_tables_numbers_settle_its_decimal_mark_together(saved, small, large):
    costs = read_costs(saved(f";p;t\np;0;{small}\nt;{large};0\n"))
    weights = read_weights(saved(f"word;weight\nyes;{small}\nno;{large}\n"))
    tokens = read_tokens(saved(f"vowel;F0;F2\ni;{small};{large}\nu;−3;800\n"))
    values = prepare(replace(tokens, label="vowel", using=("F0", "F2"))).values
    assert costs.costs.tolist() == [[0, 2.5], [1500, 0]]
    assert weights.listed == {"yes": 2.5, "no": 1500}
    assert values.tolist() == [[2.5, 1500], [-3, 800]]


@pytest.mark.parametrize(
    "text", ["word;weight\nyes;2,317\nno;3\n", "word;frequency\nthe;69.971\ncat;20\n"]
)
def test_a_mark_that_nothing_settles_is_refused(saved, text):
    with pytest.raises(MisheardError, match="three decimals"):
        read_weights(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "word;frequency\nyes;1,000\nno;2999\nor;1\n",
        "word,frequency\nyes,1\nno,3\nTotal,4\n",
        "word,frequency\nyes,1\nno,1\nor,1\ntotal,1\n",
        "rank,count,word\n2,1,yes\n1,3,no\n",
        "word,probability\nyes,0.25\nno,0.1\n",
        f"word,-log prob\nyes,{np.log(4)}\nno,3\n",
    ],
)
def test_ways_to_say_that_a_word_is_a_quarter_of_all(saved, text):
    assert read_weights(saved(text)).of(["yes"])[0] == pytest.approx([np.log(4)])


def test_costs_for_one_response_only(saved):
    assert read_costs(saved(",t\np,5\nk,2\n")) == CostMatrix([[5], [2]], "pk", "t", name="file")


def test_a_blank_error_cell_costs_one_and_is_noted(saved):
    costs, notes = read_costs_with_notes(saved(",p,t,k\np,,4,\nt,,,\nk,,,\n"))
    assert costs.costs.tolist() == [[0, 4, 1], [1, 0, 1], [1, 1, 0]]
    assert "5 blank cells" in notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",p,t\np,0,-2\nt,1,0\n", "row p, column t: “-2”.*zero or more"),
        (",p,t\np,0,high\nt,1,0\n", "“high”"),
        (",p,t\np,0,NA\nt,1,0\n", "“NA”"),
        ("0,1,1\n1,0,1\n2,2,0\n", "need labels"),
        (",p,p\np,0,1\nt,1,0\n", "twice"),
        ("Response,p,t\np,0,2.5\nt,1,0\n", "could name the rows or the columns"),
        ("stimulus,response,cost\np,t,2\np,t,3\n", "two different costs"),
    ],
)
def test_bad_costs_are_refused(saved, text, message):
    with pytest.raises(MisheardError, match=f"file.csv.*{message}"):
        read_costs(saved(text))


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_written_costs_read_back(tmp_path, ending):
    size = len(HOSTILE_LABELS)
    cells = np.random.default_rng(1).integers(1, 99, (size, size)) / 8 * (1 - np.eye(size))
    costs = CostMatrix(cells, HOSTILE_LABELS, HOSTILE_LABELS, name="costs")
    write_tables([costs], tmp_path / f"costs{ending}")
    assert read_costs(tmp_path / f"costs{ending}") == costs


@pytest.mark.parametrize(
    "text", ["word,weight\nyes,2.5\nno,3\n", "yes\t2,5\nno\t3\n", "yes 2.5\nno 3\n"]
)
def test_weights_with_or_without_a_header(saved, text):
    weights = read_weights(saved(text))
    assert (weights.listed, weights.are_frequencies) == ({"yes": 2.5, "no": 3}, False)


def test_a_column_of_frequencies_gives_information(saved):
    weights, _ = read_weights(saved("word,frequency\nyes,1\nno,2\nno,1\n")).of(["yes", "no"])
    assert weights == pytest.approx([np.log(4), np.log(4 / 3)])


@pytest.mark.parametrize(
    "text",
    [
        "word,weight\nyes,-1\n",
        "a,1\nb,\nc,1\n",
        "a,1\na,2\n",
        "a,1,2\nb,3,4\n",
        "word,log frequency\na,2.5\n",
        "a,1\n,2\nb,3\n",
    ],
)
def test_bad_weights_are_refused(saved, text):
    with pytest.raises(MisheardError, match="weight"):
        read_weights(saved(text))


@pytest.mark.parametrize(
    ("text", "frequency"),
    [
        ("word,pronunciation,frequency\npin,p ɪ n,7\n", 7),
        ("Freq\tPOS\tIPA\tWord\n7\tnoun\tp ɪ n\tpin\n", 7),
        ("pin\tp ɪ n\n", 1),
        ("pin p ɪ n 7\n", 7),
        (";;; a dictionary\npin(2)  p ɪ n # rare\n", 1),
    ],
)
def test_layouts_of_a_word_list(saved, text, frequency):
    assert read_word_list(saved(text)) == [Entry("pin", "p ɪ n", frequency)]


def test_tokens_as_praat_saves_them(saved):
    path = saved("vowel\tF1\nɛ\t550\nɪ\t--undefined--\n", "table.txt", "utf-16")
    assert read_tokens(path).columns == {"vowel": ("ɛ", "ɪ"), "F1": ("550", "--undefined--")}


def test_tokens_from_a_praat_table(saved):
    text = 'File type = "ooTextFile"\nObject class = "Table"\n2 "Vowel" "F1" 1 2 "\\ef" "550"\n'
    assert read_tokens(saved(text, "vowels.Table")).columns == {"Vowel": ("ɛ",), "F1": ("550",)}


def test_tokens_need_column_names(saved):
    with pytest.raises(MisheardError, match="column names"):
        read_tokens(saved("i,300,2200\nu,320,800\n"))

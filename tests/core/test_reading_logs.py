"""Logs as experiment programs write them, one at a time and in batches."""

import pytest

from misheard.core import MisheardError, read
from misheard.core.formats.log_header import likely_header
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.preview import open_entries, preview, replacing
from misheard.core.formats.reading import read_files
from misheard.core.formats.sources import files_in, open_source
from misheard.core.formats.suggesting import column_values, file_template, suggest_for_log
from misheard.core.formats.templates import suggest_file_template

TRIALS = ["pp", "pp", "pt", "tt", "tt", "tt", "tp", "tp"]
COUNTS = [[2, 1], [2, 3]]


def lines(row):
    return "".join(row.format(s=s, r=r, n=n) + "\n" for n, (s, r) in enumerate(TRIALS, start=1))


PLAIN = "stimulus,response\n" + lines("{s},{r}")


@pytest.fixture
def save(tmp_path):
    def write(text, name="log.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


PROGRAMS = {
    "PsychoPy": "sound,corrAns,trials.thisN,intro.keys,key_resp.keys,key_resp.rt,participant,\n"
    ",,,space,,,07,\n" + lines("stim/m1_{s}.wav,{s},{n},,['{r}'],0.5{n},07,"),
    "OpenSesame": '"correct_response","practice","response","response_time","subject_nr"\n'
    '"p","yes","t","900","3"\n' + lines('"{s}","no","{r}","61{n}","3"'),
    "Gorilla": "Event Index,Participant Private ID,Zone Type,RT,Response,Correct,ANSWER\n"
    + lines(
        "{n},41,content_web_audio,3,AUDIO STARTED,0,{s}\n{n},41,response_button_text,7,{r},1,{s}"
    )
    + "END OF FILE\n",
    "jsPsych": '"rt","stimulus","response","trial_type","trial_index"\n'
    '"900","<p class=""a"">Ready,\nsteady</p>"," ","html-keyboard-response","0"\n'
    + lines('"5{n}","audio/f2_{s}.mp3","{r}","audio-keyboard-response","{n}"'),
    "E-Prime": "*** Header Start ***\nLevelName: Session\nLevelName: Block\nLevelName: Trial\n"
    "Subject: 4\n*** Header End ***\n"
    + lines(
        "\t\tLevel: 3\n\t\t*** LogFrame Start ***\n\t\tProcedure: TrialProc\n\t\tSlide.RT: {n}\n"
        "\t\tSlide.RESP: {r}\n\t\tSlide.CRESP: {s}\n\t\t*** LogFrame End ***"
    )
    + "\tLevel: 2\n\t*** LogFrame Start ***\n\tProcedure: BlockProc\n\tNoise: 6\n"
    "\t*** LogFrame End ***\n",
}


@pytest.mark.parametrize("text", PROGRAMS.values(), ids=PROGRAMS)
def test_suggested_settings_read_each_programs_log(save, text):
    path = save(text)
    (sheet,) = open_source(path).sheets
    (matrix,) = read_files(path, suggest_for_log(column_values(sheet, likely_header(sheet))))
    assert (matrix.counts.tolist(), matrix.responses) == (COUNTS, ("p", "t"))


def test_eprime_trials_inherit_their_blocks_fields(save):
    options = {"stimulus": "Slide.CRESP", "response": "Slide.RESP", "by": "Noise,Procedure[Block]"}
    (matrix,) = read(save(PROGRAMS["E-Prime"]), **options)
    assert matrix.factors == {"Noise": "6", "Procedure[Block]": "BlockProc"}


@pytest.mark.parametrize(
    "text",
    [
        "Vowel study, May\n\n" + PLAIN + "\n\nChecked twice\n",
        PLAIN + "\nTotal,8\nSource: Smith, 1999\n",
        PLAIN.replace(",", " "),
        PLAIN.replace("p,t\n", "p,t\nstimulus,response\n"),
        '"stimulus" "response" "rt"\n' + lines('"{n}" "{s}" "{r}" 0.5'),
        "Presented;Perceived;RT\n" + lines("/{s}/;[{r}];0,5"),
    ],
)
def test_logs_that_need_no_options(save, text):
    assert read(save(text))[0].counts.tolist() == COUNTS


def test_keys_become_labels(save):
    keys = str.maketrans("pt", "fj")
    answers = save("stimulus,response\n" + "".join(f"{s},{r.translate(keys)}\n" for s, r in TRIALS))
    both = save("stimulus,response\n" + lines("{s},{r}").translate(keys), "both.csv")
    for matrix in read([answers, both], map=["f=p", "j=t"]):
        assert (matrix.counts.tolist(), matrix.stimuli) == (COUNTS, ("p", "t"))
    assert read(save(PLAIN), map={"p": "t", "t": "p"})[0].counts.tolist() == [[1, 2], [3, 2]]


def test_na_is_a_label_where_it_is_a_stimulus(save):
    (matrix,) = read(save("stimulus,response\nna,na\nna,ma\nma,na\nma,None\nma,na\n"))
    assert matrix.counts.tolist() == [[1, 1], [2, 0]]
    assert "1 unanswered trial" in matrix.notes[0]


def test_likely_slips_are_noted(save):
    study = read(save("who,stimulus,response\nA,p,p\nA,p,P\na,p,p\n,p,p\n"), by="who")
    notes = " ".join(study[0].notes)
    assert all(words in notes for words in ("no “who”", "errors: P", "levels A and a"))


def test_a_stray_stimulus_is_noted(save):
    assert "never given as a response: Mean" in read(save(PLAIN + "Mean,0.6\n"))[0].notes[0]


def test_filters(save):
    path = save("stimulus,response,trial\n" + lines("{s},{r},{n}.0"))
    assert read(path, where={"trial": [1, 3]})[0].counts.tolist() == [[1, 1]]
    assert read(path, where="trial!=1")[0].total == 7


def test_a_column_for_each_listener(save):
    study = read(save("vowel,L1,L2\n" + lines("{s},{r},{s}")), stimulus="vowel", response="L1,L2")
    assert [m.counts.tolist() for m in study] == [COUNTS, [[3, 0], [0, 5]]]
    assert study.factors == {"listener": ("L1", "L2")}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("sound,key\n" + lines("{s},{r}"), {}, "--response"),
        ("who,sound,key,a,b\n" + lines("x,{s},{r},{n},3"), {}, "--response"),
        (PLAIN, {"response": "key"}, "no column “key”"),
        (PLAIN, {"by": "talker"}, "talker"),
        (PLAIN, {"where": "stimulus=k"}, "No row has stimulus=k"),
        (PLAIN, {"pattern": "{talker}_{stimulus}"}, "doesn't fit"),
        (PLAIN, {"pattern": "{a"}, "template"),
        (PLAIN, {"file_pattern": "{a}_{b}"}, "doesn't fit"),
        (PLAIN + "p,t,5\n", {}, "Row 10"),
        ("snr,stimulus,response,n\n0,p,p,9\n0,p,t,1\n6,p,p,7\n6,p,t,3\n", {}, "--count n"),
    ],
)
def test_refusals_name_their_cause(save, text, options, cause):
    with pytest.raises(MisheardError, match=cause):
        read(save(text), **options)


def test_a_batch_shares_its_labels_and_takes_factors_from_names(save, tmp_path):
    save(PLAIN + "k,k\n", "s10_quiet.csv")
    save(PLAIN, "s2_noise.csv")
    save("RIFF", "sound.wav")
    study = read(tmp_path, file_pattern="{listener}_{noise}")
    assert study.factors == {"listener": ("s2", "s10"), "noise": ("noise", "quiet")}
    assert {matrix.responses for matrix in study} == {("p", "t", "k")}
    (quiet,) = read(tmp_path, file_pattern="{listener}_{noise}", where="noise=quiet")
    assert quiet.name == "s10_quiet"


def test_files_of_one_name_are_told_apart_by_their_folders(save, tmp_path):
    paths = [save(PLAIN, f"{listener}/results.csv") for listener in ("s1", "s2")]
    template = file_template([open_source(path) for path in paths], "")
    for study in (read(paths), read(tmp_path, file_pattern=template)):
        assert [matrix.name for matrix in study] == ["s1, results", "s2, results"]


@pytest.mark.parametrize(
    ("names", "template"),
    [
        ("exp_s1_snr-6 exp_s1_quiet exp_s2_quiet", "exp_{listener}_{condition}"),
        ("quiet-P01 quiet-P02 noise-P01", "{condition}-{listener}"),
        (
            "07_ident_2024-03-01_10h05.12.345 08_ident_2024-03-02_09h00.01.002",
            "{listener}_ident_{}",
        ),
        ("s1/quiet s1/noise s2/quiet", "{listener}/{condition}"),
    ],
)
def test_suggested_templates(names, template):
    assert suggest_file_template([f"data/{name}.csv" for name in names.split()]) == template


def test_a_bad_file_is_named_and_the_rest_are_kept(save, tmp_path):
    for name, text in {"a.csv": PLAIN, "b.csv": "", "c.csv": ",p,t\np,1,-2\nt,3,4"}.items():
        save(text, name)
    result = preview(open_entries(files_in(tmp_path)), ReadOptions())
    assert [matrix.name for matrix in result.study] == ["a"]
    assert [str(entry.error)[:7] for entry in result.entries[1:]] == ["“b.csv”", "“c.csv”"]


def test_a_table_can_share_a_batch_with_logs(save):
    paths = [save("sound,key\n" + lines("{s},{r}")), save(",p,t\np,2,1\nt,2,3", "table.csv")]
    study = read(paths, stimulus="sound", response="key")
    assert [matrix.counts.tolist() for matrix in study] == [COUNTS, COUNTS]


def test_a_corrected_file_replaces_its_matrix_in_place(save, tmp_path):
    paths = [save(PLAIN, f"s{number}.csv") for number in (1, 2)]
    study = read(paths, file_pattern="{listener}")
    renewed = replacing(study, read(save(PLAIN + "p,p\n", "s1.csv")))
    assert [(m.factors["listener"], m.total) for m in renewed] == [("s1", 9), ("s2", 8)]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (PLAIN + "p,AUDIO PLAY REQUESTED\n", {}, "no stimulus count as errors: AUDIO"),
        (PLAIN, {"where": "stimulus!=P"}, "No row has stimulus=P"),
        (PLAIN, {"correct": "diagonal"}, "as they first appear"),
        ("stimulus,response,n\np,p,5\np,t,1\np,p,5\n", {}, "If “n” holds counts"),
    ],
)
def test_likely_slips_get_a_note(save, text, options, words):
    assert words in " ".join(read(save(text), **options)[0].notes)


def test_counts_beside_mean_reaction_times_are_not_trials(save):
    with pytest.raises(MisheardError, match="--count count"):
        read(save("stimulus,response,count,mean rt\np,p,5,400\np,t,1,500\nt,t,4,450\n"))


def test_a_column_of_counts_is_read_like_a_table(save):
    path = save("stimulus;response;n\np;p;1.234\np;t;3\nt;t;4\n")
    with pytest.raises(MisheardError, match="--decimal"):
        read(path, count="n")
    assert read(path, count="n", decimal="comma")[0].counts.tolist() == [[1234, 3], [0, 4]]
    assert read(save("stimulus,response,n\np,p,90%\np,t,10%\n"), count="n")[0].is_shares


@pytest.mark.parametrize("note", ["a;b;c;d", r"\begin{x}"])
def test_a_cell_does_not_decide_the_format(save, note):
    text = "stimulus,response,note\n" + "".join(f"{s},{r},{note}\n" for s, r in TRIALS)
    assert read(save(text))[0].counts.tolist() == COUNTS


def test_two_spellings_of_one_value(save):
    text = "stimulus,response,name,test\n" + lines("{s},{r},Zoe\u0308,TRUE") + "p,p,Zoë,True\n"
    (matrix,) = read(save(text + "t,t,Zoë,FALSE\n"), by="name", where="test=true")
    assert matrix.counts.tolist() == [[3, 1], [2, 3]]


@pytest.mark.parametrize("odd", ["", "\n", '"p","p"\n', "t\n", "END OF FILE,,\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_log_is_counted_once_whatever_interrupts_it(tmp_path, odd, ending):
    half = lines("{s},{r}") * 2_000
    text = f"A title\nstimulus,response\n{half}{odd}{half}".rstrip()
    (tmp_path / "log.csv").write_text(text, newline=ending)
    counts = read(tmp_path / "log.csv")[0].counts.tolist()
    assert counts == [[8_000 + ('"' in odd), 4_000], [8_000, 12_000]]


def test_an_overlong_row_is_named_far_down_a_log(save):
    with pytest.raises(MisheardError, match="Row 16002 has 3 cells"):
        read(save("stimulus,response\n" + lines("{s},{r}") * 2_000 + "p,p,5\n"))

import contextvars
import csv
from dataclasses import replace

import docx
import numpy as np
import pytest
from hypothesis import given, settings

from export_support import hostile_studies
from misheard.core import ConfusionMatrix, MisheardError, Study, __version__, read, write
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.formats.cost_files import read_costs
from misheard.core.formats.feature_files import read_features
from misheard.core.formats.typeset.layout import Picture, Printed
from misheard.core.pools import Pool
from misheard.core.progress import CancelledError, listener
from misheard.core.recognition.tokens import Training
from misheard.core.report.building import SECTIONS, build_report
from misheard.core.report.document import document
from misheard.core.report.model import RESULTS
from misheard.core.report.plan import Plan
from misheard.core.text import plain
from support import EXPECTED, PUBLISHED, published


def listeners(how_many=8, conditions=("quiet", "noise"), paired=True):
    """Everyone makes more errors in each later condition."""
    rng = np.random.default_rng(3)
    return Study().add(
        *(
            ConfusionMatrix(
                40 * np.eye(3) + rng.integers(1, 4, (3, 3)) + 6 * step,
                "ptk",
                "ptk",
                factors={"listener": f"L{n if paired else (n, step)}", "condition": condition},
            )
            for n in range(how_many)
            for step, condition in enumerate(conditions)
        )
    )


@pytest.fixture
def huang():
    return Study().add(published("huang-1991-isolated"), published("huang-1991-in-context"))


def section(report, title):
    return next(found for found in report.sections if found.title == title)


def test_every_result_that_can_be_asked_for_has_a_section():
    assert tuple(SECTIONS) == RESULTS


def test_the_results_are_the_published_ones(huang):
    report = build_report(Plan(huang))
    isolated = section(report, "Measures").tables[0].records()[0]
    for id, value in EXPECTED["matrices"]["huang-1991-isolated.csv"]["exact"].items():
        assert isolated[id] == pytest.approx(value, abs=1e-9)
    (compared,) = section(report, "Comparisons").tables[0].records()
    assert compared["delta_s"] == pytest.approx(0.023, abs=0.001)
    assert 0 < compared["delta_s_p"] <= 1


def test_the_methods_name_the_draws_weights_seed_version_and_references(huang):
    report = build_report(Plan(replace(huang, seed=42, weights="trials")))
    for words in ("2,000 draws", "1,999 random", "numbers of trials", "seed 42", __version__):
        assert words in report.methods
    assert [work.split(",")[0] for work in report.references] == ["Miller", "van Son", "Wang"]
    for undone in ("jackknife", "Wilcoxon", "Holm", "cost", "percentages"):
        assert undone not in report.methods


def test_the_methods_claim_nothing_random_when_nothing_was_drawn(huang):
    shares = Study().add(*(replace(matrix, holds="shares") for matrix in huang))
    for plan in Plan(huang, observed=True), Plan(shares):
        methods = build_report(plan).methods
        assert "weighted equally" in methods
        assert not any(words in methods for words in ("seed", "draws", "redistributions"))
    assert "percentages" in methods


def test_the_methods_claim_no_measure_that_is_undefined():
    methods = build_report(Plan(EXAMPLES["juang-digits"].load())).methods
    assert "empirical cost" in methods
    assert not any(words in methods for words in ("dispersion", "δ", "calculator"))


def test_listeners_are_pooled_and_tested_by_condition():
    report = build_report(Plan(listeners()))
    assert [pool.name for pool in report.pools] == ["quiet", "noise"]
    error_rates = section(report, "Tests").tables[0].records()[0]
    # All eight differ in one direction, which two of the 2⁸ ways of giving signs do.
    assert error_rates["p"] == pytest.approx(2 / 2**8)
    for words in (
        "Wilcoxon",
        "jackknife",
        "11 such thinnings",
        "Spearman",
        "permuted",
        "“listener” as the unit",
    ):
        assert words in report.methods
    assert not any(words in report.methods for words in ("Mann", "Holm", "tested only"))


def test_the_methods_follow_the_design():
    study = listeners(4, ("a", "b", "c"), paired=False)
    methods = build_report(Plan(study, observed=True)).methods
    assert all(words in methods for words in ("Mann–Whitney", "Holm"))
    assert not any(words in methods for words in ("Wilcoxon", "thinning"))


def test_in_print_the_pools_come_first_and_the_listeners_at_the_end():
    (measures,) = build_report(Plan(listeners(), ["measures"], for_print=True)).sections
    assert [len(table.rows) for table in measures.tables] == [2]
    assert [len(table.rows) for table in measures.appendix] == [16]


def blocks_of(study, only=()):
    plan = Plan(study, only, for_print=True)
    return list(document(plan, build_report(plan), lambda study, figure: b""))


def captions(blocks):
    return [plain(block.caption) for block in blocks if isinstance(block, Picture)]


def test_a_study_of_listeners_gets_a_short_report_that_states_the_design():
    study = listeners()
    blocks = blocks_of(study.update(replace(study[3], notes=("3 trials unanswered.",))))
    assert blocks[0].text == "Confusions of 8 listeners, by condition"
    design = ("16 confusion matrices from 8 listeners", "3 stimuli", "(quiet and noise)", "within")
    assert all(words in blocks[2].text for words in design)
    first, *others = (block for block in blocks if isinstance(block, Printed))
    assert list(map(plain, first.header)) == [
        "Condition",
        "N",
        "ε",
        "d_s observed",
        "d_s corrected",
    ]
    assert "3 trials unanswered." in first.notes[-1]
    matrices = [table.title for table in others if table.has_totals]
    assert matrices == ["Pooled confusions: quiet", "Pooled confusions: noise"]
    assert "not each of the 16 matrices" in blocks[-1].text
    assert sum(isinstance(block, Printed) for block in blocks_of(study, ["matrices"])) == 18


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (listeners(3, paired=False), "varied between listeners"),
        (Study(listeners(3).matrices[1:]), "some listeners lacked a level"),
    ],
)
def test_the_methods_tell_a_design_between_listeners_from_one_with_gaps(study, words):
    assert words in build_report(Plan(study, ["measures"], observed=True)).methods


def test_only_the_chosen_measures_are_printed_tested_and_described():
    report = build_report(Plan(listeners(), ["measures", "tests"], for_print=True))
    assert {plain(row["measure"]) for row in report.tables[-1].records()} == {"ε", "d_s"}
    assert not any(words in plain(report.methods) for words in ("d_r", "transmitted"))


def test_saved_figures_join_the_standard_ones_and_replace_only_their_own_kind():
    measures, features, heatmaps = captions(blocks_of(listeners()))
    assert measures.startswith("Measures by condition: (a)\xa0error rate ε; (b)\xa0dispersion d_s")
    assert all(words in measures for words in ("Brackets", "errors matched", "95% intervals"))
    mine = Figure("Mine", (ChartSpec("features", options={"across": "condition"}),))
    assert captions(blocks_of(listeners().add(mine))) == [
        features.replace("Feature transmission", "Mine"),
        measures,
        heatmaps,
    ]


def test_features_are_reported_unasked_only_if_the_labels_are_ipa():
    words = ("yes", "no", "maybe")
    study = Study().add(ConfusionMatrix(listeners()[0].counts, words, words))
    assert [found.title for found in build_report(Plan(study)).sections] == ["Measures"]
    assert section(build_report(Plan(listeners(), observed=True)), "Features").tables


def test_the_tests_and_exclusions_are_those_of_the_study_panel():
    choices = {"across": "condition", "measures": ("transmitted",), "without": ("listener=L0",)}
    report = build_report(Plan(replace(listeners(), analysis=ChartSpec("", (), choices))))
    (row,) = section(report, "Tests").tables[0].records()
    assert (row["measure"], row["n"]) == ("T", 7)
    assert [len(pool.parts) for pool in report.pools] == [7, 7]
    assert all(words in report.methods for words in ("listener=L0", "on T by", "random trials"))
    assert "random errors" not in report.methods


def test_a_saved_map_brings_its_similarities_and_methods(huang):
    figure = Figure("Map", (ChartSpec("map", options={"similarity": "luce"}),))
    report = build_report(Plan(huang.add(figure), observed=True))
    assert len(section(report, "Similarity").tables) == 2
    assert all(words in report.methods for words in ("(Luce, 1963)", "SMACOF"))
    assert not any(words in report.methods for words in ("Shepard", "linkage"))


def test_a_pool_of_the_users_is_not_made_twice():
    study = listeners().add(Pool("Silence", where={"condition": "quiet"}))
    assert [pool.name for pool in Plan(study).pools] == ["Silence", "noise"]


def test_a_large_study_is_compared_and_estimated_by_condition_only():
    report = build_report(Plan(listeners(101), ["measures", "comparisons"]))
    observed, corrected = section(report, "Measures").tables
    assert (len(observed.rows), len(corrected.rows)) == (204, 2)
    assert "only pools" in section(report, "Measures").remarks[0]
    assert [len(table.rows) for table in section(report, "Comparisons").tables] == [1]


def test_many_matrices_without_factors_are_not_compared_and_the_report_says_so(tmp_path):
    matrices = [replace(matrix, factors={}) for matrix in listeners(11)]
    (remark,) = write(matrices, tmp_path / "many.tex", observed=True)
    assert "compared only by condition" in remark
    assert "compared only by condition" in (tmp_path / "many.tex").read_text("utf-8")


def test_a_matrix_too_large_to_print_and_a_figure_that_fails_are_remarked_on(tmp_path):
    def draw(study, figure):
        raise MisheardError("It is too small.")

    large = ConfusionMatrix(np.ones((230, 230)))
    failed, unprinted = write(large, tmp_path / "large.docx", observed=True, draw=draw)
    assert "could not be drawn. It is too small." in failed
    assert "too large to print" in unprinted


def test_features_and_costs_are_reported_where_the_study_has_them():
    matrix = published("miller-nicely-1955-snr-minus12")
    features = read_features(PUBLISHED / "miller-nicely-1955-features.csv", [matrix])
    report = build_report(Plan(Study().add(matrix, features)))
    assert "voicing" in {row["feature"] for row in section(report, "Features").tables[0].records()}
    assert any(reference.startswith("Wang") for reference in report.references)

    study = Study().add(
        *read(PUBLISHED / "juang-digits-mce.csv"), read_costs(PUBLISHED / "juang-digit-costs.csv")
    )
    report = build_report(Plan(study))
    assert section(report, "Costs").tables[0].records()[0]["total_cost"] == 150
    assert "“juang-digit-costs”" in report.methods


def test_a_built_in_feature_set_is_reported_if_a_figure_shows_it(huang):
    report = build_report(Plan(huang.add(Figure("F", (ChartSpec("features"),))), observed=True))
    assert "IPA vowels" in section(report, "Features").tables[0].title


def test_classifiers_are_trained_only_on_request():
    rng = np.random.default_rng(1)
    formants = np.repeat([300, 700], 20) + rng.normal(0, 30, 40)
    columns = {"vowel": ("i",) * 20 + ("a",) * 20, "F1": tuple(map(str, formants))}
    study = Study().add(Training("tokens", columns, "vowel", ("F1",)))
    assert not build_report(Plan(study)).sections
    report = build_report(Plan(study, ["classifiers"]))
    assert [row["errors"] for row in report.tables[0].records()] == [0] * 4
    assert "diagonal covariance were trained on F1" in report.methods


def test_scored_transcripts_are_reported():
    report = build_report(Plan(EXAMPLES["juang-digits"].load(), ["transcripts"]))
    rates = [table.records()[0]["misinformation"] for table in report.tables]
    assert rates == pytest.approx([0.2551, 0.2464], abs=0.0001)
    assert "mis-information" in report.methods


def test_what_cannot_be_computed_is_remarked_on_and_the_rest_is_written(huang, tmp_path):
    disputed = huang[1].with_correct(np.ones((5, 5)))
    features = read_features(PUBLISHED / "miller-nicely-1955-features.csv")
    study = huang.update(disputed).add(features, Pool("both", tuple(huang.by_name)))
    remarks = " ".join(write(study, tmp_path / "report.docx"))
    assert all(words in remarks for words in ("“both” is left out", "no comparison", features.name))
    assert len(docx.Document(tmp_path / "report.docx").tables) >= 4


def test_notes_from_reading_and_wrong_totals_reach_the_report(huang):
    typo = replace(huang[0], notes=("3 trials unanswered.",), printed_row_totals=[1] * 5)
    notes = plain(" ".join(build_report(Plan(huang.update(typo))).tables[0].notes))
    assert "“huang-1991-isolated”: 3 trials unanswered." in notes
    assert "total" in notes


def test_results_go_to_tidy_csv_with_their_factors(tmp_path):
    write(listeners(2), tmp_path / "measures.csv", only=["measures"])
    first = next(csv.DictReader((tmp_path / "measures.csv").read_text("utf-8-sig").splitlines()))
    assert (first["listener"], first["condition"]) == ("L0", "quiet")
    assert float(first["d_s_low"]) < float(first["d_s_corrected"]) < float(first["d_s_high"])


@settings(max_examples=12)
@given(hostile_studies())
def test_any_study_can_be_reported(tmp_path_factory, study):
    folder = tmp_path_factory.mktemp("report")
    for ending in ".xlsx", ".docx", ".tex":
        write(study, folder / f"study{ending}")
    assert read(folder / "study.xlsx") == study
    assert len(docx.Document(folder / "study.docx").tables) > len(study)


@pytest.mark.parametrize("ending", [".misheard", ".XLSX", ".csv", ".Confusion"])
def test_each_format_that_we_read_gives_the_counts_back(huang, tmp_path, ending):
    write(huang, tmp_path / f"huang{ending}", observed=True)
    found = read(tmp_path / f"huang{ending}")
    assert [m.counts.tolist() for m in found] == [m.counts.tolist() for m in huang]


def test_what_praat_cannot_keep_is_remarked_on(huang, tmp_path):
    assert not write(huang, tmp_path / "a.Confusion")
    assert "not factors" in write(listeners(1), tmp_path / "a.Confusion")[0]


@pytest.mark.parametrize("ending", [".xlsx", ".csv", ".tex", ".docx"])
def test_a_cancelled_export_leaves_the_old_file(huang, tmp_path, ending):
    def cancel_late(fraction):
        if fraction and fraction >= 0.5:
            raise CancelledError

    path = tmp_path / f"old{ending}"
    path.write_text("old")
    token = listener.set(cancel_late)
    with pytest.raises(CancelledError):
        contextvars.copy_context().run(write, huang, path, observed=True)
    listener.reset(token)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "only", "message"),
    [
        ("a.pdf", [], "ending must be one of"),
        ("a.csv", ["matrices", "measures"], "not both"),
        ("a.csv", ["tests"], "no tests"),
        ("a.tex", ["figures"], "Only a Word report"),
        ("a.misheard", ["measures"], "can't hold"),
        ("a.docx", ["means"], "no part “means”"),
        ("gone/a.xlsx", ["matrices"], "folder does not exist"),
    ],
)
def test_what_cannot_be_written_is_refused(huang, tmp_path, name, only, message):
    with pytest.raises(MisheardError, match=message):
        write(huang, tmp_path / name, only=only)
    assert not list(tmp_path.iterdir())

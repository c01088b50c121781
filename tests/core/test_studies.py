"""Factors, pools, and the table, tests and charts of a whole study."""

from dataclasses import replace

import numpy as np
import pytest

from misheard.core import ConfusionMatrix, MisheardError, Study, estimate, factors, measure
from misheard.core.analysis.choices import analysis_of, settled_options
from misheard.core.analysis.table import study_table
from misheard.core.analysis.testing import study_tests
from misheard.core.charts.kinds import build
from misheard.core.charts.studies import KINDS
from misheard.core.examples import EXAMPLES
from misheard.core.figure import ChartSpec, Figure
from misheard.core.pools import Pool, listener_factor, pools_by
from misheard.core.text import plain


def heard(errors, **levels):
    counts = [[20 - errors, errors, 0], [1, 18, 1], [0, 2, 18]]
    return ConfusionMatrix(counts, "ptb", "ptb", name="_".join(levels.values()), factors=levels)


def made(speakers=3):
    return Study().add(
        *(
            heard(errors + number, speaker=f"S{number}", SNR=snr)
            for number in range(speakers)
            for snr, errors in (("6", 1), ("-6", 8), ("0", 4))
        )
    )


STUDY = made()


def analysed(study=STUDY, **options):
    return analysis_of(study, ChartSpec("", (), options))


def charts(kind, study=STUDY, **options):
    return build(study, ChartSpec(kind, (), options))


@pytest.mark.parametrize(
    ("names", "expected"),
    [(["SNR", "talker", "Subject_ID"], "Subject_ID"), (["talker"], "talker"), (["subset"], "")],
)
def test_listeners_are_known_by_the_factors_name(names, expected):
    assert listener_factor(names) == expected


def test_pools_follow_edits_and_newcomers():
    study = STUDY.add(*factors.level_pools(STUDY, ["SNR"]))
    assert study["SNR 6"].counts[0, 1] == 1 + 2 + 3
    study = study.update(heard(9, speaker="S0", SNR="6")).add(heard(5, speaker="S9", SNR="6"))
    assert study["SNR 6"].counts[0, 1] == 9 + 2 + 3 + 5
    assert not factors.level_pools(study, ["SNR"])


def test_a_pools_parts_are_its_listeners():
    assert [part.name for part in STUDY.add(Pool("all"))["all"].parts] == ["S0", "S1", "S2"]
    pools = pools_by([*STUDY, heard(1, speaker="X")], "SNR")
    assert [pool.name for pool in pools] == ["6", "-6", "0", "no SNR"]


def test_pools_and_charts_follow_a_renamed_factor_and_a_respelled_level():
    spec = ChartSpec("trend", (), {"across": "SNR", "without": ("SNR=6",)})
    study = STUDY.add(Pool("clear", where={"SNR": "6"}), Figure("f", (spec,)))
    study = factors.rename_factor(study, "SNR", "noise")
    study = factors.with_levels(study, {f"S{n}_6": {"noise": "+6"} for n in range(3)})
    assert study.pools[0].where == {"noise": "+6"}
    assert study.figures[0].charts[0].options == {"across": "noise", "without": ("noise=+6",)}
    with pytest.raises(MisheardError, match="already a factor"):
        factors.rename_factor(study, "noise", "speaker")


def test_a_pool_keeps_its_members_when_its_factor_is_removed():
    study = factors.remove_factor(STUDY.add(Pool("clear", where={"SNR": "6"})), "SNR")
    assert list(study.factors) == ["speaker"]
    assert study["clear"].counts[0, 1] == 6


def test_factors_come_from_names():
    bare = STUDY.update(*(replace(matrix, factors={}) for matrix in STUDY))
    assert factors.with_levels(bare, factors.levels_in_names(bare, "{speaker}_{SNR}")) == STUDY


def test_defaults_find_the_conditions_and_put_numbers_in_order():
    analysis = analysed()
    assert (analysis.across, analysis.split, analysis.unit) == ("SNR", "", "speaker")
    assert analysis.levels == ["-6", "0", "6"]


def test_kept_choices_that_no_longer_exist_give_way():
    gone = {"across": "room", "measures": ("costs:x:mean_cost", "gain"), "without": ("SNR=9",)}
    options = settled_options(replace(STUDY, analysis=ChartSpec("", (), gone)))
    assert [options[key] for key in gone] == ["SNR", ("gain",), ()]


def test_the_table_pools_what_passes_the_filter():
    table = study_table(analysed(without="speaker=S2, SNR=0", measures="error_rate", observed=True))
    # Two speakers' errors on p, and 4 each on the other stimuli, in 120 trials.
    assert table.rows == [["-6", pytest.approx(25 / 120)], ["6", pytest.approx(11 / 120)]]


def test_the_table_has_the_same_estimates_as_everything_else():
    row = study_table(analysed(replace(STUDY, seed=5), measures="d_s"), "listeners").rows[0]
    matrix = STUDY["S0_-6"]
    assert row == ["-6", "S0", measure(matrix).d_s, *estimate(matrix, 5).d_s]


def test_matrices_without_the_factor_are_said_to_be_left_out():
    analysis = analysed(STUDY.add(heard(3, speaker="X")), observed=True)
    for table in study_table(analysis), study_tests(analysis):
        assert "Left out for having no “SNR”: 1 matrix." in table.notes


def test_tests_cover_pairs_the_trend_and_the_error_rate():
    table = study_tests(analysed(made(8), measures="d_s", observed=True))
    pairs = ["lower for -6 than 0", "lower for -6 than 6", "lower for 0 than 6"]
    assert [row[1] for row in table.rows] == [*pairs, "against SNR", "against the error rate"]
    assert any("plain test" in note for note in table.notes)


def test_few_speakers_get_a_bar_each_beside_the_pool():
    rate, dispersion = charts("by-condition")
    assert [layer.name for layer in rate.layers[:3]] == ["S0", "S1", "S2"]
    assert rate.layers[0].y == pytest.approx(np.array([12, 8, 5]) / 60)
    pool = dispersion.layers[-1]
    assert pool.emphasis
    assert (pool.y[2], pool.low[2], pool.high[2]) == estimate(pools_by(STUDY, "SNR")[0]).d_s


def test_many_listeners_are_dots():
    (plot,) = charts("by-condition", made(10), measures="error_rate,error_rate")
    assert [(layer.form, len(layer.y)) for layer in plot.layers] == [("dots", 30), ("points", 3)]


def test_brackets_join_the_conditions_that_differ():
    # All ten differ in one direction: p = 2 / 2¹⁰, times 3 for Holm, which is below 0.01.
    (plot,) = charts("by-condition", made(10), measures="error_rate")
    assert [(b.start, b.end, b.label) for b in plot.brackets] == [
        (0, 1, "**"),
        (0, 2, "**"),
        (1, 2, "**"),
    ]
    assert not charts("by-condition", made(10), measures="error_rate", brackets="false")[0].brackets
    assert not charts("by-condition", made(3), measures="error_rate")[0].brackets


def test_a_dot_that_rests_on_very_few_errors_is_open():
    counts = 20 * np.eye(3) + [[0, 1, 0], [0, 0, 0], [0, 0, 0]]
    study = made(10).update(replace(STUDY["S0_6"].with_cells(counts)))
    dots = charts("by-condition", study, measures="d_s")[0].layers[0]
    assert dots.doubtful[20]
    assert not dots.doubtful[:10].any()


@pytest.mark.parametrize("kind", ["features", "confusion-pattern"])
def test_no_line_joins_levels_that_have_no_order(kind):
    (plot,) = charts(kind, across="speaker", split="")
    assert (plot.x.title, {layer.form for layer in plot.layers}) == ("Speaker", {"points"})


def test_features_share_a_panel_against_the_numeric_factor():
    ids = "miller-nicely:voicing:correct,miller-nicely:place:correct"
    (plot,) = charts("trend", measures=ids)
    assert [layer.name for layer in plot.layers] == ["voicing", "place"]
    assert plot.layers[0].x.tolist() == [-6, 0, 6]
    assert plot.layers[0].y == pytest.approx([57 / 60] * 3)


def test_percentages_are_charted_as_observed():
    study = STUDY.update(*(replace(matrix, holds="shares") for matrix in STUDY))
    (plot,) = charts("by-condition", study, measures="d_s")
    assert plain(plot.y.title) == "Dispersion d_s, observed"
    assert plot.layers[0].y[0] == measure(STUDY["S0_-6"]).d_s


def test_a_confusion_pattern_has_a_line_for_each_response():
    (plot,) = charts("confusion-pattern", stimulus="p")
    assert {layer.name: layer.y.tolist() for layer in plot.layers} == {
        "p": pytest.approx([0.55, 0.75, 0.9]),
        "t": pytest.approx([0.45, 0.25, 0.1]),
    }


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("trend", {"across": "speaker"}, "numbers"),
        ("by-condition", {"across": "room"}, "no factor called “room”"),
        ("by-condition", {"without": "SNR=6,SNR=0,SNR=-6"}, "No matrix is left"),
        ("confusion-pattern", {"stimulus": "z"}, "stimulus “z”"),
        ("planning", {}, "from 1 to 6"),
    ],
)
def test_charts_say_what_they_need(kind, options, message):
    with pytest.raises(MisheardError, match=message):
        charts(kind, **options)


@pytest.mark.parametrize("example", ["huang-1991", "juang-digits", "peterson-barney-1952"])
def test_any_study_gives_a_chart_or_a_reason(example):
    study, built = EXAMPLES[example].load(), []
    for kind in KINDS:
        try:
            built += charts(kind.id, study)
        except MisheardError as error:
            assert str(error).endswith(".")
    assert built
    assert study_table(analysed(study)).rows
    assert study_tests(analysed(study)).notes

"""Tests and correlations across listeners, and their sentences."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from simulations.populations import table
from simulations.settings import experiment

from misheard.core import ConfusionMatrix, MisheardError, Study, measure
from misheard.core.charts.kinds import build
from misheard.core.figure import ChartSpec
from misheard.core.inference import matching, ranks
from misheard.core.inference.contrasts import contrasts
from misheard.core.inference.correlation import correlation
from misheard.core.inference.findings import contrast_findings, findings_table
from misheard.core.measures.catalogue import find_quantity
from misheard.core.text import plain

QUIET = np.array([3, 9, 4, 12, 7, 15, 1, 11])
NOISE = np.array([10, 8, 16, 21, 10, 30, 6, 13])


def heard(errors, **factors):
    counts = [[50 - errors, errors], [0, 50]]
    return ConfusionMatrix(counts, name=" ".join(map(str, factors.values())), factors=factors)


def study(unit="listener", paired=True, **conditions):
    return [
        heard(errors, room=level, **{unit: index if paired else f"{level}{index}"})
        for level, own in conditions.items()
        for index, errors in enumerate(own)
    ]


def simulated(paired=True, trials=(10, 10), listeners=8):
    populations = [table(f"miller-nicely-1955-snr-{snr}") for snr in ("minus12", "0")]
    return experiment(populations, trials, listeners, paired, np.random.default_rng(1))


@given(st.lists(st.integers(-4, 6), min_size=2, max_size=6).filter(any))
def test_signed_ranks_agree_with_scipy_despite_ties_and_zeros(differences):
    expected = stats.wilcoxon(differences)
    found = ranks.signed_rank(np.array(differences, dtype=float))
    assert (found.statistic, found.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_spearmans_p_is_exact_for_few_points():
    # 5 of the 120 orders of five points give ρ ≥ 0.9.
    found = ranks.spearman(np.arange(5.0), np.array([1.0, 0, 2, 3, 4]))
    assert (found.statistic, found.p) == pytest.approx((0.9, 10 / 120))


def test_recurring_listeners_get_wilcoxons_test():
    (pair,) = contrasts(study(quiet=QUIET, noise=NOISE), "error_rate", "room").pairs
    expected = stats.wilcoxon(QUIET, NOISE)
    assert (pair.levels, pair.n, pair.paired) == (("quiet", "noise"), 8, True)
    assert (pair.statistic, pair.p, pair.p_adjusted) == pytest.approx((*expected, expected.pvalue))


def test_separate_groups_get_mann_and_whitneys_test():
    given = study(paired=False, quiet=QUIET, noise=NOISE[:6])
    (pair,) = contrasts(given, "error_rate", "room").pairs
    assert (pair.n, pair.paired) == (14, False)
    assert (pair.statistic, pair.p) == pytest.approx(tuple(stats.mannwhitneyu(QUIET, NOISE[:6])))


def test_a_family_of_pairs_is_holm_adjusted():
    given = study(a=QUIET, b=NOISE, c=NOISE + np.arange(1, 9))
    pairs = contrasts(given, "error_rate", "room").pairs
    assert [pair.p * 256 for pair in pairs] == pytest.approx([4, 2, 2])
    assert [pair.p_adjusted * 256 for pair in pairs] == pytest.approx([6, 6, 6])


def test_the_plain_test_is_on_observed_d():
    given = simulated()
    d = np.reshape([result.d_s for result in measure(given)], (2, -1))
    (pair,) = contrasts(given, "d_s", "condition", observed=True).pairs
    assert pair.p == pytest.approx(stats.wilcoxon(*d).pvalue)
    assert pair.medians == pytest.approx(np.median(d, axis=1))


@pytest.mark.parametrize("id", ["n", "error_rate"])
@pytest.mark.parametrize("targets", [matching.within_listeners, matching.by_rank])
def test_thinning_makes_trials_and_errors_equal(id, targets):
    given = simulated(trials=(10, 17))
    quantity, rng = find_quantity(Study(), id), np.random.default_rng(1)
    first, second = matching.matched_values(
        quantity, [given[:8], given[8:]], "errors", targets, rng
    )
    assert np.sort(first.values) == pytest.approx(np.sort(second.values))
    assert (first.values == 160).all() if id == "n" else first.values.max() < 0.45


def test_thinned_tests_depend_on_the_seed_but_not_on_the_order_of_listeners():
    given = simulated()
    reordered = given[7::-1] + given[8:]
    found = [
        contrasts(m, "d_s", "condition", seed=s)
        for m, s in ((given, 1), (reordered, 1), (given, 2))
    ]
    assert found[0] == found[1] != found[2]


def test_features_are_matched_for_trials_when_those_differ():
    labels = tuple("ptkfθsʃbdgvðzʒmn")
    given = [
        replace(m, stimuli=labels, responses=labels)
        for m in simulated(trials=(10, 12), listeners=3)
    ]
    (pair,) = contrasts(Study().add(*given), "miller-nicely:place:relative", "condition").pairs
    assert (pair.matching, pair.p) == ("trials", 0.25)
    assert pair.medians[0] < pair.medians[1]


def test_listeners_without_errors_or_without_a_condition_are_left_out_and_counted():
    given = study(quiet=[0, *QUIET[1:]], noise=NOISE[:-1])
    (finding,) = contrast_findings(tests := contrasts(given, "d_s", "room"))
    assert (tests.pairs[0].n, tests.pairs[0].left_out) == (6, 2)
    assert finding.sentence.endswith("2 listeners were left out.")


def test_the_sentence_has_what_a_paper_needs():
    (finding,) = contrast_findings(contrasts(study(quiet=QUIET, noise=NOISE), "error_rate", "room"))
    # 62 and 114 errors in 800 trials.
    assert plain(finding.sentence) == (
        "Error rate (ε) was lower for quiet than for noise (pooled values 7.8% and 14.2%; Wilcoxon "
        "signed-rank test across 8 listeners, W\xa0=\xa01, two-tailed p\xa0=\xa00.016)."
    )


def test_the_plain_test_quotes_the_listeners_medians():
    tests = contrasts(study(quiet=QUIET, noise=NOISE), "error_rate", "room", observed=True)
    assert "(medians 8.0% and 11.5%;" in contrast_findings(tests)[0].sentence


def test_a_matched_test_says_so_and_quotes_the_d_of_the_chart():
    given = simulated()
    (finding,) = contrast_findings(contrasts(given, "d_s", "condition"))
    (plot,) = build(Study().add(*given), ChartSpec("by-condition", (), {"measures": "d_s"}))
    assert (
        "corrected pooled values {:.2f} and {:.2f};".format(*plot.layers[-1].y) in finding.sentence
    )
    assert "with the numbers of errors matched" in finding.sentence


def test_four_speakers_are_too_few():
    given = study("speaker", quiet=QUIET[:4], noise=QUIET[:4] + 9)
    (note,) = findings_table(contrast_findings(contrasts(given, "error_rate", "room"))).notes
    assert "too few speakers" in note
    assert "0.125" in note


def test_single_matrices_are_not_tested():
    (pair,) = contrasts([heard(3, room="a"), heard(30, room="b")], "error_rate", "room").pairs
    assert (pair.p, pair.p_adjusted, pair.statistic) == (None, None, None)


def test_d_of_percentages_can_only_have_the_plain_test():
    given = [replace(matrix, holds="shares") for matrix in simulated()]
    with pytest.raises(MisheardError, match="plain test"):
        contrasts(given, "d_s", "condition")
    assert contrasts(given, "d_s", "condition", observed=True).pairs[0].p == 2 / 2**8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("wer", "room"), "no measure called “wer”"),
        (("d_s", "hall"), "no factor called “hall”"),
        (("d_s", "room", "room"), "can't name both"),
        (("d_s", "room"), "only one"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(MisheardError, match=message):
        contrasts(study(quiet=QUIET), *arguments)


def test_correlation_over_independent_points_is_spearmans():
    errors, x = np.append(QUIET, NOISE), np.arange(16.0)
    given = [heard(n, listener=index) for index, n in enumerate(errors)]
    found = correlation(find_quantity(Study(), "error_rate"), given, x)
    assert (found.rho, found.p) == pytest.approx(tuple(stats.spearmanr(x, errors)))


def test_a_listeners_points_are_not_taken_as_independent():
    given = [heard(index + 3 * step, listener=index) for index in range(3) for step in range(8)]
    found = correlation(find_quantity(Study(), "error_rate"), given, np.tile(np.arange(8.0), 3))
    assert (found.rho, found.within, found.p) == (pytest.approx(1), 3, 0.25)

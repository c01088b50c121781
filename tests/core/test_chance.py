"""The chance level of δ, and the cells that differ."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from misheard.core import ConfusionMatrix, chance, compare
from misheard.core.inference.cells import differing_cells
from misheard.core.inference.chance import ONE_DEAL, THESE_LISTENERS
from misheard.core.pools import pools_by, summed
from support import published

HUANG = [published("huang-1991-isolated"), published("huang-1991-in-context")]


def heard(errors, right=10, **details):
    """Only the first of three stimuli is ever misheard."""
    return ConfusionMatrix([[right, *errors], [0, 10, 0], [0, 0, 10]], "ptk", "ptk", **details)


def pools(first, second, paired):
    matrices = [
        heard(errors, factors={"condition": level, "listener": i if paired else f"{level}{i}"})
        for level, own in (("a", first), ("b", second))
        for i, errors in enumerate(own)
    ]
    return pools_by(matrices, "condition")


@pytest.mark.parametrize(
    "hands", [[(3, 0), (1, 3)], [(2, 0), (0, 2), (1, 1)], [(2, 0), (0, 1), (0, 0), (1, 0), (0, 2)]]
)
def test_dealing_agrees_with_counting_every_deal(hands):
    pile = [response for hand in hands for response in (0, 1) for _ in range(hand[response])]
    cuts = np.cumsum([sum(hand) for hand in hands])[:-1]
    deltas = np.array(
        [
            compare(
                [heard(np.bincount(hand, minlength=2)) for hand in np.split(deal, cuts)]
            ).delta_s
            for deal in np.array(sorted(set(permutations(pile))))
        ]
    )
    given = [heard(hand) for hand in hands]
    found = chance(given, deals=19_999).delta_s
    assert found.mean == pytest.approx(deltas.mean(), abs=0.005)
    assert found.p == pytest.approx(np.mean(deltas >= compare(given).delta_s - 1e-9), abs=0.015)


def test_large_counts_give_the_p_of_the_g_test():
    errors = [(520, 480), (480, 520)]
    expected = stats.chi2_contingency(errors, correction=False, lambda_="log-likelihood").pvalue
    found = chance([heard(hand) for hand in errors], deals=19_999)
    assert found.delta_s.p == pytest.approx(expected, abs=0.015)
    assert THESE_LISTENERS in found.notes


def test_only_the_data_and_the_seed_matter():
    shuffled = [HUANG[0].rearranged(0, [4, 2, 0, 1, 3]).rearranged(1, [1, 0, 2, 4, 3]), HUANG[1]]
    assert chance(shuffled, seed=3) == chance(HUANG, seed=3) != chance(HUANG, seed=4)


def test_one_possible_deal_has_no_p():
    given = [heard((3, 1)), heard((0, 0))]
    found = chance(given)
    assert found.delta_s == (pytest.approx(compare(given).delta_s), None)
    assert found.undefined["delta_s"] == ONE_DEAL


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ([heard((0, 0))] * 2, "no errors"),
        ([heard((1, 2)), heard((2, 1), holds="shares")], "trials per row"),
        ([heard((1, 2)), heard((np.nan, 1))], "unknown"),
        ([ConfusionMatrix(np.ones((600, 600)))] * 2, "too long"),
    ],
)
def test_unsuitable_tables_get_a_reason(given, reason):
    assert chance(given).delta_s is None
    assert reason in chance(given).undefined["delta_s"]


def test_one_odd_listener_does_not_make_two_pools_differ():
    odd = pools([(5, 5)] * 5 + [(200, 0)], [(5, 5)] * 6, paired=False)
    assert chance([ConfusionMatrix(pool.counts) for pool in odd]).delta_s.p < 0.001
    assert chance(odd).delta_s.p == 1
    assert not differing_cells(odd).differ.any()


@pytest.mark.parametrize(
    ("paired", "exact"), [(True, 2 / 2**4), (False, 2 / len([*combinations(range(8), 4)]))]
)
def test_a_clear_difference_gets_the_least_p_that_the_listeners_allow(paired, exact):
    found = chance(pools([(20, 1)] * 4, [(1, 20)] * 4, paired))
    assert found.delta_s.p == pytest.approx(exact, abs=0.015)
    assert any("can't go below 0.125" in note for note in found.notes) == paired


def test_cells_get_fishers_p_with_holms_adjustment():
    pair = [heard((12, 3), right=15), heard((2, 5), right=23)]
    fisher = stats.fisher_exact([[12, 18], [2, 28]]).pvalue
    # Reversed, to show that the result is in the user's order.
    found = differing_cells([matrix.rearranged(1, [2, 1, 0]) for matrix in pair])
    assert found.p[0, 1] == pytest.approx(2 * fisher)
    assert np.argwhere(found.differ).tolist() == [[0, 1]]
    assert "2 cells" in found.meaning


def test_cells_differ_between_pools_whose_listeners_agree():
    found = differing_cells(pools([(9, 1)] * 8, [(1, 1)] * 8, paired=True))
    assert np.argwhere(found.differ).tolist() == [[0, 1]]


def test_an_empty_listener_with_labels_of_their_own_does_no_harm():
    first, second = pools([(9, 1)] * 8, [(1, 1)] * 8, paired=True)
    first = summed((*first.parts, ConfusionMatrix([[0]], "a", "a")), "a")
    assert np.argwhere(differing_cells([first, second]).differ).tolist() == [[0, 1]]


def test_cells_of_percentages_are_not_tested():
    found = differing_cells([heard((1, 2)), heard((2, 1), holds="shares")])
    assert not found.differ.any()
    assert "not tested" in found.meaning


@pytest.mark.parametrize("odd", [1, 12])
def test_a_difference_that_rests_on_one_listener_says_so(odd):
    """All listeners confuse alike, except the odd ones, whose first two buttons are swapped."""
    rng, pools = np.random.default_rng(2), []
    for rate in 0.1, 0.3:
        rows = np.where(np.eye(8), 1 - rate, rate / 7)
        cells = rng.multinomial(30, rows, (12, 8))
        if rate == 0.1:
            cells[:odd, :, :2] = cells[:odd, :, 1::-1].copy()
        parts = (ConfusionMatrix(c, factors={"listener": f"L{k}"}) for k, c in enumerate(cells))
        pools.append(summed(tuple(parts), str(rate)))
    found = chance(pools)
    assert found.delta_s.p < 0.05
    assert any("without “L0”" in note for note in found.notes) == (odd == 1)

"""A quick version of `tests/simulations/run.py`.

With so few runs the rates are pooled over settings, and the bounds leave room for chance.
"""

import numpy as np
import pytest
from simulations import settings
from simulations.make_example import simulated_listeners
from simulations.populations import REAL, made_up, table

from misheard.core.examples import EXAMPLES

HUANG, AT_0_DB, AT_MINUS_12_DB = (table(REAL[index]) for index in (1, 6, 7))


def mean_of(results, id):
    return np.mean([result[id] for result in results])


def test_intervals_cover_the_truth_and_estimates_beat_the_formula():
    populations = [HUANG, AT_0_DB, *made_up()[3:9:2]]
    results = [settings.coverage(population, 10, runs=30) for population in populations]
    assert all(mean_of(results, id) >= 0.89 for id in settings.COVERED)
    assert mean_of(results, "observed") > 2 * mean_of(results, "corrected")


def test_pooled_intervals_cover_the_truth():
    results = [settings.coverage(HUANG, 25, runs=60, listeners=8)]
    assert all(mean_of(results, id) >= 0.85 for id in settings.COVERED)


@pytest.mark.parametrize(("listeners", "paired"), [(0, False), (8, True), (8, False)])
def test_delta_is_not_fooled_by_error_rates_or_listeners(listeners, paired):
    pair = [HUANG.at_rate(0.4), HUANG.at_rate(0.15)]
    assert settings.delta_rejections(pair, 10, 60, listeners, paired)[0] <= 0.12


@pytest.mark.parametrize("paired", [True, False])
def test_the_test_on_d_is_not_fooled_by_error_rates_but_the_plain_one_is(paired):
    pair = [HUANG.at_rate(0.4), HUANG.at_rate(0.15)]
    ours, plain = settings.contrast_rejections(pair, "d_s", 24, paired, runs=50)
    assert ours <= 0.07
    assert plain > 0.9


def test_the_correlation_of_d_with_the_error_rate_is_not_spurious():
    ours, plain = settings.correlation_rejections(HUANG, 24, 1, runs=40)
    assert ours <= 0.1
    assert plain > 0.7


def test_real_differences_are_found():
    pair = [AT_0_DB, AT_MINUS_12_DB]
    assert settings.contrast_rejections(pair, "d_s", 24, True, runs=10)[0] >= 0.8
    assert settings.delta_rejections(pair, 100, runs=5)[0] >= 0.8


def test_the_example_is_named_as_simulated_and_is_laid_out_as_its_script_has_it():
    # Not the counts themselves: numpy may change its random streams.
    def layout(study):
        return study.pools, [(m.name, m.factors, m.source, m.total) for m in study]

    example = EXAMPLES["simulated-listeners"].load()
    assert layout(example) == layout(simulated_listeners())
    assert all("Simulated" in matrix.source for matrix in example)

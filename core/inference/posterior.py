"""Probability matrices that could have produced the counts. `docs/trust.md` gives the model."""

from collections.abc import Iterator

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.inference.sampling import chunks

# κ: how alike the rows' error rates are.
_LIKENESS = np.geomspace(1, 500, 14)
# Steps from the observed error rate, on the logit scale; fine near it, for large samples.
_RATE_STEPS = np.sinh(np.linspace(-4.5, 4.5, 41)) / 10
# a: how evenly a row's errors are spread, with its prior weight.
_EVENNESS = np.geomspace(0.005, 50, 41)
_EVENNESS_PRIOR = np.sqrt(_EVENNESS) / (1 + _EVENNESS) ** 1.5
# τ: how far a row's errors follow the other rows' favourite responses.
_BIAS = np.array([0.0, 0.5, 1.0, 1.5])
# Gamma draws of a tiny shape underflow, and a row must not sum to zero.
_NEARLY_ZERO = 1e-250


def draw_matrices(
    counts: Floats, correct: Bools, offered: Bools, rng: np.random.Generator, draws: int
) -> Iterator[Floats]:
    """Stacks of probability matrices, `draws` in all. Each row keeps its share of the trials.

    No row may be empty.
    """
    right, wrong = correct & offered, ~correct & offered
    errors = counts * wrong
    trials = counts.sum(axis=1)
    rates = np.tile(wrong.any(axis=1).astype(float), (draws, 1))
    if (free := right.any(axis=1) & wrong.any(axis=1)).any():
        rates[:, free] = _draw_error_rates(errors.sum(axis=1)[free], trials[free], rng, draws)
    weights = _response_weights(errors, wrong)
    bias, evenness = _draw_spread(errors, weights, rng, draws)
    shares = trials / trials.sum()
    right_rows, right_columns = right.nonzero()
    same_row = np.searchsorted(right_rows, right_rows)
    for chunk in chunks(draws, counts.size):
        cells = weights[bias[chunk]]
        cells *= evenness[chunk, np.newaxis, np.newaxis]
        cells += errors
        cells = rng.standard_gamma(cells)
        cells += wrong * _NEARLY_ZERO
        sums = np.maximum(np.einsum("dsr->ds", cells), _NEARLY_ZERO)
        cells *= (shares * rates[chunk] / sums)[..., np.newaxis]
        hits = (shares * (1 - rates[chunk]))[:, right_rows]
        if len(right_rows) > len(set(same_row)):
            split = rng.standard_gamma(counts[right] + 0.5, hits.shape)
            firsts, rows = np.unique(same_row, return_inverse=True)
            hits *= split / np.add.reduceat(split, firsts, axis=1)[:, rows]
        cells[:, right_rows, right_columns] = hits
        yield cells


def _draw_error_rates(
    errors: Floats, trials: Floats, rng: np.random.Generator, draws: int
) -> Floats:
    """Each row's error rate is Beta(μκ, (1 − μ)κ), with μ and κ shared by the rows."""
    from scipy.special import betaln, expit, logit

    mean = expit(logit((errors.sum() + 0.5) / (trials.sum() + 1)) + _RATE_STEPS)[:, np.newaxis]
    alpha, beta = mean * _LIKENESS, (1 - mean) * _LIKENESS
    # Jeffreys' prior for μ, times the width of each step.
    fit = np.log(np.sqrt(mean * (1 - mean)) * np.gradient(_RATE_STEPS)[:, np.newaxis])
    fit = fit - len(trials) * betaln(alpha, beta)
    outcomes, repeats = np.unique(np.stack((errors, trials - errors)), axis=1, return_counts=True)
    fit += betaln(alpha[..., None] + outcomes[0], beta[..., None] + outcomes[1]) @ repeats
    picked = _pick(fit, rng, draws)[:, np.newaxis]
    return rng.beta(alpha.take(picked) + errors, beta.take(picked) + trials - errors)


def _response_weights(errors: Floats, wrong: Bools) -> Floats:
    """For each τ, b ∝ (the other rows' errors in the column + ½)^τ, with mean 1 in each row."""
    weights = (errors.sum(axis=0) - errors + 0.5) ** _BIAS[:, np.newaxis, np.newaxis] * wrong
    sums = np.maximum(weights.sum(axis=2, keepdims=True), _NEARLY_ZERO)
    return weights / sums * wrong.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _draw_spread(
    errors: Floats, weights: Floats, rng: np.random.Generator, draws: int
) -> tuple[Indices, Floats]:
    """The index of τ, and a, by the Dirichlet-multinomial likelihood of the errors."""
    from scipy.special import betaln

    seen, rows = errors > 0, errors.any(axis=1)
    cell_weights, cell_errors = weights[:, seen], errors[seen]
    choices, row_errors = weights[0, rows].sum(axis=1), errors[rows].sum(axis=1)
    fit = np.empty((len(_BIAS), len(_EVENNESS)))
    for index, evenness in enumerate(_EVENNESS):
        progress.report()
        fit[:, index] = betaln(evenness * choices, row_errors).sum()
        fit[:, index] -= betaln(evenness * cell_weights, cell_errors).sum(axis=1)
    bias, step = np.unravel_index(_pick(fit + np.log(_EVENNESS_PRIOR), rng, draws), fit.shape)
    return bias, _EVENNESS[step]


def _pick(log_weights: Floats, rng: np.random.Generator, draws: int) -> Indices:
    """Flat indices into a grid, drawn by its weights."""
    weights = np.exp(log_weights - log_weights.max()).ravel()
    return rng.choice(weights.size, draws, p=weights / weights.sum())

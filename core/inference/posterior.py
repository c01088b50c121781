"""Probability matrices that could have produced the counts. `docs/trust.md` gives the model."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev

from misheard.core import progress
from misheard.core.arrays import Bools, Floats, Indices
from misheard.core.inference.sampling import chunks

# κ: how alike the rows' error rates are.
_LIKENESS = np.geomspace(1, 500, 14)
# Steps from the observed error rate, on the logit scale; fine near it, for large samples.
_RATE_STEPS = np.sinh(np.linspace(-4.5, 4.5, 41)) / 10
# a: how evenly a row's errors are spread, from 1/200 to 200. With many rows its likelihood is
# sharp, so it needs a fine grid; it is also smooth, so a few nodes are enough to compute it.
_NODES, _GRID = chebyshev.chebpts1(24), np.linspace(-1, 1, 601)
_EVENNESS = 200**_GRID
_EVENNESS_PRIOR = _EVENNESS**0.5 / (1 + _EVENNESS) ** 1.4
# τ: how far a row's errors follow the other rows' favourite responses.
_BIAS = (0.0, 0.5, 1.0, 1.5)
# A response this many standard errors above the median one is a favourite.
_STANDS_OUT = 3
# An error counts in its own row and in the other rows' weights, which overstates the evidence.
_EVIDENCE = 0.85
# Gamma draws of a tiny shape underflow, and a row must not sum to zero.
_NEARLY_ZERO = 1e-250


def draw_matrices(
    counts: Floats, correct: Bools, offered: Bools, rng: np.random.Generator, draws: int
) -> Iterator[Floats]:
    """Stacks of probability matrices, `draws` in all. Each row keeps its share of the trials.

    No row may be empty.
    """
    right, wrong = correct & offered, ~correct & offered
    errors, trials = counts * wrong, counts.sum(axis=1)
    rates = np.tile(wrong.any(axis=1).astype(float), (draws, 1))
    if (free := right.any(axis=1) & wrong.any(axis=1)).any():
        rates[:, free] = _draw_error_rates(errors.sum(axis=1)[free], trials[free], rng, draws)
    bias = _ResponseBias(errors, wrong)
    models, evenness = _draw_spread(errors, bias.weights, rng, draws)
    shares = trials / trials.sum()
    hit_rows, hit_columns = right.nonzero()
    for chunk in chunks(draws, counts.size):
        cells = bias.draw(models[chunk], rng)
        _scale_rows(cells, evenness[chunk, np.newaxis] * bias.choices)
        cells = rng.standard_gamma(cells + errors)
        cells += wrong * _NEARLY_ZERO
        _scale_rows(cells, shares * rates[chunk])
        hits = (shares * (1 - rates[chunk]))[:, hit_rows]
        cells[:, hit_rows, hit_columns] = hits * _split(counts[right], hit_rows, rng, len(cells))
        yield cells


class _ResponseBias:
    """Models of how much each wrong response attracts, each judged from the other rows' errors.

    There is one for each τ, and one in which a few favourites stand out from equal others.
    """

    def __init__(self, errors: Floats, wrong: Bools) -> None:
        self.choices = wrong.sum(axis=1, dtype=np.float64)
        self._totals = errors.sum(axis=0)
        others = self._totals - errors
        weights = [(others + 0.5) ** power for power in _BIAS]
        typical = np.median(self._totals[wrong.any(axis=0)]) if wrong.any() else 0.0
        self._ordinary = self._totals <= typical + _STANDS_OUT * np.sqrt(typical + 1)
        if not self._ordinary.all():
            rest = wrong & self._ordinary
            level = (others * rest).sum(axis=1) / np.maximum(rest.sum(axis=1), 1)
            weights.append(np.where(self._ordinary, level[:, np.newaxis] + 0.25, others + 0.5))
        self.weights = np.array(weights) * wrong
        _scale_rows(self.weights, self.choices)

    def draw(self, models: Indices, rng: np.random.Generator) -> Floats:
        """The models' weights, shaken by the sampling error of the totals that they rest on."""
        totals = np.append(self._totals, self._totals[self._ordinary].sum()) + 0.5
        shakes = rng.standard_gamma(totals, (len(models), len(totals))) / totals
        together = (models == len(_BIAS))[:, np.newaxis] & self._ordinary
        powers = np.array([*_BIAS, 1.0])[models, np.newaxis]
        shake = np.where(together, shakes[:, -1:], shakes[:, :-1]) ** powers
        return self.weights[models] * shake[:, np.newaxis]  # type: ignore[no-any-return]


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


def _draw_spread(
    errors: Floats, weights: Floats, rng: np.random.Generator, draws: int
) -> tuple[Indices, Floats]:
    """The model of bias, and a, by the Dirichlet-multinomial likelihood of the errors."""
    from scipy.special import betaln

    seen, rows = errors > 0, errors.any(axis=1)
    cell_weights, cell_errors = weights[:, seen], errors[seen]
    choices, row_errors = weights[0, rows].sum(axis=1), errors[rows].sum(axis=1)
    at_nodes = np.empty((len(_NODES), len(weights)))
    for index, evenness in enumerate(_EVENNESS[-1] ** _NODES):
        progress.report()
        at_nodes[index] = betaln(evenness * choices, row_errors).sum()
        at_nodes[index] -= betaln(evenness * cell_weights, cell_errors).sum(axis=1)
    fit = chebyshev.chebval(_GRID, chebyshev.chebfit(_NODES, at_nodes, len(_NODES) - 1))
    picked = _pick(_EVIDENCE * fit + np.log(_EVENNESS_PRIOR), rng, draws)
    models, steps = np.divmod(picked, len(_GRID))
    return models, _EVENNESS[steps]


def _split(counts: Floats, rows: Indices, rng: np.random.Generator, draws: int) -> Floats | float:
    """Each correct cell's share of its row's correct answers."""
    _, firsts, row = np.unique(rows, return_index=True, return_inverse=True)
    if len(firsts) == len(rows):
        return 1.0
    weights = rng.standard_gamma(counts + 0.5, (draws, len(counts)))
    return weights / np.add.reduceat(weights, firsts, axis=1)[:, row]


def _scale_rows(cells: Floats, sums: Floats) -> None:
    """In place, to these sums. A row of zeros stays so."""
    now = np.maximum(np.einsum("...r->...", cells), _NEARLY_ZERO)
    cells *= (sums / now)[..., np.newaxis]


def _pick(log_weights: Floats, rng: np.random.Generator, draws: int) -> Indices:
    """Flat indices into a grid, drawn by its weights."""
    weights = np.exp(log_weights - log_weights.max()).ravel()
    return rng.choice(weights.size, draws, p=weights / weights.sum())

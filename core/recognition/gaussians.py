"""Gaussian classifiers: each class's discriminant is its prior times a Gaussian likelihood."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from misheard.core.arrays import Floats, Indices

# Added to each variance, as a share of that measurement's variance over all tokens, so that a
# class whose tokens all have one value can still be fitted.
_VARIANCE_FLOOR = 1e-9
# exp() of anything lower is a denormal number, on which arithmetic is many times slower.
_NEGLIGIBLE = -200.0


@dataclass(frozen=True, eq=False)
class Gaussians:
    """log g_r(x) = offsets[r] − ½·|maps[r] · (x, 1)|², where maps[r] whitens class r.

    That is a weighted sum of the `products` of x, so all tokens are scored by one matrix product.
    Scores and posteriors are (classes, tokens).
    """

    maps: Floats
    offsets: Floats
    diagonal: bool

    def products(self, values: Floats) -> Floats:
        """For each token, the products of pairs of (x, 1) that the discriminants depend on."""
        extended = np.column_stack([values, np.ones(len(values))]).T
        first, second = self.pairs
        products: Floats = extended[first] * extended[second]
        return products

    def scores(self, products: Floats) -> Floats:
        first, second = self.pairs
        forms = (self.maps.mT @ self.maps)[:, first, second]
        weights = forms * np.where(first == second, -0.5, -1.0)
        scores: Floats = weights @ products + self.offsets[:, np.newaxis]
        return scores

    @property
    def pairs(self) -> tuple[Indices, Indices]:
        return _pairs(self.maps.shape[1], self.diagonal)


def maximum_likelihood(
    values: Floats, classes: Indices, *, diagonal: bool, blend: float = 0.0
) -> Gaussians:
    """Each class's share, mean and covariance. Every class from 0 up must have tokens.

    `blend` moves each covariance that far toward the pooled one (Friedman's regularisation).
    """
    sizes = np.bincount(classes)
    priors = sizes / len(classes)
    members = [values[classes == index] for index in range(len(sizes))]
    means = np.array([tokens.mean(axis=0) for tokens in members])
    covariances = np.array([np.atleast_2d(np.cov(tokens.T, bias=True)) for tokens in members])
    covariances += blend * (np.tensordot(priors, covariances, 1) - covariances)
    if diagonal:
        covariances *= np.eye(values.shape[1])
    variances = values.var(axis=0)
    covariances += np.diag(_VARIANCE_FLOOR * np.where(variances > 0, variances, 1.0))
    whitening = np.linalg.inv(np.linalg.cholesky(covariances))
    maps = np.concatenate([whitening, -whitening @ means[:, :, np.newaxis]], axis=2)
    offsets = np.log(priors) + np.log(np.diagonal(whitening, axis1=1, axis2=2)).sum(axis=1)
    return Gaussians(maps, offsets, diagonal)


def posteriors(scores: Floats, sharpness: float = 1.0) -> Floats:
    """g_r^η / Σ g^η, worked in logs. With η = 1 it is P(r|x)."""
    shares: Floats = scores - scores.max(axis=0)
    shares *= sharpness
    np.exp(np.maximum(shares, _NEGLIGIBLE, out=shares), out=shares)
    shares /= shares.sum(axis=0)
    return shares


@cache
def _pairs(dimensions: int, diagonal: bool) -> tuple[Indices, Indices]:
    first, second = np.triu_indices(dimensions + 1)
    used = (first == second) | (second == dimensions) | (not diagonal)
    return first[used], second[used]

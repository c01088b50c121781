"""Luce's (1963) choice model: P(j|i) ∝ b_j·η_ij, with η symmetric and η_ii = 1.

Its maximum-likelihood fit keeps the diagonal and each sum n_ij + n_ji. How those sums split is a
Bradley–Terry model with one strength for each category, so that is all that has to be fitted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Bools, Floats, Indices, or_none, ratio
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.similarities.squares import square
from misheard.core.text import listing


@dataclass(frozen=True, eq=False)
class ChoiceModel:
    labels: Labels
    # They sum to 1. None where the data don't settle one; the notes say why.
    biases: Mapping[str, float | None]
    # η, and the counts that the model expects, both in the order of `labels`.
    similarities: Floats
    expected: Floats
    # The likelihood-ratio test of the fit, which needs counts.
    g_squared: float | None
    df: int
    p: float | None
    notes: Sequence[str]


def choice_model(matrix: ConfusionMatrix) -> ChoiceModel:
    """Split the confusions into similarities between sounds and biases toward responses.

    >>> model = choice_model(ConfusionMatrix([[30, 5], [15, 10]], "pt", "pt"))
    >>> round(model.biases["p"], 6), round(float(model.similarities[0, 1]), 6)
    (0.75, 0.5)
    """
    from scipy.sparse.csgraph import connected_components
    from scipy.special import chdtrc, expit, rel_entr

    pairs = square(matrix)
    counts, labels = pairs.counts, pairs.labels
    two_way = pairs.offered & pairs.offered.T & ~np.eye(len(labels), dtype=bool)
    # Strengths are finite only among categories that are linked by errors in both directions.
    # Across such groups the fit is exact.
    group_count, numbers = connected_components(two_way & (counts > 0), connection="strong")
    groups = numbers.astype(np.intp)
    together = groups[:, np.newaxis] == groups
    fitted = two_way & together & (counts + counts.T > 0)
    strengths = _strengths(np.where(fitted, counts, 0.0), groups)
    splits = expit(strengths - strengths[:, np.newaxis])
    expected = np.where(fitted, (counts + counts.T) * splits, counts)

    hits = np.where(counts.diagonal() > 0, counts.diagonal(), np.nan)
    weights = np.sqrt(hits) * np.exp(strengths / 2)
    known = _largest_group(groups, labels) & ~np.isnan(hits)
    biases = np.where(known, ratio(weights, weights[known].sum()), np.nan)

    # m_ij / m_ii = η_ij·b_j / b_i. Where only one direction was offered, it alone gives η.
    odds = expected / hits[:, np.newaxis]
    one_way = np.where(together, odds * weights[:, np.newaxis] / weights, np.nan)
    one_way = np.where(pairs.offered, one_way, np.where(pairs.offered.T, one_way.T, np.nan))
    similarities = np.where(two_way, np.sqrt(odds * odds.T), one_way)
    np.fill_diagonal(similarities, 1.0)

    df = int(fitted.sum() // 2 - (len(labels) - group_count))
    g_squared = None if matrix.is_shares else max(2 * float(rel_entr(counts, expected).sum()), 0.0)
    return ChoiceModel(
        labels,
        dict(zip(labels, map(or_none, biases), strict=True)),
        similarities,
        expected,
        g_squared,
        df,
        None if g_squared is None or df == 0 else float(chdtrc(df, g_squared)),
        [*pairs.notes, *_unknown_biases(labels, known, np.isnan(hits))],
    )


def _strengths(errors: Floats, groups: Indices) -> Floats:
    """Bradley–Terry log strengths θ, with n_ij : n_ji = e^θ_j : e^θ_i."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    if not errors.any():
        return np.zeros(len(errors))
    shares = errors / errors.sum()
    # Only differences within a group matter, so a penalty holds each group's mean at zero.
    centring = (groups[:, np.newaxis] == groups) / len(groups) ** 2

    def loss(theta: Floats) -> tuple[float, Floats]:
        progress.report()
        gaps = theta - theta[:, np.newaxis]
        pulls = shares * expit(-gaps)
        value = theta @ centring @ theta / 2 - (shares * log_expit(gaps)).sum()
        return float(value), centring @ theta + pulls.sum(axis=1) - pulls.sum(axis=0)

    def hessian(theta: Floats) -> Floats:
        splits = expit(theta - theta[:, np.newaxis])
        curvature = (shares + shares.T) * splits * splits.T
        return np.diag(curvature.sum(axis=1)) - curvature + centring  # type: ignore[no-any-return]

    start = np.zeros(len(errors))
    found = minimize(loss, start, jac=True, hess=hessian, method="trust-exact", tol=1e-12).x
    # The loss is flat to rounding before the strengths are exact; a Newton step finishes them.
    return found - np.linalg.solve(hessian(found), loss(found)[1])


def _largest_group(groups: Indices, labels: Labels) -> Bools:
    """Biases compare only within a group. Among equals, the alphabet decides, not the order."""
    sizes = np.bincount(groups)[groups]
    first = min(range(len(labels)), key=lambda index: (-sizes[index], labels[index]))
    members: Bools = (groups == groups[first]) & (sizes > 1)
    return members


def _unknown_biases(labels: Labels, known: Bools, never_right: Bools) -> list[str]:
    reasons = {
        "never identified correctly": never_right,
        "not linked to the others by errors in both directions": ~known & ~never_right,
    }
    return [
        f"No bias can be fitted for a category that is {why}: "
        f"{listing(labels[index] for index in np.flatnonzero(where))}."
        for why, where in reasons.items()
        if where.any()
    ]

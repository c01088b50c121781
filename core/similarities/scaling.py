"""Perceptual maps: points in a plane whose distances follow the confusions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from misheard.core import progress
from misheard.core.arrays import Floats
from misheard.core.labels import Labels, match_labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.similarities.methods import Similarity, default_method, similarity

_MOST_STARTS = 12
# Large maps get fewer starts: all of them together have about this many distances.
_DISTANCES_AT_A_TIME = 20_000
_MOST_STEPS = 500
_SETTLED = 1e-8


@dataclass(frozen=True, eq=False)
class PerceptualMap:
    similarity: Similarity
    # A row (x, y) for each label.
    points: Floats
    # Kruskal's stress-1: 0 when the map shows every distance exactly.
    stress: float

    @property
    def labels(self) -> Labels:
        return self.similarity.labels

    @property
    def notes(self) -> list[str]:
        return [*self.similarity.notes, *self.similarity.distance_notes]


def perceptual_map(matrix: ConfusionMatrix, method: str = "") -> PerceptualMap:
    """Metric scaling of −ln similarity in two dimensions, the first of them the longer.

    Ordinal scaling would shrink well-separated groups, such as the nasals, to single points.
    """
    alike = similarity(matrix, method)
    # The search runs in sorted-label order, so that the order of the matrix can't steer it.
    order = np.argsort(alike.labels)
    points, stress = _scale(alike.distances[np.ix_(order, order)])
    return PerceptualMap(alike, _upright(points)[np.argsort(order)], stress)


def perceptual_maps(matrices: Sequence[ConfusionMatrix], method: str = "") -> list[PerceptualMap]:
    """Maps by one method, each turned and mirrored to agree with the first. Sizes are kept."""
    shared = method or default_method(matrices)
    maps = [perceptual_map(matrix, shared) for matrix in progress.tracked(matrices)]
    return [*maps[:1], *(_turned(other, maps[0]) for other in maps[1:])]


def _scale(targets: Floats) -> tuple[Floats, float]:
    """SMACOF, from the classical solution and from fixed random starts, all at once."""
    size, spread = len(targets), np.square(targets).sum()
    if spread == 0:
        return np.zeros((size, 2)), 0.0
    starts = np.clip(_DISTANCES_AT_A_TIME // targets.size, 1, _MOST_STARTS)
    points = np.random.default_rng(0).normal(size=(starts, size, 2))
    # The faint noise lets points that start together, or on one line, come apart.
    points[0] = _classical(targets) + 1e-4 * points[0]
    before = np.full(starts, np.inf)
    for _ in progress.tracked(range(_MOST_STEPS)):
        x, y = points[..., :1], points[..., 1:]
        distances = np.sqrt(np.square(x - x.mT) + np.square(y - y.mT))
        stresses = np.square(distances - targets).sum(axis=(1, 2)) / spread
        best = int(stresses.argmin())
        found = points[best], float(np.sqrt(stresses[best]))
        if (before - stresses <= _SETTLED * stresses).all():
            break
        before = stresses
        pulls = targets / np.where(distances > 0, distances, np.inf)
        points = (pulls.sum(axis=2, keepdims=True) * points - pulls @ points) / size
    return found


def _classical(targets: Floats) -> Floats:
    """Torgerson's scaling: the two leading eigenvectors of the doubly centred squares."""
    squares = np.square(targets)
    means = squares.mean(axis=0)
    lengths, axes = np.linalg.eigh((np.add.outer(means, means) - squares - means.mean()) / 2)
    return axes[:, -2:] * np.sqrt(np.maximum(lengths[-2:], 0))  # type: ignore[no-any-return]


def _upright(points: Floats) -> Floats:
    """Centred on the principal axes, with the longer tail of each toward plus."""
    centred = points - points.mean(axis=0)
    turned: Floats = centred @ np.linalg.svd(centred, full_matrices=False).Vh.T
    return turned * np.where((turned**3).sum(axis=0) < 0, -1, 1)


def _turned(moving: PerceptualMap, fixed: PerceptualMap) -> PerceptualMap:
    """Procrustes rotation on the categories that the two maps share."""
    from scipy.linalg import orthogonal_procrustes

    partners = match_labels(moving.labels, fixed.labels)
    ours = moving.points[[partner is not None for partner in partners]]
    theirs = fixed.points[[partner for partner in partners if partner is not None]]
    if len(ours) < 2:
        return moving
    centre, target = ours.mean(axis=0), theirs.mean(axis=0)
    rotation, _ = orthogonal_procrustes(ours - centre, theirs - target)
    return replace(moving, points=(moving.points - centre) @ rotation + target)

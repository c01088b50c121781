"""Confusion groups: a tree of the stimuli, and the order that shows its groups as blocks."""

from dataclasses import dataclass, replace

import numpy as np

from misheard.core.arrays import Floats
from misheard.core.labels import Labels
from misheard.core.matrix import ConfusionMatrix
from misheard.core.similarities.methods import Similarity, similarity
from misheard.core.table import COLUMNS, ROWS

# Putting the most alike side by side takes time in the cube of the number of stimuli.
_MOST_TO_SORT_FINELY = 500


@dataclass(frozen=True, eq=False)
class Dendrogram:
    similarity: Similarity
    # The leaves from left to right.
    labels: Labels
    # SciPy's linkage matrix, with the leaves numbered from left to right.
    linkage: Floats

    def groups(self, how_many: int) -> list[Labels]:
        """The tree cut into this many groups, or fewer where branches tie."""
        from scipy.cluster.hierarchy import fcluster

        found: dict[int, list[str]] = {}
        numbers = fcluster(self.linkage, how_many, "maxclust").tolist()
        for label, number in zip(self.labels, numbers, strict=True):
            found.setdefault(number, []).append(label)
        return [tuple(group) for group in found.values()]


def dendrogram(matrix: ConfusionMatrix, method: str = "") -> Dendrogram:
    """Average-linkage clustering of −ln similarity."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    alike = similarity(matrix, method)
    size = len(alike.labels)
    # Ties are broken in sorted-label order, so that the order of the matrix can't decide them.
    order = np.argsort(alike.labels)
    distances = alike.distances[np.ix_(order, order)][np.triu_indices(size, 1)]
    tree = linkage(distances, "average", optimal_ordering=size <= _MOST_TO_SORT_FINELY)
    leaves = leaves_list(tree)
    numbers = np.concatenate([np.argsort(leaves), np.arange(size, 2 * size)])
    tree[:, :2] = numbers[tree[:, :2].astype(int)]
    return Dendrogram(alike, tuple(alike.labels[index] for index in order[leaves]), tree)


def order_by_similarity(matrix: ConfusionMatrix, method: str = "") -> ConfusionMatrix:
    """The stimuli in the dendrogram's order, and each response under its stimulus.

    Responses that are correct for no stimulus follow, by the stimulus that draws them most.

    >>> counts = [[6, 0, 4, 0], [0, 6, 0, 4], [4, 0, 6, 1], [0, 4, 0, 6]]
    >>> "".join(order_by_similarity(ConfusionMatrix(counts, "pbtd", "pbtd")).responses)
    'bdtp'
    """
    places = {label: place for place, label in enumerate(dendrogram(matrix, method).labels)}
    ranks = [(places.get(label, len(places)), label) for label in matrix.stimuli]
    by_rows = matrix.rearranged(ROWS, sorted(range(len(ranks)), key=ranks.__getitem__))
    shares = np.nan_to_num(by_rows.row_shares)
    is_paired = by_rows.correct.any(axis=0)
    homes = np.where(is_paired, by_rows.correct.argmax(axis=0), shares.argmax(axis=0))
    kinds = np.select([is_paired, shares.any(axis=0)], [0, 1], 2)
    columns = np.lexsort((np.array(by_rows.responses), homes, kinds))
    return replace(by_rows.rearranged(COLUMNS, columns.tolist()), parts=matrix.parts)

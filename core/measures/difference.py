"""How far the errors of several matrices differ (van Son 1994, equation 11)."""

from functools import cached_property
from operator import attrgetter

import numpy as np

from misheard.core.arrays import Bools, Floats, ratio
from misheard.core.measures.information import Stack, entropy


class Difference:
    """Aligned matrices (…, matrices, stimuli, responses), pooled with weights that sum to 1.

    The weights are (matrices) or (…, matrices). δ may leave [0, 1], and is not clipped.
    """

    def __init__(self, cells: Floats, correct: Bools, weights: Floats) -> None:
        self.weights = weights
        self.each = Stack(cells, correct)
        scale = ratio(np.broadcast_to(weights, self.each.total.shape), self.each.total)
        self.pooled = Stack(np.einsum("...k,...ksr->...sr", scale, cells), correct)

    @cached_property
    def eta_stim(self) -> Floats:
        return self._eta("h_stim")

    @cached_property
    def eta_resp(self) -> Floats:
        return self._eta("h_resp")

    @cached_property
    def eta_cm(self) -> Floats:
        return self._eta("h_cm")

    @property
    def lambda_(self) -> Floats:
        return self.eta_cm - self.eta_resp

    @property
    def gamma(self) -> Floats:
        return self.eta_cm - self.eta_stim

    @property
    def delta_s(self) -> Floats:
        return ratio(self.gamma - self._eta_epsilon, self.pooled.error_rate)

    @property
    def delta_r(self) -> Floats:
        return ratio(self.lambda_ - self._eta_epsilon, self.pooled.error_rate)

    @cached_property
    def _eta_epsilon(self) -> Floats:
        return self._eta("h_epsilon")

    def _eta(self, entropy_id: str) -> Floats:
        """What pooling adds to an entropy, as a share of the most that it could add."""
        of = attrgetter(entropy_id)
        added = of(self.pooled) - np.vecdot(of(self.each), self.weights)
        return ratio(np.maximum(added, 0.0), entropy(self.weights))

"""Feature transmission and perceptual maps, beside a lab script and Praat."""

import numpy as np
from harness import Row, side_by_side
from parselmouth.praat import call
from sklearn.metrics import mutual_info_score

from misheard.core import Study
from misheard.core.measures.catalogue import quantities
from misheard.core.phonetics.features import feature_set
from misheard.core.similarities.scaling import perceptual_map
from support import published

NOISY = published("miller-nicely-1955-snr-minus12")


def rows():
    yield _transmission()
    yield _map()


def _transmission():
    rng = np.random.default_rng(1)
    study = Study().add(
        *(NOISY.with_cells(rng.multinomial(25, NOISY.row_shares)) for _ in range(200))
    )
    features = feature_set("miller-nicely", study)
    members = [np.equal.outer(np.unique(values), values) for values in features.values.T]

    def ours():
        offered = quantities(study)
        ids = [f"features:miller-nicely:{name}:transmitted" for name in features.features]
        return [offered[id].observe(study) for id in ids]

    def script():
        merged = ([by @ matrix.counts @ by.T for matrix in study] for by in members)
        return [
            [mutual_info_score(None, None, contingency=m) / np.log(2) for m in it] for it in merged
        ]

    np.testing.assert_allclose(ours(), script(), atol=1e-9)
    work = "T of five features in 200 16×16 matrices"
    return Row(work, "NumPy and scikit-learn", *side_by_side(ours, script), 2)


def _map():
    table = call("Create simple Confusion", "noisy", " ".join("abcdefghijklmnop"))
    for (row, column), count in np.ndenumerate(NOISY.counts):
        call(table, "Set value", row + 1, column + 1, count)

    def praat():
        alike = call(table, "To Similarity", True, "Average (s[i][j] = (c[i][j]+c[j][i])/2)")
        distances = call(alike, "To Dissimilarity", 0)
        return call(distances, "To Configuration (ratio mds)", 2, 1e-8, 500, 12)

    readings = side_by_side(lambda: perceptual_map(NOISY), praat)
    return Row("A map of 16 sounds, best of 12 starts", "Praat's ratio MDS", *readings, 2)

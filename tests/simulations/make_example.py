"""Write the example of simulated listeners: `python tests/simulations/make_example.py`."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from simulations.populations import table

from misheard.core import Study
from misheard.core.factors import level_pools
from misheard.core.formats import study_file
from support import ROOT, published

TABLES = {
    "−12 dB": "miller-nicely-1955-snr-minus12",
    "0 dB": "miller-nicely-1955-snr-0",
    "+6 dB": "miller-nicely-1955-snr-plus6",
}
LISTENERS, TRIALS = 24, 20
SOURCE = "Simulated from the tables of Miller and Nicely (1955). These are not real listeners."


def simulated_listeners():
    rng, matrices = np.random.default_rng(1955), []
    for number in range(1, LISTENERS + 1):
        for snr, file in TABLES.items():
            labels, listener = published(file), f"Sim{number:02}"
            matrix = table(file).listener(rng, habits=number, conformity=60).sample(TRIALS, rng)
            matrices.append(
                replace(
                    matrix,
                    stimuli=labels.stimuli,
                    responses=labels.responses,
                    name=f"{listener}, {snr}",
                    factors={"listener": listener, "SNR": snr},
                    source=SOURCE,
                )
            )
    study = Study(unit="listener").add(*matrices)
    return study.add(*level_pools(study, ["SNR"]))


if __name__ == "__main__":
    path = ROOT / "resources" / "examples" / "simulated-listeners.misheard"
    study_file.save(simulated_listeners(), path)

"""Checks that this installation computes the published figures and keeps data whole."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from misheard.core.examples import EXAMPLES
from misheard.core.formats.reading import read
from misheard.core.formats.study_file import SUFFIX
from misheard.core.formats.writing import STUDY_FORMATS, write
from misheard.core.measures.comparing import compare
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import COMPARISONS, MEASURES
from misheard.core.numbers import show
from misheard.core.progress import tracked
from misheard.core.results import Column, ResultTable
from misheard.core.study import Study

# The papers round to three decimals, and sometimes truncate.
_TOLERANCE = 0.001

# By example, and by the matrix or the matrices compared: the figures that the paper prints.
_PRINTED: dict[str, dict[tuple[str, ...], dict[str, float]]] = {
    "van-son-1994": {
        ("Figure 1",): {"loss": 2.071, "gain": 2.071, "d_r": 11, "d_s": 11},
        ("Figure 2",): {"loss": 1.647, "gain": 1.402, "d_r": 4.55, "d_s": 2.733},
        ("Figure 3a",): {"loss": 0.928, "gain": 0.867, "d_r": 1.019, "d_s": 0.899},
        ("Figure 3b",): {"loss": 0.944, "gain": 0.867, "d_r": 1.054, "d_s": 0.899},
        ("Figure 4",): {"loss": 0.667, "gain": 0.667, "d_r": 0.593, "d_s": 0.593},
        ("Figure 3a", "Figure 3b"): {"delta_r": 0.859, "delta_s": 1.014},
    },
    "kuwabara-1985": {
        ("Kuwabara, isolated",): {"error_rate": 0.209, "d_r": 1.329, "d_s": 1.281},
        ("Kuwabara, in context",): {"error_rate": 0.038, "d_r": 1.3, "d_s": 1.311},
        ("Kuwabara, isolated", "Kuwabara, in context"): {"delta_r": 0.068, "delta_s": 0.134},
    },
    "huang-1991": {
        ("Huang, isolated",): {"error_rate": 0.291},
        ("Huang, in context",): {"error_rate": 0.207},
    },
    "miller-nicely-1955": {
        ("SNR −12 dB",): {"transmitted": 0.959},
        ("SNR 0 dB",): {"transmitted": 2.797},
        ("SNR +6 dB",): {"transmitted": 3.226},
    },
}


class Check(NamedTuple):
    what: str
    passed: bool
    published: str = ""
    ours: str = ""


def published_figures() -> Iterator[Check]:
    for id, entries in _PRINTED.items():
        study = EXAMPLES[id].load()
        for names, figures in entries.items():
            matrices = study.named(names)
            values = compare(matrices).values if names[1:] else measure(matrices[0]).as_dict()
            paper = "" if EXAMPLES[id].title in names[0] else f"{EXAMPLES[id].title}, "
            for measure_id, printed in figures.items():
                ours = values[measure_id]
                symbol = (COMPARISONS if names[1:] else MEASURES)[measure_id].symbol
                yield Check(
                    f"{paper}{' and '.join(names)}: {symbol}",
                    ours is not None and abs(ours - printed) <= _TOLERANCE,
                    show(printed, "decimal3"),
                    "undefined" if ours is None else f"{ours:.4f}",
                )


def formats() -> Iterator[Check]:
    study = EXAMPLES["huang-1991"].load()
    with tempfile.TemporaryDirectory() as folder:
        for ending in tracked(list(STUDY_FORMATS)):
            path, name = Path(folder, f"check{ending}"), STUDY_FORMATS[ending]
            write(study, path)
            if ending in (".docx", ".tex"):
                yield Check(f"{name}: written", path.stat().st_size > 0)
            else:
                back = read(path)
                keeps_all = ending in (SUFFIX, ".xlsx")
                is_same = back == study if keeps_all else _same_counts(back, study)
                yield Check(f"{name}: written and read back", is_same)


def checks_table(checks: list[Check]) -> ResultTable:
    columns = [
        Column("check", "Check"),
        Column("published", "Published", "count"),
        Column("ours", "Misheard", "count"),
        Column("result", "Result"),
    ]
    rows = [[c.what, c.published, c.ours, "ok" if c.passed else "FAILED"] for c in checks]
    failed = sum(not check.passed for check in checks)
    verdict = (
        f"{failed} of {len(rows)} checks FAILED." if failed else f"All {len(rows)} checks pass."
    )
    return ResultTable("Self-test", columns, rows, [verdict])


def _same_counts(one: Study, other: Study) -> bool:
    return len(one) == len(other) and all(
        (a.stimuli, a.responses) == (b.stimuli, b.responses) and np.array_equal(a.counts, b.counts)
        for a, b in zip(one, other, strict=True)
    )

"""Timing for the benchmarks. Each `bench_*.py` beside this file yields its `rows()`."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Our reading beside the peer's, in one unit. The target is the least peer/ours."""

    work: str
    peer_name: str
    ours: float
    peer: float
    target: float
    unit: str = "ms"


def side_by_side(ours, peer, rounds=7, prepare=lambda: None):
    """The median milliseconds of each, run in turns after a warm-up so that load hits both.

    `prepare` runs before each turn, and is not timed.
    """
    readings = ([], [])
    for _ in range(rounds + 1):
        prepare()
        for work, times in zip((ours, peer), readings, strict=True):
            start = time.perf_counter()
            work()
            times.append((time.perf_counter() - start) * 1000)
    return tuple(sorted(times[1:])[rounds // 2] for times in readings)

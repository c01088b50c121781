"""Print the speed table: `python tests/benchmarks/run.py [TOPIC…]`."""

import compileall
import importlib
import os
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def main(topics):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.path.append(str(HERE.parent))
    # As pip does for the peers, or whole-process rows would compile our source at every start.
    for package in ("core", "gui"):
        compileall.compile_dir(HERE.parents[1] / package, quiet=1)
    names = [f"bench_{topic}" for topic in topics] or sorted(p.stem for p in HERE.glob("bench_*"))
    print("| Work | Peer | Misheard | Peer's | Ratio | Target |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for name in names:
        for row in importlib.import_module(name).rows():
            ratio = row.peer / row.ours
            target = f"{row.target:.3g}×{'' if ratio >= row.target else ', **missed**'}"
            readings = [
                f"{x:,.{2 if x < 1 else 1 if x < 100 else 0}f}" for x in (row.ours, row.peer)
            ]
            cells = [row.work, row.peer_name, *(f"{x} {row.unit}" for x in readings)]
            print(f"| {' | '.join(cells)} | {ratio:.3g}× | {target} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MISHEARD_HOME"] = home
        main(sys.argv[1:])

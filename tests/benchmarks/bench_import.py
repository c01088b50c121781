"""From a log of trials to observed measures, as whole processes, against pandas."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
from harness import Row, side_by_side

LABELS = np.array([*"ptkfθsʃbdgvðzʒmn"])
PANDAS = """
import sys
import pandas as pd
trials = (pd.read_excel if sys.argv[1].endswith("xlsx") else pd.read_csv)(sys.argv[1])
print(pd.crosstab(trials["stimulus"], trials["response"]))
"""
OURS = "from misheard.gui.main import main; main()"
# A small process starts the measured one, which would otherwise inherit this one's peak.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def trials(count):
    random = np.random.default_rng(1)
    stimuli, guesses = random.choice(LABELS, (2, count))
    responses = np.where(random.random(count) < 0.7, stimuli, guesses)
    listeners = np.char.add("L", (np.arange(count) * 40 // count).astype(str))
    columns = listeners, stimuli, responses, random.random(count).round(3)
    yield "listener", "stimulus", "response", "rt"
    yield from zip(*(column.tolist() for column in columns), strict=True)


def write(path, count):
    if path.suffix == ".csv":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in trials(count)), "utf-8")
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in trials(count):
        sheet.append(row)
    book.save(path)


def run(command):
    return subprocess.run(command, capture_output=True, check=True).stdout


def megabytes(command):
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return int(run([sys.executable, "-c", PEAK_MEMORY, *command])) / unit


def rows():
    peer_name = "pandas' reader and crosstab"
    for kind, count, target, rounds in (
        ("xlsx", 10**5, 5, 1),
        ("csv", 10**5, 1.5, 5),
        ("csv", 10**6, 1, 3),
    ):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"trials.{kind}"
            write(path, count)
            ours = [sys.executable, "-c", OURS, "measure", path, "--observed", "--json"]
            peer = [sys.executable, "-c", PANDAS, path]
            times = side_by_side(partial(run, ours), partial(run, peer), rounds)
            work = f"{count:,} trials to observed measures, {kind}, whole process"
            yield Row(work, peer_name, *times, target)
            if count == 10**6 and sys.platform != "win32":
                yield Row(
                    "The same, peak memory", peer_name, *map(megabytes, (ours, peer)), 2, "MB"
                )

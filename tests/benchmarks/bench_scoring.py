"""Scoring transcripts from files, against sclite."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import Row, side_by_side

from misheard.core.formats.transcript_files import read_transcript
from misheard.core.recognition.scoring import score, scored

WORDS = 100_000
VOCABULARY = 5_000


def write_transcripts(folder):
    """Zipf-distributed words in utterances of 5 to 25, with about 15% errors."""
    random = np.random.default_rng(1)
    shares = 1 / np.arange(1, VOCABULARY + 1)
    said, other = random.choice(VOCABULARY, (2, WORDS), p=shares / shares.sum())
    fates = random.choice(4, WORDS, p=[0.85, 0.09, 0.03, 0.03])
    heard = [
        (f"w{word}", f"w{wrong}", "", f"w{word} w{wrong}")[fate]
        for word, wrong, fate in zip(said, other, fates, strict=True)
    ]
    ends = random.integers(5, 26, WORDS).cumsum()
    for name, words in ("ref.trn", [f"w{word}" for word in said]), ("hyp.trn", heard):
        lines = enumerate(np.split(np.array(words), ends[ends < WORDS]))
        text = "".join(f"{' '.join(line)} (s{n % 50}_{n})\n" for n, line in lines)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "ref.trn", folder / "hyp.trn"


def rows():
    if not shutil.which("sctk"):
        return
    with tempfile.TemporaryDirectory() as folder:
        reference, hypothesis = write_transcripts(Path(folder))
        command = ["sctk", "sclite", "-r", reference, "-h", hypothesis, "-i", "spu_id", "-s"]

        def ours():
            scored.cache_clear()
            return score(read_transcript(reference), read_transcript(hypothesis)).word_error_rate

        def peer():
            subprocess.run(
                [*command, "-f", "0", "-o", "rsum", "stdout"], capture_output=True, check=True
            )

        yield Row("Scoring 100,000 words from files", "sclite", *side_by_side(ours, peer), 2)

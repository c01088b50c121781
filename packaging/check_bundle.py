"""Run a built bundle as a lab machine would: from an odd path, with nothing in the environment."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_BYTES = 300_000_000

_HUANG = "huang-1991-isolated.csv huang-1991-in-context.csv"
# Every command, because each loads its libraries late and a missing one shows only then.
COMMANDS = (
    "self-test",
    f"measure {_HUANG} title-semicolons-cp1252.csv",
    f"compare {_HUANG}",
    "test trials.csv --measure d_s --across Context --unit Listener",
    "features miller-nicely-1955-snr-0.csv --features miller-nicely-1955-features.csv --sinfa",
    "similarity miller-nicely-1955-snr-0.csv",
    "cost juang-digits-mce.csv --costs juang-digit-costs.csv",
    "score ref.trn hyp.trn",
    "train peterson-barney-1952-formants.csv --label vowel --using F1,F2 --folds-by speaker",
    "measure trials-file-names.csv --stimulus sound --response answer"
    " --pattern {talker}_{stimulus}_{context}.wav",
    f"convert {_HUANG} -o Hörer.xlsx",
    "convert Hörer.xlsx -o Hörer.docx",
    *(f"figure heatmap Hörer.xlsx -o Hörer.{form}" for form in ("pdf", "svg", "tiff")),
)

# In namespaces of its own, which have no network: mount the folder $0 read-only, and run the rest.
_SEAL = ("unshare", "-rnm", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec env -i "$@"')


def check(bundle: Path, sealed: bool) -> None:
    files = [path for path in bundle.rglob("*") if path.is_file() and not path.is_symlink()]
    size = sum(path.stat().st_size for path in files)
    print(f"{bundle.name}: {size / 1e6:.0f} MB in {len(files):,} files", flush=True)
    if size > MOST_BYTES:
        sys.exit(f"The bundle is over its limit of {MOST_BYTES / 1e6:.0f} MB.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Clé USB für Hörer", bundle.name)
        shutil.copytree(bundle, folder, symlinks=True)
        data = Path(scratch, "data")
        for samples in ("published", "cases", "transcripts"):
            shutil.copytree(ROOT / "tests" / "data" / samples, data, dirs_exist_ok=True)
        program = folder / ("Contents/MacOS/misheard" if bundle.suffix == ".app" else "misheard")
        for command in COMMANDS:
            _run([*((*_SEAL, folder) if sealed else ()), program], command, data)


def _run(program: list[str | Path], command: str, folder: Path) -> None:
    # Windows can't start a program without these.
    needed = ("SYSTEMROOT", "TEMP") if os.name == "nt" else ()
    result = subprocess.run(
        [*program, *shlex.split(command)],
        cwd=folder,
        env={name: os.environ[name] for name in needed},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    if result.returncode:
        sys.exit(f"FAILED: misheard {command}\n{result.stdout}{result.stderr}")
    print(f"ok: misheard {command}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--sealed", action="store_true", help="no network, read-only (Linux)")
    check(**vars(parser.parse_args()))

"""A write that fails or is killed leaves the old file or the new one, never anything else."""

import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from misheard.core import MisheardError
from misheard.core.formats.atomic import write_atomically

# Forks a saver 200 times and kills each at a random moment, from a process that has no threads.
KILLER = """
import os, random, signal, sys, time
import numpy as np
from misheard.core import ConfusionMatrix, Study
from misheard.core.formats import study_file

path = sys.argv[1]
studies = [Study().add(ConfusionMatrix(np.full((90, 90), count))) for count in (1, 22222)]
study_file.save(studies[0], path)
moments = random.Random(1)
for _ in range(200):
    ready, signal_ready = os.pipe()
    if (saver := os.fork()) == 0:
        os.write(signal_ready, b".")
        for turn in range(1, 10_000):
            study_file.save(studies[turn % 2], path)
        os._exit(0)
    os.read(ready, 1)
    time.sleep(moments.uniform(0, 0.012))
    os.kill(saver, signal.SIGKILL)
    os.waitpid(saver, 0)
    os.close(ready), os.close(signal_ready)
    print(studies.index(study_file.load(path)))
"""


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "étude 1.misheard"
    path.write_bytes(b"old")
    return path


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_200_kills_during_saves(tmp_path):
    single_threaded = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", KILLER, tmp_path / "study.misheard"]
    found = subprocess.check_output(command, env=single_threaded, text=True).split()
    assert len(found) == 200
    assert set(found) == {"0", "1"}


@pytest.mark.parametrize("step", ["write", "sync", "rename"])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (errno.ENOSPC, "disk is full"),
        (errno.EIO, "USB stick"),
        (errno.EROFS, "read-only"),
        (errno.EACCES, "Excel"),
    ],
)
def test_a_failure_at_any_step_loses_nothing(old, monkeypatch, step, code, cause):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    class HalfWriter(io.FileIO):
        def write(self, content):
            super().write(content[:2])
            fail()

    with monkeypatch.context() as patch:
        if step == "write":
            patch.setattr(Path, "open", lambda path, mode: HalfWriter(path, "x"))
        else:
            patch.setattr(os, "fsync" if step == "sync" else "replace", fail)
        with pytest.raises(MisheardError, match=f"étude 1.*{cause}"):
            write_atomically(old, b"new content")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(MisheardError, match="folder does not exist"):
        write_atomically(tmp_path / "stick" / "a.misheard", b"new")


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_stays_a_link_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )

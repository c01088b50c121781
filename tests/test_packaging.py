"""What can be checked of the bundle without building it."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest

from misheard.gui.main import program
from support import ROOT

PACKAGING = ROOT / "packaging"


def package_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_every_dependency_is_pinned_by_version_alone():
    lines = (PACKAGING / "constraints.txt").read_text().splitlines()
    pins = [line for line in lines if line and not line.startswith("#")]
    assert all(re.fullmatch(r"[\w-]+==[\d.]+", pin) for pin in pins)
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(map(package_name, needed)) <= set(map(package_name, pins))


def test_the_check_of_the_bundle_runs_every_command():
    checked = runpy.run_path(str(PACKAGING / "check_bundle.py"))["COMMANDS"]
    assert {command.split()[0] for command in checked} == {*program.list_commands(None)} - {
        "window"
    }


@pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, ("gio", "update-mime-database"))),
    reason="needs a Linux desktop's tools",
)
def test_the_menu_entry_opens_a_study_from_an_awkward_folder(tmp_path):
    bundle = tmp_path / 'Clé "USB" 100% $HOME\\'
    shutil.copytree(PACKAGING / "linux", bundle)
    resources = bundle / "_internal" / "misheard" / "resources"
    resources.mkdir(parents=True)
    shutil.copy(ROOT / "resources" / "icon.svg", resources)
    (bundle / "misheard").write_text('#!/bin/sh\necho "opened $1"\n')
    (bundle / "misheard").chmod(0o755)
    study = tmp_path / "my vowels.misheard"
    study.write_text("{}")
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    def output(*command):
        return subprocess.check_output(command, env=environment, encoding="utf-8", timeout=30)

    output(bundle / "add-to-menu.sh")
    entry = tmp_path / ".local/share/applications/misheard.desktop"
    assert "application/x-misheard" in output("gio", "info", study)
    assert output("gio", "launch", entry, study) == f"opened {study}\n"
    output(bundle / "add-to-menu.sh", "--remove")
    assert not entry.exists()
    assert "application/x-misheard" not in output("gio", "info", study)

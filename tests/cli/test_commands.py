import json
import os
import subprocess
import sys

import pytest

from misheard.core import __version__
from misheard.core.measures.registry import COMPARISONS, MEASURES
from support import EXPECTED, PUBLISHED, run, run_json

HUANG = [PUBLISHED / "huang-1991-isolated.csv", PUBLISHED / "huang-1991-in-context.csv"]


def program(*arguments, **environment):
    """A process of its own, on a machine with no display."""
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-c", "from misheard.gui.main import main; main()", *arguments]
    return subprocess.run(command, env=bare | environment, capture_output=True, encoding="utf-8")


def test_measure_gives_the_published_figures():
    files = EXPECTED["matrices"]
    found = run_json("measure", *(PUBLISHED / file for file in files), "--observed")["matrices"]
    for matrix, expected in zip(found, files.values(), strict=True):
        assert list(matrix["measures"]) == list(MEASURES)
        measured = {id: matrix["measures"][id] for id in expected["exact"]}
        assert measured == pytest.approx(expected["exact"], abs=1e-9)
        assert (matrix["estimates"], matrix["undefined"], matrix["notes"]) == ({}, {}, [])


@pytest.mark.parametrize("entry", EXPECTED["comparisons"], ids=lambda entry: entry["files"][1])
def test_compare_gives_the_published_figures(entry):
    files = [PUBLISHED / file for file in entry["files"]]
    found = run_json("compare", *files, "--weights", entry["weights"], "--observed")
    assert {id: found[id] for id in COMPARISONS} == pytest.approx(entry["exact"], abs=1e-9)
    assert (list(found["pooled"]), found["chance"]) == (list(MEASURES), {})


def test_estimates_and_chance_come_by_default_and_repeat_in_another_process():
    here = run_json("measure", HUANG[0])
    assert json.loads(program("measure", HUANG[0], "--json").stdout) == here
    d_s = here["matrices"][0]["estimates"]["d_s"]
    assert d_s["low"] < 2.426 < d_s["high"]
    assert run_json("measure", HUANG[0], "--seed", 2) != here
    assert set(run_json("compare", *HUANG)["chance"]["delta_s"]) == {"mean", "p"}


def test_tables_are_readable_whatever_the_code_page():
    text = program("measure", HUANG[0], "--breakdown", PYTHONIOENCODING="cp1252").stdout
    assert ["d_s", "2.43"] in [line.split()[:2] for line in text.splitlines()]
    assert "Most often heard as" in text
    assert "δ_s 0.023" in " ".join(run("compare", *HUANG, "--pairs").stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["measure", "absent.csv"], "absent.csv"),
        (["compare", HUANG[0]], "at least two"),
        (["compare", *HUANG, "--across", "noise"], "noise"),
        (["compare", *HUANG, "--unit", "listener"], "--across"),
        (["measure", HUANG[0], "--seed", "-1"], "--seed"),
    ],
)
def test_bad_input_gets_one_message_on_standard_error(arguments, message):
    result = run(*arguments)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_program_points_to_the_commands():
    result = program()
    assert result.returncode == 1
    assert "no display" in result.stderr
    assert "misheard measure" in result.stderr
    assert "neither a file nor a command" in program("mesure").stderr


def test_help_lists_the_commands_and_the_version_is_the_package_s():
    listed = run("--help").stdout.split()
    assert {"measure", "compare", "test", "figure", "convert", "self-test"} <= set(listed)
    assert __version__ in run("--version").stdout


def test_measuring_loads_neither_qt_nor_scipy():
    script = (
        "import sys\nfrom misheard.gui.main import main\n"
        "try: main(sys.argv[1:])\n"
        "finally: print({'PySide6', 'scipy', 'openpyxl'} & set(sys.modules), file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, "measure", HUANG[0], "--observed"]
    assert subprocess.run(command, capture_output=True, check=True).stderr.strip() == b"set()"


def test_the_self_test_passes_and_leaves_the_user_s_settings_alone(private_home):
    result = program("self-test", "--json")
    failed = [check for check in json.loads(result.stdout)["checks"] if not check["passed"]]
    assert (result.returncode, failed, list(private_home.iterdir())) == (0, [], [])

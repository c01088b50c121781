"""Set Misheard up in `.venv`, then run it. Needs nothing but Python 3.14 or newer.

python packaging/run.py              open the window
python packaging/run.py ARGUMENTS    run `misheard ARGUMENTS`
python packaging/run.py test         run the tests (pytest's options may follow)
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 14)

# Each system library that Qt loads, with its package on Debian and Ubuntu.
QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Misheard needs Python 3.14 or newer, and this is {sys.version.split()[0]}.")
    testing = wants_tests(arguments)
    provide_qt_libraries(for_window=not testing)
    install("test" if testing else "")
    if testing:
        pytest = [str(PROGRAMS / "python"), "-m", "pytest", "-n", "auto", *arguments[1:]]
        return subprocess.call(pytest, cwd=ROOT)
    return subprocess.call([str(PROGRAMS / "misheard"), *arguments])


def wants_tests(arguments: list[str]) -> bool:
    """`misheard test` is a command too, known by the option that it can't do without."""
    return arguments[:1] == ["test"] and not any(a.startswith("--across") for a in arguments)


def install(extra: str) -> None:
    """Only when the dependencies or this folder's place have changed, so it works offline after."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(recipe).hexdigest()[:16]
    if any(VENV.glob(f"installed-{digest}-{extra}*")):
        return
    say("Setting Misheard up in .venv. This takes a few minutes, once.")
    if not importlib.util.find_spec("ensurepip") and not apt_install(["python3-venv"]):
        sys.exit(
            f"Python's venv is missing. Run this, then try again:\n  {apt_line(['python3-venv'])}"
        )
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    for step in (
        [sys.executable, "-m", "venv", *["--clear"] * made_by_another_python(), str(VENV)],
        [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", target],
    ):
        if subprocess.call(step, stdout=sys.stderr):
            sys.exit(
                "Setting up failed, as shown above. It needs a network this once. For a machine "
                "without one, see docs/installing.md."
            )
    (VENV / f"installed-{digest}-{extra}").touch()


def made_by_another_python() -> bool:
    """Such an environment would keep its old Python, whichever one set it up again."""
    settings = VENV / "pyvenv.cfg"
    ours = f"= {sys.version_info.major}.{sys.version_info.minor}."
    return settings.exists() and ours.encode() not in settings.read_bytes()


def provide_qt_libraries(for_window: bool) -> None:
    if not sys.platform.startswith("linux"):
        return
    needed = {**QT_LIBRARIES, **(WINDOW_LIBRARIES if for_window else {})}
    missing = {name: package for name, package in needed.items() if not loads(name)}
    if not missing or apt_install(list(missing.values())):
        return
    if shutil.which("apt-get"):
        remedy = apt_line(list(missing.values()))
    elif manager := next(filter(shutil.which, ("dnf", "zypper")), None):
        remedy = f"sudo {manager} install " + " ".join(f"'{name}()(64bit)'" for name in missing)
    else:
        remedy = "(your package manager) install the packages that hold " + " ".join(missing)
    say(f"The window and the figures need system libraries that are missing. Run:\n  {remedy}")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def apt_install(packages: list[str]) -> bool:
    """Install them if that needs no password. Returns whether it worked."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if not shutil.which("apt-get") or (sudo and not shutil.which("sudo")):
        return False
    if subprocess.call([*sudo, "true"], stderr=subprocess.DEVNULL):
        return False
    say(f"Installing {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    return not subprocess.call([*apt, "install", "--yes", *packages], stdout=sys.stderr)


def apt_line(packages: list[str]) -> str:
    return f"sudo apt-get update && sudo apt-get install {' '.join(packages)}"


def say(message: str) -> None:
    """On standard error, so that a command's JSON stays clean."""
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

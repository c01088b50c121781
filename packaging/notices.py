"""The licence notices of everything in the bundle that others made. Runs inside the spec."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from importlib.resources import files
from pathlib import Path

_LICENCES = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|(licen[cs]e|copying|notice)[^/]*$)", re.I)

_QT = """\
Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors. They are used
unmodified under the GNU Lesser General Public License, version 3, whose text follows with that of
the GNU General Public License which it extends. They are separate shared libraries in the PySide6
and shiboken6 folders of this bundle, and you may replace them with your own build.
Their source: https://code.qt.io/cgit/qt/ and https://code.qt.io/cgit/pyside/pyside-setup.git/
Other works inside Qt, such as ICU: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def notices(modules: Iterable[str], libraries: Iterable[str]) -> str:
    """For a bundle of these Python modules and these binary files."""
    sections = [
        ("The fonts", (files("misheard.resources") / "fonts" / "OFL.txt").read_text("utf-8")),
        (f"Python {sys.version.split()[0]}", _python_licence()),
        *map(_package_notice, _packages(modules)),
        ("GNU Lesser General Public License", (_LICENCES / "LGPL-3.0.txt").read_text("utf-8")),
        ("GNU General Public License", (_LICENCES / "GPL-3.0.txt").read_text("utf-8")),
        *_system_notices(libraries),
    ]
    contents = "\n".join(f"  {title}" for title, _ in sections)
    bodies = [f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in sections]
    return "\n\n".join([f"This bundle of Misheard includes work by others:\n\n{contents}", *bodies])


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt").read_text("utf-8")


def _packages(modules: Iterable[str]) -> list[Distribution]:
    owners = packages_distributions()
    names = {name for module in modules for name in owners.get(module.partition(".")[0], ())}
    # PyInstaller's launcher is the program file itself.
    wanted = (names | {"pyinstaller"}) - {"misheard"}
    return [distribution(name) for name in sorted(wanted, key=str.lower)]


def _package_notice(package: Distribution) -> tuple[str, str]:
    title = f"{package.name} {package.version}"
    if package.name.lower().startswith(("pyside6", "shiboken6")):
        return title, _QT  # Their wheels carry no licence text.
    found = [file for file in package.files or () if _LICENCE_FILE.search(str(file))]
    if not found:
        sys.exit(f"{title} has no licence file. Give it a notice in {Path(__file__).name}.")
    return title, "\n\n".join(f"--- {file.name} ---\n{file.read_text('utf-8')}" for file in found)


def _system_notices(libraries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Debian's and Ubuntu's copyright files for the libraries taken from the build machine."""
    names = [f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    if not names:
        return
    if not shutil.which("dpkg-query"):
        print("No notices for the system's libraries: release from Debian or Ubuntu.")
        return
    found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    owners: dict[str, list[str]] = {}
    for package in sorted({line.partition(":")[0] for line in found.stdout.splitlines()}):
        if (file := Path("/usr/share/doc", package, "copyright")).exists():
            owners.setdefault(file.read_text("utf-8"), []).append(package)
    yield from ((", ".join(packages), text) for text, packages in owners.items())
    # Those files point to the common licences instead of quoting them.
    for name in sorted(set(re.findall(r"common-licenses/([\w.-]*\w)", "".join(owners)))):
        if (file := Path("/usr/share/common-licenses", name)).exists():
            yield f"Common licence: {name}", file.read_text("utf-8")

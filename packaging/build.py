"""Build the bundle for this system in dist/, check it, and pack it with checksums.

Needs only Python 3.14 or newer and a package index; on Windows, Inno Setup 6 for the installer.
"""

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

from check_bundle import check

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build" / "bundle"
DIST = ROOT / "dist"
BUNDLE = DIST / ("Misheard.app" if sys.platform == "darwin" else "misheard")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION = PROJECT["project"]["version"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sealed",
        action="store_true",
        help="check it with the network cut off and its folder mounted read-only (Linux)",
    )
    sealed = parser.parse_args().sealed
    freeze(install())
    check(BUNDLE, sealed)
    for package in pack():
        with package.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        Path(f"{package}.sha256").write_bytes(f"{digest}  {package.name}\n".encode())
        print(f"{package.relative_to(ROOT)}: {package.stat().st_size / 1e6:.0f} MB")


def install() -> Path:
    """The Python of a fresh environment that has our wheel and the pinned versions, and no more."""
    shutil.rmtree(WORK, ignore_errors=True)
    # From a copy, because setuptools would add whatever an old build/lib still holds.
    source = WORK / "source"
    for folder in PROJECT["tool"]["setuptools"]["package-dir"].values():
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    venv.create(WORK / "venv", with_pip=True, symlinks=os.name != "nt")
    python = WORK / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pins = ("--constraint", HERE / "constraints.txt")
    # PyInstaller makes the icons of Windows and macOS with Pillow.
    run(
        python, "-m", "pip", "install", "-q", "--no-compile", *pins, source, "pyinstaller", "pillow"
    )
    return python


def freeze(python: Path) -> None:
    places = ("--distpath", DIST, "--workpath", WORK / "pyinstaller")
    run(python, "-m", "PyInstaller", "-y", "--log-level=WARN", *places, HERE / "misheard.spec")
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", BUNDLE, dirs_exist_ok=True)
    if sys.platform != "darwin":
        # Where people will see them. A signed app can't be added to, so there they stay inside.
        shutil.move(BUNDLE / "_internal" / "THIRD-PARTY-NOTICES.txt", BUNDLE)


def pack() -> list[Path]:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    stem = DIST / f"misheard-{VERSION}-{system}-{platform.machine().lower()}"
    if system == "macos":
        return [_disk_image(Path(f"{stem}.dmg"))]
    form = "zip" if system == "windows" else "gztar"
    archive = Path(shutil.make_archive(str(stem), form, DIST, BUNDLE.name))
    return [archive, _installer(f"{stem.name}-setup")] if system == "windows" else [archive]


def _disk_image(image: Path) -> Path:
    contents = WORK / "image"
    shutil.copytree(BUNDLE, contents / BUNDLE.name, symlinks=True)
    shutil.copy(BUNDLE / "Contents" / "Resources" / "THIRD-PARTY-NOTICES.txt", contents)
    (contents / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "Misheard", "-srcfolder", contents, image)
    return image


def _installer(name: str) -> Path:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "")) / "Inno Setup 6"
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual)
    if compiler is None:
        sys.exit("The portable zip is in dist/. The installer needs Inno Setup 6.")
    script = HERE / "windows" / "misheard.iss"
    run(compiler, "/Q", f"/DVersion={VERSION}", f"/O{DIST}", f"/F{name}", script)
    return DIST / f"{name}.exe"


def run(*command: str | Path) -> None:
    # A PYTHONPATH would let PyInstaller find packages that aren't pinned.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.run(command, cwd=WORK, env=environment).returncode:
        sys.exit(f"This step failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()

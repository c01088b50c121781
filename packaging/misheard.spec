# PyInstaller's recipe for Linux, Windows and macOS. build.py runs it on an installed wheel.

import re
import subprocess
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
from notices import notices

UNUSED_MODULES = [
    *("PIL", "setuptools", "tkinter", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "ssl", "_ssl", "readline", "curses"),
    "lxml.objectify",
]
# Qt's plug-ins for other kinds of program. Some would bring in GTK, QML or network code.
UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw"
    r"|plugins/(egldevice|generic|networkinformation|tls|xcbgl|wayland-graphics)"
    r"|plugins/.*(gtk3|virtualkeyboard|qpdf|qvnc|eglfs|linuxfb|minimal|vkkhr|direct2d)"
)


def drawn_icon():
    reader = QImageReader(str(files("misheard.resources") / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    path = str(Path(workpath, "icon.png"))
    if not reader.read().save(path):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")
    return path


def wanted(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def still_linked(binaries):
    """Linux: without the libraries that only the dropped plug-ins needed."""
    by_name = {Path(name).name: source for name, source, _ in binaries}
    roots = re.compile(r"/plugins/|libpython")
    needed = {Path(n).name for n, _, kind in binaries if kind == "EXTENSION" or roots.search(n)}
    # A library's imports include those of the libraries that it links to.
    needed |= {Path(name).name for root in needed for name, _ in get_imports(by_name[root])}
    return [entry for entry in binaries if Path(entry[0]).name in needed]


def stripped(name, source, kind):
    """Linux: Python's own files without debugging symbols. Stripping would break the wheels'."""
    if not name.startswith(("libpython", "python3.")):
        return name, source, kind
    lean = str(Path(workpath, Path(name).name))
    subprocess.run(["strip", "--strip-unneeded", "-o", lean, source], check=True)
    return name, lean, kind


analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    # Commands, panels, dialogs and charts are loaded by name, which no analysis can follow.
    hiddenimports=[
        *collect_submodules("misheard.core", on_error="raise"),
        *collect_submodules("misheard.gui", on_error="raise"),
        "misheard.resources",
        "misheard.manual",
    ],
    datas=[*collect_data_files("misheard.resources"), *collect_data_files("misheard.manual")],
    excludes=UNUSED_MODULES,
    # python-docx opens parts/../templates, so its folders must really exist.
    module_collection_mode={"docx.parts": "pyz+py"},
)
binaries, datas = wanted(analysis.binaries), wanted(analysis.datas)
if sys.platform == "linux":
    binaries = [stripped(*entry) for entry in still_linked(binaries)]
    # The file systems of USB sticks have no symbolic links, and each library knows its own path.
    datas = [entry for entry in datas if entry[2] != "SYMLINK"]

notice_file = Path(workpath, "THIRD-PARTY-NOTICES.txt")
modules = [name for name, _, _ in analysis.pure]
notice_file.write_text(notices(modules, [source for _, source, _ in binaries]), encoding="utf-8")
datas.append((notice_file.name, str(notice_file), "DATA"))

# Whether each program has a console. On Windows one without can't print, so there are two.
PROGRAMS = {
    "win32": {"misheard": True, "misheard-window": False},
    "darwin": {"misheard": False},
}.get(sys.platform, {"misheard": True})
icon = None if sys.platform == "linux" else drawn_icon()
archive = PYZ(analysis.pure)
# With no locale in the environment, file names with accents must still work.
options = [("X utf8", None, "OPTION")]
programs = [
    EXE(archive, analysis.scripts, options, exclude_binaries=True, name=name, console=console,
        icon=icon, upx=False)
    for name, console in PROGRAMS.items()
]
folder = COLLECT(*programs, binaries, datas, name="misheard", upx=False)

if sys.platform == "darwin":
    STUDY = "org.misheard.study"
    BUNDLE(
        folder,
        name="Misheard.app",
        icon=icon,
        bundle_identifier="org.misheard.Misheard",
        version=version("misheard"),
        info_plist={
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Misheard study", "CFBundleTypeRole": "Editor",
                 "LSHandlerRank": "Owner", "LSItemContentTypes": [STUDY]},
            ],
            "UTExportedTypeDeclarations": [
                {"UTTypeIdentifier": STUDY, "UTTypeDescription": "Misheard study",
                 "UTTypeConformsTo": ["public.data"],
                 "UTTypeTagSpecification": {"public.filename-extension": ["misheard"]}},
            ],
        },
    )

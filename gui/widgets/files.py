"""File dialogs that start where the user last was."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from misheard.core.text import unused_name
from misheard.gui import settings


def ask_open_paths(parent: QWidget, title: str, filters: str, many: bool = True) -> list[Path]:
    """`filters` as Qt writes them: "Tables (*.csv *.xlsx);;All files (*)". Empty on Cancel."""
    dialog = _dialog(parent, title)
    dialog.setNameFilter(filters)
    mode = QFileDialog.FileMode
    dialog.setFileMode(mode.ExistingFiles if many else mode.ExistingFile)
    return _answer(dialog)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_answer(dialog)), None)


def ask_save_path(
    parent: QWidget, title: str, name: str | Path, kinds: Mapping[str, str], prefer: str = ""
) -> Path | None:
    """`kinds` is {".pdf": "PDF", …}. The path has one of those endings, which is remembered.

    A path as the name starts the dialog in its folder.
    """
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    memory = f"ending/{''.join(kinds)}"
    suffix = next(end for end in (prefer, settings.recall(memory), *kinds) if end in kinds)
    dialog = _dialog(parent, title)
    dialog.setDirectory(settings.recall("written_folder") or dialog.directory().path())
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.selectNameFilter(next(text for text, ending in filters.items() if ending == suffix))
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    if isinstance(name, Path):
        dialog.setDirectory(str(name.parent))
        name = name.stem
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name) + suffix)
    for path in _answer(dialog):
        settings.remember("written_folder", str(path.parent))
        if path.suffix.lower() not in map(str.lower, kinds):
            # As in "SNR 0.5". The dialog has not asked about this name, so never replace a file.
            return _unused(path.with_name(f"{path.name}.{dialog.defaultSuffix()}"))
        settings.remember(memory, path.suffix)
        return path
    return None


def _unused(path: Path) -> Path:
    taken = {other.stem for other in path.parent.glob(f"*{path.suffix}")}
    return path.with_stem(unused_name(path.stem, taken))


def _dialog(parent: QWidget, title: str) -> QFileDialog:
    return QFileDialog(parent.window(), title, settings.recall("folder", str(Path.cwd())))


def _answer(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        settings.remember("folder", str(paths[0].parent))
    return paths

"""Which file the open study belongs to: opening, saving, and never dropping work unasked."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from misheard.core.errors import MisheardError
from misheard.core.formats import study_file
from misheard.core.study import Study
from misheard.gui import settings
from misheard.gui.document import Document
from misheard.gui.entries import finish_typing
from misheard.gui.jobs import wait_for
from misheard.gui.recovery import Origin, Recovery, abandoned_work
from misheard.gui.widgets.files import ask_save_path
from misheard.gui.widgets.question import ask


class Keeper(QObject):
    # Another study, perhaps an empty one, has taken the place of the open one.
    started = Signal()

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.origin = Origin()
        self.recovery = Recovery(document, lambda: self.origin, self)
        document.unsaved_changed.connect(self._show_title)
        self._show_title()

    @property
    def path(self) -> Path | None:
        return Path(self.origin.path) if self.origin.path else None

    @property
    def title(self) -> str:
        return self.origin.title

    def start(self, study: Study | None = None, title: str = Origin.title) -> None:
        """Go on to a study that has no file yet, unless the user wants to keep the open one."""
        if self.may_drop_study():
            self._begin(Study() if study is None else study, Origin(title))

    def open(self, path: Path) -> None:
        if self.may_drop_study():
            # Taken first: a change during the read then shows up as a conflict, not as lost work.
            origin = _origin_of(path)
            study = wait_for(self._window, f"Opening {path.name}", lambda: study_file.load(path))
            self._begin(study, origin)
            settings.add_recent_file(path)

    def save(self) -> bool:
        """Returns whether the study is now safe on disk."""
        if self.path is None:
            return self.save_as()
        if _origin_of(self.path).digest not in (self.origin.digest, ""):
            answer = ask(
                self._window,
                f"“{self.path.name}” has been changed by someone else since you opened it.",
                "Replacing it loses their changes.",
                ["Save under another name…", "Replace it", "Cancel"],
            )
            if answer != "Replace it":
                return answer != "Cancel" and self.save_as()
        return self._save_to(self.path)

    def save_as(self) -> bool:
        kinds = {study_file.SUFFIX: "Misheard study"}
        path = ask_save_path(self._window, "Save the study", self.title, kinds)
        return path is not None and self._save_to(path)

    def may_drop_study(self) -> bool:
        finish_typing()
        if not self._document.is_unsaved:
            return True
        answer = ask(
            self._window,
            f"Save the changes to “{self.title}”?",
            "They will be lost if you don't.",
            ["Save", "Don't save", "Cancel"],
        )
        return answer == "Don't save" or (answer == "Save" and self.save())

    def offer_recovery(self) -> None:
        """Offer the unsaved work of runs that ended without warning, until one is restored."""
        for work in abandoned_work():
            with work:
                answer = ask(
                    self._window,
                    f"Misheard was stopped with unsaved changes to “{work.origin.title}”.",
                    f"They were kept, as of {work.time:%d %B %Y, %H:%M}.",
                    ["Restore them", "Delete them", "Ask me next time"],
                )
                if answer == "Delete them":
                    work.delete()
                elif answer == "Restore them" and self.may_drop_study():
                    self._begin(study_file.load(work.file), work.origin)
                    self._document.undo_stack.resetClean()
                    self.recovery.keep_now()
                    work.delete()
                    return

    def _begin(self, study: Study, origin: Origin) -> None:
        self.origin = origin
        self._document.reset(study)
        self.recovery.discard()
        self._show_title()
        self.started.emit()

    def _save_to(self, path: Path) -> bool:
        study = self._document.study
        try:
            wait_for(
                self._window, f"Saving {path.name}", lambda: study_file.save(study, path), False
            )
        except MisheardError as error:
            headline = "The study was not saved. It is still open, and nothing is lost."
            answer = ask(self._window, headline, str(error), ["Save somewhere else…", "Cancel"])
            return answer != "Cancel" and self.save_as()
        self.origin = _origin_of(path)
        if self._document.study is study:
            self._document.undo_stack.setClean()
        self._show_title()
        settings.add_recent_file(path)
        self._document.announced.emit(f"Saved {path}")
        return True

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self.title.replace('[*]', '[*][*]')}[*] – Misheard")
        self._window.setWindowModified(self._document.is_unsaved)


def _origin_of(path: Path) -> Origin:
    """The digest is of the content, since a USB stick keeps times to two seconds only."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        digest = ""
    return Origin(path.stem, str(path.absolute()), digest)

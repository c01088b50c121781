"""A dialog that says what it will do as the user fills it in, and then does it as one step."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTableWidget, QTableWidgetItem, QWidget

from misheard.core.errors import MisheardError
from misheard.core.progress import CancelledError
from misheard.core.study import Study
from misheard.gui.document import Document
from misheard.gui.entries import finish_typing
from misheard.gui.fonts import label_font
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.controls import Part, column
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.text import TextLabel


class ChangeDialog(QDialog):
    """A refusal shows in the dialog, which stays open with everything that was typed."""

    def __init__(self, parent: QWidget, document: Document, step: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(step)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.document = document
        self.summary = TextLabel()
        self.notice = Notice()
        self._buttons = QDialogButtonBox()
        self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.ok_button = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def preview(self) -> str:
        """What would be done, or "" for nothing. Raises MisheardError if it can't be."""
        raise NotImplementedError

    def change(self) -> Callable[[Study], Study]:
        """The edit. It runs on another thread, so it must hold no widget."""
        raise NotImplementedError

    def lay_out(self, *parts: Part) -> None:
        layout = column(*parts, self.summary, self.notice, self._buttons)
        layout.setContentsMargins(14, 14, 14, 14)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.ok_button.setDefault(True)

    def refresh(self) -> None:
        self.notice.say("")
        try:
            summary = self.preview()
        except MisheardError as error:
            summary = ""
            self.notice.say(str(error))
        self.summary.show_text(summary)
        self.ok_button.setEnabled(bool(summary))
        if (layout := self.layout()) is not None:  # Qt doesn't make room for wrapped text.
            needed = layout.totalMinimumHeightForWidth(self.width())
            self.resize(self.width(), max(self.height(), needed))

    @override
    def accept(self) -> None:
        finish_typing()
        study, step = self.document.study, self.windowTitle()
        try:
            change = self.change()
            changed = wait_for(self, step, lambda: change(study))
        except MisheardError as error:
            self.notice.say(str(error))
        except CancelledError:
            return
        else:
            super().accept()
            self.document.grow(step, lambda _: changed)


class LabelTable(QTableWidget):
    """A plain table for a dialog, with a row for each label."""

    def __init__(self, name: str, *titles: str) -> None:
        super().__init__(0, len(titles))
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(titles)
        self.setAlternatingRowColors(True)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().hide()
        self.setFont(label_font())
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)

    def put(self, row: int, column: int, text: str, editable: bool = False) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        if not editable:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        self.setItem(row, column, item)
        return item

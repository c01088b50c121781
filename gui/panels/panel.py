"""What every tab of the window has in common."""

from functools import partial
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.gui.actions import Handler, file, perform
from misheard.gui.document import Document
from misheard.gui.widgets.acts import Entries, guarded, menu_button, window_of
from misheard.gui.widgets.controls import STRETCH, boxed, button, column, row
from misheard.gui.widgets.text import TextLabel


class NeedsError(MisheardError):
    """What a panel lacks, with buttons that supply it."""

    def __init__(self, message: str, offers: Entries | None = None) -> None:
        super().__init__(message)
        self.offers = offers or {}


class Panel(QWidget):
    """A view of the document. It refreshes while it is visible, and is never just blank.

    A subclass builds its widgets, passes their layout to `set_content`, and writes `refresh`. If
    that raises MisheardError, the message takes the place of the content.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        # Gets the focus that the panel is given. A focus proxy would make Tab skip controls.
        self.main_control: QWidget = self
        self._is_behind = True
        self._message = TextLabel(muted=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setFixedWidth(520)
        self._offers = row()
        self._pages = QStackedLayout(self)
        centred = row(STRETCH, self._message, STRETCH), row(STRETCH, self._offers, STRETCH)
        page = column(STRETCH, *centred, STRETCH)
        page.setSpacing(14)
        self._pages.addWidget(boxed(page))
        document.changed.connect(self.invalidate)

    def refresh(self) -> None:
        """Show the document as it is now."""
        raise NotImplementedError

    def set_content(self, layout: QLayout) -> None:
        layout.setContentsMargins(8, 8, 8, 6)
        self._pages.addWidget(boxed(layout))

    @property
    def lacks(self) -> str:
        """The message that stands in for the content, if any."""
        return self._message.marked_text

    def require_matrix(self) -> None:
        if not self.document.selection:
            raise self.matrix_needed("The study has no matrix yet.")

    def matrix_needed(self, message: str) -> NeedsError:
        ways: dict[str, Handler] = {
            "New matrix…": file.NEW_MATRIX,
            "Paste a table…": file.PASTE_TABLE,
            "Open…": file.open_files,
        }
        window = window_of(self)
        return NeedsError(message, {text: partial(perform, window, r) for text, r in ways.items()})

    def shown_matrix(self) -> ConfusionMatrix:
        """The current matrix or pool, for panels that show one."""
        self.require_matrix()
        return self.document.study[self.document.selection[0]]

    def invalidate(self) -> None:
        """Refresh now or, if the panel is hidden, when it is next shown."""
        self._is_behind = not self.isVisible()
        if self._is_behind:
            return
        try:
            self.refresh()
        except MisheardError as error:
            self._show_need(str(error), error.offers if isinstance(error, NeedsError) else {})
        else:
            self._message.show_text("")
            self._pages.setCurrentIndex(1)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self.invalidate()

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.lacks:
            self.focusNextChild()
        else:
            self.main_control.setFocus()

    def _show_need(self, message: str, offers: Entries) -> None:
        self._message.show_text(message)
        while (item := self._offers.takeAt(0)) is not None:
            if (old := item.widget()) is not None:
                old.hide()
                old.deleteLater()
        for title, offer in offers.items():
            if isinstance(offer, list):
                self._offers.addWidget(menu_button(title, offer.copy))
            elif callable(offer):
                self._offers.addWidget(button(title, guarded(self, offer)))
        self._pages.setCurrentIndex(0)

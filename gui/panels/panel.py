"""What every tab of the window has in common."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.gui.document import Document
from misheard.gui.widgets.controls import STRETCH, boxed, button, column, row
from misheard.gui.widgets.text import TextLabel


class NeedsError(MisheardError):
    """What a panel lacks, with buttons that supply it."""

    def __init__(
        self, message: str, offers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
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

    def shown_matrix(self) -> ConfusionMatrix:
        """The current matrix or pool, for panels that show one."""
        if not self.document.selection:
            raise NeedsError("There is no matrix yet. Add one with New matrix, Paste or Open.")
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

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self.invalidate()

    def _show_need(self, message: str, offers: Mapping[str, Callable[[], object]]) -> None:
        self._message.show_text(message)
        while (item := self._offers.takeAt(0)) is not None:
            if (old := item.widget()) is not None:
                old.hide()
                old.deleteLater()
        for title, act in offers.items():
            self._offers.addWidget(button(title, act))
        self._pages.setCurrentIndex(0)

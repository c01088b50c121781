"""A problem, shown where it is, with its fix one click away."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from misheard.core.text import compact
from misheard.gui import theme
from misheard.gui.widgets.controls import button
from misheard.gui.widgets.text import TextLabel


class Notice(QWidget):
    """A strip with a message and perhaps a button. It is hidden while it has nothing to say."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._label = TextLabel()
        self._fix: Callable[[], object] | None = None
        self.fix_button = button("", self._run_fix)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 4, 6, 4)
        self._row.addWidget(self._label, 1)
        self._row.addWidget(self.fix_button)
        self.hide()

    @property
    def message(self) -> str:
        return self._label.marked_text

    def say(
        self, message: str, fix_title: str = "", fix: Callable[[], object] | None = None
    ) -> None:
        """An empty message hides the strip."""
        self._fix = fix
        self._label.show_text(message)
        self.fix_button.setText(fix_title.replace("&", "&&"))
        self.fix_button.setVisible(fix is not None)
        self.setVisible(bool(message))

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        scheme = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(scheme.warning))
            painter.setBrush(QColor(scheme.warning_fill))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def _run_fix(self) -> None:
        if self._fix is not None:
            self._fix()


class Toast(Notice):
    """A notice that floats at the foot of its parent, so that nothing moves under the cursor."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._row.setContentsMargins(14, 10, 10, 10)
        self._row.addWidget(button("Close", self.dismiss), 0, Qt.AlignmentFlag.AlignVCenter)
        self._expiry = QTimer(self, singleShot=True, interval=20_000)
        self._expiry.timeout.connect(self.dismiss)
        self.fix_button.clicked.connect(self.hide)
        over.installEventFilter(self)

    @override
    def say(
        self, message: str, fix_title: str = "", fix: Callable[[], object] | None = None
    ) -> None:
        super().say(message, fix_title, fix)
        if message:
            self._place()
            self.raise_()
            self._expiry.start()
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, compact(message)))

    def dismiss(self) -> None:
        if self.message:
            self.say("")

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        width = min(720, self._over.width() - 40)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        left, top = (self._over.width() - width) // 2, self._over.height() - height - 16
        self.setGeometry(left, top, width, height)

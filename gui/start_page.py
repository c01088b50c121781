"""What the window shows while the study is empty."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, override

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QScrollArea

from misheard.core.examples import EXAMPLES
from misheard.gui import settings, theme
from misheard.gui.actions import Handler, file, importing, perform, view
from misheard.gui.widgets import cells
from misheard.gui.widgets.controls import STRETCH, boxed, column, row
from misheard.gui.widgets.text import heading, plain_label, rich

if TYPE_CHECKING:
    from misheard.gui.window import Window

_RECENT_SHOWN = 3


class StartPage(QScrollArea):
    def __init__(self, window: Window) -> None:
        super().__init__(widgetResizable=True)
        self._window = window
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._recent = column()
        tagline = "How listeners' errors are spread, what they cost, and how far to trust it."
        sides = QGridLayout()
        sides.setHorizontalSpacing(28)
        sides.addLayout(column(heading("Start"), *self._beginnings(), self._recent, STRETCH), 0, 0)
        sides.addLayout(column(heading("Examples"), *self._examples(), STRETCH), 0, 1)
        sides.setColumnStretch(0, 3)
        sides.setColumnStretch(1, 5)
        content = column(heading("Misheard", 2.2), plain_label(tagline, muted=True))
        content.addSpacing(16)
        content.addLayout(sides)
        page = boxed(content)
        page.setMaximumWidth(1000)
        centred = row(STRETCH, STRETCH)
        centred.insertWidget(1, page, 100)
        outer = column(STRETCH, centred, STRETCH, STRETCH)
        outer.setContentsMargins(16, 12, 16, 12)
        self.setWidget(boxed(outer))

    @override
    def showEvent(self, event: QShowEvent) -> None:
        while (item := self._recent.takeAt(0)) is not None:
            if (old := item.widget()) is not None:
                old.hide()
                old.deleteLater()
        if paths := settings.recent_files()[:_RECENT_SHOWN]:
            self._recent.addSpacing(10)
            self._recent.addWidget(heading("Recent"))
        for path in paths:
            opener = partial(self._window.open_paths, [path])
            self._recent.addWidget(Card(path.name, str(path.parent), opener))

    def _beginnings(self) -> list[Card]:
        ways: list[tuple[str, str, Handler]] = [
            ("New matrix", "Type a table in, as in a spreadsheet", file.NEW_MATRIX),
            ("Paste a table", "From a PDF, Word, Excel, a web page or LaTeX", file.PASTE_TABLE),
            ("Open", "Studies, spreadsheets, Praat files and trial logs",
             file.open_files),
            ("Import a folder", "All your listeners' files at once", importing.IMPORT_FOLDER),
            ("Tutorial", "The main job in ten minutes", view.TUTORIAL),
        ]  # fmt: skip
        return [Card(title, line, partial(perform, self._window, run)) for title, line, run in ways]

    def _examples(self) -> list[Card]:
        return [
            Card(
                example.title,
                example.citation,
                partial(perform, self._window, partial(file.open_example, example)),
                aside=example.summary,
            )
            for example in EXAMPLES.values()
        ]


class Card(QAbstractButton):
    """A large button: a title, perhaps with an aside, over a line of explanation."""

    def __init__(
        self, title: str, line: str, clicked: Callable[[], object], aside: str = ""
    ) -> None:
        super().__init__()
        self._title, self._line, self._aside = title, line, aside
        self._line_height = cells.row_height() - 6
        self.setAccessibleName(title)
        self.setAccessibleDescription(f"{aside} {line}")
        self.setToolTip(rich(line))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: clicked())

    @override
    def sizeHint(self) -> QSize:
        return QSize(300, self._line_height * 2 + 18)

    @override
    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, is_lit = theme.colours(), self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(cells.colour(scheme.accent if is_lit else scheme.line))
            painter.setBrush(cells.colour(scheme.selection if self.isDown() else scheme.base))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            line = QRect(6, 9, self.width() - 12, self._line_height)
            painter.setPen(cells.colour(scheme.accent))
            cells.draw_text(painter, line, self._title, cells.LEFT, bold=True)
            painter.setPen(cells.colour(scheme.text))
            beside = line.adjusted(int(cells.shaped(self._title, True).width) + 10, 0, 0, 0)
            cells.draw_text(painter, beside, self._aside, cells.LEFT)
            painter.setPen(cells.colour(scheme.muted))
            cells.draw_text(painter, line.translated(0, self._line_height), self._line, cells.LEFT)

"""The manual, inside the program: offline and searchable."""

import re
from typing import override

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDockWidget, QLineEdit, QTextBrowser

from misheard.core import manual
from misheard.core.text import counted
from misheard.gui import theme
from misheard.gui.fonts import label_font
from misheard.gui.panels import PANELS
from misheard.gui.widgets.cells import colour
from misheard.gui.widgets.controls import Choice, boxed, column, row
from misheard.gui.widgets.text import TextLabel
from misheard.gui.window import Window

_WIDTH = 430
_TYPING_MS = 250


class ManualDock(QDockWidget):
    """Beside the panels, so that its steps can be followed while it is open."""

    def __init__(self, window: Window) -> None:
        super().__init__("Manual", window)
        self.query = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the manual")
        self.titles = Choice("Page of the manual")
        self.reader = _Reader()
        self._found = TextLabel(muted=True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        layout = column(row(self.titles, self.query), self._found, self.reader)
        layout.setContentsMargins(0, 2, 6, 0)
        self.setWidget(boxed(layout))
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        window.resizeDocks([self], [_WIDTH], Qt.Orientation.Horizontal)
        self.query.textEdited.connect(lambda: self._pause.start())
        self._pause.timeout.connect(self._search)
        self.query.returnPressed.connect(self._find_next)
        self.titles.chosen.connect(self._read)
        self.reader.anchorClicked.connect(self._follow)
        here = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence.StandardKey.Find, self, self.query.setFocus, context=here)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close, context=here)

    def show_page(self, id: str) -> None:
        self.query.clear()
        self._offer(list(manual.pages().values()))
        self.show()
        self._read(id)
        self.reader.setFocus()

    def _search(self) -> None:
        found = manual.search(self.query.text())
        self._offer(found)
        if found:
            self._read(found[0].id if self.query.text() else self.titles.key)

    def _offer(self, pages: list[manual.Page]) -> None:
        self.titles.offer({page.id: page.title for page in pages})
        is_narrowed = len(pages) < len(manual.pages())
        found = f"Found on {counted(len(pages), 'page')}. Enter goes to the next place."
        self._found.show_text((found if pages else "No page has these words.") * is_narrowed)

    def _read(self, id: str) -> None:
        self.titles.pick(id)
        self.reader.show_markdown(manual.pages()[id].text)
        self._find_next()

    def _find_next(self) -> None:
        for word in self.query.text().split()[:1]:
            if not self.reader.find(word):
                self.reader.moveCursor(QTextCursor.MoveOperation.Start)
                self.reader.find(word)

    def _follow(self, link: QUrl) -> None:
        """Only links within the manual lead anywhere: the program never uses the network."""
        id = link.path().removesuffix(".md")
        if link.isRelative() and id in manual.pages():
            self.show_page(id)
        if link.isRelative() and link.hasFragment():
            self.reader.scroll_to_heading(link.fragment())


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Text of the manual")
        self.setFont(label_font())
        self.document().setDocumentMargin(12)

    def show_markdown(self, text: str) -> None:
        # The program itself is in view, so screenshots of it would only be in the way.
        self.setMarkdown(re.sub(r"!\[.*\]\(images/.*\)", "", text))
        scheme, block = theme.colours(), self.document().begin()
        # Or the page would be laid out again after each change below.
        restyling = QTextCursor(self.document())
        restyling.beginEditBlock()
        while block.isValid():
            look = block.blockFormat()
            # The IPA font leaves room for stacked diacritics, which prose does not need.
            if not any(part.format.isImageFormat() for part in block.textFormats()):
                look.setLineHeight(88, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            if look.hasProperty(QTextBlockFormat.Property.BlockCodeFence):
                look.setLineHeight(110, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
                look.setBackground(colour(scheme.window))
                look.setNonBreakableLines(False)
            if look.headingLevel() > 1:
                look.setTopMargin(16)
            QTextCursor(block).setBlockFormat(look)
            block = block.next()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                ruled = frame.format()
                ruled.setBorderCollapse(True)
                ruled.setBorderBrush(colour(scheme.line))
                ruled.setCellPadding(4)
                ruled.setBorder(1)
                ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                frame.setFormat(ruled)
        restyling.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def scroll_to_heading(self, anchor: str) -> None:
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and manual.anchor(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
            block = block.next()

    @override
    def loadResource(self, type: int, name: QUrl | str) -> QImage | None:
        if type != QTextDocument.ResourceType.ImageResource:
            return None
        image, ratio = QImage(str(manual.folder() / QUrl(name).path())), self.devicePixelRatio()
        room = int((max(self.width(), _WIDTH) - 60) * ratio)
        if image.width() > room:
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaledToWidth(room, smooth)
        image.setDevicePixelRatio(ratio)
        return image


def show_page(window: Window, id: str) -> None:
    (window.findChild(ManualDock) or ManualDock(window)).show_page(id)


def show_contents(window: Window) -> None:
    show_page(window, manual.CONTENTS)


def show_panel_page(window: Window) -> None:
    on_start_page = window.visible_panel is None
    show_page(window, manual.CONTENTS if on_start_page else PANELS[window.panel_title].manual_page)


def show_tutorial(window: Window) -> None:
    show_page(window, "tutorial")

"""The manual, inside the program: offline and searchable."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser

from misheard.core import manual
from misheard.gui import theme
from misheard.gui.fonts import label_font
from misheard.gui.panels import PANELS
from misheard.gui.widgets.cells import colour
from misheard.gui.widgets.controls import boxed, column, splitter
from misheard.gui.widgets.text import TextLabel
from misheard.gui.window import Window

_PICTURE_WIDTH = 660


class ManualDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Misheard manual")
        self.resize(1000, 660)
        self.query = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the manual")
        self.titles = QListWidget()
        self.titles.setWordWrap(True)
        self.titles.setSpacing(2)
        self.titles.setAccessibleName("Pages")
        self.reader = _Reader()
        self._nothing = TextLabel(muted=True)
        self._listed: list[manual.Page] = []
        index = boxed(column(self.query, self._nothing, self.titles))
        layout = column(splitter({index: 1, self.reader: 3}))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._find_next)
        self.titles.currentRowChanged.connect(self._read)
        self.reader.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self, self.query.setFocus)
        self._search()

    def show_page(self, id: str) -> None:
        self.query.clear()
        self.titles.setCurrentRow(list(manual.pages()).index(id))
        self.show()
        self.raise_()
        self.activateWindow()

    def _search(self) -> None:
        self._listed = manual.search(self.query.text())
        self._nothing.show_text("" if self._listed else "No page has all of these words.")
        self.titles.clear()
        self.titles.addItems([page.title for page in self._listed])
        self.titles.setCurrentRow(0)

    def _read(self, row: int) -> None:
        if row >= 0:
            self.reader.show_markdown(self._listed[row].text)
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
        self.setAccessibleName("Page of the manual")
        self.setFont(label_font(1.2))
        self.document().setDocumentMargin(18)

    def show_markdown(self, text: str) -> None:
        self.setMarkdown(text)
        scheme, block = theme.colours(), self.document().begin()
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
                frame.setFormat(ruled)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def scroll_to_heading(self, anchor: str) -> None:
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and manual.anchor(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
            block = block.next()

    def loadResource(self, type: int, name: QUrl | str) -> QImage | None:
        if type != QTextDocument.ResourceType.ImageResource:
            return None
        image, ratio = QImage(str(manual.folder() / QUrl(name).path())), self.devicePixelRatio()
        if image.width() > _PICTURE_WIDTH * ratio:
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaledToWidth(int(_PICTURE_WIDTH * ratio), smooth)
        image.setDevicePixelRatio(ratio)
        return image


def show_page(window: Window, id: str) -> ManualDialog:
    dialog = window.findChild(ManualDialog) or ManualDialog(window)
    dialog.show_page(id)
    return dialog


def show_panel_page(window: Window) -> None:
    on_start_page = window.visible_panel is None
    show_page(window, manual.CONTENTS if on_start_page else PANELS[window.panel_title].manual_page)


def show_tutorial(window: Window) -> None:
    show_page(window, "tutorial")

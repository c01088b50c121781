"""Buttons, choices and rows of them, alike in every panel."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from misheard.core.text import compact
from misheard.gui.jobs import PROGRESS_STEPS, Runner
from misheard.gui.widgets.text import font_for, plain_label, rich

# In `row` and `column`: space that takes up the slack.
STRETCH = None
type Part = QWidget | QLayout | str | None


def button(text: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    pushed = QPushButton(text)
    pushed.setAutoDefault(False)
    pushed.setToolTip(rich(tip))
    pushed.clicked.connect(lambda: clicked())
    return pushed


def row(*parts: Part) -> QHBoxLayout:
    """Side by side. Text is the caption of the control that follows it."""
    layout = QHBoxLayout()
    _fill(layout, parts)
    return layout


def column(*parts: Part) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts)
    return layout


def boxed(layout: QLayout) -> QWidget:
    """A layout as a widget, for a splitter or a tab."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def splitter(parts: Mapping[QWidget, int], *, vertical: bool = False) -> QSplitter:
    """Widgets that share the room in these proportions, until the user drags the divider."""
    split = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    split.setChildrenCollapsible(False)
    split.setHandleWidth(8)
    for index, (widget, share) in enumerate(parts.items()):
        split.addWidget(widget)
        split.setStretchFactor(index, share)
    split.setSizes([share * 1000 for share in parts.values()])
    return split


def tabs(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    """The pages, by title."""
    tabbed = QTabWidget(documentMode=True)
    tabbed.setAccessibleName(name)
    for title, page in pages.items():
        tabbed.addTab(page, title)
    return tabbed


def text_line(name: str, hint: str = "") -> QLineEdit:
    """It takes the IPA font while its text needs that."""
    line = QLineEdit(placeholderText=hint)
    line.setAccessibleName(name)
    line.setFixedHeight(line.sizeHint().height())
    line.textChanged.connect(lambda text: line.setFont(font_for([text])))
    return line


def _fill(layout: QBoxLayout, parts: Sequence[Part]) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            widget = plain_label(part) if isinstance(part, str) else part
            layout.addWidget(widget, 1 if isinstance(widget, QSplitter) else 0)


class Choice(QComboBox):
    """A drop-down list of keys, each shown as marked text. `chosen` is the user's doing alone."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str] | Sequence[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(280)
        self.setMaxVisibleItems(24)
        # The IPA font is taller, and must not make this choice taller than its neighbours.
        self.setFixedHeight(self.sizeHint().height())
        self._options: dict[str, str] = {}
        self.offer(options)
        self.activated.connect(lambda: self.chosen.emit(self.key))

    @property
    def key(self) -> str:
        """The chosen key, or "" when there is nothing to choose."""
        return str(self.currentData() or "")

    def offer(self, options: Mapping[str, str] | Sequence[str], prefer: str = "") -> None:
        """New options. The choice stays if it is among them, else `prefer`, else the first."""
        titled = dict(options) if isinstance(options, Mapping) else {key: key for key in options}
        if list(titled.items()) == list(self._options.items()):
            return
        kept = self.key if self.count() and self.key in titled else prefer
        self._options = titled
        self.setFont(font_for(titled.values()))
        self.clear()
        for key, title in titled.items():
            self.addItem(compact(title), key)
        self.pick(kept)

    def pick(self, key: str) -> None:
        """Show this key, if it is on offer, without emitting `chosen`."""
        if key in self._options:
            self.setCurrentIndex(list(self._options).index(key))


class JobBar(QWidget):
    """A runner's progress and a Cancel button, shown while it is busy."""

    cancelled = Signal()

    def __init__(self, runner: Runner, name: str) -> None:
        super().__init__()
        self._runner = runner
        self._bar = QProgressBar()
        self._bar.setAccessibleName(name)
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(120, 10)
        self.setLayout(row(plain_label(name, muted=True), self._bar, button("Cancel", self._stop)))
        self.hide()
        runner.busy_changed.connect(self.setVisible)
        runner.progressed.connect(self._advance)

    def _advance(self, fraction: float) -> None:
        self._bar.setMaximum(PROGRESS_STEPS if fraction >= 0 else 0)
        self._bar.setValue(int(fraction * PROGRESS_STEPS))

    def _stop(self) -> None:
        self._runner.cancel()
        self.cancelled.emit()

"""Choosing, adding, renaming and deleting the study's items of one kind."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Generic, cast

from PySide6.QtWidgets import QDialog, QInputDialog, QLineEdit, QMenu, QPushButton, QWidget

from misheard.core.study import ItemT, Study
from misheard.gui.actions import perform
from misheard.gui.document import Document
from misheard.gui.fonts import label_font
from misheard.gui.widgets.controls import LabelChoice, button, row

if TYPE_CHECKING:
    from misheard.gui.window import Window

Act = Callable[[], object]


def window_of(widget: QWidget) -> "Window":
    return cast("Window", widget.window())


def guarded(widget: QWidget, act: Act) -> Act:
    """The act, with a refusal shown to the user and a Cancel announced."""
    return lambda: perform(window_of(widget), lambda _: act())


def menu_button(text: str, acts: Callable[[], Mapping[str, Act]]) -> QPushButton:
    """Drops down whatever can be done at that moment."""
    pushed = QPushButton(text)
    menu = QMenu(pushed)
    pushed.setMenu(menu)

    def fill() -> None:
        menu.clear()
        for title, act in acts().items():
            menu.addAction(title.replace("&", "&&"), guarded(pushed, act))

    menu.aboutToShow.connect(fill)
    return pushed


class ItemBar(QWidget, Generic[ItemT]):
    def __init__(
        self,
        document: Document,
        kind: type[ItemT],
        caption: str,
        new: QPushButton,
        rename: Callable[[Study, ItemT, str], Study] = Study.rename,
    ) -> None:
        super().__init__()
        self._document = document
        self._kind: type[ItemT] = kind
        self._noun = caption.lower()
        self._renamed: Callable[[Study, ItemT, str], Study] = rename
        self._seen: tuple[ItemT, ...] = ()
        self.chooser, self.new_button = LabelChoice(caption), new
        self.rename_button = button("Rename…", self._ask_name)
        self.delete_button = button("Delete", self._delete)
        self.setLayout(row(caption, self.chooser, new, self.rename_button, self.delete_button))

    @property
    def item(self) -> ItemT:
        return self._document.study.require(self._kind, self.chooser.key)

    def follow(self) -> bool:
        """Turns to an item that was just added or changed. Returns whether there is any."""
        items = self._document.study.items(self._kind)
        fresh = [item.name for item in items if item not in self._seen]
        self._seen = items
        self.chooser.offer([item.name for item in items])
        if len(fresh) == 1:
            self.chooser.pick(fresh[0])
        return bool(items)

    def rename(self, name: str) -> None:
        self._document.edit(f"Rename {self._noun}", partial(self._with_name, name))

    def _with_name(self, name: str, study: Study) -> Study:
        return self._renamed(study, self.item, name)

    def _ask_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle(f"Rename {self._noun}")
        dialog.setLabelText("Name")
        dialog.resize(400, dialog.sizeHint().height())
        dialog.setTextValue(self.item.name)
        for line in dialog.findChildren(QLineEdit):
            line.setFont(label_font())
        if dialog.exec() == QDialog.DialogCode.Accepted:
            self.rename(dialog.textValue())
        dialog.deleteLater()

    def _delete(self) -> None:
        self._document.edit(f"Delete {self._noun}", lambda study: study.remove(self.item))

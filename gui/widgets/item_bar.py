"""Choosing, adding, renaming and deleting the study's items of one kind."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QPushButton, QWidget

from misheard.core.study import Item, Study
from misheard.core.text import unused_name
from misheard.gui.document import Document
from misheard.gui.widgets.acts import Entries, menu_button
from misheard.gui.widgets.controls import Choice, row
from misheard.gui.widgets.question import ask_name


class ItemBar[ItemT: Item](QWidget):
    def __init__(
        self,
        document: Document,
        kind: type[ItemT],
        caption: str,
        new: QPushButton,
        *,
        extras: Entries | None = None,
        renamed: Callable[[Study, ItemT, str], Study] = Study.rename,
        copied: Callable[[ItemT], ItemT] = lambda item: item,
    ) -> None:
        super().__init__()
        self._document = document
        self._kind: type[ItemT] = kind
        self._noun = caption.lower()
        self._extras = extras or {}
        self._renamed: Callable[[Study, ItemT, str], Study] = renamed
        self._copied: Callable[[ItemT], ItemT] = copied
        self._own: tuple[ItemT, ...] = document.study.items(kind)
        self._offered: dict[str, ItemT] = {}
        self._wanted = ""
        self.chooser, self.new_button = Choice(caption), new
        self.more_button = menu_button("More", self._entries, "Rename, duplicate or delete it")
        self.setLayout(row(caption, self.chooser, new, self.more_button))
        self.chooser.chosen.connect(self._want)

    @property
    def item(self) -> ItemT:
        return self._offered[self.chooser.key]

    @property
    def is_built_in(self) -> bool:
        return self.item not in self._own

    def follow(self, built_in: Sequence[ItemT] = (), usual: Callable[[], str] = str) -> bool:
        """Turns to an item that was just added or changed. Returns whether there is any.

        Until there is such an item, or the user chooses one, `usual` names the one to show.
        """
        seen, self._own = self._own, self._document.study.items(self._kind)
        fresh = [item.name for item in self._own if item not in seen]
        if len(fresh) == 1 or len(self._own) > len(seen) > 0:
            self._wanted = fresh[-1]
        self._offered = {item.name: item for item in (*built_in, *self._own)}
        self.chooser.offer(list(self._offered))
        if self._offered:
            self.chooser.pick(self._wanted if self._wanted in self._offered else usual())
        return bool(self._offered)

    def add(self, step: str, item: ItemT) -> bool:
        """Under a name that no item has, not even a built-in one."""
        return self._document.add(step, replace(item, name=unused_name(item.name, self._offered)))

    def rename(self, name: str) -> None:
        item, renamed = self.item, self._renamed
        self._document.edit(f"Rename {self._noun}", lambda study: renamed(study, item, name))

    def _want(self, name: str) -> None:
        self._wanted = name

    def _entries(self) -> list[Entries]:
        usual = {
            "Rename…": None if self.is_built_in else self._ask_name,
            "Duplicate": lambda: self.add(f"Duplicate {self._noun}", self._copied(self.item)),
            "Delete": None if self.is_built_in else self._delete,
        }
        return [usual, self._extras]

    def _ask_name(self) -> None:
        if (name := ask_name(self, f"Rename {self._noun}", self.item.name)) is not None:
            self.rename(name)

    def _delete(self) -> None:
        self._document.edit(f"Delete {self._noun}", lambda study: study.remove(self.item))

"""One list in which categories are renamed, converted to IPA, merged, grouped and dropped."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, override

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidgetItem,
    QWidget,
)

from misheard.core.categories.census import Census
from misheard.core.categories.relabelling import describe, in_ipa, relabel
from misheard.core.phonetics.notation import NOTATIONS
from misheard.core.study import Study
from misheard.core.text import clean_text
from misheard.gui.actions.labels import selected_matrices
from misheard.gui.dialogs.change_dialog import ChangeDialog, LabelTable
from misheard.gui.dialogs.label_editor import LabelEdit
from misheard.gui.widgets.controls import STRETCH, Choice, button, row
from misheard.gui.widgets.text import TextLabel

if TYPE_CHECKING:
    from misheard.gui.window import Window

LABEL, NEW_LABEL, GROUP, ODDITY = range(4)

_GUIDE = (
    "Type a new label to rename a category. Categories with the same label merge. "
    "Untick one to drop it. What you type goes into every selected row."
)


def edit_categories(window: Window, notation: str = "") -> None:
    dialog = CategoriesDialog(window)
    if notation:
        dialog.convert(notation)
    dialog.exec()


class CategoriesDialog(ChangeDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, window.document, "Edit labels", "Apply")
        study = self.document.study
        self._selected = [matrix.name for matrix in selected_matrices(window)]
        scopes = {"study": "the whole study, with its costs and features"}
        if 0 < len(self._selected) < len(study):
            one = f"“{self._selected[0]}” only"
            several = f"the {len(self._selected):,} selected matrices"
            scopes = {"selected": several if self._selected[1:] else one, **scopes}
        self.scope = Choice("Matrices to change", scopes)
        self.scope.setMaximumWidth(420)
        self.table = LabelTable("Categories", "Label", "New label", "Group", "Unmatched")
        delegate = _LabelDelegate(self.table)
        # Apply can be clicked in the middle of the first entry.
        delegate.opened.connect(lambda: self.ok_button.setEnabled(True))
        delegate.closeEditor.connect(self.refresh)
        self.table.setItemDelegate(delegate)
        self.table.horizontalHeader().setDefaultSectionSize(130)
        self.table.setSelectionBehavior(LabelTable.SelectionBehavior.SelectRows)
        self._census = Census([])
        self._groups: dict[str, str] = {}
        self._notation = ""
        conversions = QMenu(self)
        for notation in NOTATIONS:
            conversions.addAction(f"From {notation}", partial(self.convert, notation))
        convert = QPushButton("Convert to &IPA", autoDefault=False)
        convert.setMenu(conversions)
        tools = row(
            button("&Merge", self.merge, "Give the selected categories one label"),
            button("&Group", self.group, "Name the group of the selected categories"),
            button("Merge &by group", self.merge_by_group, "Make each group one category"),
            STRETCH,
            convert,
        )
        self.lay_out(
            row("Change", self.scope, STRETCH), TextLabel(_GUIDE, muted=True), self.table, tools
        )
        self.scope.chosen.connect(self._list_categories)
        self.table.itemChanged.connect(self._spread)
        self._list_categories()
        self.resize(660, min(640, 330 + 30 * self.table.rowCount()))
        self.table.setFocus()

    def convert(self, notation: str) -> None:
        self._notation = notation
        converted = in_ipa(self._census.labels, notation)
        self._fill(NEW_LABEL, {old: "" if new == old else new for old, new in converted.items()})

    def merge(self) -> None:
        if len(labels := self._selected_labels()) < 2:
            self.notice.say("First select the categories to merge, with Ctrl or Shift.")
            return
        self._fill(NEW_LABEL, dict.fromkeys(labels, "+".join(labels)))
        self._edit(NEW_LABEL)

    def group(self) -> None:
        self._edit(GROUP)

    def merge_by_group(self) -> None:
        if not (groups := self._typed(GROUP)):
            self.notice.say("First give the categories that belong together a group.")
            return
        self._fill(NEW_LABEL, groups)

    @override
    def preview(self) -> str:
        sentences = describe(self._census, self._new_labels())
        if self._new_groups():
            sentences.append("Changes the groups.")
        return " ".join(sentences)

    @override
    def change(self) -> Callable[[Study], Study]:
        return partial(
            relabel, new_labels=self._new_labels(), groups=self._new_groups(), only=self._only()
        )

    def _only(self) -> list[str]:
        return self._selected if self.scope.key == "selected" else []

    def _new_labels(self) -> dict[str, str | None]:
        return {**self._typed(NEW_LABEL), **dict.fromkeys(self._dropped())}

    def _new_groups(self) -> dict[str, str]:
        typed = self._typed(GROUP)
        groups = {label: typed.get(label, "") for label in self._groups}
        return {label: group for label, group in groups.items() if group != self._groups[label]}

    def _dropped(self) -> list[str]:
        unticked = Qt.CheckState.Unchecked
        return [label for label, item in self._items(LABEL) if item.checkState() == unticked]

    def _typed(self, column: int) -> dict[str, str]:
        texts = {label: clean_text(item.text()) for label, item in self._items(column)}
        return {label: text for label, text in texts.items() if text}

    def _selected_labels(self) -> list[str]:
        return [label for label, item in self._items(LABEL) if item.isSelected()]

    def _items(self, column: int) -> Iterable[tuple[str, QTableWidgetItem]]:
        for line, label in enumerate(self._census.labels):
            if (item := self.table.item(line, column)) is not None:
                yield label, item

    def _list_categories(self) -> None:
        """What was typed is kept when the scope changes, and a conversion covers new labels too."""
        typed, groups, dropped = self._typed(NEW_LABEL), self._new_groups(), set(self._dropped())
        listed = set(self._census.labels)
        self._census = Census(self.document.study.named(self._only()))
        if self._notation:
            typed |= in_ipa(set(self._census.labels) - listed, self._notation)
        categories = self._census.categories()
        self._groups = {category.label: category.group for category in categories}
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(categories))
            for line, category in enumerate(categories):
                label = category.label
                tick = Qt.CheckState.Unchecked if label in dropped else Qt.CheckState.Checked
                self.table.put(line, LABEL, label).setCheckState(tick)
                self.table.put(line, NEW_LABEL, typed.get(label, ""), editable=True)
                self.table.put(line, GROUP, groups.get(label, category.group), editable=True)
                self.table.put(line, ODDITY, category.oddity)
        self.table.setCurrentCell(0, NEW_LABEL)
        self.refresh()

    def _fill(self, column: int, texts: Mapping[str, str]) -> None:
        with QSignalBlocker(self.table):
            for label, item in self._items(column):
                item.setText(texts.get(label, item.text()))
        self.refresh()

    def _edit(self, column: int) -> None:
        index = self.table.model().index(self.table.currentRow(), column)
        selection = self.table.selectionModel()
        selection.setCurrentIndex(index, selection.SelectionFlag.NoUpdate)
        self.table.setFocus()
        self.table.edit(index)

    def _spread(self, edited: QTableWidgetItem) -> None:
        if edited.column() != LABEL and edited.isSelected():
            self._fill(edited.column(), dict.fromkeys(self._selected_labels(), edited.text()))
        else:
            self.refresh()


class _LabelDelegate(QStyledItemDelegate):
    opened = Signal()

    @override
    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        self.opened.emit()
        return LabelEdit(parent)

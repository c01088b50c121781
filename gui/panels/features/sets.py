"""The feature set in use: choosing, making and editing it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton, QWidget

from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.cells import clipboard_cells
from misheard.core.formats.feature_files import features_in, read_features
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.features import blank_set, feature_set, suitable_sets
from misheard.core.progress import CancelledError
from misheard.core.text import unused_name
from misheard.gui.document import AnyTable, Document
from misheard.gui.exporting import export_tables
from misheard.gui.grid.view import TableGrid
from misheard.gui.jobs import wait_for
from misheard.gui.panels.panel import NeedsError
from misheard.gui.widgets.controls import STRETCH, LabelChoice, column, row
from misheard.gui.widgets.files import ask_open_paths

_FILES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.misheard);;All files (*)"


class SetEditor(QWidget):
    """Until the user chooses a set, it shows the one that fits the matrices best."""

    # The user wants another set.
    chosen = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._wanted = ""
        self._matrices: Sequence[ConfusionMatrix] = ()
        self.choice = LabelChoice("Feature set")
        self.choice.chosen.connect(self._want)
        self.grid = _Grid(document, self)
        menu = QMenu(self)
        self.commands = {
            text: menu.addAction(text, partial(self._attempt, act))
            for text, act in {
                "New set": self._new,
                "Open a set…": self._open,
                "Paste a set": self._paste,
                "Duplicate": lambda: self.keep("Duplicate feature set", self.features),
                "Rename…": self._rename,
                "Delete": self._delete,
                "Export…": lambda: export_tables(self, [self.features]),
                "Make a cost matrix": self._make_costs,
            }.items()
        }
        for text in ("Duplicate", "Export…"):
            menu.insertSeparator(self.commands[text])
        more = QPushButton("Sets")
        more.setAccessibleName("Make, open or export a feature set")
        more.setMenu(menu)
        self.setLayout(column(row("Features", self.choice, STRETCH, more), self.grid))

    @property
    def features(self) -> FeatureSet:
        assert isinstance(self.grid.table, FeatureSet)
        return self.grid.table

    @property
    def is_built_in(self) -> bool:
        return self._document.study.find(FeatureSet, self.features.name) is None

    def show_for(self, matrices: Sequence[ConfusionMatrix]) -> None:
        self._matrices, own = matrices, self._document.study.feature_sets
        sets = {it.name: it for it in (*suitable_sets(matrices), *own)}
        if not sets:
            ways = ("New set", "Open a set…", "Paste a set")
            raise NeedsError(
                "These labels are not IPA, so their features are not known. Give a table of "
                "features, or use Labels ▸ Convert to IPA if they are SAMPA or ARPAbet.",
                {text: self.commands[text].trigger for text in ways},
            )
        features = sets.get(self._wanted) or feature_set("", matrices, own)
        self.choice.offer(list(sets))
        self.choice.pick(features.name)
        self.grid.show_table(features)
        for text in ("Rename…", "Delete"):
            self.commands[text].setEnabled(not self.is_built_in)

    def keep(self, step: str, features: FeatureSet) -> bool:
        """Add the set to the study under a free name, and show it."""
        own = [it.name for it in self._document.study.feature_sets]
        built_in = [it.name for it in suitable_sets(self._matrices)]
        self._wanted = unused_name(features.name, [*own, *built_in])
        return self._document.add(step, replace(features, name=self._wanted))

    def hold(self) -> None:
        """Keep this set in view, even if another comes to fit better."""
        self._wanted = self.features.name

    def _want(self, name: str) -> None:
        self._wanted = name
        self.chosen.emit()

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            with suppress(CancelledError):
                act()
        except MisheardError as error:
            self._document.refused.emit(str(error))

    def _new(self) -> None:
        self.keep("New feature set", blank_set(self._matrices))
        self.grid.setFocus()

    def _open(self) -> None:
        for path in ask_open_paths(self, "Open a feature set", _FILES, many=False):
            read = partial(read_features, path, self._matrices)
            self.keep("Open feature set", wait_for(self, f"Reading {path.name}", read))

    def _paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        sheets = clipboard_cells(data.text(), data.html()) if data else clipboard_cells("")
        self.keep("Paste feature set", features_in(sheets, self._matrices, "Features"))

    def _rename(self) -> None:
        old = self.features
        name, is_given = QInputDialog.getText(self, "Rename feature set", "Name", text=old.name)
        if is_given:
            study = self._document.study.rename(old, name)
            self._wanted = study.feature_sets[self._document.study.feature_sets.index(old)].name
            self._document.commit("Rename feature set", study)

    def _delete(self) -> None:
        self._document.edit("Delete feature set", lambda study: study.remove(self.features))

    def _make_costs(self) -> None:
        if self._document.add("Make costs from features", self.features.costs()):
            name = self._document.study.costs[-1].name
            self._document.announced.emit(f"Added “{name}” to the Cost panel")


class _Grid(TableGrid):
    """The first edit of a built-in set makes it a set of the study's own."""

    def __init__(self, document: Document, editor: SetEditor) -> None:
        super().__init__(document, "Feature values")
        self._editor = editor

    def change(self, step: str, edit: Callable[[Any], AnyTable]) -> bool:
        if not self._editor.is_built_in:
            self._editor.hold()
            return super().change(step, edit)
        old, place = self._editor.features, self.place
        try:
            new = edit(old)
        except MisheardError as error:
            self.document.refused.emit(str(error))
            self.was_refused = True
            return False
        if isinstance(new, FeatureSet) and new != old:
            self._editor.keep(step, replace(new, name=f"{old.name}, edited"))
            self.go_to(*(min(n, size - 1) for n, size in zip(place, self.cells.shape, strict=True)))
        self.was_refused = False
        return True

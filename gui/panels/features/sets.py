"""The feature set in use: choosing, making and editing it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, override

from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.feature_files import features_in, read_features
from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.features import blank_set, feature_set, suitable_sets
from misheard.gui.document import AnyTable, Document
from misheard.gui.exporting import export_tables
from misheard.gui.grid.view import TableGrid
from misheard.gui.panels.panel import NeedsError
from misheard.gui.widgets.acts import Act, menu_button
from misheard.gui.widgets.item_bar import ItemBar
from misheard.gui.widgets.sources import opened, pasted


class SetEditor(TableGrid):
    """Until the user chooses a set, it shows the one that fits the matrices best."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Feature values")
        self._matrices: Sequence[ConfusionMatrix] = ()
        self._ways: dict[str, Act] = {
            "Type a set": self._new,
            "Open a set…": self._open,
            "Paste a set": self._paste,
        }
        extras = {
            "Export…": lambda: export_tables(self, [self.table]),
            "Make a cost matrix": self._make_costs,
        }
        new = menu_button("New", lambda: [self._ways])
        self.bar = ItemBar(document, FeatureSet, "Feature set", new, extras=extras)

    def show_for(self, matrices: Sequence[ConfusionMatrix]) -> None:
        self._matrices, own = matrices, self.document.study.feature_sets
        if not self.bar.follow(
            suitable_sets(matrices), lambda: feature_set("", matrices, own).name
        ):
            raise NeedsError(
                "These labels are not IPA, so their features are not known. Give a table of "
                "features, or use Labels ▸ Convert to IPA if they are SAMPA or ARPAbet.",
                self._ways,
            )
        self.show_table(self.bar.item)

    @override
    def change(self, step: str, edit: Callable[[Any], AnyTable]) -> bool:
        """The first edit of a built-in set makes it a set of the study's own."""
        if not self.bar.is_built_in:
            return super().change(step, edit)
        old, place = self.bar.item, self.place
        try:
            new = edit(old)
        except MisheardError as error:
            self.document.refused.emit(str(error))
            self.was_refused = True
            return False
        if isinstance(new, FeatureSet) and new != old:
            self.bar.add(step, replace(new, name=f"{old.name}, edited"))
            self.go_to(*(min(n, size - 1) for n, size in zip(place, self.cells.shape, strict=True)))
        self.was_refused = False
        return True

    def _new(self) -> None:
        self.bar.add("New feature set", blank_set(self._matrices))
        self.setFocus()

    def _open(self) -> None:
        read = partial(read_features, matrices=self._matrices)
        self.bar.add("Open feature set", opened(self, "Open a feature set", read))

    def _paste(self) -> None:
        self.bar.add("Paste feature set", features_in(pasted(), self._matrices, "Features"))

    def _make_costs(self) -> None:
        if self.document.add("Make costs from features", self.bar.item.costs()):
            name = self.document.study.costs[-1].name
            self.document.announced.emit(f"Added “{name}” to the Cost panel")

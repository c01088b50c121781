"""Taking factors from the matrices' names, and pooling by factors."""

from collections.abc import Callable
from typing import override

from PySide6.QtWidgets import QLineEdit, QWidget

from misheard.core.analysis.choices import settled_options
from misheard.core.errors import MisheardError
from misheard.core.factors import level_pools, levels_in_names, with_levels
from misheard.core.formats.templates import suggest_file_template
from misheard.core.pools import Pool
from misheard.core.study import Study
from misheard.core.text import counted, listing
from misheard.gui.dialogs.change_dialog import ChangeDialog
from misheard.gui.document import Document
from misheard.gui.widgets.controls import STRETCH, Choice, row
from misheard.gui.widgets.text import TextLabel


class FromNamesDialog(ChangeDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Take factors from names", "Fill in")
        names = [matrix.name for matrix in document.study]
        suggested = suggest_file_template(names)
        is_guess = suggested in ("", "{listener}")
        self.template = QLineEdit("{listener} {condition}" if is_guess else suggested)
        self.template.setAccessibleName("Pattern of the names")
        about = (
            f"Write a name such as “{names[0]}” with a factor in braces for each part that varies."
        )
        self.lay_out(TextLabel(about), row("Pattern", self.template), STRETCH)
        self.template.textChanged.connect(self.refresh)
        self.resize(520, 220)
        self.refresh()

    @override
    def preview(self) -> str:
        study = self.document.study
        found = list(levels_in_names(study, self.template.text()).values())
        lines = [
            f"{factor}: {listing(dict.fromkeys(levels[factor] for levels in found), most=6)}"
            for factor in found[0]
        ]
        return "\n".join([f"Fits {len(found):,} of {counted(len(study), 'name')}.", *lines])

    @override
    def change(self) -> Callable[[Study], Study]:
        template = self.template.text()
        return lambda study: with_levels(study, levels_in_names(study, template))


class PoolDialog(ChangeDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Pool by a factor", "Add pools")
        factors = {factor: factor for factor in document.study.factors}
        self.first = Choice("Factor to pool by", factors)
        self.first.pick(str(settled_options(document.study)["across"]))
        self.second = Choice("Second factor to pool by", {"": "nothing else"} | factors)
        self.lay_out(row("A pool for each", self.first, "and", self.second, STRETCH), STRETCH)
        for choice in (self.first, self.second):
            choice.chosen.connect(self.refresh)
        self.resize(520, 170)
        self.refresh()

    @override
    def preview(self) -> str:
        if not (pools := self._pools()):
            raise MisheardError("There is no pool to add: the study has them all.")
        names = listing((f"“{pool.name}”" for pool in pools), most=4)
        return f"Adds {names}. A pool follows its matrices as they are edited, added or removed."

    @override
    def change(self) -> Callable[[Study], Study]:
        pools = self._pools()
        return lambda study: study.add(*pools)

    def _pools(self) -> list[Pool]:
        factors = dict.fromkeys(filter(None, (self.first.key, self.second.key)))
        return level_pools(self.document.study, list(factors))

"""Which matrix's order the others should take."""

from collections.abc import Callable
from typing import TYPE_CHECKING, override

from misheard.core.categories.sorting import sort_like
from misheard.core.progress import tracked
from misheard.core.study import Study
from misheard.core.text import listing
from misheard.gui.actions.labels import selected_matrices
from misheard.gui.dialogs.change_dialog import ChangeDialog
from misheard.gui.widgets.controls import STRETCH, Choice, row

if TYPE_CHECKING:
    from misheard.gui.window import Window


def sort_like_another(window: Window) -> None:
    SortLikeDialog(window).exec()


class SortLikeDialog(ChangeDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, window.document, "Sort like another matrix", "Sort")
        self._matrices = selected_matrices(window)
        names = [matrix.name for matrix in self.document.study]
        self.model = Choice("Matrix to sort like", names)
        self.model.pick(next((name for name in names if name not in self.document.selection), ""))
        self.lay_out(row("Take the order of", self.model, STRETCH), STRETCH)
        self.model.chosen.connect(self.refresh)
        self.resize(480, 160)
        self.refresh()

    @override
    def preview(self) -> str:
        names = listing((f"“{matrix.name}”" for matrix in self._matrices), most=3)
        return f"Sorts {names}: {listing(self.document.study[self.model.key].stimuli, most=16)}."

    @override
    def change(self) -> Callable[[Study], Study]:
        model, matrices = self.document.study[self.model.key], self._matrices
        return lambda study: study.update(*(sort_like(m, model) for m in tracked(matrices)))

"""The open study. Every edit comes through here, and panels hear of it from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import override

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.matrix import ConfusionMatrix
from misheard.core.study import Item, Study
from misheard.gui.entries import finish_typing

type AnyTable = ConfusionMatrix | CostMatrix | FeatureSet


@dataclass(frozen=True)
class _State:
    study: Study
    selection: tuple[str, ...]


class Document(QObject):
    """An immutable study, the matrices selected in it, and the undo stack."""

    # The study or the selection is new.
    changed = Signal()
    # Why something that the user asked for was not done.
    refused = Signal(str)
    # What was done, when it has no other visible effect: "Exported vowels.pdf".
    announced = Signal(str)
    # An edit, an undo or a save has changed what is unsaved.
    unsaved_changed = Signal()

    def __init__(self, study: Study | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self._state = _settled(Study() if study is None else study, ())
        # Through a signal of our own, which is silent by the time the stack is destroyed.
        self.undo_stack.indexChanged.connect(self.unsaved_changed)
        self.undo_stack.cleanChanged.connect(self.unsaved_changed)

    @property
    def is_unsaved(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def study(self) -> Study:
        return self._state.study

    @property
    def selection(self) -> tuple[str, ...]:
        """Names of matrices and pools, the current one first. Empty only if the study has none."""
        return self._state.selection

    @property
    def current(self) -> ConfusionMatrix | None:
        """The matrix that the Matrix panel shows, unless there is none or it is a pool."""
        item = self.study.by_name[self.selection[0]] if self.selection else None
        return item if isinstance(item, ConfusionMatrix) else None

    @property
    def selected(self) -> tuple[str, ...]:
        """The selection in the study's own order."""
        chosen = set(self.selection)
        return tuple(name for name in self.study.by_name if name in chosen)

    def select(self, names: Sequence[str]) -> None:
        if _settled(self.study, names).selection != self.selection:
            finish_typing()  # It may change the study, so the state is settled afresh.
            self._enter(_settled(self.study, names))

    def reset(self, study: Study) -> None:
        """Start afresh on another study, with nothing to undo."""
        self.undo_stack.clear()
        self._enter(_settled(study, ()))

    def commit(self, step: str, study: Study, select: Sequence[str] | None = None) -> None:
        """Make this the study, as one named step that can be undone."""
        if study != self.study:
            after = _settled(study, self.selection if select is None else select)
            self.undo_stack.push(_Step(step, self._enter, self._state, after))

    def edit(
        self, step: str, change: Callable[[Study], Study], select: Sequence[str] | None = None
    ) -> bool:
        """Commit a change. If it raises MisheardError, say why, change nothing and return False."""
        return self._attempt(lambda: self.commit(step, change(self.study), select))

    def edit_table[T: AnyTable](self, step: str, table: T, change: Callable[[T], T]) -> bool:
        return self.edit(step, lambda study: study.update(change(table)))

    def add(self, step: str, *items: Item) -> bool:
        """Add items under free names, and select the matrices and pools among them."""
        return self.grow(step, lambda study: study.add(*items))

    def grow(self, step: str, change: Callable[[Study], Study]) -> bool:
        """Like `edit`, then select the matrices and pools that are new."""

        def commit() -> None:
            study = change(self.study)
            added = [name for name in study.by_name if name not in self.study.by_name]
            self.commit(step, study, added or None)

        return self._attempt(commit)

    def _attempt(self, commit: Callable[[], None]) -> bool:
        try:
            commit()
        except MisheardError as error:
            self.refused.emit(str(error))
            return False
        return True

    def _enter(self, state: _State) -> None:
        self._state = state
        self.changed.emit()


class _Step(QUndoCommand):
    """Holds the selection too, so that undoing shows the matrix in which something changes."""

    def __init__(
        self, name: str, enter: Callable[[_State], None], before: _State, after: _State
    ) -> None:
        # Qt takes an ampersand in a menu for a shortcut mark.
        super().__init__(f"{name}\n{name.replace('&', '&&')}")
        self._enter, self._before, self._after = enter, before, after

    @override
    def redo(self) -> None:
        self._enter(self._after)

    @override
    def undo(self) -> None:
        self._enter(self._before)


def _settled(study: Study, names: Sequence[str]) -> _State:
    present = tuple(name for name in dict.fromkeys(names) if name in study.by_name)
    return _State(study, present or tuple(study.by_name)[:1])

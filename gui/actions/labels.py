"""The Labels menu, and the dialogs that remedy a matrix's problems."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from misheard.core.matrix import ConfusionMatrix
from misheard.core.phonetics.notation import NOTATIONS
from misheard.core.progress import tracked
from misheard.core.shares import could_be_shares
from misheard.gui.actions import Action, has_current, has_matrices, perform
from misheard.gui.jobs import wait_for

if TYPE_CHECKING:
    from misheard.gui.window import Window

_EDIT = "misheard.gui.dialogs.categories:edit_categories"
_PAIR = "misheard.gui.dialogs.pairing:pair_labels"
_TRIALS = "misheard.gui.dialogs.trials_per_row:give_trials_per_row"

# By the `kind` of a `core.problems.Problem`.
PROBLEM_DIALOGS: dict[str, Callable[[Window], None]] = {
    "pair_labels": partial(perform, run=_PAIR),
    "trials_per_row": partial(perform, run=_TRIALS),
}


def selected_matrices(window: Window) -> list[ConfusionMatrix]:
    """Without the pools, which can't be edited."""
    items = (window.document.study.by_name[name] for name in window.document.selected)
    return [item for item in items if isinstance(item, ConfusionMatrix)]


def edit_selected(step: str, home: str, window: Window) -> None:
    """Apply a function of one matrix, named as `module:function` within core, to each selected."""
    edit, matrices = resolve_name(f"misheard.core.{home}"), selected_matrices(window)
    edited = wait_for(window, step, lambda: [edit(matrix) for matrix in tracked(matrices)])
    if edited == matrices:
        window.document.announced.emit("That changes nothing.")
    window.document.edit(step, lambda study: study.update(*edited))


def _convert(notation: str, window: Window) -> None:
    resolve_name(_EDIT)(window, notation)


def _has_groups(window: Window) -> bool:
    return (matrix := window.document.current) is not None and bool(matrix.groups)


def _has_shares(window: Window) -> bool:
    return (matrix := window.document.current) is not None and could_be_shares(matrix)


def _has_another(window: Window) -> bool:
    return has_current(window) and len(window.document.study) > 1


# fmt: off
ACTIONS = (
    Action("Labels", 0, "&Rename, merge, group or drop…", _EDIT, "Ctrl+L", has_matrices,
           "Change categories in the selected matrices or across the study"),
    *(Action("Labels/&Convert to IPA", 1, f"From {notation}…", partial(_convert, notation),
             enabled=has_matrices, tip="Shows each new label before anything changes")
      for notation in NOTATIONS),
    Action("Labels", 2, "&Pair unmatched labels…", _PAIR, "", has_current,
           "Say which response is correct for stimuli that match none"),
    Action("Labels", 10, "Sort in p&honetic order",
           partial(edit_selected, "Sort in phonetic order", "categories.sorting:sort_phonetically"),
           "", has_current, "Put the selected matrices in the order of the IPA chart"),
    Action("Labels", 11, "Sort by &group",
           partial(edit_selected, "Sort by group", "categories.sorting:sort_by_group"),
           "", _has_groups),
    Action("Labels", 12, "Sort &like another matrix…",
           "misheard.gui.dialogs.sort_like:sort_like_another", "", _has_another),
    Action("Labels", 20, "Add &Ins and Del",
           partial(edit_selected, "Add Ins and Del",
                   "categories.pairing:with_insertions_and_deletions"),
           "", has_current, "A row for insertions and a column for deletions"),
    Action("Table", 80, "Turn percentages into counts…", _TRIALS, "", _has_shares,
           "Give the trials per row, to get N, intervals and tests"),
)
# fmt: on

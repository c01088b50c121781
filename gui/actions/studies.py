"""The Study menu's factors, pools and seed."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog

from misheard.core.pools import Pool, summed
from misheard.core.text import listing
from misheard.gui.actions import Action, has_matrices

if TYPE_CHECKING:
    from misheard.gui.window import Window

_LARGEST_SEED = 2**31 - 1


def _edit_factors(window: Window) -> None:
    resolve_name("misheard.gui.panels.study:StudyPanel").edit_factors(window.show_panel("Study"))


def _pool_selected(window: Window) -> None:
    study, names = window.document.study, window.document.selected
    items = [study.by_name[name] for name in names]
    sources = (item.sources(study) if isinstance(item, Pool) else (item,) for item in items)
    members = tuple({matrix.name: None for own in sources for matrix in own})
    pool = Pool(listing(names, most=2), members)
    # Refuses now what could never be shown.
    summed(pool.sources(study), pool.name, study.unit)
    window.document.add("Pool the selected matrices", pool)


def _pool_by_factor(window: Window) -> None:
    resolve_name("misheard.gui.dialogs.factors:PoolDialog")(window, window.document).exec()


def _set_seed(window: Window) -> None:
    about = "Intervals and tests use random draws. The same seed gives the same figures."
    seed = min(window.document.study.seed, _LARGEST_SEED)
    seed, ok = QInputDialog.getInt(window, "Random seed", about, seed, 0, _LARGEST_SEED)
    if ok:
        window.document.edit("Change the seed", lambda study: replace(study, seed=seed))


# fmt: off
ACTIONS = (
    Action("Study", 10, "Edit &factors", _edit_factors, "", has_matrices,
           "Say whose each matrix is, and in which condition"),
    Action("Study", 11, "&Pool the selected matrices", _pool_selected, "Ctrl+G",
           lambda window: len(window.document.selection) > 1,
           "Add their sum, which follows them as they change"),
    Action("Study", 12, "Pool &by a factor…", _pool_by_factor, "",
           lambda window: bool(window.document.study.factors),
           "Add a pool for each condition"),
    Action("Study", 20, "Random &seed…", _set_seed, "", has_matrices),
)
# fmt: on

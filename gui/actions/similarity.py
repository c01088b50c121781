"""The Labels menu's part that goes by the confusions themselves."""

from typing import TYPE_CHECKING

from misheard.core.progress import tracked
from misheard.gui.actions import Action, has_current
from misheard.gui.actions.labels import selected_matrices
from misheard.gui.jobs import wait_for

if TYPE_CHECKING:
    from misheard.gui.window import Window

_STEP = "Order by similarity"


def _order(window: "Window") -> None:
    from misheard.core.measures.clustering import order_by_similarity

    matrices = selected_matrices(window)
    ordered = wait_for(window, _STEP, lambda: list(map(order_by_similarity, tracked(matrices))))
    if ordered == matrices:
        window.document.announced.emit("That changes nothing.")
    window.document.edit(_STEP, lambda study: study.update(*ordered))


# fmt: off
ACTIONS = (
    Action("Labels", 13, f"&{_STEP}", _order, "", has_current,
           "Rearrange the selected matrices so that their confusion groups show as blocks"),
)
# fmt: on

"""The Labels menu's part that goes by the confusions themselves."""

from functools import partial

from misheard.gui.actions import Action, has_current
from misheard.gui.actions.labels import edit_selected

# fmt: off
ACTIONS = (
    Action("Labels", 13, "&Order by similarity",
           partial(edit_selected, "Order by similarity",
                   "similarities.clustering:order_by_similarity"),
           "", has_current, "Rearrange the selected matrices so that confusion groups form blocks"),
)
# fmt: on

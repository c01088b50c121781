"""File > Export."""

from typing import TYPE_CHECKING

from misheard.core.study import Study
from misheard.gui.actions import Action, has_matrices

if TYPE_CHECKING:
    from misheard.gui.window import Window

_MENU = "File/Export"
_HOME = "misheard.gui.study_export"


def _has_anything(window: Window) -> bool:
    return window.document.study != Study()


# fmt: off
ACTIONS = (
    Action(_MENU, 30, "Excel &workbook…", f"{_HOME}:export_workbook", "Ctrl+E", _has_anything,
           "Matrices and results, to send to a co-author. It opens again with their edits"),
    Action(_MENU, 31, "Word &report…", f"{_HOME}:export_report", enabled=_has_anything,
           tip="The whole study, with its methods, tables and figures"),
    Action(_MENU, 32, "For R, &LaTeX or Praat…", f"{_HOME}:export_other", enabled=has_matrices,
           tip="All the matrices as tidy CSV or in Praat's format, or the report in LaTeX"),
    Action(_MENU, 33, "&Selected matrices as tables…", f"{_HOME}:export_selected",
           enabled=has_matrices,
           tip="Just the matrices selected in the list, as a journal prints them"),
    Action(_MENU, 40, "Copy &methods paragraph", f"{_HOME}:copy_methods", enabled=_has_anything,
           tip="How the report's results are computed, with references, to paste into a paper"),
    Action(_MENU, 50, "Export &again", f"{_HOME}:export_again", "Ctrl+Shift+E", _has_anything,
           "After a correction: rewrite the workbook, report and figures where they last went"),
)
# fmt: on

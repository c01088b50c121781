"""The File menu: studies. Import and export add their own parts."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from misheard.core.examples import EXAMPLES, Example
from misheard.gui.actions import Action
from misheard.gui.widgets.files import ask_open_paths

if TYPE_CHECKING:
    from misheard.gui.window import Window

NEW_MATRIX = "misheard.gui.dialogs.new_matrix:new_matrix"
PASTE_TABLE = "misheard.gui.dialogs.importing:paste_table"

_OPENABLE = (
    "All files (*);;Studies (*.misheard);;Spreadsheets (*.xlsx *.xls *.ods);;"
    "Text tables and logs (*.csv *.tsv *.txt);;"
    "Praat (*.Confusion *.TableOfReal *.Table *.ResultsMFC *.Collection)"
)


def open_files(window: Window) -> None:
    window.open_paths(ask_open_paths(window, "Open studies, tables or trials", _OPENABLE))


def open_example(example: Example, window: Window) -> None:
    window.keeper.start(example.load(), example.title)


# fmt: off
ACTIONS = (
    Action("File", 10, "&New matrix…", NEW_MATRIX, QKeySequence.StandardKey.New,
           tip="Add an empty matrix to type into"),
    Action("File", 11, "&Paste a table…", PASTE_TABLE, "Ctrl+Shift+V",
           tip="Add a matrix copied from a PDF, Word, Excel, a web page or LaTeX"),
    Action("File", 12, "&Open…", open_files, QKeySequence.StandardKey.Open,
           tip="Open a study, or add tables and trial logs to this one"),
    *(Action("File/Open an example", 18, example.title, partial(open_example, example),
             tip=example.citation) for example in EXAMPLES.values()),
    Action("File", 20, "&Save", lambda window: window.keeper.save(), QKeySequence.StandardKey.Save),
    Action("File", 21, "Save &as…", lambda window: window.keeper.save_as(), "Ctrl+Shift+S"),
    Action("File", 90, "&Close study", lambda window: window.keeper.start(), "Ctrl+W"),
    Action("File", 91, "&Quit", lambda window: window.close(), "Ctrl+Q"),
)
# fmt: on

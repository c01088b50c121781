"""The File menu's part in importing. Open and Paste a table are among its own actions."""

from misheard.gui.actions import Action

ACTIONS = (
    Action(
        "File",
        13,
        "Import a &folder…",
        "misheard.gui.dialogs.importing:import_folder",
        tip="Add every table, trial log and Praat file in a folder",
    ),
)

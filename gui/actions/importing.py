"""The File menu's part in importing. Open and Paste a table are among its own actions."""

from misheard.gui.actions import Action

IMPORT_FOLDER = "misheard.gui.dialogs.importing:import_folder"

ACTIONS = (
    Action(
        "File",
        13,
        "Import a &folder…",
        IMPORT_FOLDER,
        tip="Add every table, trial log and Praat file in a folder",
    ),
)

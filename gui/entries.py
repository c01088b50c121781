"""What the user is still typing belongs to the study as it was when they began."""

from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit


def finish_typing() -> None:
    """Commit the open entry, if any. Call it before reading the study in order to change it."""
    editor = QApplication.focusWidget()
    if not isinstance(editor, QLineEdit | QComboBox | QAbstractSpinBox):
        return
    if (parent := editor.parentWidget()) is not None:
        # Every editor commits on losing the focus. A cell's then closes; a form's stays.
        parent.setFocus()
        if editor.isVisible():
            editor.setFocus()

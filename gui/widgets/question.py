"""Questions that must be answered before anything goes on."""

from collections.abc import Sequence

from PySide6.QtWidgets import QInputDialog, QLineEdit, QMessageBox, QWidget

from misheard.gui.fonts import label_font
from misheard.gui.widgets.text import rich


def ask(parent: QWidget, headline: str, detail: str, answers: Sequence[str]) -> str:
    """The answer chosen. Enter gives the first, and Escape the last, which must be harmless."""
    box = QMessageBox(QMessageBox.Icon.Question, "Misheard", rich(headline), parent=parent.window())
    box.setInformativeText(rich(detail))
    buttons = [box.addButton(text, QMessageBox.ButtonRole.ActionRole) for text in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is clicked), answers[-1])


def ask_name(parent: QWidget, title: str, old: str = "") -> str | None:
    """None on Cancel."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText("Name")
    dialog.setTextValue(old)
    for line in dialog.findChildren(QLineEdit):
        line.setFont(label_font())
    dialog.resize(400, dialog.sizeHint().height())
    name = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return name

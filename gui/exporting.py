"""Any table, to a file or the clipboard."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from misheard.core.formats.typeset import clipboard
from misheard.core.formats.typeset.layout import AnyTable, printed
from misheard.core.formats.writing import formats_for, write_tables
from misheard.core.results import ResultTable
from misheard.core.text import counted, plain
from misheard.gui.export_log import ExportLog
from misheard.gui.jobs import wait_for
from misheard.gui.widgets.acts import window_of
from misheard.gui.widgets.files import ask_save_path


def export_tables(parent: QWidget, tables: Sequence[AnyTable]) -> None:
    """Ask for a file, and write the tables to it."""
    first = tables[0]
    name = plain(first.title if isinstance(first, ResultTable) else first.name)
    title = f"Export {counted(len(tables), 'table')}"
    if path := ask_save_path(parent, title, name or "Table", formats_for(tables)):
        wait_for(parent, f"Writing {path.name}", lambda: write_tables(tables, path))
        ExportLog.of(window_of(parent)).add_snapshot(path)
        window_of(parent).document.announced.emit(f"Exported {path.name}")


def copy_table(parent: QWidget, table: AnyTable) -> None:
    """As a ruled table for Word and Excel, and as tab-separated text for everything else."""

    def texts() -> tuple[str, str]:
        layout = printed(table)
        return clipboard.as_text(layout), clipboard.as_html(layout)

    copy_text(*wait_for(parent, "Copying", texts))
    window_of(parent).document.announced.emit("Copied the table")


def copy_text(text: str, html: str) -> None:
    data = QMimeData()
    data.setText(text)
    data.setHtml(html)
    QGuiApplication.clipboard().setMimeData(data)

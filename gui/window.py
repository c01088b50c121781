"""The main window: the list of matrices beside the tabs, or the start page."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import override

from PySide6.QtCore import QByteArray, QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QTabWidget, QWidget

from misheard.core.formats.study_file import SUFFIX
from misheard.core.study import Study
from misheard.gui import settings
from misheard.gui.actions import perform
from misheard.gui.document import Document
from misheard.gui.entries import finish_typing
from misheard.gui.grid.view import TableGrid
from misheard.gui.keeper import Keeper
from misheard.gui.menus import Menus
from misheard.gui.panels import PANELS
from misheard.gui.panels.panel import Panel
from misheard.gui.start_page import StartPage
from misheard.gui.study_list import StudyList
from misheard.gui.widgets.controls import boxed, column, splitter
from misheard.gui.widgets.notice import Toast

_ROOMY = QSize(1440, 900)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document: Document = Document(parent=self)
        self.keeper: Keeper = Keeper(self.document, self)
        self.study_list: StudyList = StudyList(self.document)
        self._panels: dict[str, Panel] = {}
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Panels")
        for title, entry in PANELS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(boxed(column()), title), entry.tip)
        self._workbench = splitter({self.study_list: 0, self.tabs: 1})
        self._workbench.setSizes([250, 1100])
        self._start_page = StartPage(self)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start_page)
        self._pages.addWidget(self._workbench)
        self.setCentralWidget(self._pages)
        self.toast = Toast(self._pages)
        self.menus = Menus(self)
        self.study_list.offer_actions(self.menus.actions)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

        self.tabs.currentChanged.connect(lambda: self.show_panel(self.panel_title))
        self.document.changed.connect(self._follow_document)
        self.document.refused.connect(self.toast.say)
        self.document.announced.connect(lambda text: self.statusBar().showMessage(text, 12_000))
        self.keeper.started.connect(self._begin_study)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._keep_focus_in_view)
        self._restore_layout()
        self.menus.update_states()

    @property
    def panel_title(self) -> str:
        return list(PANELS)[self.tabs.currentIndex()]

    @property
    def visible_panel(self) -> Panel | None:
        """None while the start page shows."""
        on_workbench = self._pages.currentWidget() is self._workbench
        return self._panels.get(self.panel_title) if on_workbench else None

    @property
    def visible_grid(self) -> TableGrid | None:
        return next((grid for grid in self.findChildren(TableGrid) if grid.isVisible()), None)

    def show_panel(self, title: str) -> Panel:
        index = list(PANELS).index(title)
        if title not in self._panels:
            panel = resolve_name(f"misheard.gui.panels.{PANELS[title].home}")(self.document)
            self._panels[title] = panel
            tab = self.tabs.widget(index)
            if tab is not None and (layout := tab.layout()) is not None:
                layout.addWidget(panel)
                panel.show()
        self.tabs.setCurrentIndex(index)
        self._pages.setCurrentWidget(self._workbench)
        self.toast.raise_()
        self.menus.update_states()
        return self._panels[title]

    def open_paths(self, paths: Sequence[Path]) -> None:
        """One study takes the place of the open one. Anything else is added to it."""
        finish_typing()
        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            perform(self, lambda _: self.keeper.open(paths[0]))
        elif paths:
            import_files = resolve_name("misheard.gui.dialogs.importing:import_files")
            perform(self, lambda window: import_files(window, paths))

    @override
    def event(self, event: QEvent) -> bool:
        # The status bar says what was done. A pointer resting on a button must not wipe that.
        return event.type() == QEvent.Type.StatusTip or super().event(event)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # After the drop has ended, or the file manager would hang while our dialog is open.
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.keeper.may_drop_study():
            event.ignore()
            return
        self.keeper.recovery.discard()
        stored = settings.settings()
        stored.setValue("window/geometry", self.saveGeometry())
        stored.setValue("window/list", self._workbench.saveState())
        event.accept()

    def _follow_document(self) -> None:
        self.toast.dismiss()
        if self.visible_panel is None and self.document.study != Study():
            self.show_panel(self.panel_title).setFocus()

    def _keep_focus_in_view(self, old: QWidget | None, new: QWidget | None) -> None:
        """A tab gives the focus back to the control that last had it, even one hidden since."""
        if new is not None and self.isVisible() and self.isAncestorOf(new) and not new.isVisible():
            (self.tabs if self.tabs.isVisible() else self).setFocus()

    def _begin_study(self) -> None:
        if self.document.study == Study():
            self._pages.setCurrentWidget(self._start_page)
            self.toast.raise_()
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(0)
            self.menus.update_states()
        else:
            self.show_panel("Matrix").setFocus()

    def _restore_layout(self) -> None:
        room = self.screen().availableSize()
        self.resize((room * 0.9).boundedTo(_ROOMY))
        if self.size() != _ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        stored = settings.settings()
        if isinstance(geometry := stored.value("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(sizes := stored.value("window/list"), QByteArray):
            self._workbench.restoreState(sizes)

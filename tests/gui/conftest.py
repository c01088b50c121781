import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication

from misheard.gui import jobs
from misheard.gui.application import dress
from misheard.gui.entries import finish_typing
from misheard.gui.window import Window


@pytest.fixture(scope="session")
def dressed(qapp):
    dress(qapp)
    return qapp


@pytest.fixture
def window(dressed, qtbot):
    """The real window, shown at 1366×768 and active. `window.document.reset(study)` fills it."""
    window = Window()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    finish_typing()
    window.document.undo_stack.setClean()
    window.close()
    window.deleteLater()
    dressed.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    jobs.stop_all()
    # Exiting offscreen with data on the clipboard crashes Qt.
    QGuiApplication.clipboard().clear()

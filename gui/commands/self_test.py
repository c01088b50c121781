"""`misheard self-test`"""

import os
import sys
import tempfile

import click

from misheard.core.cli.output import json_option, print_json, print_tables
from misheard.core.text import plain


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Check the published figures, each format and the window."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from misheard.core import selfcheck
    from misheard.gui import selfcheck as with_qt
    from misheard.gui.application import dress

    # The user's own settings and recovery files must not be touched.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["MISHEARD_HOME"] = home
        application = QApplication(sys.argv[:1])
        # Qt would remark on each thing that a window without a screen can't do.
        qInstallMessageHandler(lambda *_: None)
        dress(application)
        checks = [
            *selfcheck.published_figures(),
            *selfcheck.formats(),
            *with_qt.figures(),
            *with_qt.installation(),
            *with_qt.window(),
        ]
        qInstallMessageHandler(None)
    passed, table = all(check.passed for check in checks), selfcheck.checks_table(checks)
    if as_json:
        records = [check._replace(what=plain(check.what))._asdict() for check in checks]
        print_json({"passed": passed, "checks": records})
    else:
        print_tables(table)
    sys.exit(0 if passed else 1)

"""`misheard [FILE…]`"""

import os
import sys
from pathlib import Path

import click

_NO_DISPLAY = """There is no display here, so the window can't open. The commands work without one:

  misheard measure FILE        the error rate, d and the other measures
  misheard compare FILE FILE   δ between matrices
  misheard --help              all commands"""


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
def command(files: tuple[Path, ...]) -> None:
    """Open the window, on any studies, tables or trial logs given."""
    for file in files:
        if not file.exists():
            raise click.ClickException(
                f"“{file}” is neither a file nor a command. `misheard --help` lists the commands."
            )
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
        raise click.ClickException(_NO_DISPLAY)
    from misheard.gui.application import run

    sys.exit(run(files))

"""The `misheard` program: the window, core's commands, and the commands that need Qt."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from misheard.core import __version__
from misheard.core.cli.app import COMMANDS, LazyGroup

_COMMANDS = {
    "window": "misheard.gui.commands.window:command",
    **COMMANDS,
    "figure": "misheard.gui.commands.figure:command",
    "convert": "misheard.gui.commands.convert:command",
    "self-test": "misheard.gui.commands.self_test:command",
}


@click.group(
    cls=LazyGroup, homes=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="Misheard")
def program() -> None:
    """A workbench for confusion matrices. With no command, opens the window on any files given."""


def main(arguments: Sequence[str] | None = None) -> None:
    # Our matrices are small: BLAS's threads only slow the start, and contend with each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A last collection of garbage would only delay the end.
    atexit.register(gc.freeze)
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or not (given[0] in _COMMANDS or given[0].startswith("-")):
        given.insert(0, "window")
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise get a code page that has no IPA.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    program(given, prog_name="misheard")

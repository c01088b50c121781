"""The command group. A command's module loads only when it is run."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, override

import click

from misheard.core.errors import MisheardError
from misheard.core.text import plain

COMMANDS = {
    "measure": "misheard.core.cli.measure:command",
    "compare": "misheard.core.cli.compare:command",
    "test": "misheard.core.cli.test:command",
    "features": "misheard.core.cli.features:command",
    "similarity": "misheard.core.cli.similarity:command",
    "cost": "misheard.core.cli.cost:command",
    "score": "misheard.core.cli.score:command",
    "train": "misheard.core.cli.train:command",
}


class LazyGroup(click.Group):
    """Commands given as `module:name`. A MisheardError becomes one message and exit status 1."""

    def __init__(self, *args: Any, homes: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._homes = homes

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._homes)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(self._homes[cmd_name]) if cmd_name in self._homes else None

    @override
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MisheardError as error:
            raise click.ClickException(plain(str(error))) from error

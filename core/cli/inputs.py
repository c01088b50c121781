"""The files and reading options that every command takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any

import click

from misheard.core.formats.options import ReadOptions
from misheard.core.formats.reading import read_files
from misheard.core.study import Study


@dataclass(frozen=True)
class Inputs:
    files: tuple[str, ...]
    options: ReadOptions

    def study(self, also_by: Iterable[str] = ()) -> Study:
        """The files as one study, in which the factors of `also_by` are sure to exist."""
        by = tuple(dict.fromkeys([*self.options.by, *filter(None, also_by)]))
        return read_files(self.files, replace(self.options, by=by))


def _choice(name: str, choices: str, help: str) -> Callable[[Any], Any]:
    return click.option(name, type=click.Choice(choices.split()), help=help)


def _text(name: str, metavar: str, help: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(name, metavar=metavar, help=help, multiple=multiple)


_PARAMETERS = (
    click.argument("files", metavar="FILE...", nargs=-1, required=True),
    _text("--sheet", "NAME", "Read only this sheet."),
    _text("--range", "B3:G8", "Read only these cells, labels included."),
    click.option(
        "--transpose/--no-transpose",
        default=None,
        help="The rows are responses, or are stimuli.  [default: as the axis titles say]",
    ),
    _choice("--correct", "labels diagonal", "Which cells are correct.  [default: labels]"),
    _choice("--holds", "counts shares", "Whether cells are counts, or percentages or proportions."),
    _text("--trials-per-row", "N[,N...]", "Turn percentages back into counts."),
    _choice("--decimal", "point comma", "The decimal mark, where 1,234 or 1.234 could be either."),
    _choice("--labels", "trigraphs x-sampa arpabet", "Convert labels from this notation to IPA."),
    _text("--stimulus", "COL", "The column of stimuli."),
    _text("--response", "COL", "A log's column of responses, or one for each listener: COL,COL."),
    _text("--count", "COL", "A log's column of counts, or 1 if each row is one trial."),
    _text("--by", "COL,...", "Make a matrix for each level of these factors.", multiple=True),
    _text("--where", "COL=VALUE", "Keep only these rows; != leaves them out.", multiple=True),
    _text("--pattern", "TEMPLATE", "Split stimulus names, as in {talker}_{stimulus}.wav."),
    _text("--file-pattern", "TEMPLATE", "Take factors from file names: {listener}_{noise}."),
    _text("--map", "KEY=LABEL", "Read this response key as this label.", multiple=True),
    _choice("--unanswered", "skip error", "Unanswered trials.  [default: skip]"),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE… and the reading options, which the command gets as one argument, `inputs`."""

    @wraps(command)
    def with_inputs(files: tuple[str, ...], **others: Any) -> None:
        given = {option.name: others.pop(option.name) for option in fields(ReadOptions)}
        command(inputs=Inputs(files, ReadOptions.given(**given)), **others)

    for parameter in reversed(_PARAMETERS):
        with_inputs = parameter(with_inputs)
    return with_inputs

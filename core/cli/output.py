"""What commands print: JSON for programs, aligned tables for people."""

import unicodedata
from collections.abc import Iterable

import click
import msgspec

from misheard.core.results import ResultTable
from misheard.core.text import plain

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, unrounded.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Seed for the random draws.  [default: the study's own, or 1]",
)
observed_option = click.option(
    "--observed", is_flag=True, help="Give the paper's plain values, without corrections."
)


def print_json(result: object) -> None:
    """NaN becomes null. Numpy's scalars and arrays are accepted."""
    encoded = msgspec.json.encode(result, enc_hook=lambda value: value.tolist())
    click.echo(msgspec.json.format(encoded))


def print_tables(*tables: ResultTable) -> None:
    click.echo("\n\n".join(map(_table_text, tables)))


def print_notes(notes: Iterable[str], *, err: bool = False) -> None:
    for note in notes:
        click.echo(f"Note: {plain(note)}", err=err)


def _table_text(table: ResultTable) -> str:
    columns = range(len(table.columns))
    cells = [[plain(column.title) for column in table.columns]]
    cells += [[plain(table.shown(row, c)) for c in columns] for row in range(len(table.rows))]
    widths = [max(_width(line[column]) for line in cells) for column in columns]
    lines = [plain(table.title)] if table.title else []
    for line in cells:
        padded = []
        for text, width, column in zip(line, widths, table.columns, strict=True):
            gap = " " * (width - _width(text))
            padded.append(text + gap if column.style == "text" else gap + text)
        lines.append("  ".join(padded).rstrip())
    return "\n".join([*lines, *(f"Note: {plain(note)}" for note in table.notes)])


def _width(text: str) -> int:
    """Columns in a terminal: none for a diacritic, two for a Chinese character."""
    return sum(
        0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )

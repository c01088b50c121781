"""`misheard convert`. It is here because the figures of a Word report are drawn with Qt."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import click

from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import observed_option, seed_option
from misheard.core.errors import MisheardError
from misheard.core.figure import Figure
from misheard.core.formats.writing import write
from misheard.core.report.model import PARTS
from misheard.core.study import Study
from misheard.core.text import plain


@click.command()
@reading_options
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="The file to write: .misheard, .xlsx, .csv, .Confusion, .tex or .docx.",
)
@click.option(
    "--only",
    type=click.Choice(PARTS),
    multiple=True,
    help="Write just this part; give it again for more.  [default: all that the format holds]",
)
@click.option(
    "--weights",
    type=click.Choice(["equal", "trials"]),
    help="How matrices are weighted when compared.  [default: the study's own, or equal]",
)
@click.option("--unit", metavar="FACTOR", default="", help="The factor that names listeners.")
@observed_option
@seed_option
def command(
    inputs: Inputs,
    output: Path,
    only: tuple[str, ...],
    weights: Literal["equal", "trials"] | None,
    unit: str,
    observed: bool,
    seed: int | None,
) -> None:
    """Write a study, a workbook, tidy CSV, Praat's format, LaTeX or a Word report."""
    study = inputs.study(also_by=[unit])
    if output.exists() and any(output.samefile(file) for file in inputs.files):
        raise MisheardError(f"“{output.name}” is one of the files being read. Choose another name.")
    study = replace(
        study,
        unit=unit or study.unit,
        weights=weights or study.weights,
        seed=study.seed if seed is None else seed,
    )
    remarks = write(study, output, only=only, observed=observed, draw=_draw)
    read_notes = (f"{matrix.name}: {note}" for matrix in study for note in matrix.notes)
    for note in (*read_notes, *remarks):
        click.echo(f"Note: {plain(note)}", err=True)


def _draw(study: Study, figure: Figure) -> bytes:
    from misheard.gui.charts.figures import figure_png, start_qt

    start_qt()
    return figure_png(study, figure)

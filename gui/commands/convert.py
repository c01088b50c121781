"""`misheard convert`. It is here because the figures of a Word report are drawn with Qt."""

from dataclasses import replace
from pathlib import Path

import click

from misheard.core.cli.choosing import (
    WeightsName,
    check_not_read,
    chosen_seed,
    data_notes,
    weights_option,
)
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import observed_option, print_notes, seed_option
from misheard.core.figure import Figure
from misheard.core.formats.writing import write
from misheard.core.report.model import PARTS
from misheard.core.study import Study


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
@weights_option
@click.option("--unit", metavar="FACTOR", default="", help="The factor that names listeners.")
@observed_option
@seed_option
def command(
    inputs: Inputs,
    output: Path,
    only: tuple[str, ...],
    weights: WeightsName | None,
    unit: str,
    observed: bool,
    seed: int | None,
) -> None:
    """Write a study, a workbook, tidy CSV, Praat's format, LaTeX or a Word report."""
    study = inputs.study(also_by=[unit])
    check_not_read(output, inputs.files)
    study = replace(
        study,
        unit=unit or study.unit,
        weights=weights or study.weights,
        seed=chosen_seed(study, seed),
    )
    remarks = write(study, output, only=only, observed=observed, draw=_draw)
    print_notes([*data_notes(study), *remarks], err=True)


def _draw(study: Study, figure: Figure) -> bytes:
    from misheard.gui.charts.figures import figure_png, start_qt

    start_qt()
    return figure_png(study, figure)

"""`misheard cost`."""

from dataclasses import replace
from pathlib import Path

import click

from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import json_option, print_json, print_tables
from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs.cost_tables import cost_table, costliest_confusions, readings_table
from misheard.core.costs.decisions import reread
from misheard.core.costs.empirical import Cost
from misheard.core.errors import MisheardError
from misheard.core.formats.cost_files import read_costs_with_notes
from misheard.core.study import Study

costs_option = click.option(
    "--costs",
    metavar="FILE",
    default="",
    help="A table of costs, with stimuli down the side, or the name of a study's cost matrix.",
)


def given_costs(study: Study, given: str) -> tuple[CostMatrix, list[str]]:
    """The study's costs of that name or else those in that file, with notes on reading them."""
    if given and (Path(given).exists() or not study.costs):
        return read_costs_with_notes(given)
    if not study.costs:
        raise MisheardError("Say what each error costs, with --costs FILE.")
    return study.require(CostMatrix, given), []


@click.command()
@reading_options
@costs_option
@click.option("--details", is_flag=True, help="List the costliest confusions and best readings.")
@json_option
def command(inputs: Inputs, costs: str, details: bool, as_json: bool) -> None:
    """What the errors of each matrix cost."""
    study = inputs.study()
    cost_matrix, notes = given_costs(study, costs)
    results = [Cost(matrix, cost_matrix) for matrix in study]
    if not results:
        raise MisheardError("The study has no matrices.")
    if all(result.misfit for result in results):
        raise MisheardError(f"“{results[0].matrix.name}” has no cost: {results[0].misfit}.")
    if as_json:
        print_json({"matrices": [_entry(result, notes) for result in results]})
        return
    summary = cost_table(results)
    read = dict.fromkeys(note for matrix in study for note in matrix.notes)
    tables = [replace(summary, notes=[*read, *notes, *summary.notes])]
    for result in results if details else ():
        tables += [costliest_confusions(result, most=10), readings_table(result)]
    print_tables(*tables)


def _entry(result: Cost, notes: list[str]) -> dict[str, object]:
    rereading = reread(result.matrix, result.costs)
    return {
        "name": result.matrix.name,
        "factors": result.matrix.factors,
        **result.as_dict(),
        "lowest_total_cost": rereading.total_cost,
        "lowest_mean_cost": rereading.mean_cost,
        "readings": rereading.readings,
        "undefined": result.undefined,
        "notes": [*result.matrix.notes, *notes, *result.notes],
    }

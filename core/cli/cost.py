"""`misheard cost`."""

from dataclasses import replace

import click

from misheard.core.cli.choosing import (
    across_option,
    chosen_costs,
    chosen_matrices,
    costs_option,
    data_notes,
)
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import json_option, print_json, print_tables
from misheard.core.costs.cost_tables import cost_table, costliest_confusions, readings_table
from misheard.core.costs.decisions import reread
from misheard.core.costs.empirical import Cost
from misheard.core.errors import MisheardError
from misheard.core.problems import doubts


@click.command()
@reading_options
@costs_option
@across_option
@click.option("--details", is_flag=True, help="List the costliest confusions and best readings.")
@json_option
def command(inputs: Inputs, costs: str, across: str, details: bool, as_json: bool) -> None:
    """What the errors of each matrix cost."""
    study = inputs.study(also_by=[across])
    cost_matrix, notes = chosen_costs(study, costs)
    results = [Cost(matrix, cost_matrix) for matrix in chosen_matrices(study, across)]
    if all(result.misfit for result in results):
        raise MisheardError(f"“{results[0].matrix.name}” has no cost: {results[0].misfit}.")
    if as_json:
        entries = [_entry(result, notes) for result in results]
        print_json({"matrices": entries, "notes": data_notes(study)})
        return
    summary = cost_table(results)
    tables = [replace(summary, notes=[*data_notes(study), *notes, *summary.notes])]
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
        "notes": [*doubts(result.matrix), *notes, *result.notes],
    }

"""`misheard compare`"""

from dataclasses import replace
from typing import Literal

import click

from misheard.core.analysis import summary
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import (
    json_option,
    observed_option,
    print_json,
    print_tables,
    seed_option,
)
from misheard.core.errors import MisheardError
from misheard.core.inference.chance import chance
from misheard.core.inference.pairs import compare_pairs
from misheard.core.measures.comparing import compare
from misheard.core.measures.measuring import measure
from misheard.core.pools import pools_by
from misheard.core.problems import problems
from misheard.core.text import plain


@click.command()
@reading_options
@click.option(
    "--weights",
    type=click.Choice(["equal", "trials"]),
    help="Pool the matrices equally, as the paper does, or in proportion to their trials.  "
    "[default: the study's own choice, or equal]",
)
@click.option(
    "--across", metavar="FACTOR", default="", help="Compare this factor's levels, pooled."
)
@click.option("--unit", metavar="FACTOR,...", default="", help="The factor that names listeners.")
@click.option("--pairs", is_flag=True, help="Also compare every pair.")
@observed_option
@seed_option
@json_option
def command(
    inputs: Inputs,
    weights: Literal["equal", "trials"] | None,
    across: str,
    unit: str,
    pairs: bool,
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """δ: the fraction of their errors that matrices do not share."""
    units = [name.strip() for name in unit.split(",") if name.strip()]
    if units and not across:
        raise MisheardError("--unit needs --across, to say which factor holds the conditions.")
    study = inputs.study(also_by=[across, *units])
    matrices = pools_by(study.matrices, across, units or study.unit) if across else list(study)
    if len(matrices) < 2:
        raise MisheardError(
            f"“{across}” has only one level, so there is nothing to compare."
            if across
            else "A comparison needs at least two matrices. Give more files, or split a log "
            "with --across or --by."
        )
    seed = None if observed else study.seed if seed is None else seed
    weights = weights or study.weights
    comparison = compare(matrices, weights)
    chances = None if seed is None else chance(matrices, weights, seed)
    sheet = summary.comparison_sheet(comparison, chances)
    doubts = [
        f"{matrix.name}: {note}"
        for matrix in study
        for note in (*matrix.notes, *(problem.message for problem in problems(matrix)))
    ]
    sheet = replace(sheet, notes=[*sheet.notes, *doubts])
    by_pair = [summary.pairs_table(compare_pairs(matrices, weights, seed))] if pairs else []
    if not as_json:
        each = summary.measures_table([*matrices, comparison.pooled], summary.MAIN_MEASURES)
        print_tables(sheet, each, *by_pair)
        return
    print_json(
        {
            "matrices": [matrix.name for matrix in matrices],
            **comparison.values,
            "undefined": comparison.undefined,
            "pooled": measure(comparison.pooled).as_dict(),
            "chance": {id: c._asdict() for id, c in (chances.values if chances else {}).items()},
            "pairs": [record for table in by_pair for record in table.records()],
            "notes": [plain(note) for note in sheet.notes],
        }
    )

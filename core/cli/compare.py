"""`misheard compare`"""

from dataclasses import replace

import click

from misheard.core.analysis import summary
from misheard.core.cli.choosing import (
    WeightsName,
    across_option,
    chosen_seed,
    data_notes,
    unit_option,
    weights_option,
)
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
from misheard.core.text import plain


@click.command()
@reading_options
@weights_option
@across_option
@unit_option
@click.option("--pairs", is_flag=True, help="Also compare every pair.")
@observed_option
@seed_option
@json_option
def command(
    inputs: Inputs,
    weights: WeightsName | None,
    across: str,
    units: tuple[str, ...],
    pairs: bool,
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """δ: the fraction of their errors that matrices do not share."""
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
    seed = None if observed else chosen_seed(study, seed)
    weights = weights or study.weights
    comparison = compare(matrices, weights)
    chances = None if seed is None else chance(matrices, weights, seed)
    sheet = summary.comparison_sheet(comparison, chances)
    sheet = replace(sheet, notes=[*sheet.notes, *data_notes(study)])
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

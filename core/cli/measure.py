"""`misheard measure`"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from misheard.core.cli.choosing import (
    across_option,
    chosen_matrices,
    chosen_seed,
    data_notes,
    unit_option,
)
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import (
    json_option,
    observed_option,
    print_json,
    print_notes,
    print_tables,
    seed_option,
)
from misheard.core.measures.measuring import Measures, measure
from misheard.core.problems import doubts
from misheard.core.results import ResultTable
from misheard.core.table import COLUMNS, ROWS
from misheard.core.text import plain

if TYPE_CHECKING:
    from misheard.core.inference.estimates import Estimates


@click.command()
@reading_options
@click.option("--breakdown", is_flag=True, help="Also print the errors by stimulus and response.")
@across_option
@unit_option
@observed_option
@seed_option
@json_option
def command(
    inputs: Inputs,
    breakdown: bool,
    across: str,
    units: tuple[str, ...],
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """The error rate, d and the entropies of each matrix."""
    study = inputs.study(also_by=[across, *units])
    results = measure(chosen_matrices(study, across, units))
    estimates: Sequence[Estimates | None] = [None] * len(results)
    if not observed:
        from misheard.core.inference.estimates import estimate_all

        estimates = estimate_all([result.matrix for result in results], chosen_seed(study, seed))
    both = list(zip(results, estimates, strict=True))
    # A pool has no notes of its own on how its sources were read.
    notes = data_notes(study) if across else []
    if as_json:
        print_json({"matrices": [_record(*each, breakdown) for each in both], "notes": notes})
    else:
        print_tables(*(table for each in both for table in _tables(*each, breakdown)))
        print_notes(notes)


def _record(result: Measures, estimates: Estimates | None, breakdown: bool) -> dict[str, object]:
    matrix = result.matrix
    record: dict[str, object] = {
        "name": matrix.name,
        "factors": matrix.factors,
        "stimuli": matrix.stimuli,
        "responses": matrix.responses,
        "measures": result.as_dict(),
        "undefined": result.undefined,
        "estimates": {},
    }
    notes = doubts(matrix)
    if estimates is not None:
        from misheard.core.analysis.summary import estimate_notes

        record["estimates"] = {id: found._asdict() for id, found in estimates.values.items()}
        notes += [f"{id}: {caution}." for id, caution in estimates.cautions.items()]
        notes += estimate_notes(result, estimates)
    if breakdown:
        for side, table in zip(matrix.SIDES, _breakdowns(result), strict=True):
            record[f"by_{side}"] = table.records()
    return record | {"notes": [plain(note) for note in notes]}


def _tables(result: Measures, estimates: Estimates | None, breakdown: bool) -> list[ResultTable]:
    from misheard.core.analysis.summary import measure_sheet

    sheet = measure_sheet(result, estimates)
    sheet = replace(sheet, notes=[*doubts(result.matrix), *sheet.notes])
    return [sheet, *(_breakdowns(result) if breakdown else ())]


def _breakdowns(result: Measures) -> list[ResultTable]:
    from misheard.core.measures.breakdown import breakdown

    return [breakdown(result.matrix, ROWS), breakdown(result.matrix, COLUMNS)]

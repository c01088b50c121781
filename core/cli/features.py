"""`misheard features`: feature transmission and SINFA."""

from collections.abc import Sequence
from typing import Any

import click

from misheard.core.cli.choosing import (
    across_option,
    chosen_features,
    chosen_matrices,
    chosen_seed,
    data_notes,
    features_option,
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
from misheard.core.feature_set import FeatureSet
from misheard.core.features.merging import cover_notes
from misheard.core.features.sinfa import sinfa
from misheard.core.features.tables import merged_table, sinfa_table, transmission_table
from misheard.core.features.transmission import (
    FEATURE_MEASURES,
    estimate_transmission,
    transmission,
)
from misheard.core.matrix import ConfusionMatrix
from misheard.core.problems import doubts
from misheard.core.text import listed


@click.command("features")
@reading_options
@features_option
@click.option("--sinfa", "with_sinfa", is_flag=True, help="Add sequential information analysis.")
@click.option("--order", metavar="FEATURE,...", default="", help="SINFA, with these taken first.")
@click.option("--merged", is_flag=True, help="Add the merged matrices.")
@across_option
@unit_option
@observed_option
@seed_option
@json_option
def command(
    inputs: Inputs,
    features: str,
    with_sinfa: bool,
    order: str,
    merged: bool,
    across: str,
    units: tuple[str, ...],
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Which phonetic features get through."""
    study = inputs.study(also_by=[across, *units])
    matrices, chosen = chosen_matrices(study, across, units), chosen_features(study, features)
    fixed = listed(order) if with_sinfa or order else None
    seed = None if observed else chosen_seed(study, seed)
    if as_json:
        entries = [_entry(matrix, chosen, seed, fixed) for matrix in matrices]
        print_json({"feature_set": chosen.name, "matrices": entries, "notes": data_notes(study)})
        return
    tables = [transmission_table(matrices, chosen, seed)]
    if merged:
        tables.append(merged_table(matrices, chosen))
    if fixed is not None:
        tables += [sinfa_table([matrix], chosen, fixed) for matrix in matrices]
    print_tables(*tables)
    print_notes(data_notes(study))


def _entry(
    matrix: ConfusionMatrix, features: FeatureSet, seed: int | None, fixed: Sequence[str] | None
) -> dict[str, Any]:
    estimates = {} if seed is None else estimate_transmission(matrix, features, seed)
    by_feature = {}
    for feature, found in transmission(matrix, features).items():
        merged = found.merged
        values = {id: getattr(found, id) for id in ("entropy", *FEATURE_MEASURES)}
        by_feature[feature] = values | {
            "undefined": {id: found.undefined for id, value in values.items() if value is None},
            "merged": {
                "stimuli": merged.stimuli,
                "responses": merged.responses,
                "counts": merged.counts,
            },
        }
        if seed is not None:
            by_feature[feature]["estimates"] = {
                id: e._asdict() for id, e in estimates[feature].items()
            }
    notes = [*doubts(matrix), *cover_notes(matrix, features)]
    entry = {"name": matrix.name, "factors": matrix.factors, "features": by_feature, "notes": notes}
    return entry if fixed is None else entry | {"sinfa": sinfa(matrix, features, fixed)}

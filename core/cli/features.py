"""`misheard features`: feature transmission and SINFA."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import json_option, print_json, print_tables, seed_option
from misheard.core.errors import MisheardError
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
from misheard.core.phonetics.features import feature_set
from misheard.core.pools import pools_by
from misheard.core.study import Study
from misheard.core.text import listed

across_option = click.option(
    "--across", metavar="FACTOR", default="", help="Pool the matrices at each level of this factor."
)


@click.command("features")
@reading_options
@click.option(
    "--features",
    "wanted",
    metavar="NAME|FILE",
    default="",
    help="miller-nicely, ipa-consonants, ipa-vowels, ipa-chart, a set in the study, or a file.  "
    "[default: the best fit]",
)
@click.option("--sinfa", "with_sinfa", is_flag=True, help="Add sequential information analysis.")
@click.option("--order", metavar="FEATURE,...", default="", help="SINFA, with these taken first.")
@click.option("--merged", is_flag=True, help="Add the merged matrices.")
@across_option
@click.option("--unit", metavar="FACTOR,...", default="", help="The factor that names listeners.")
@click.option("--observed", is_flag=True, help="Leave out the intervals.")
@seed_option
@json_option
def command(
    inputs: Inputs,
    wanted: str,
    with_sinfa: bool,
    order: str,
    merged: bool,
    across: str,
    unit: str,
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Which phonetic features get through."""
    units, first = listed(unit), listed(order)
    study = inputs.study(also_by=[across, *units])
    matrices = matrices_across(study, across, units)
    features = chosen_features(wanted, study)
    fixed = first if with_sinfa or first else None
    seed = None if observed else study.seed if seed is None else seed
    if as_json:
        entries = [_entry(matrix, features, seed, fixed) for matrix in matrices]
        print_json({"feature_set": features.name, "matrices": entries})
        return
    tables = [transmission_table(matrices, features, seed)]
    if merged:
        tables.append(merged_table(matrices, features))
    if fixed is not None:
        tables += [sinfa_table([matrix], features, fixed) for matrix in matrices]
    print_tables(*tables)
    print_reading_notes(study)


def chosen_features(wanted: str, study: Study) -> FeatureSet:
    """The set that `--features` names. A file comes before a built-in set of the same name."""
    if not os.path.isfile(wanted):  # noqa: PTH113 (Path raises for a name that is too long)
        try:
            return feature_set(wanted, study, study.feature_sets)
        except MisheardError:
            if not Path(wanted).suffix:
                raise
    from misheard.core.formats.feature_files import read_features

    return read_features(wanted, study)


def matrices_across(study: Study, factor: str, units: Sequence[str] = ()) -> list[ConfusionMatrix]:
    """A pool for each level of the factor or, without one, the study's matrices and pools."""
    if factor:
        return pools_by(study, factor, units or study.unit)
    return study.named(list(study.by_name))


def print_reading_notes(study: Study) -> None:
    for note in dict.fromkeys(note for matrix in study for note in matrix.notes):
        click.echo(f"Note: {note}")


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
    notes = [*matrix.notes, *cover_notes(matrix, features)]
    entry = {"name": matrix.name, "factors": matrix.factors, "features": by_feature, "notes": notes}
    return entry if fixed is None else entry | {"sinfa": sinfa(matrix, features, fixed)}

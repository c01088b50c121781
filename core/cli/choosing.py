"""The options that several commands share, and what they pick out of a study."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click

from misheard.core.cost_matrix import CostMatrix
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.formats.sources import files_in
from misheard.core.matrix import ConfusionMatrix
from misheard.core.pools import pools_by
from misheard.core.problems import doubts
from misheard.core.stacking import gathered
from misheard.core.study import Study
from misheard.core.text import listed

WeightsName = Literal["equal", "trials"]

_MOST_NOTES = 30

across_option = click.option(
    "--across", metavar="FACTOR", default="", help="Pool the matrices at each level of this factor."
)
unit_option = click.option(
    "--unit",
    "units",
    metavar="FACTOR,...",
    default="",
    callback=lambda context, option, given: listed(given),
    help="The factor that names listeners.",
)
weights_option = click.option(
    "--weights",
    type=click.Choice(["equal", "trials"]),
    help="Compare matrices with equal weights, as the paper does, or by their trials.  "
    "[default: the study's own choice, or equal]",
)
costs_option = click.option(
    "--costs",
    metavar="FILE",
    default="",
    help="A table of costs, with stimuli down the side, or the name of a study's cost matrix.",
)
features_option = click.option(
    "--features",
    metavar="NAME|FILE",
    default="",
    help="miller-nicely, ipa-consonants, ipa-vowels, ipa-chart, a set in the study, or a file.  "
    "[default: the best fit]",
)


def chosen_seed(study: Study, seed: int | None) -> int:
    return study.seed if seed is None else seed


def chosen_matrices(
    study: Study, across: str = "", units: Sequence[str] = ()
) -> list[ConfusionMatrix]:
    """A pool for each level of the factor or, without one, the study's matrices and pools."""
    if not study.matrices:
        raise MisheardError("The study has no matrices.")
    if across:
        return pools_by(study, across, units or study.unit)
    pools, remarks = study.summed_pools()
    for remark in remarks:
        click.echo(f"Note: {remark}", err=True)
    return [*study, *pools]


def chosen_costs(study: Study, given: str) -> tuple[CostMatrix, list[str]]:
    """The study's costs of that name or else those in that file, with notes on reading them."""
    if given and (_is_file(given) or not study.costs):
        from misheard.core.formats.cost_files import read_costs_with_notes

        return read_costs_with_notes(given)
    if not study.costs:
        raise MisheardError("Say what each error costs, with --costs FILE.")
    return study.require(CostMatrix, given), []


def chosen_features(study: Study, given: str) -> FeatureSet:
    """The set that `--features` names. A file comes before a built-in set of the same name."""
    from misheard.core.phonetics.features import feature_set

    if not _is_file(given):
        try:
            return feature_set(given, study, study.feature_sets)
        except MisheardError:
            if not Path(given).suffix:
                raise
    from misheard.core.formats.feature_files import read_features

    return read_features(given, study)


def with_only(study: Study, costs: str, features: str) -> tuple[Study, list[str]]:
    """With any costs and features that are given in place of its own, and notes on them."""
    notes: list[str] = []
    if costs:
        cost_matrix, notes = chosen_costs(study, costs)
        study = replace(study, costs=(cost_matrix,))
    if features:
        study = replace(study, feature_sets=(chosen_features(study, features),))
    return study, notes


def data_notes(study: Study) -> list[str]:
    """What reading left out, and what looks like a typing mistake, with the matrices concerned."""
    return gathered({matrix.name: doubts(matrix) for matrix in study}, _MOST_NOTES)


def check_not_read(output: str | Path, files: Iterable[str | Path | None]) -> None:
    """Refuse to write over the data, which may be one of a folder's files."""
    read = filter(_is_file, files_in([file for file in files if file]))
    if _is_file(output) and any(file.samefile(output) for file in read):
        name = Path(output).name
        raise MisheardError(f"“{name}” is one of the files being read. Choose another name.")


def _is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path raises for a name that is too long.)

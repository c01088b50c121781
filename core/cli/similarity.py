"""`misheard similarity`: which sounds are close, and which responses are favoured."""

from typing import Any

import click

from misheard.core.cli.choosing import across_option, chosen_matrices, data_notes
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import json_option, print_json, print_notes, print_tables
from misheard.core.matrix import ConfusionMatrix
from misheard.core.problems import doubts
from misheard.core.similarities.choice import choice_model
from misheard.core.similarities.clustering import dendrogram
from misheard.core.similarities.methods import METHODS, default_method, similarity
from misheard.core.similarities.scaling import PerceptualMap, perceptual_maps
from misheard.core.similarities.sensitivity import asymmetries, sensitivity
from misheard.core.similarities.squares import paired
from misheard.core.similarities.tables import fit_table, map_table, similarity_table
from misheard.core.stacking import stacked
from misheard.core.text import plain


@click.command("similarity")
@reading_options
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    help="The measure of similarity.  [default: shepard, or overlap if not square]",
)
@across_option
@json_option
def command(inputs: Inputs, method: str | None, across: str, as_json: bool) -> None:
    """Similarities, their map, d′, response biases and one-sided confusions."""
    study = inputs.study(also_by=[across])
    matrices = chosen_matrices(study, across)
    chosen = method or default_method(matrices)
    mappable = [it for it in matrices if not similarity(it, chosen).why_no_distances]
    if as_json:
        maps = dict(zip(mappable, perceptual_maps(mappable, chosen), strict=True))
        entries = [_entry(it, chosen, maps.get(it)) for it in matrices]
        print_json({"matrices": entries, "notes": data_notes(study)})
        return
    tables = [similarity_table(matrix, chosen) for matrix in matrices]
    if mappable:
        tables.append(map_table(mappable, chosen))
    if square := list(filter(_is_square, matrices)):
        tables += [stacked(of, square) for of in (sensitivity, fit_table, asymmetries)]
    print_tables(*tables)
    print_notes(data_notes(study))


def _entry(matrix: ConfusionMatrix, method: str, found: PerceptualMap | None) -> dict[str, Any]:
    alike = similarity(matrix, method)
    entry: dict[str, Any] = {
        "name": matrix.name,
        "factors": matrix.factors,
        "method": alike.method.id,
        "labels": alike.labels,
        "similarity": alike.values,
        **dict.fromkeys(["map", "order", "categories", "luce", "asymmetries"]),
    }
    notes = [*doubts(matrix), *alike.notes, alike.why_no_distances]
    if found is not None:
        points = dict(zip(found.labels, found.points, strict=True))
        entry["map"] = {"stress": found.stress, "points": points}
        entry["order"] = dendrogram(matrix, alike.method.id).labels
        notes += found.notes
    if _is_square(matrix):
        model, categories = choice_model(matrix), sensitivity(matrix)
        entry["categories"] = {row.pop("category"): row for row in categories.records()}
        entry["luce"] = {id: getattr(model, id) for id in ("biases", "g_squared", "df", "p")}
        entry["asymmetries"] = asymmetries(matrix).records()
        notes += categories.notes
    return entry | {"notes": [plain(note) for note in dict.fromkeys(notes) if note]}


def _is_square(matrix: ConfusionMatrix) -> bool:
    return len(paired(matrix)[0]) > 1

"""`misheard train`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from misheard.core.cli.choosing import check_not_read, chosen_costs, costs_option
from misheard.core.cli.output import json_option, print_json, print_tables
from misheard.core.errors import MisheardError
from misheard.core.formats.token_files import read_token_study
from misheard.core.recognition.tokens import Covariance, Training
from misheard.core.recognition.training import FIGURES, Classifier, train_in
from misheard.core.text import listed, listing


@click.command()
@click.argument("tokens", type=click.Path(path_type=Path))
@click.option("--label", metavar="COL", help="The column of each token's class.")
@click.option("--using", metavar="COL,...", help="The columns of measurements.")
@click.option("--log/--no-log", default=None, help="Take logarithms of the measurements.")
@click.option("--folds-by", "speaker", metavar="COL", help="Hold out whole speakers.")
@click.option(
    "--normalise/--no-normalise",
    default=None,
    help="Turn each speaker's measurements into z-scores (Lobanov).",
)
@click.option(
    "--covariance",
    type=click.Choice(get_args(Covariance)),
    help="Of each class's Gaussian.  [default: diagonal]",
)
@costs_option
@click.option("-o", "--output", metavar="OUT", help="Write the four matrices to this file.")
@json_option
def command(tokens: Path, costs: str, output: str | None, as_json: bool, **choices: Any) -> None:
    """Train classifiers by maximum likelihood and MCE, and test them on held-out tokens.

    TOKENS is a table with a row for each token, or a study, whose saved choices are the defaults.
    """
    if output:
        check_not_read(output, [tokens, costs])
    study = read_token_study(tokens)
    if choices["using"] is not None:
        choices["using"] = listed(choices["using"])
    given = {name: choice for name, choice in choices.items() if choice is not None}
    training = replace(study.require(Training), **given)
    if not (training.label and training.using):
        columns = listing(training.columns, 20)
        raise MisheardError(f"Choose columns with --label and --using. There are: {columns}.")
    notes: list[str] = []
    if costs:
        cost_matrix, notes = chosen_costs(study, costs)
        if cost_matrix not in study.costs:
            study = study.add(cost_matrix)
            cost_matrix = study.costs[-1]
        training = replace(training, costs=cost_matrix.name)
    trained = train_in(study, training)
    trained = replace(trained, notes=[*notes, *trained.notes])
    if output:
        from misheard.core.formats.writing import write

        write(trained.joined_to(study.update(training)), output)
    if as_json:
        print_json(
            {
                "models": {id: _entry(model) for id, model in trained.models.items()},
                "labels": trained.tokens.labels,
                "tokens": len(trained.tokens.classes),
                "left_out": trained.tokens.left_out,
                "notes": trained.notes,
            }
        )
    else:
        print_tables(trained.table)


def _entry(model: Classifier) -> dict[str, object]:
    figures = {column.id: getattr(model, column.id) for column in FIGURES}
    return {**figures, "counts": model.matrix.counts.astype(int), "settings": model.fit.settings}

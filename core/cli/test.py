"""`misheard test`"""

import click

from misheard.core.cli.choosing import (
    chosen_seed,
    costs_option,
    data_notes,
    features_option,
    unit_option,
    with_only,
)
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import (
    json_option,
    observed_option,
    print_json,
    print_tables,
    seed_option,
)
from misheard.core.inference.contrasts import Contrast, contrasts
from misheard.core.inference.findings import Finding, contrast_findings, findings_table
from misheard.core.measures.catalogue import find_quantity
from misheard.core.study import quantity_id
from misheard.core.text import plain


@click.command()
@reading_options
@click.option(
    "--measure",
    metavar="ID",
    default="error_rate",
    show_default=True,
    help="Such as d_s, transmitted, mean_cost, or with --features voicing:relative.",
)
@click.option("--across", metavar="FACTOR", required=True, help="The factor of the conditions.")
@unit_option
@features_option
@costs_option
@observed_option
@seed_option
@json_option
def command(
    inputs: Inputs,
    measure: str,
    across: str,
    units: tuple[str, ...],
    features: str,
    costs: str,
    observed: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Test whether a measure differs between conditions, across listeners or speakers."""
    study, notes = with_only(inputs.study(also_by=[across, *units]), costs, features)
    if features:
        measure = quantity_id(study.feature_sets[0], measure)
    if not units and study.unit in study.factors and study.unit != across:
        units = (study.unit,)
    quantity, seed = find_quantity(study, measure), chosen_seed(study, seed)
    tests = contrasts(study, quantity, across, units, observed=observed, seed=seed)
    findings = contrast_findings(tests)
    table = findings_table(findings, [*data_notes(study), *notes])
    if not as_json:
        print_tables(table)
        click.echo("\n" + "\n".join(plain(finding.sentence) for finding in findings))
        return
    print_json(
        {
            "measure": quantity.definition.id,
            "across": across,
            "unit": tests.unit,
            "pairs": list(map(_entry, tests.pairs, findings, strict=True)),
            "notes": list(map(plain, table.notes)),
        }
    )


def _entry(pair: Contrast, finding: Finding) -> dict[str, object]:
    return {
        "levels": pair.levels,
        "n": pair.n,
        "statistic": pair.statistic,
        "p": pair.p,
        "p_adjusted": pair.p_adjusted,
        "paired": pair.paired,
        "sizes": pair.sizes,
        "left_out": pair.left_out,
        "matched": pair.matching or None,
        "medians": pair.medians,
        "least_p": pair.least_p,
        "sentence": plain(finding.sentence),
    }

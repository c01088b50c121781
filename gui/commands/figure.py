"""`misheard figure KIND FILE… -o OUT`"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args, override

import click

from misheard.core import figure as figures
from misheard.core.charts.kinds import ChartKind, all_kinds, kind_of
from misheard.core.cli.choosing import (
    across_option,
    chosen_matrices,
    chosen_seed,
    costs_option,
    data_notes,
    features_option,
    with_only,
)
from misheard.core.cli.inputs import Inputs, reading_options
from misheard.core.cli.output import observed_option, print_notes, seed_option
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec, Export, Figure, Option, into_folder
from misheard.core.study import Study
from misheard.core.text import clean_text, listing, plain

SAVED = "saved"
# The options of charts that name a factor, by which a log must then be split.
_FACTOR_OPTIONS = ("across", "split", "unit")


def _number(
    name: str, field: str, metavar: str, help: str, kind: type = float
) -> Callable[..., Any]:
    return click.option(name, field, type=kind, metavar=metavar, help=help)


def _choice(name: str, field: str, choices: Any, help: str) -> Callable[..., Any]:
    return click.option(name, field, type=click.Choice(get_args(choices)), help=help)


def _switch(name: str, field: str, help: str) -> Callable[..., Any]:
    return click.option(f"--{name}/--no-{name}", field, default=None, help=help)


# Each sets the field of FigureStyle that it names.
_STYLE_OPTIONS = (
    _number("--width", "width_mm", "MM", "The figure's width.  [default: 85]"),
    _number("--height", "height_mm", "MM", "Its height.  [default: what the charts need]"),
    _number("--columns", "columns", "N", "Panels in each row.", int),
    _choice("--palette", "palette", figures.PaletteName, "[default: colour]"),
    click.option("--font", metavar="NAME", help="Charis SIL, Gentium Plus, Liberation Sans…"),
    _number("--font-size", "font_size", "PT", "[default: 8]"),
    _choice("--legend", "legend", figures.LegendPlace, "[default: below]"),
    click.option("--title", metavar="TEXT", help="Above the whole figure."),
    click.option("--x-title", metavar="TEXT", help="In place of the chart's own."),
    click.option("--y-title", metavar="TEXT", help="In place of the chart's own."),
    _switch("panel-titles", "titled_panels", "A title on each panel."),
    _switch("letters", "lettered_panels", "(a), (b) and so on, when there are several panels."),
    *(
        _number(f"--{axis}-{end}", f"{axis}_{end}", "VALUE", f"Where the {axis} axis {verb}.")
        for axis in "xy"
        for end, verb in (("min", "starts"), ("max", "ends"))
    ),
    _number("--shade-max", "shade_max", "VALUE", "The value with the strongest shade."),
    _switch("shared-scales", "shared_scales", "The same axes in every panel."),
    _choice("--numbers", "cell_numbers", figures.CellNumbers, "In the cells.  [default: counts]"),
    _switch("blank-zeros", "blank_zeros", "Print nothing for a zero."),
    _switch("totals", "totals", "Row and column totals."),
    _switch("group-lines", "group_lines", "Lines between groups of categories."),
    _switch("correct-apart", "correct_apart", "Shade correct cells on a scale of their own."),
)


def _style_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_STYLE_OPTIONS):
        command = option(command)
    return command


class _Command(click.Command):
    @override
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        lines = [(SAVED, "The figures kept in a study. OUT is a folder, or a file for one figure.")]
        for kind in all_kinds():
            lines.append((kind.id, plain(kind.title)))
            lines += [(f"  --set {name}=", plain(help)) for name, help in kind.options.items()]
        with formatter.section("Kinds"):
            formatter.write_dl(lines)


@click.command(cls=_Command)
@click.argument("kind")
@reading_options
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="OUT",
    help="A .pdf, .svg, .png or .tif file.",
)
@click.option(
    "--only", multiple=True, metavar="NAME", help="Only this matrix, pool or saved figure."
)
@click.option("--set", "choices", multiple=True, metavar="OPTION=VALUE", help="See Kinds, below.")
@across_option
@click.option("--unit", metavar="FACTOR", default="", help="The factor that names listeners.")
@costs_option
@features_option
@observed_option
@_style_options
@click.option("--dpi", type=int, help="For PNG and TIFF.  [default: 600]")
@click.option("--live-text/--outlined", default=None, help="Text in SVG.  [default: outlined]")
@click.option(
    "--format",
    "ending",
    type=click.Choice([ending[1:] for ending in figures.FORMATS]),
    help="For saved figures in a folder.  [default: each one's own]",
)
@seed_option
def command(
    kind: str,
    inputs: Inputs,
    output: Path,
    only: tuple[str, ...],
    choices: tuple[str, ...],
    across: str,
    unit: str,
    costs: str,
    features: str,
    observed: bool,
    dpi: int | None,
    live_text: bool | None,
    ending: str | None,
    seed: int | None,
    **style: Any,
) -> None:
    """Draw a chart as a figure for a paper, or write the figures that a study keeps."""
    from misheard.gui.charts.figures import write_figure, write_figures

    if kind == SAVED:
        if choices or across or unit or costs or features or observed:
            raise MisheardError(
                "Saved figures keep their own choices. Only their style can be set."
            )
        study, notes = inputs.study(), list[str]()
        chosen = _saved_figures(study, only)
    else:
        options = _kind_options(kind_of(kind), choices)
        Export().to(output)
        factors = (str(options.get(option, "")) for option in _FACTOR_OPTIONS)
        study, notes = with_only(inputs.study([across, unit, *factors]), costs, features)
        study = replace(study, unit=unit or study.unit)
        chosen_set = features and study.feature_sets[0].name
        flags: dict[str, Option] = {"across": across, "features": chosen_set, "observed": observed}
        options |= {name: v for name, v in flags.items() if v and name in kind_of(kind).options}
        chosen = [Figure(output.stem, (ChartSpec(kind, only, options),))]
    notes += data_notes(study)
    study = replace(study, seed=chosen_seed(study, seed))
    if across and "across" not in kind_of(kind).options:
        study = replace(study, matrices=tuple(chosen_matrices(study, across)), pools=())
    chosen = [
        replace(
            figure,
            style=replace(figure.style, **_given(**style)),
            export=replace(figure.export, **_given(dpi=dpi, live_text=live_text)),
        )
        for figure in chosen
    ]
    if kind == SAVED and output.suffix.lower() not in (*figures.FORMATS, ".tiff"):
        _make_folder(output)
        notes += write_figures(study, into_folder(chosen, output, f".{ending}" if ending else ""))
    elif len(chosen) == 1:
        notes += write_figure(study, chosen[0], output)
    else:
        raise MisheardError(
            f"The study keeps {len(chosen)} figures. Give -o a folder, or choose one with --only."
        )
    print_notes(notes, err=True)


def _given(**values: Any) -> dict[str, Any]:
    return {
        name: clean_text(value) if isinstance(value, str) else value
        for name, value in values.items()
        if value is not None
    }


def _saved_figures(study: Study, names: Sequence[str]) -> list[Figure]:
    kept = {figure.name: figure for figure in study.figures}
    if not kept:
        raise MisheardError("This study keeps no figures. Add them in the window's Figures panel.")
    for name in names:
        if name not in kept:
            raise MisheardError(f"There is no figure called “{name}”. There are: {listing(kept)}.")
    return [kept[name] for name in names or kept]


def _kind_options(kind: ChartKind, choices: Sequence[str]) -> dict[str, Option]:
    options: dict[str, Option] = {}
    for name, equals, value in (choice.partition("=") for choice in choices):
        if name not in kind.options or not equals:
            known = listing(f"--set {option}=…" for option in kind.options) or "no --set option"
            raise MisheardError(
                f"The chart “{kind.id}” takes {known}, not “{name}{equals}{value}”."
            )
        options[name] = click.BOOL(value) if name == "observed" else value
    return options


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MisheardError(
            f"The folder “{folder}” could not be made: {error.strerror}."
        ) from error

"""The report as a document: methods, results, figures, references, and the tables behind them."""

from collections.abc import Callable, Iterator, Sequence

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec, Figure, FigureStyle
from misheard.core.formats.typeset.layout import Block, Heading, Paragraph, Picture, printed
from misheard.core.limits import Limit
from misheard.core.measures.measuring import measure
from misheard.core.report.model import Report
from misheard.core.report.plan import Plan
from misheard.core.study import Study
from misheard.core.table import Table

# From a study and one of its figures to a PNG. Drawing needs Qt, so the caller supplies it.
Draw = Callable[[Study, Figure], bytes]

# A report with more than this many cells of matrices would bury its results, and choke Word.
_MOST_CELLS_UNASKED = 50_000
_MOST_MATRICES_UNASKED = 100
_CELLS = Limit(1_000_000, "cells in a Word or LaTeX document. Export a workbook or CSV instead")
_MOST_HEATMAPS = 6
_CATEGORIES_IN_ONE_COLUMN = 12


class Remark(Paragraph):
    """Says what is missing from the document, so the user is told of it too."""


def document(plan: Plan, report: Report, title: str, draw: Draw | None) -> Iterator[Block]:
    if not plan.only:
        yield Heading(title, 0)
    if report.methods:
        yield from (Heading("Methods"), Paragraph(report.methods))
    for section in report.sections:
        yield Heading(section.title)
        yield from (*map(Remark, section.remarks), *map(Paragraph, section.prose))
        yield from map(printed, section.tables)
    if draw and plan.wants("figures") and (pictures := list(_pictures(plan, draw))):
        yield from (Heading("Figures"), *pictures)
    if report.references:
        yield Heading("References")
        yield from (Paragraph(reference, hanging=True) for reference in report.references)
    appendix: list[Block] = [printed(t) for section in report.sections for t in section.appendix]
    if plan.wants("matrices"):
        appendix += _data(plan.study, report.pools, unasked=not plan.only)
    if appendix and report.sections:
        yield Heading("Appendix")
    yield from appendix


def check_size(tables: Sequence[Table]) -> None:
    _CELLS.check(sum(table.cells.size for table in tables))


def _data(study: Study, pools: Sequence[Table], unasked: bool) -> Iterator[Block]:
    tables: list[Table] = []
    for kind, group in {"pools": pools, "matrices": study.matrices}.items():
        cells = sum(table.cells.size for table in group)
        if unasked and (len(group) > _MOST_MATRICES_UNASKED or cells > _MOST_CELLS_UNASKED):
            yield Remark(f"The {kind} are too many or too large to print. The workbook has all.")
        else:
            tables += group
    tables += (*study.costs, *study.feature_sets)
    check_size(tables)
    yield from map(printed, progress.tracked(tables))


def _pictures(plan: Plan, draw: Draw) -> Iterator[Block]:
    study = plan.study
    if not study.figures:
        study = _with_standard_figures(plan)
    for figure in progress.tracked(study.figures):
        try:
            yield Picture(figure.name, draw(study, figure), figure.style.width_mm)
        except MisheardError as error:
            yield Remark(f"The figure “{figure.name}” could not be drawn. {error}")


def _with_standard_figures(plan: Plan) -> Study:
    """For a study that has saved no figure: d and ε, and a few heatmaps."""
    shown = plan.pools or plan.subjects
    figures = []
    if len(shown) > 1 and any(result.d_s is not None for result in measure(shown)):
        names = tuple(matrix.name for matrix in shown)
        chart = ChartSpec("dispersion", names, {"observed": plan.observed})
        figures.append(Figure("Error rate and error dispersion", (chart,), FigureStyle(160)))
    for matrix in shown[:_MOST_HEATMAPS]:
        is_small = len(matrix.responses) <= _CATEGORIES_IN_ONE_COLUMN
        style = FigureStyle(85 if is_small else 105, titled_panels=False)
        figures.append(
            Figure(f"Confusions of “{matrix.name}”", (ChartSpec("heatmap", (matrix.name,)),), style)
        )
    return plan.study.add(
        *(pool for pool in shown if pool.name not in plan.study.by_name), *figures
    )

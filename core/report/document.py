"""The report as a document: methods, results, figures, references, and the tables behind them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.feature_set import FeatureSet
from misheard.core.figure import Figure
from misheard.core.formats.typeset.layout import (
    Block,
    Heading,
    Paragraph,
    Picture,
    Printed,
    printed,
)
from misheard.core.limits import Limit
from misheard.core.matrix import ConfusionMatrix
from misheard.core.report import design
from misheard.core.report.figures import caption, with_figures
from misheard.core.report.model import Report
from misheard.core.report.plan import Plan
from misheard.core.results import ResultTable
from misheard.core.study import Study
from misheard.core.table import Table

# From a study and one of its figures to a PNG. Drawing needs Qt, so the caller supplies it.
type Draw = Callable[[Study, Figure], bytes]

# A report with more than this many cells of matrices would bury its results, and choke Word.
_MOST_CELLS_UNASKED = 50_000
_MOST_MATRICES_UNASKED = 100
_CELLS = Limit(1_000_000, "cells in a Word or LaTeX document. Export a workbook or CSV instead")


class Remark(Paragraph):
    """Says what is missing from the document, so the user is told of it too."""


def document(plan: Plan, report: Report, draw: Draw | None) -> Iterator[Block]:
    if not plan.only:
        yield Heading(design.title(plan), 0)
    if report.methods:
        yield Heading("Methods")
        yield from map(Paragraph, report.methods.split("\n\n"))
    for section in report.sections:
        yield Heading(section.title)
        yield from (*map(Remark, section.remarks), *map(Paragraph, section.prose))
        yield from map(printed, section.tables)
    if draw and plan.wants("figures") and (pictures := list(_pictures(plan, draw))):
        yield from (Heading("Figures"), *pictures)
    if report.references:
        yield Heading("References")
        yield from (Paragraph(reference, hanging=True) for reference in report.references)
    appendix: list[Block] = [_captioned(t) for section in report.sections for t in section.appendix]
    if plan.wants("matrices"):
        appendix += _data(plan, report.pools)
    if appendix and report.sections:
        yield Heading("Appendix")
    yield from appendix


def check_size(tables: Sequence[Table]) -> None:
    _CELLS.check(sum(table.cells.size for table in tables))


def _data(plan: Plan, pools: Sequence[Table]) -> Iterator[Block]:
    study, unasked = plan.study, not plan.only
    tables: list[Table] = []
    remarks = []
    for kind, group in {"pools": pools, "matrices": study.matrices}.items():
        cells = sum(table.cells.size for table in group)
        if unasked and kind == "matrices" and plan.is_pooled:
            remarks.append(
                f"The report prints the pools, and not each of the {len(group):,} matrices. The "
                "workbook has those, as has “Selected matrices as tables”."
            )
        elif unasked and (len(group) > _MOST_MATRICES_UNASKED or cells > _MOST_CELLS_UNASKED):
            remarks.append(f"The {kind} are too many or too large to print. The workbook has all.")
        else:
            tables += group
    tables += (*study.costs, *study.feature_sets)
    check_size(tables)
    yield from map(_captioned, progress.tracked(tables))
    yield from map(Remark, remarks)


def _captioned(table: ResultTable | Table) -> Printed:
    """A bare name, such as “quiet”, would be no caption."""
    found = printed(table)
    if isinstance(table, FeatureSet):
        return replace(found, title=f"The features of “{table.name}”")
    if isinstance(table, ConfusionMatrix) and table.parts:
        return replace(found, title=f"Pooled confusions: {table.name}")
    return found


def _pictures(plan: Plan, draw: Draw) -> Iterator[Block]:
    study = with_figures(plan)
    for figure in progress.tracked(study.figures):
        try:
            yield Picture(caption(study, figure), draw(study, figure), figure.style.width_mm)
        except MisheardError as error:
            yield Remark(f"The figure “{figure.name}” could not be drawn. {error}")

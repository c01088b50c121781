"""`build_report`: every result that a study's data allow, or the parts that are asked for."""

from collections.abc import Collection

from misheard.core import progress
from misheard.core.report import extras, methods, sections
from misheard.core.report.model import Report
from misheard.core.report.plan import Plan

SECTIONS = {
    "measures": sections.measures_section,
    "comparisons": sections.comparisons_section,
    "tests": sections.tests_section,
    "features": extras.features_section,
    "costs": extras.costs_section,
    "transcripts": extras.transcripts_section,
    "classifiers": extras.classifiers_section,
}


def build_report(plan: Plan, parts: Collection[str] = SECTIONS) -> Report:
    """The methods are those of the sections that have something in them, and of no others."""
    made = [SECTIONS[id](plan) for id in progress.tracked([id for id in SECTIONS if id in parts])]
    filled = [section for section in made if section.tables or section.remarks]
    pools = plan.pools if "matrices" in parts else ()
    return Report(filled, pools, *methods.paragraph(filled, plan.study.seed))

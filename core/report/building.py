"""`build_report`: every result that a study's data allow, or the parts that are asked for."""

from misheard.core import progress
from misheard.core.report import design, extras, methods, sections
from misheard.core.report.model import Report
from misheard.core.report.plan import Plan

SECTIONS = {
    "measures": sections.measures_section,
    "comparisons": sections.comparisons_section,
    "tests": sections.tests_section,
    "features": extras.features_section,
    "similarity": extras.similarity_section,
    "costs": extras.costs_section,
    "transcripts": extras.transcripts_section,
    "classifiers": extras.classifiers_section,
}


def build_report(plan: Plan) -> Report:
    """The methods are those of the sections that have something in them, and of no others."""
    made = [SECTIONS[id](plan) for id in progress.tracked(list(filter(plan.wants, SECTIONS)))]
    filled = [section for section in made if section.tables or section.remarks]
    pools = plan.pools if plan.wants("matrices") else ()
    return Report(
        filled, pools, *methods.paragraphs(design.sentences(plan), filled, plan.study.seed)
    )

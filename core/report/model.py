"""A study's results, ready for any format."""

from collections.abc import Sequence
from dataclasses import dataclass

from misheard.core.matrix import ConfusionMatrix
from misheard.core.results import ResultTable
from misheard.core.table import Table

# What an export can be limited to. Each of the results has its function in `building.SECTIONS`.
RESULTS = (
    "measures",
    "comparisons",
    "tests",
    "features",
    "similarity",
    "costs",
    "transcripts",
    "classifiers",
)
PARTS = ("matrices", *RESULTS, "figures")


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[ResultTable] = ()
    # Sentences of marked text that say how these tables were computed.
    methods: Sequence[str] = ()
    # What was left out, and why.
    remarks: Sequence[str] = ()
    # Whether anything was drawn at random, so that the seed matters.
    is_random: bool = False
    # For a document only: the results in words, and tables that belong at the end.
    prose: Sequence[str] = ()
    appendix: Sequence[ResultTable | Table] = ()


@dataclass(frozen=True)
class Report:
    sections: Sequence[Section] = ()
    # The sums of matrices that the results speak of.
    pools: Sequence[ConfusionMatrix] = ()
    # Paragraphs of marked text with blank lines between them, and the works that it cites.
    methods: str = ""
    references: Sequence[str] = ()

    @property
    def tables(self) -> list[ResultTable]:
        return [table for section in self.sections for table in section.tables]

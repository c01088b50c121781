"""Brackets over the conditions that differ, from the same tests as the table of tests."""

from collections.abc import Mapping

from misheard.core.analysis.choices import Analysis
from misheard.core.analysis.testing import between_conditions
from misheard.core.charts.model import Bracket
from misheard.core.errors import MisheardError
from misheard.core.inference.sampling import ALPHA
from misheard.core.measures.catalogue import Quantity

# More conditions would need more height for their brackets than for their data.
_MOST_CONDITIONS = 4
_STARS = {"***": 0.001, "**": 0.01, "*": ALPHA}


def brackets(analysis: Analysis, quantity: Quantity, places: Mapping[str, float]) -> list[Bracket]:
    if not analysis.across or len(places) > _MOST_CONDITIONS:
        return []
    try:
        tests = between_conditions(analysis, quantity, "")
    except MisheardError:  # The table of tests says why.
        return []
    found = []
    for pair in tests.pairs:
        p = 1.0 if pair.p_adjusted is None else pair.p_adjusted
        if stars := next((stars for stars, limit in _STARS.items() if p < limit), ""):
            start, end = sorted(places[level] for level in pair.levels)
            found.append(Bracket(start, end, stars, f"p\xa0<\xa0{_STARS[stars]}"))
    return found

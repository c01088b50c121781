"""Every test that suits the chosen measures and factors."""

from dataclasses import replace

import numpy as np

from misheard.core.analysis.choices import Analysis
from misheard.core.errors import MisheardError
from misheard.core.inference.contrasts import Contrasts, contrasts
from misheard.core.inference.correlation import Correlation, correlation
from misheard.core.inference.estimates import DISPERSIONS
from misheard.core.inference.findings import (
    Finding,
    contrast_findings,
    correlation_finding,
    findings_table,
)
from misheard.core.inference.pairs import Pairs, compare_pairs
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.catalogue import Quantity
from misheard.core.measures.measuring import measure
from misheard.core.progress import tracked
from misheard.core.results import ResultTable

_FEWEST_LEVELS_IN_A_TREND = 3


def study_tests(analysis: Analysis) -> ResultTable:
    """A row for each test, with its sentence as the row's help. One that can't be made says why."""
    return findings_table(*study_findings(analysis))


def study_findings(analysis: Analysis) -> tuple[list[Finding], list[str]]:
    """The tests that could be made, and notes on the rest."""
    findings: list[Finding] = []
    notes = analysis.notes
    if not analysis.across:
        notes.append("To test conditions, give the matrices a factor, and choose it above.")
    for quantity in tracked(analysis.quantities):
        try:
            for split in analysis.groups if analysis.across else ():
                findings += _condition_findings(analysis, quantity, split)
            if quantity.definition.id in DISPERSIONS and (
                found := against_error_rate(analysis, quantity)
            ):
                findings.append(correlation_finding(found, "the error rate", analysis.units))
        except MisheardError as error:
            notes.append(str(error))
    notes += [note for finding in findings if finding.p is None for note in finding.notes]
    return [finding for finding in findings if finding.p is not None], notes


def differences(analysis: Analysis) -> Pairs:
    """δ between every two groups."""
    pools = [
        replace(pool, name=f"{split}, {level}") if split else pool
        for split, own in analysis.pools.items()
        for level, pool in own.items()
    ]
    return compare_pairs(pools, "equal", None if analysis.observed else analysis.seed)


def listeners_in(pool: ConfusionMatrix) -> tuple[ConfusionMatrix, ...]:
    return pool.parts or (pool,)


def trend(analysis: Analysis, quantity: Quantity, split: str) -> Correlation | None:
    """The correlation with the conditions, if they are numbers."""
    numbers, pools = analysis.numbers, analysis.pools[split]
    if numbers is None or len(pools) < _FEWEST_LEVELS_IN_A_TREND:
        return None
    points = [(numbers[level], part) for level, pool in pools.items() for part in pool.parts]
    x, parts = np.array([number for number, _ in points]), [part for _, part in points]
    return correlation(quantity, parts, x, observed=analysis.observed, seed=analysis.seed)


def against_error_rate(analysis: Analysis, quantity: Quantity) -> Correlation | None:
    """Over every listener in every condition."""
    pools = (pool for own in analysis.pools.values() for pool in own.values())
    parts = [part for pool in pools for part in listeners_in(pool)]
    rates = np.array([result.error_rate for result in measure(parts)], dtype=float)
    return correlation(quantity, parts, rates, observed=analysis.observed, seed=analysis.seed)


def between_conditions(analysis: Analysis, quantity: Quantity, split: str) -> Contrasts:
    return contrasts(
        [matrix for members in analysis.groups[split].values() for matrix in members],
        quantity,
        analysis.across,
        analysis.units,
        observed=analysis.observed,
        seed=analysis.seed,
    )


def _condition_findings(analysis: Analysis, quantity: Quantity, split: str) -> list[Finding]:
    if len(analysis.groups[split]) < 2 and split:
        return []
    among = f"{analysis.split} {split}" if split else ""
    findings = contrast_findings(between_conditions(analysis, quantity, split), among)
    if found := trend(analysis, quantity, split):
        findings.append(correlation_finding(found, analysis.across, analysis.units, among))
    return findings

"""Whether the errors of some matrices differ, in words that could go into a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from misheard.core.analysis.summary import comparison_sheet
from misheard.core.inference.cells import differing_cells
from misheard.core.inference.chance import Chances
from misheard.core.inference.findings import p_text
from misheard.core.inference.sampling import ALPHA, why_not_all_trials
from misheard.core.matrix import ConfusionMatrix
from misheard.core.measures.comparing import Comparison
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import COMPARISONS
from misheard.core.numbers import show
from misheard.core.results import ResultTable
from misheard.core.text import listing

_MOST_CELLS_NAMED = 5


@dataclass(frozen=True)
class Verdict(ResultTable):
    """A comparison's sheet, with what it comes to."""

    sentence: str = ""


def verdict(comparison: Comparison, chances: Chances, seed: int) -> Verdict:
    """Of exactly two matrices, it also compares the error rates and names cells that differ."""
    sentences = [*_on_confusions(comparison, chances)]
    if len(pair := comparison.aligned.matrices) == 2:
        sentences += [*_on_error_rates(pair), *_on_cells(comparison, seed)]
    return Verdict(**vars(comparison_sheet(comparison, chances)), sentence=" ".join(sentences))


def _on_confusions(comparison: Comparison, chances: Chances) -> Iterator[str]:
    if (delta := comparison.values["delta_s"]) is None:
        return
    value = f"{COMPARISONS['delta_s'].symbol} = {show(delta, 'decimal3')}"
    if (found := chances.delta_s) is None or found.p is None:
        yield f"The confusions could not be tested ({value})."
        return
    claim = "differ" if found.p <= ALPHA else "do not differ significantly"
    level = f"chance level {show(found.mean, 'decimal3')}"
    yield f"The confusions {claim} ({value}, {level}, {p_text(found.p)})."


def _on_error_rates(pair: Sequence[ConfusionMatrix]) -> Iterator[str]:
    rates = [result.error_rate for result in measure(pair)]
    if None in rates:
        return
    said = listing(
        f"{show(rate, 'percent')} for “{matrix.name}”"
        for rate, matrix in zip(rates, pair, strict=True)
    )
    # A pool's trials are not independent. Its test is across listeners, in the Study panel.
    if why_not_all_trials(pair) or any(len(matrix.parts) > 1 for matrix in pair):
        yield f"The error rate is {said}."
        return
    from scipy.stats import fisher_exact

    table = [[int(m.counts[cells].sum()) for cells in (m.correct, ~m.correct)] for m in pair]
    p = float(fisher_exact(np.array(table)).pvalue)
    yield f"The error rate is {said} (Fisher's exact test, {p_text(p)})."


def _on_cells(comparison: Comparison, seed: int) -> Iterator[str]:
    aligned = comparison.aligned
    tests = differing_cells(aligned.matrices, seed)
    cells = np.argwhere(tests.differ)[np.argsort(tests.p[tests.differ], kind="stable")]
    if names := [f"{aligned.stimuli[row]}→{aligned.responses[column]}" for row, column in cells]:
        yield f"Single errors that differ significantly: {listing(names, _MOST_CELLS_NAMED)}."

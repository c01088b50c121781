"""The record of each measure, which feeds the window, the commands, the exports and the manual."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from misheard.core.arrays import Floats
from misheard.core.measures import dispersion
from misheard.core.measures.difference import Difference
from misheard.core.measures.information import Stack
from misheard.core.numbers import NumberStyle
from misheard.core.results import Column
from misheard.core.text import marked

VAN_SON = "van Son (1994)"
MILLER_NICELY = "Miller and Nicely (1955)"

# What a matrix must have, besides trials. One that has errors has correct cells too.
Needs = Literal["", "correct cells", "errors"]


@dataclass(frozen=True)
class Definition:
    """What a number means. `symbol`, `meaning` and `formula` are marked text (see `text`)."""

    id: str
    symbol: str
    name: str
    unit: str
    style: NumberStyle
    meaning: str
    formula: str
    reference: str

    @property
    def help(self) -> str:
        return f"{self.name.capitalize()}: {self.meaning}.\n{self.formula}\n{self.reference}"

    @property
    def column(self) -> Column:
        return Column(self.id, self.symbol, self.style, self.help)


@dataclass(frozen=True)
class Measure[On: (Stack, Difference)](Definition):
    compute: Callable[[On], Floats]
    # Left out of `measure`'s first pass because it is slow.
    on_demand: bool = False
    # Gives the reason when it is undefined. Tests on a measure of the errors match their numbers.
    needs: Needs = ""


def _record[On: (Stack, Difference)](
    id: str,
    symbol: str,
    name: str,
    meaning: str,
    formula: str,
    *,
    unit: str = "bits",
    style: NumberStyle = "decimal3",
    reference: str = VAN_SON,
    compute: Callable[[On], Floats] | None = None,
    on_demand: bool = False,
    needs: Needs = "",
) -> Measure[On]:
    words = marked(symbol), name, unit, style, marked(meaning), marked(formula), reference
    return Measure(id, *words, compute or attrgetter(id), on_demand, needs)


# fmt: off
_OF_ONE: tuple[Measure[Stack], ...] = (
    _record("n", "N", "trials", "all trials in the matrix",
            "N = the sum of all cells", unit="trials", style="count", compute=attrgetter("total")),
    _record("error_rate", "ε", "error rate", "share of the responses that are wrong",
            "ε = errors / N", unit="fraction", style="percent", needs="correct cells"),
    _record("d_s", "d_s", "dispersion per stimulus", "effective error categories per stimulus",
            "d_s = 2^((G − H_ε) / ε)", unit="categories", style="decimal2", compute=dispersion.d_s,
            needs="errors"),
    _record("d_r", "d_r", "dispersion per response", "effective error categories per response",
            "d_r = 2^((L − H_ε) / ε)", unit="categories", style="decimal2", compute=dispersion.d_r,
            needs="errors"),
    _record("transmitted", "T", "transmitted information", "information that gets through",
            "T = H_Stim + H_Resp − H_CM", reference=MILLER_NICELY),
    _record("relative_transmitted", "T/H_Stim", "relative transmission",
            "share of the information that gets through",
            "T / H_Stim", unit="fraction", style="percent", reference=MILLER_NICELY),
    _record("loss", "L", "information lost", "doubt about the stimulus, given the response",
            "L = H_CM − H_Resp. 2^L is the perplexity of the stimulus."),
    _record("gain", "G", "information gained", "doubt about the response, given the stimulus",
            "G = H_CM − H_Stim. 2^G is the perplexity of the response."),
    _record("w_half", "W_{0.5}", "half-width of the errors",
            "fewest cells that hold half the errors",
            "Count the error cells from the largest down, the last one fractionally.",
            unit="cells", style="decimal2", compute=dispersion.w_half, on_demand=True,
            needs="errors"),
    _record("h_stim", "H_Stim", "stimulus entropy", "variety of the stimuli",
            "H_Stim = −Σ p·log₂ p over the row sums. 2^H is the effective number of stimuli."),
    _record("h_resp", "H_Resp", "response entropy", "variety of the responses",
            "H_Resp = −Σ p·log₂ p over the column sums. 2^H is the effective number of responses."),
    _record("h_cm", "H_CM", "matrix entropy", "variety of the stimulus–response pairs",
            "H_CM = −Σ p·log₂ p over all cells. 2^H is the effective number of cells."),
    _record("h_epsilon", "H_ε", "entropy of the error rate", "doubt whether a response is right",
            "H_ε = −ε·log₂ ε − (1 − ε)·log₂(1 − ε)", needs="correct cells"),
    _record("h_correct", "H_Correct", "entropy of the correct cells",
            "variety of the right answers",
            "H_Correct = −Σ p·log₂ p over the correct cells alone", needs="correct cells"),
    _record("h_error", "H_Error", "entropy of the error cells", "variety of the errors",
            "H_Error = −Σ p·log₂ p over the error cells alone", needs="errors"),
)

_POOLED = "A prime marks the pooled matrix, and H_α is the entropy of the weights."
_OF_SEVERAL: tuple[Measure[Difference], ...] = (
    _record("delta_s", "δ_s", "difference per stimulus",
            "fraction of the errors not shared, by stimulus",
            f"δ_s = (γ − (H′_ε − mean H_ε) / H_α) / ε′. {_POOLED}", unit="fraction"),
    _record("delta_r", "δ_r", "difference per response",
            "fraction of the errors not shared, by response",
            f"δ_r = (λ − (H′_ε − mean H_ε) / H_α) / ε′. {_POOLED}", unit="fraction"),
    _record("eta_stim", "η_Stim", "stimulus difference", "how far the stimulus sets differ",
            f"η_Stim = (H′_Stim − mean H_Stim) / H_α. {_POOLED}", unit="fraction"),
    _record("eta_resp", "η_Resp", "response difference", "how far the responses given differ",
            f"η_Resp = (H′_Resp − mean H_Resp) / H_α. {_POOLED}", unit="fraction"),
    _record("eta_cm", "η_CM", "matrix difference", "how far the whole matrices differ",
            f"η_CM = (H′_CM − mean H_CM) / H_α. {_POOLED}", unit="fraction"),
    _record("lambda", "λ", "difference in loss", "difference left once responses are allowed for",
            "λ = η_CM − η_Resp", unit="fraction", compute=attrgetter("lambda_")),
    _record("gamma", "γ", "difference in gain", "difference left once stimuli are allowed for",
            "γ = η_CM − η_Stim", unit="fraction"),
)
# fmt: on

MEASURES = {record.id: record for record in _OF_ONE}
COMPARISONS = {record.id: record for record in _OF_SEVERAL}

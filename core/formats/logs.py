"""The counts of a log of trials, and the labels that the logs of one experiment share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from misheard.core import limits
from misheard.core.formats.log_header import Header
from misheard.core.labels import Labels, match_labels
from misheard.core.matrix import ConfusionMatrix, Holds
from misheard.core.text import counted, listing

NO_RESPONSE = "no response"

type Pairs = dict[tuple[str, str], float]


@dataclass
class Log:
    """The counts of one sheet, before it is known which labels the rest of the batch has."""

    header: Header
    stimulus: str
    response: str
    factors: list[str]
    # What each column that is read stands for.
    uses: dict[int, str]
    # For each combination of the factors' levels.
    pairs: dict[tuple[str, ...], Pairs] = field(default_factory=dict)
    skipped: dict[tuple[str, ...], float] = field(default_factory=dict)
    stimuli: dict[str, None] = field(default_factory=dict)
    responses: dict[str, None] = field(default_factory=dict)
    # The responses as they were logged, before any were mapped to labels.
    keys: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    holds: Holds | None = None

    def matrices(self, stimuli: Labels, responses: Labels) -> Iterator[ConfusionMatrix]:
        limits.CELLS.check(len(self.pairs) * len(stimuli) * len(responses))
        rows, columns = ({label: at for at, label in enumerate(s)} for s in (stimuli, responses))
        for levels, pairs in self.pairs.items():
            counts = np.zeros((len(rows), len(columns)))
            counts[[rows[s] for s, _ in pairs], [columns[r] for _, r in pairs]] = [*pairs.values()]
            notes = list(self.notes)
            if skipped := self.skipped.get(levels):
                notes.append(f"Left out: {counted(skipped, 'unanswered trial')}.")
            factors = dict(zip(self.factors, levels, strict=True))
            yield ConfusionMatrix(
                counts, stimuli, responses, factors=factors, notes=tuple(notes), holds=self.holds
            )


def slips(log: Log) -> list[str]:
    """Notes on what was counted as it stands, but is probably not meant."""
    notes = [
        f"Some trials have no “{factor}”. They make a matrix of their own."
        for place, factor in enumerate(log.factors)
        if not all(levels[place] for levels in log.pairs)
    ]
    trials = dict.fromkeys(log.stimuli, 0.0)
    for pairs in log.pairs.values():
        for (stimulus, _), count in pairs.items():
            trials[stimulus] += count
    lone = [s for s, count in trials.items() if count == 1 and s not in log.responses]
    if lone and 2 * len(lone) < len(trials):
        notes.append(
            f"Played only once and never given as a response: {listing(lone)}. Leave out any "
            "row that is no trial (--where)."
        )
    partners = match_labels(tuple(log.responses), tuple(log.stimuli))
    strays = [r for r, partner in zip(log.responses, partners, strict=True) if partner is None]
    if len(strays) < len(partners) and (odd := [r for r in strays if r != NO_RESPONSE]):
        notes.append(
            f"Responses that are no stimulus count as errors: {listing(odd)}. Map any that stand "
            "for one (--map), and leave out rows that are no trials (--where)."
        )
    return notes


def shared_labels(logs: Sequence[Log]) -> list[tuple[Labels, Labels]]:
    """The stimuli and responses for each log. Logs of one experiment get the same."""
    experiments: list[tuple[dict[str, None], dict[str, None]]] = []
    places = []
    for log in logs:
        for stimuli, responses in experiments[-20:]:
            is_same = 2 * len(stimuli.keys() & log.stimuli) > min(len(stimuli), len(log.stimuli))
            most = max(len(stimuli | log.stimuli), len(responses | log.responses))
            if is_same and 2 * most <= limits.LABELS.most:
                break
        else:
            stimuli, responses = {}, {}
            experiments.append((stimuli, responses))
        stimuli |= log.stimuli
        responses |= log.responses
        places.append((stimuli, responses))
    return [_squared(tuple(stimuli), tuple(responses)) for stimuli, responses in places]


@lru_cache(maxsize=32)
def _squared(stimuli: Labels, given: Labels) -> tuple[Labels, Labels]:
    """Responses in the order of the stimuli, with those that nobody chose, and then the others."""
    partners = match_labels(stimuli, given)
    was_offered = 2 * partners.count(None) <= len(partners)
    ordered = [
        stimulus if partner is None else given[partner]
        for stimulus, partner in zip(stimuli, partners, strict=True)
        if partner is not None or was_offered
    ]
    responses = sorted(dict.fromkeys([*ordered, *given]), key=lambda label: label == NO_RESPONSE)
    return stimuli, tuple(responses)

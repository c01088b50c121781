"""Which utterance of the hypothesis goes with which of the reference."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from misheard.core.errors import MisheardError
from misheard.core.recognition.transcripts import Transcript
from misheard.core.text import counted, listing


class Pairing(NamedTuple):
    # Each utterance's id, reference and hypothesis.
    pairs: list[tuple[str, str, str]]
    notes: list[str]
    # The ids that only one side has.
    only_in_reference: Sequence[str] = ()
    only_in_hypothesis: Sequence[str] = ()


def pair(reference: Transcript, hypothesis: Transcript) -> Pairing:
    if reference.ids and hypothesis.ids:
        return _by_id(reference, hypothesis)
    said, heard = reference.utterances, hypothesis.utterances
    shared = min(len(said), len(heard))
    if any(said[shared:]) or any(heard[shared:]):
        note = (
            f"The reference has {counted(len(said), 'line')} and the hypothesis {len(heard):,}, "
            "with no ids to pair them by, so each is aligned as one running text."
        )
        return Pairing([("whole text", " ".join(said), " ".join(heard))], [note])
    given = reference.ids or hypothesis.ids
    ids = given or (f"line {number}" for number in range(1, shared + 1))
    pairs = [line for line in zip_longest(ids, said, heard, fillvalue="") if any(line[1:])]
    return Pairing(pairs, ["Only one side has ids, so utterances pair in order."] if given else [])


def _by_id(reference: Transcript, hypothesis: Transcript) -> Pairing:
    keys, other_keys = _keys(reference.ids, hypothesis.ids)
    heard = dict(zip(other_keys, hypothesis.utterances, strict=True))
    said = zip(keys, reference.ids, reference.utterances, strict=True)
    pairs = [(id, words, heard[key]) for key, id, words in said if key in heard]
    known = set(keys)
    unheard = [id for key, id in zip(keys, reference.ids, strict=True) if key not in heard]
    unsaid = [id for key, id in zip(other_keys, hypothesis.ids, strict=True) if key not in known]
    notes = [
        f"Left out: {counted(len(ids), 'utterance')} that only the {side} has ({listing(ids, 5)})."
        for side, ids in (("reference", unheard), ("hypothesis", unsaid))
        if ids
    ]
    return Pairing(pairs, notes, unheard, unsaid)


def _keys(*sides: Sequence[str]) -> list[Sequence[str]]:
    """The ids, without as many leading folders as keep the two sides apart (HTK's `*/`)."""
    deepest = max(id.count("/") for ids in sides for id in ids)
    keys = list(sides)
    for folders in range(deepest, -1, -1):
        if deepest:
            keys = [["/".join(id.split("/")[-1 - folders :]) for id in ids] for ids in sides]
        first, second = distinct = [set(side) for side in keys]
        if any(len(kept) < len(ids) for kept, ids in zip(distinct, sides, strict=True)):
            break
        if not first.isdisjoint(second):
            return keys
    raise MisheardError(
        f"The utterances can't be paired by id. The reference has {listing(sides[0], 3)}; "
        f"the hypothesis has {listing(sides[1], 3)}."
    )

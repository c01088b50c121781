"""A scored transcript as tables, for the window, the terminal and exports."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from misheard.core import progress
from misheard.core.arrays import or_none, ratio
from misheard.core.labels import DELETION, INSERTION
from misheard.core.recognition.scoring import COUNTS, Score, scored
from misheard.core.recognition.transcripts import Scoring
from misheard.core.results import Column, ResultTable, Value

# Recognisers' rates are quoted to hundredths of a per cent.
# fmt: off
FIGURES = (
    Column("words", "Words", "count", "Words or phones in the reference."),
    Column("correct", "Correct", "count"),
    Column("substitutions", "Substituted", "count"),
    Column("deletions", "Deleted", "count"),
    Column("insertions", "Inserted", "count"),
    Column("word_error_rate", "Word error rate", "percent2",
           "Substitutions, deletions and insertions, over the words of the reference."),
    Column("misinformation", "Mis-information", "percent2",
           "The same with each word counted by its weight (Juang)."),
)
# fmt: on
RATES = FIGURES[-2:]


def figures(score: Score) -> dict[str, float | None]:
    return {column.id: getattr(score, column.id) for column in FIGURES}


def score_table(score: Score) -> ResultTable:
    notes = list(score.notes)
    if score.scoring.weights is None:
        notes.append("With no weights, mis-information equals the word error rate.")
    elif score.misinformation is None:
        notes.append("Mis-information is undefined: every word of the reference weighs 0.")
    return ResultTable(score.scoring.name, FIGURES, [list(figures(score).values())], notes)


def scores_table(scorings: Sequence[Scoring]) -> ResultTable:
    rows = [[each.name, *figures(scored(each)).values()] for each in progress.tracked(scorings)]
    return ResultTable("Scores", [Column("transcripts", "Transcripts"), *FIGURES], rows)


def utterance_table(score: Score) -> ResultTable:
    words, errors = score.tallies[:, 0], score.tallies[:, COUNTS.index("substitutions") :].sum(1)
    numbers = np.array([words, errors, ratio(errors, words), ratio(score.lost, score.conveyed)])
    rows: list[list[Value]] = [
        [id, *map(or_none, values)]
        for id, values in zip(score.ids, numbers.T.tolist(), strict=True)
    ]
    columns = [
        Column("utterance", "Utterance"),
        FIGURES[0],
        Column("errors", "Errors", "count"),
        replace(RATES[0], title="Rate"),
        RATES[1],
    ]
    return ResultTable(f"Utterances of {score.scoring.name}", columns, rows)


def confusion_list(score: Score, most: int | None = None) -> ResultTable:
    """The errors by the weight that they lose. Unlike a matrix, it suits any vocabulary."""
    wrong, size = score.said != score.heard, len(score.vocabulary)
    pairs, counts = np.unique(score.said[wrong] * size + score.heard[wrong], return_counts=True)
    said, heard = np.divmod(pairs, size)
    lost = counts * score.weight_at(said, heard)
    rows: list[list[Value]] = [
        [
            score.vocabulary[said[k]] if said[k] else INSERTION,
            score.vocabulary[heard[k]] if heard[k] else DELETION,
            float(counts[k]),
            float(lost[k]),
        ]
        for k in np.argsort(-lost, kind="stable")[:most]
    ]
    columns = [
        Column("stimulus", "Said"),
        Column("response", "Heard as"),
        Column("count", "Count", "count"),
        Column("weight_lost", "Weight lost", "count", "Count × the word's weight."),
    ]
    notes = [f"The first {most} of {len(pairs):,}."] if len(rows) < len(pairs) else []
    return ResultTable(f"Confusions of {score.scoring.name}", columns, rows, notes)


def alignment_lines(score: Score, id: str) -> Sequence[tuple[str, str, str]]:
    """For each position: the word said, the word heard, and S, D, I or nothing."""
    return [
        (said or "***", heard or "***", _mark(said, heard)) for said, heard in score.alignment(id)
    ]


def _mark(said: str | None, heard: str | None) -> str:
    if said is None:
        return "I"
    if heard is None:
        return "D"
    return "" if said == heard else "S"

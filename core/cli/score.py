"""`misheard score`."""

from dataclasses import replace
from pathlib import Path

import click

from misheard.core.cli.choosing import check_not_read
from misheard.core.cli.output import json_option, print_json, print_tables
from misheard.core.costs.weights import Weights
from misheard.core.errors import MisheardError
from misheard.core.formats.transcript_files import read_sides, read_transcript
from misheard.core.formats.word_files import read_frequencies, read_weights
from misheard.core.recognition import score_tables
from misheard.core.recognition.scoring import Score, scored
from misheard.core.recognition.transcripts import Scoring
from misheard.core.results import Column, ResultTable
from misheard.core.study import Study

_WORDS_A_LINE = 10


@click.command()
@click.argument("reference", metavar="REF")
@click.argument("hypothesis", metavar="HYP", required=False)
@click.option("--weights", metavar="FILE", help="A table of words and weights, or frequencies.")
@click.option("--frequencies", metavar="TEXT", help="Weigh each word by −ln P in this text.")
@click.option(
    "--unlisted",
    type=click.FloatRange(min=0),
    help="The weight of any other word.  [default: 1, or as if half as frequent as the rarest]",
)
@click.option("--ignore-case", is_flag=True, help="Score S as s.")
@click.option("--skip", metavar="WORD,...", default="", help="Don't score these, such as sil,sp.")
@click.option("--alignments", is_flag=True, help="Show each alignment, with its errors marked.")
@click.option("-o", "--output", metavar="OUT", help="Write the confusion matrix to this file.")
@json_option
def command(
    reference: str,
    hypothesis: str | None,
    weights: str | None,
    frequencies: str | None,
    unlisted: float | None,
    ignore_case: bool,
    skip: str,
    alignments: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Word error rate and mis-information of a transcript.

    REF and HYP are plain text, trn or HTK MLF. An sgml alignment by sclite is given alone.
    """
    sides = (
        read_sides(reference)
        if hypothesis is None
        else (read_transcript(reference), read_transcript(hypothesis))
    )
    if len(sides) == 1:
        raise MisheardError("Give the hypothesis too: misheard score REF HYP.")
    scoring = Scoring(
        Path(hypothesis or reference).stem,
        sides[0],
        sides[1],
        _weights(weights, frequencies, unlisted),
        ignore_case,
        tuple(skip.replace(",", " ").split()),
    )
    result = scored(scoring)
    if output:
        from misheard.core.formats.writing import write

        check_not_read(output, [reference, hypothesis, weights, frequencies])
        write(Study().add(result.matrix, scoring), output)
    if as_json:
        print_json(_as_json(result, alignments))
    else:
        shown = _alignment_tables(result) if alignments else []
        confusions = score_tables.confusion_list(result, most=10)
        print_tables(
            *shown, score_tables.score_table(result), *[confusions][: len(confusions.rows)]
        )


def _weights(table: str | None, text: str | None, unlisted: float | None) -> Weights | None:
    if table and text:
        raise MisheardError("Give either --weights or --frequencies.")
    if table or text:
        return replace(
            read_weights(table) if table else read_frequencies(text or ""), unlisted=unlisted
        )
    if unlisted is not None:
        raise MisheardError("--unlisted needs --weights or --frequencies.")
    return None


def _as_json(result: Score, alignments: bool) -> dict[str, object]:
    printed: dict[str, object] = {
        **score_tables.figures(result),
        "utterances": len(result.pairing.pairs),
        "only_in_reference": result.pairing.only_in_reference,
        "only_in_hypothesis": result.pairing.only_in_hypothesis,
        "notes": score_tables.score_table(result).notes,
        "confusions": score_tables.confusion_list(result).records(),
    }
    if alignments:
        printed["alignments"] = {id: result.alignment(id) for id in result.ids}
    return printed


def _alignment_tables(result: Score) -> list[ResultTable]:
    tables = []
    for id in result.ids:
        positions = score_tables.alignment_lines(result, id)
        for start in range(0, len(positions), _WORDS_A_LINE):
            said, heard, marks = zip(*positions[start : start + _WORDS_A_LINE], strict=True)
            columns = [Column("", word) for word in ("Said", *said)]
            tables.append(
                ResultTable("" if start else id, columns, [("Heard", *heard), ("", *marks)])
            )
    return tables

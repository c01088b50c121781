"""`write`: a study or any tables to a file, in the format that its ending names."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from misheard.core import progress
from misheard.core.errors import MisheardError
from misheard.core.formats import study_file, tidy
from misheard.core.formats.atomic import write_atomically
from misheard.core.formats.typeset.layout import AnyTable, Block, printed
from misheard.core.matrix import ConfusionMatrix
from misheard.core.report.document import Draw, Remark, check_size, document
from misheard.core.report.model import PARTS, Report, Section
from misheard.core.report.plan import Plan
from misheard.core.results import ResultTable
from misheard.core.study import Study
from misheard.core.text import listing

type FilePath = str | os.PathLike[str]

PRAAT = ".Confusion"
TABLE_FORMATS = {".docx": "Word", ".xlsx": "Excel", ".tex": "LaTeX", ".csv": "Tidy CSV for R"}
# Formats that hold only labels and counts: a name, and a function from matrices to bytes.
_COUNTS_ONLY = {PRAAT: ("Praat", "misheard.core.formats.praat:encode_confusions")}
MATRIX_FORMATS = TABLE_FORMATS | {ending: name for ending, (name, _) in _COUNTS_ONLY.items()}
STUDY_FORMATS = {**MATRIX_FORMATS, study_file.SUFFIX: "Misheard study"}

_KEEPS = "{}'s format keeps labels and counts, but not factors or marks on cells."


def write(
    study: ConfusionMatrix | Iterable[ConfusionMatrix],
    path: FilePath,
    *,
    only: Collection[str] = (),
    observed: bool = False,
    draw: Draw | None = None,
) -> list[str]:
    """Write a study, or some matrices. Returns remarks on whatever was left out.

    A workbook, Word or LaTeX file gets the results too, and Word the figures if it has `draw`.
    `only` picks among `PARTS`. `observed` leaves out corrected estimates and chance levels.
    """
    matrices = [study] if isinstance(study, ConfusionMatrix) else list(study)
    # Adding them gives each a name of its own, which reading back needs.
    study = (replace(study, matrices=()) if isinstance(study, Study) else Study()).add(*matrices)
    ending = _ending(path, STUDY_FORMATS)
    plan = Plan(study, _checked(only, ending), observed, for_print=ending in (".docx", ".tex"))
    if ending == study_file.SUFFIX:
        study_file.save(study, path)
        return []
    if ending in (".csv", *_COUNTS_ONLY) and plan.wants("matrices"):
        write_tables(study.matrices, path)
        is_cut = ending in _COUNTS_ONLY and any(m.marks is not None or m.factors for m in study)
        return [_KEEPS.format(MATRIX_FORMATS[ending])] if is_cut else []

    from misheard.core.report.building import build_report

    # Half of the progress bar for computing, and half for writing.
    halves = progress.tracked(range(2))
    next(halves)
    report = build_report(plan)
    remarks = [remark for section in report.sections for remark in section.remarks]
    if not (report.tables or plan.wants("matrices") or plan.wants("figures")):
        wanted = " or ".join(plan.only)
        raise MisheardError(" ".join([f"The study has no {wanted} to write.", *remarks]))
    next(halves)
    if ending == ".csv":
        content = tidy.encode(report.tables)
    elif ending == ".xlsx":
        content = _workbook(study if plan.wants("matrices") else Study(), report)
    else:
        blocks = list(document(plan, report, draw if ending == ".docx" else None))
        remarks = [block.text for block in blocks if isinstance(block, Remark)]
        content = _document(ending, blocks)
    write_atomically(path, content)
    return remarks


def write_tables(tables: Sequence[AnyTable], path: FilePath) -> None:
    """Just these matrices, cost matrices, feature sets or tables of results."""
    if not tables:
        raise MisheardError("There is no table to write.")
    results = [table for table in tables if isinstance(table, ResultTable)]
    labelled = [table for table in tables if not isinstance(table, ResultTable)]
    ending = _ending(path, formats_for(tables))
    if ending == ".csv":
        content = tidy.encode(tables)
    elif ending == ".xlsx":
        sections = [Section(table.title, [table]) for table in results]
        content = _workbook(Study().add(*labelled), Report(sections))
    elif ending in _COUNTS_ONLY:
        content = resolve_name(_COUNTS_ONLY[ending][1])(tables)
    else:
        check_size(labelled)
        content = _document(ending, list(map(printed, tables)))
    write_atomically(path, content)


def formats_for(tables: Sequence[AnyTable]) -> Mapping[str, str]:
    """The endings that can hold these tables, each with its format's name."""
    are_matrices = [isinstance(table, ConfusionMatrix) for table in tables]
    if all(are_matrices):
        return MATRIX_FORMATS
    # A matrix's cells and a table of results have no columns in common.
    return {k: name for k, name in TABLE_FORMATS.items() if k != ".csv" or not any(are_matrices)}


def _checked(only: Collection[str], ending: str) -> list[str]:
    parts = {only} if isinstance(only, str) else set(only)
    if unknown := parts - set(PARTS):
        raise MisheardError(f"There is no part “{min(unknown)}”. There are: {', '.join(PARTS)}.")
    if "figures" in parts and ending != ".docx":
        raise MisheardError(
            "Only a Word report holds figures. “misheard figure” writes them alone."
        )
    if (parts and ending == study_file.SUFFIX) or (parts - {"matrices"} and ending in _COUNTS_ONLY):
        raise MisheardError(f"A {ending} file can't hold just the {listing(sorted(parts))}.")
    if ending == ".csv" and "matrices" in parts and len(parts) > 1:
        raise MisheardError("A CSV file holds matrices or results, but not both. Write two files.")
    return sorted(parts)


def _workbook(study: Study, report: Report) -> bytes:
    from misheard.core.formats.workbook import writer

    return writer.encode(study, report)


def _document(ending: str, blocks: Sequence[Block]) -> bytes:
    if ending == ".tex":
        from misheard.core.formats.typeset import latex

        return latex.encode(blocks)
    from misheard.core.formats.typeset import word

    return word.encode(blocks)


def _ending(path: FilePath, known: Collection[str]) -> str:
    for ending in known:
        if Path(path).suffix.lower() == ending.lower():
            return ending
    raise MisheardError(
        f"“{Path(path).name}” can't be written: its ending must be one of {', '.join(known)}."
    )

"""How a scored transcript's confusion matrix joins the study, and keeps in step with it."""

from dataclasses import replace
from pathlib import PurePath

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix
from misheard.core.recognition.scoring import scored
from misheard.core.recognition.transcripts import Scoring
from misheard.core.study import Study
from misheard.core.text import unused_name


def with_scoring(study: Study, scoring: Scoring) -> Study:
    """A scoring with no name is added, with its matrix. One with a name replaces that one.

    Its matrix follows, unless the user has changed that since.
    """
    old = study.find(Scoring, scoring.name)
    if old is None:
        taken = {*study.by_name, *(other.name for other in study.scorings)}
        wanted = PurePath(scoring.hypothesis.name).stem or "Transcript"
        scoring = replace(scoring, name=unused_name(wanted, taken))
    result = scored(scoring)
    if old is None:
        return study.add(scoring, *[result.matrix] if result.has_matrix else [])
    own = _own_matrix(study, old)
    if own is None or not result.has_matrix:
        return study.update(scoring)
    return study.update(scoring, replace(result.matrix, name=own.name, factors=own.factors))


def with_matrix(study: Study, scoring: Scoring) -> tuple[Study, str]:
    """The study with the scoring's matrix in it, and that matrix's name."""
    if own := _own_matrix(study, scoring):
        return study, own.name
    study = study.add(scored(scoring).matrix)
    return study, study.matrices[-1].name


def renamed(study: Study, scoring: Scoring, name: str) -> Study:
    """With its matrix too, if they had one name."""
    own = _own_matrix(study, scoring)
    study = study.rename(scoring, name)
    return study.rename(own, name) if own and own.name == scoring.name else study


def _own_matrix(study: Study, scoring: Scoring) -> ConfusionMatrix | None:
    """The matrix that this scoring made, under any name, if its cells are still as they were."""
    try:
        made = scored(scoring).matrix
    except MisheardError:
        return None
    candidates = sorted(study, key=lambda matrix: matrix.name != scoring.name)
    alike = (m for m in candidates if m.source == made.source)
    return next((m for m in alike if replace(m, name=made.name, factors={}) == made), None)

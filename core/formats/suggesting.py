"""First settings for a batch. They are only ever offered, where the user sees their result."""

import re
from collections.abc import Sequence
from dataclasses import replace

from misheard.core.errors import MisheardError
from misheard.core.formats.log_header import Header
from misheard.core.formats.options import Filter, ReadOptions
from misheard.core.formats.sheet import Sheet
from misheard.core.formats.sources import Source
from misheard.core.formats.templates import (
    Template,
    suggest_file_template,
    suggest_stimulus_template,
)
from misheard.core.formats.trials import is_unanswered, logged_label
from misheard.core.formats.vocabulary import BOOKKEEPING, LISTENER, RESPONSE, STIMULUS, Words

# As PsychoPy, E-Prime, OpenSesame, Gorilla and jsPsych name them.
_ANSWER = Words(".* (keys|resp|clicked name|response)|response .*|button pressed|key press|key")
_CORRECT_ANSWER = Words(".*cresp|corr(ect)? ?(ans|answer|key|resp|response)?|answer")
_PHASE = Words("procedure( .*)?|phase|block( ?type)?|display|task")
# Columns that tell trials from other screens, and the values that trials have there.
_TRIAL_ROWS = {
    "Zone Type": "response_.*",
    "Response Type": "response",
    "trial_type": "audio-.*",
    "practice": "no",
}

type Columns = dict[str, list[str]]


def column_values(sheet: Sheet, header: Header) -> Columns:
    """Each column's cells in the first rows."""
    rows = [row for row in sheet.head[header.row + 1 :] if any(row)]
    named = [(at, name) for at, name in enumerate(header.names) if name]
    return {name: [row[at] for row in rows if at < len(row)] for at, name in named}


def suggest_for_log(columns: Columns) -> ReadOptions:
    where = [
        Filter(name, value)
        for name, trials in _TRIAL_ROWS.items()
        if not all(re.fullmatch(trials, cell) for cell in columns.get(name, ()))
        for value in dict.fromkeys(columns[name])
        if re.fullmatch(trials, value)
    ]
    for name in filter(_PHASE.__contains__, columns):
        practice = [value for value in dict.fromkeys(columns[name]) if "prac" in value.casefold()]
        where += [Filter(name, value, keep=False) for value in practice]
    values = {name: _labels(columns, name, where) for name in columns if name not in BOOKKEEPING}
    varied = [name for name, labels in values.items() if len(labels) > 1]
    answers = [n for n in varied if (n in RESPONSE or n in _ANSWER) and n != "ANSWER"]
    response = max(answers, key=lambda name: name.casefold() == "response", default="")
    given = values.get(response, set())
    patterns = {name: suggest_stimulus_template(values[name], given) for name in varied}

    def fitness(name: str) -> tuple[bool, bool, bool]:
        is_like_responses = 2 * len(values[name] & given) > len(given) or bool(patterns[name])
        return is_like_responses, name in STIMULUS, name in _CORRECT_ANSWER

    others = [n for n in varied if n != response and (n not in answers or n in _CORRECT_ANSWER)]
    stimulus = max(others, key=fitness, default="")
    if not response or not stimulus or not any(fitness(stimulus)):
        return ReadOptions(where=tuple(where))
    return ReadOptions(
        stimulus=stimulus,
        response=response,
        pattern=patterns[stimulus],
        where=tuple(where),
        by=tuple(name for name in columns if name in LISTENER and any(columns[name]))[:1],
    )


def still_fitting(earlier: ReadOptions, columns: Columns) -> ReadOptions:
    """Last time's settings for such a log, without those that belong to another experiment."""
    stimuli = _labels(columns, earlier.stimulus, earlier.where)
    keys = _labels(columns, earlier.response, earlier.where)
    if earlier.pattern and not _fits(earlier.pattern, [*stimuli]):
        return suggest_for_log(columns)
    return earlier if keys & earlier.map.keys() else replace(earlier, map={})


def file_template(sources: Sequence[Source], earlier: str) -> str:
    """The earlier template if all the names fit it, and otherwise one made from them."""
    names = [source.path.absolute().as_posix() for source in sources if source.path]
    if not names or any(source.has_named_parts for source in sources):
        return ""
    # A field takes any text, so a longer name would fit a template that has too few fields.
    suggested = suggest_file_template(names)
    if earlier and earlier.count("{") >= suggested.count("{") and _fits(earlier, names):
        return earlier
    has_listeners = "{listener}" in suggested and all(re.search(r"\d", s.name) for s in sources)
    is_useful = has_listeners or suggested.count("{") > 1 or "/" in suggested
    return suggested if is_useful and _fits(suggested, names) else ""


def _fits(template: str, names: Sequence[str]) -> bool:
    try:
        return all(map(Template(template).split, names))
    except MisheardError:
        return False


def _labels(columns: Columns, name: str, where: Sequence[Filter]) -> set[str]:
    kept = [rule for rule in where if rule.keep and rule.column in columns]
    return {
        label
        for row, cell in enumerate(columns.get(name, ()))
        if not is_unanswered(label := logged_label(cell))
        and (not kept or any(rule.matches(columns[rule.column][row]) for rule in kept))
    }

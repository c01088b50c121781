"""Templates such as `{talker}_{stimulus}.wav`, which take factors from names."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from misheard.core.errors import MisheardError
from misheard.core.formats.vocabulary import label_key

_ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,11}$")
_DATE = re.compile(r"(?<=[_ -])\d{4}[-_](\d\d|[A-Z][a-z]{2})[-_]\d\d.*")
_LISTENER = re.compile(r"(s|p|l|pp|id|sub|subj|subject|listener|participant|vp)[-_ ]?\d+", re.I)
_TALKER = re.compile(r"([mfw]|t|spk|talker|speaker)\d+", re.I)


class Template:
    """Fits the end of a path. The file's ending can be left out, and `{}` skips a part."""

    def __init__(self, text: str) -> None:
        import parse

        self.text = text
        self._depth = text.count("/") + 1
        try:
            self._parser = parse.compile(text)
            self._parser.parse("")
        except (ValueError, KeyError, NotImplementedError, re.error) as error:
            raise MisheardError(f"“{text}” is not a template: {error}.") from error
        self.fields: list[str] = template_fields(text)
        if not self.fields or set(self.fields) != set(self._parser.named_fields):
            raise MisheardError(
                f"The template “{text}” needs names of letters and digits in braces, as in "
                "{listener}_{condition}."
            )

    def split(self, path: str) -> dict[str, str] | None:
        """The text of each field, or None if the name doesn't fit."""
        name = "/".join(re.split(r"[/\\]", path)[-self._depth :])[-250:]
        # A backslash may belong to an X-SAMPA label, and not to a folder.
        for text in (_ENDING.sub("", name), name, name if "/" in path else path[-250:]):
            if found := self._parser.parse(text):
                return {field: text[slice(*found.spans[field])] for field in self.fields}
        return None


def template_fields(text: str) -> list[str]:
    return re.findall(r"\{([^{}:]+)", text)


def suggest_file_template(paths: Sequence[str]) -> str:
    """A template for the parts in which these paths differ, or "" if there is none.

    >>> suggest_file_template(["a/s01_quiet.csv", "a/s01_noise.csv", "a/s02_quiet.csv"])
    '{listener}_{condition}'
    """
    folders, names = zip(*(["", *re.split(r"[/\\]", path)][-2:] for path in paths), strict=True)
    if len(set(folders)) > 1:
        names = tuple(f"{folder}/{name}" for folder, name in zip(folders, names, strict=True))
    columns = _parts(names)
    varying = [at for at, levels in enumerate(columns) if len(levels) > 1]
    if not varying:
        return ""
    like_listeners = [at for at in varying if all(map(_LISTENER.fullmatch, columns[at]))]
    listener = max(like_listeners or varying, key=lambda at: len(columns[at]))
    # A handful of plain words, such as quiet and noise, are conditions and not people.
    is_words = len(varying) == 1 and all(map(str.isalpha, columns[listener])) and len(paths) < 6
    return _template(columns, {} if is_words else {listener: "listener"})


def suggest_stimulus_template(stimuli: Collection[str], responses: Collection[str]) -> str:
    """A template that takes the responses' categories out of the stimuli's names, or ""."""
    answers = {label_key(response) for response in responses}
    if not stimuli or answers & {label_key(stimulus) for stimulus in stimuli}:
        return ""
    columns = _parts([re.split(r"[/\\]", stimulus)[-1] for stimulus in stimuli])
    shared = [len(answers & {label_key(level) for level in levels}) for levels in columns]
    if max(shared) < 2:
        return ""
    talkers = [at for at, levels in enumerate(columns) if all(map(_TALKER.fullmatch, levels))]
    named = dict.fromkeys(talkers[:1], "talker") | {shared.index(max(shared)): "stimulus"}
    return _template(columns, named)


def _parts(names: Sequence[str]) -> list[set[str]]:
    """The texts found at each position, separators included, by the split that suits all names."""
    stems = [_DATE.sub("{}", _ENDING.sub("", name)) for name in names]
    best = [set(stems)]
    for separators in ("/", "/_", "/-", "/ ", "/_ ", "/_ .", "/_ -"):
        split = [re.split(f"([{separators}])", stem) for stem in stems]
        if len({len(parts) for parts in split}) == 1:
            columns = [set(column) for column in zip(*split, strict=True)]
            varying = [sum(len(levels) > 1 for levels in found) for found in (columns, best)]
            is_even = all(len(marks) == 1 for marks in columns[1::2])
            is_whole = not any("" in levels and len(levels) > 1 for levels in columns)
            if is_even and is_whole and (varying[0] > varying[1] or len(best) == 1):
                best = columns
    return best


def _template(columns: list[set[str]], named: dict[int, str]) -> str:
    spare = (f"condition{number if number > 1 else ''}" for number in count(1))
    return "".join(
        min(levels) if len(levels) == 1 else f"{{{named.get(at) or next(spare)}}}"
        for at, levels in enumerate(columns)
    )

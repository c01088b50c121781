"""The words by which researchers head the parts of a table or log."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from misheard.core.labels import clean_label, look_alike_key
from misheard.core.text import clean_text


class Words:
    """Matches a whole heading, whatever its case and punctuation."""

    def __init__(self, *alternatives: str) -> None:
        # Compiled on first use, since a command needs few of them.
        self._pattern = "|".join(alternatives)

    def __contains__(self, heading: str) -> bool:
        return len(heading) < 60 and bool(re.fullmatch(self._pattern, _key(heading)))


@lru_cache(maxsize=10_000)
def _key(heading: str) -> str:
    text = unicodedata.normalize("NFKC", clean_text(heading)).casefold()
    return re.sub(r"[\s_.:()\[\]→↓*]+", " ", text).strip()


_THING = r"(vowel|consonant|phoneme|phone|tone|word|sound|label|class|category|digit)s?"


def _axis_title(words: str) -> Words:
    """With what may surround them, as in “Vowel intended by the speaker”."""
    return Words(rf"({_THING} )?({words})( as)?( {_THING})?( (by|to)( the)? \w+)?")


STIMULUS = _axis_title(
    "stimul(us|i|o)|stim|sent|spoken|presented|intended|target|actual|true|input|played|produced"
    "|reference|truth|y true|stimulus presented|reiz|gesprochen|estímulo|aangeboden"
)
RESPONSE = _axis_title(
    "(listeners?'? )?responses?|resp|heard|perceived|received|reported|identified|answer(ed|s)?"
    "|predicted|prediction|recogni[sz]ed|classified|output|hypothesis|y pred|antwort|gehört|réponse"
    "|respuesta|respons|antwoord"
)
# These can't be the name of a speech sound or a test word.
TOTAL = Words(
    r"((row|column|col|grand|response|stimulus) ?(total|sum)s?"
    r"|totals?( (n|count|responses|trials))?"
    r"|totaal|totale|totalt|totaux|gesamt|summe|summa|suma|somme|sums"
    r"|σ|∑|合計|合计|总计|итого)( ?%)?"
)
# These can, so their sums must bear them out.
PERHAPS_TOTAL = Words("sum|tot|all|som|n|t|trials|tokens|count|support")
SUMMARY = Words(
    r"(%|percent(age)?|pct|prop(ortion)?|p) (correct|corr|errors?|c|e)|%[ce]?|%correct"
    r"|(correct|errors?|accuracy|hits?) ?%|(error|hit|recognition|identification) rate"
    r"|accuracy|percent(age)?|precision|recall|f1[ -]score|sensitivity|specificity|average"
    r"|d ?['′’]|d[ -]?prime|mean .+|overall|class error|.{3,} ?%|% ?.{3,}"
    r"|(total|n|number( of)?) (errors|correct)"
)
PERHAPS_SUMMARY = Words("correct|corr|errors|acc|mean|avg|hits|pc|score|sd|rt")

COUNT = Words("n|counts?|freq|frequency|trials|number|total|times|aantal|anzahl")
LISTENER = Words(
    "(listener|participant|subject|subj|observer|ppt|pp)( ?(id|nr|no|number|code))?"
    "|participant (public|private) id|prolific pid|run id"
)
# Columns that only a trial log has.
BOOKKEEPING = Words(
    r"(.* )?(rt|reaction ?time|response time|latency|thisn|thistrialn|onset ?time)( ms| s)?"
    r"|trial( ?(n|nr|no|number|index|type|id))?|time elapsed|timestamp|goodness|event index"
)

_SIZE = re.compile(r"\([nN] ?= ?(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})\)$")
REMARK = re.compile(r"(notes?|sources?|remarks?) ?[:.]|[#*†‡] ", re.IGNORECASE)

Side = Literal["stimulus", "response"]


@lru_cache(maxsize=1024)
def axis_words(heading: str) -> tuple[Side, ...]:
    """What an axis title names. A corner such as `sent\\heard` names the rows first."""
    parts = re.findall(r"[^\\/|×→↓\s,;][^\\/|×→↓]*[→↓]?", re.sub(" (vs|x) ", "/", heading))
    if len(parts) == 1 and parts[0] not in STIMULUS and parts[0] not in RESPONSE:
        parts = re.split(r"[\s_-]+", heading)
    if len(parts) > 2 or not all(part in STIMULUS or part in RESPONSE for part in parts):
        return ()
    if heading.find("→") < heading.find("↓") and "→" in heading:
        parts.reverse()
    sides: list[Side] = ["stimulus" if part in STIMULUS else "response" for part in parts]
    return tuple(dict.fromkeys(sides))


def label_and_size(cell: str) -> tuple[str, int | None]:
    """A label such as `p (n = 50)` also gives its number of trials."""
    match = _SIZE.search(cell)
    if match is None or not (label := cell[: match.start()].rstrip()):
        return cell, None
    return label, int(match[1].replace(",", ""))


@lru_cache(maxsize=10_000)
def label_key(cell: str) -> str:
    """Equal for any two cells that might name one category. Only for telling labels from data."""
    return look_alike_key(clean_label(label_and_size(cell)[0])).casefold()


def label_keys(cells: Iterable[str]) -> set[str]:
    return {label_key(cell) for cell in set(cells) if cell}

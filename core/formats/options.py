"""What the user can say about how files are read. One set serves window, commands and Python."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self, get_args, get_origin, override

from misheard.core.errors import MisheardError
from misheard.core.matrix import ConfusionMatrix, Holds
from misheard.core.table import COLUMNS
from misheard.core.text import clean_text, listing

# As the count column: every row is one trial.
ONE_EACH = "1"


@dataclass(frozen=True)
class Filter:
    """Rows whose column has this value, or with `keep=False`, those where it hasn't."""

    column: str
    value: str
    keep: bool = True

    @classmethod
    def parse(cls, text: str) -> Self:
        column, value = _pair(text, "COLUMN=VALUE or COLUMN!=VALUE")
        return cls(column.removesuffix("!").strip(), clean_text(value), not column.endswith("!"))

    @override
    def __str__(self) -> str:
        return f"{self.column}{'' if self.keep else '!'}={self.value}"

    def matches(self, cell: str) -> bool:
        """Programs spell one value in several ways: 1 and 1.0, True and TRUE."""
        if self.value.lower() in ("true", "false"):
            return cell.lower() == self.value.lower()
        try:
            return cell == self.value or float(cell) == float(self.value)
        except ValueError:
            return False


@dataclass(frozen=True)
class ReadOptions:
    """`docs/importing.md` describes each. The defaults leave it to the file."""

    sheet: str = ""
    range: str = ""
    # Whether the rows are responses.
    transpose: bool | None = None
    correct: Literal["labels", "diagonal"] = "labels"
    holds: Holds | None = None
    trials_per_row: tuple[int, ...] = ()
    decimal: Literal["point", "comma"] | None = None
    labels: Literal["trigraphs", "x-sampa", "arpabet"] | None = None
    stimulus: str = ""
    response: str = ""
    count: str = ""
    by: tuple[str, ...] = ()
    where: tuple[Filter, ...] = ()
    pattern: str = ""
    file_pattern: str = ""
    map: dict[str, str] = field(default_factory=dict)
    unanswered: Literal["skip", "error"] = "skip"

    @classmethod
    def given(cls, **options: Any) -> Self:
        """From values as Python or the command line gives them: `by="a,b"`, `where={"a": 1}`."""
        kinds = {option.name: option.type for option in fields(cls)}
        settled: dict[str, Any] = {}
        for name, value in options.items():
            if name not in kinds:
                raise MisheardError(f"“{name}” is not one of the options {listing(kinds, 20)}.")
            if value is None:
                continue
            choices = _choices(kinds[name])
            if choices and value not in choices:
                raise MisheardError(
                    f"The option {name} is one of {listing(choices)}, not “{value}”."
                )
            settled[name] = _CONVERTERS[name](value) if name in _CONVERTERS else value
        return cls(**settled)

    def mapped(self, matrix: ConfusionMatrix) -> ConfusionMatrix:
        """With the responses renamed as `map` says."""
        labels = [self.map.get(response, response) for response in matrix.responses]
        return matrix.rearranged(COLUMNS, range(len(labels)), labels) if self.map else matrix


def passes(filters: Iterable[Filter], cell: str) -> bool:
    """For the filters on one column: any of the values to keep, and none of the others."""
    wanted = [rule.matches(cell) for rule in filters if rule.keep]
    return (any(wanted) or not wanted) and not any(r.matches(cell) for r in filters if not r.keep)


def named_like(wanted: str, names: Iterable[str]) -> str | None:
    """The name that the user means: spelled just so or, failing that, in another case."""
    alike = [name for name in names if clean_text(name).casefold() == clean_text(wanted).casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def _choices(kind: Any) -> tuple[str, ...]:
    if get_origin(kind) is Literal:
        return get_args(kind)
    return tuple(choice for part in get_args(kind) for choice in _choices(part))


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _names(value: Any) -> tuple[str, ...]:
    names = (name.strip() for text in _several(value) for name in str(text).split(","))
    return tuple(dict.fromkeys(filter(None, names)))


def _pair(text: str, form: str) -> tuple[str, str]:
    # The key may be the = key itself.
    split = text.find("=", 1)
    if split < 0:
        raise MisheardError(f"“{text}” should have the form {form}.")
    return text[:split].strip(), text[split + 1 :].strip()


def _filters(value: Any) -> tuple[Filter, ...]:
    if isinstance(value, Mapping):
        return tuple(Filter(key, str(v)) for key, kept in value.items() for v in _several(kept))
    return tuple(v if isinstance(v, Filter) else Filter.parse(v) for v in _several(value))


def _key_map(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {str(key): str(label) for key, label in value.items()}
    pairs: list[str] = []
    for text in _several(value):
        parts = text.split(",")
        pairs += parts if all("=" in part for part in parts) else [text]
    return dict(_pair(pair, "KEY=LABEL") for pair in pairs)


def _trials(value: Any) -> tuple[int, ...]:
    words = [word for part in _several(value) for word in str(part).replace(",", " ").split()]
    numbers = [word.removesuffix(".0") for word in words]
    if not all(number.isdecimal() and len(number) < 15 and int(number) for number in numbers):
        raise MisheardError("The trials per row are one whole number above 0, or one for each row.")
    return tuple(map(int, numbers))


_CONVERTERS = {"by": _names, "where": _filters, "map": _key_map, "trials_per_row": _trials}

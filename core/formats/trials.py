"""Logs with a row for each trial, or for each cell, counted into matrices."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from misheard.core import limits
from misheard.core.errors import MisheardError
from misheard.core.formats.log_header import Header, check_for_counts
from misheard.core.formats.logs import NO_RESPONSE, Log, Pairs, slips
from misheard.core.formats.options import ONE_EACH, Filter, ReadOptions, named_like, passes
from misheard.core.formats.sheet import Sheet, Unusable, column_name
from misheard.core.formats.templates import Template
from misheard.core.formats.vocabulary import REMARK, RESPONSE, STIMULUS, TOTAL
from misheard.core.labels import clean_label
from misheard.core.numbers import is_printed_number
from misheard.core.text import clean_text, counted, listing

if TYPE_CHECKING:
    from misheard.core.formats.finding.values import Values

_UNANSWERED = frozenset(
    {"", "?", "na", "nan", "none", "null", "n/a", "#n/a", "undefined", "--undefined--"}
)
# The factor that several response columns make.
_COLUMN_FACTOR = "listener"


def count_log(sheet: Sheet, header: Header, options: ReadOptions, known: Sequence[str]) -> Log:
    """`known` are the factors that the file's name gives, which need no column."""
    return _Counter(sheet, header, options, known).count()


@lru_cache(maxsize=10_000)
def logged_label(cell: str) -> str:
    """PsychoPy writes a key as ['f'] or [], and data frames write 1 as 1.0."""
    if plain := re.fullmatch(r"\[u?['\"]([^'\"]*)['\"]\]|(\d+)\.0|\[()\]", cell):
        cell = plain[plain.lastindex or 0]
    return clean_label(cell)


_level = lru_cache(maxsize=10_000)(clean_text)


def is_unanswered(response: str) -> bool:
    return response.casefold() in _UNANSWERED


class _Counter:
    def __init__(self, sheet: Sheet, header: Header, options: ReadOptions, known: Sequence[str]):
        self.sheet, self.header, self.options = sheet, header, options
        stimulus = options.stimulus or header.only(STIMULUS, "stimulus")
        response = options.response or header.only(RESPONSE, "response")
        if not stimulus or not response:
            raise header.columns_needed()
        self.stimulus = header.index(stimulus, "--stimulus")
        names = [response] if named_like(response, header.names) else response.split(",")
        self.responses = [header.index(name.strip(), "--response") for name in names]
        if self.stimulus in self.responses:
            raise MisheardError("The stimulus and the response must be different columns.")
        has_counts = options.count not in ("", ONE_EACH)
        self.counts = header.index(options.count, "--count") if has_counts else None
        self.template = Template(options.pattern) if options.pattern else None
        self.fields = self.template.fields if self.template else []
        self.split_names: dict[str, Mapping[str, str]] = {}
        self.filters: dict[str, list[Filter]] = {}
        for rule in options.where:
            if self._is_here(rule.column, known):
                self.filters.setdefault(rule.column, []).append(rule)
        # Whether each value that a filtered column has had passes.
        self.verdicts: dict[str, dict[str, bool]] = {name: {} for name in self.filters}
        several = len(self.responses) > 1
        known = [*known, _COLUMN_FACTOR] if several else known
        self.by = [name for name in options.by if self._is_here(name, known)]
        # Where each factor's level comes from: a field of the template, or a column.
        self.homes: dict[str, str | int] = {
            name: (None if name in header.names else named_like(name, self.fields))
            or header.index(name, "--by" if name in self.by else "--where")
            for name in [*self.by, *self.filters]
        }
        factors = [named_like(_COLUMN_FACTOR, options.by) or _COLUMN_FACTOR] if several else []
        uses = {
            home: "Factor" if name in self.by else "Filter"
            for name, home in self.homes.items()
            if isinstance(home, int)
        }
        uses |= {self.stimulus: "Stimulus"} | dict.fromkeys(self.responses, "Response")
        uses |= {} if self.counts is None else {self.counts: "Count"}
        self.log = Log(header, header.names[self.stimulus], response, [*factors, *self.by], uses)
        self.log.holds = options.holds

    def _is_here(self, name: str, known: Sequence[str]) -> bool:
        is_column = named_like(name, [*self.header.names, *self.fields])
        return not named_like(name, known) or bool(is_column and name in ("file", "sheet"))

    def count(self) -> Log:
        raw = self._without_footers(self._tally())
        stimuli = {stimulus for pairs in raw.values() for stimulus, _ in pairs}
        keys = {logged_label(key): logged_label(label) for key, label in self.options.map.items()}
        # The "stimulus" is often the correct key, which needs the same labels as the responses.
        are_keys = stimuli <= keys.keys() and not stimuli & set(keys.values())
        renamed = keys if are_keys else {}
        log = self.log
        for levels, pairs in raw.items():
            for (stimulus, key), count in pairs.items():
                stimulus, response = renamed.get(stimulus, stimulus), keys.get(key, key)
                is_blank = is_unanswered(response) and response not in stimuli
                if is_blank and not (key in keys and response):
                    response = NO_RESPONSE if self.options.unanswered == "error" else ""
                if not response:
                    log.skipped[levels] = log.skipped.get(levels, 0) + count
                    continue
                kept = log.pairs.setdefault(levels, {})
                kept[stimulus, response] = kept.get((stimulus, response), 0) + count
        self._order_labels(renamed, keys)
        self._check_something_is_left(bool(raw))
        self._note_idle_filters()
        log.notes += slips(log)
        if self.options.correct == "diagonal":
            log.notes.append(
                "A log's labels come as they first appear, so check that the diagonal pairs them "
                "rightly. Mapping each response to its stimulus is safer (--map)."
            )
        if not self.options.count:
            used = {self.stimulus, *self.responses, *self.homes.values()}
            has_repeats = any(n > 1 for pairs in log.pairs.values() for n in pairs.values())
            log.notes += check_for_counts(self.sheet, self.header, used, has_repeats)
        return log

    def _tally(self) -> dict[tuple[str, ...], Pairs]:
        places = [self.stimulus, *self.responses, *([] if self.counts is None else [self.counts])]
        places += [home for home in self.homes.values() if isinstance(home, int)]
        names = tuple(self.header.names[place] for place in places)
        width = max(place + 1 for place, name in enumerate(self.header.names) if name)
        raw: dict[tuple[str, ...], Pairs] = {}
        no_stimulus = 0
        for cells, times in self.sheet.tally(places, self.header.row, width):
            row = dict(zip(places, cells, strict=True))
            # Files that were joined end to end repeat their header.
            if cells == names or not any(cells) or not self._passes(row):
                continue
            if not row[self.stimulus] or REMARK.match(row[self.stimulus]):
                no_stimulus += times * any(row[place] for place in self.responses)
                continue
            is_answered = not all(is_unanswered(logged_label(row[p])) for p in self.responses)
            parts = self._split(row[self.stimulus], is_answered)
            if parts is not None and self._passes(parts):
                self._check_usable(row)
                self._add(raw, row, parts, times)
        if no_stimulus:
            self.log.notes.append(f"Left out: {counted(no_stimulus, 'row')} without a stimulus.")
        return raw

    def _without_footers(self, raw: dict[tuple[str, ...], Pairs]) -> dict[tuple[str, ...], Pairs]:
        """A row such as `Total, 237` is no trial."""
        stimuli, keys = self.log.stimuli, self.log.keys
        totals = [s for s in stimuli if s in TOTAL and s not in keys]
        # As a test word, it is answered with other test words.
        words = {s for pairs in raw.values() for s, key in pairs if key in stimuli and totals}
        footers = [s for s in totals if s not in words or all(map(is_printed_number, keys))]
        if not footers:
            return raw
        self.log.notes.append(f"Left out, as no trial: the row “{footers[0]}”.")
        kept = {
            levels: {pair: count for pair, count in pairs.items() if pair[0] not in footers}
            for levels, pairs in raw.items()
        }
        return {levels: pairs for levels, pairs in kept.items() if pairs}

    def _add(
        self,
        raw: dict[tuple[str, ...], Pairs],
        row: Mapping[int, str],
        parts: Mapping[str, str],
        times: int,
    ) -> None:
        log = self.log
        homes = [self.homes[name] for name in self.by]
        levels = tuple(_level(row[at] if isinstance(at, int) else parts[at]) for at in homes)
        stimulus = logged_label(parts.get("stimulus", row[self.stimulus]))
        count = times * (1.0 if self.counts is None else self._number(row[self.counts]))
        for place in self.responses:
            key = logged_label(row[place])
            column = (self.header.names[place],) if len(self.responses) > 1 else ()
            pairs = raw.setdefault(column + levels, {})
            pairs[stimulus, key] = pairs.get((stimulus, key), 0) + count
            log.stimuli[stimulus] = log.keys[key] = None
        limits.MATRICES.check(len(raw))
        if max(len(log.stimuli), len(log.keys)) > limits.LABELS.most:
            raise MisheardError(
                f"There are more stimuli or responses than the limit of {limits.LABELS.most:,} "
                "labels. If the stimuli are file names, take their category out (--pattern)."
            )

    def _passes(self, cells: Mapping[Any, str]) -> bool:
        """`cells` are by column, or by field of the template."""
        is_kept = True
        for name, verdicts in self.verdicts.items():
            if (cell := cells.get(self.homes[name])) is not None:
                if cell not in verdicts:
                    verdicts[cell] = passes(self.filters[name], clean_text(cell))
                is_kept &= verdicts[cell]
        return is_kept

    def _split(self, stimulus: str, is_answered: bool) -> Mapping[str, str] | None:
        """None for a row that is no trial, such as a screen of instructions."""
        if self.template is None:
            return {}
        if stimulus not in self.split_names:
            parts = self.template.split(stimulus)
            if parts is None and is_answered:
                raise MisheardError(
                    f"The stimulus “{stimulus[:80]}” doesn't fit the template {self.template.text} "
                    "(--pattern). Change the template, or leave such rows out (--where)."
                )
            if parts is None:
                return None
            self.split_names[stimulus] = parts
        return self.split_names[stimulus]

    def _check_usable(self, row: Mapping[int, str]) -> None:
        for place in (self.stimulus, *self.responses):
            if isinstance(cell := row[place], Unusable) and cell != "#N/A":
                raise MisheardError(f"In column {column_name(place)}, “{cell}” {cell.why}.")

    def _number(self, cell: str) -> float:
        places, values = self._count_column
        if cell in values.faults:
            raise MisheardError(f"In the column “{self.options.count}”: {values.faults[cell]}")
        if cell.endswith("%"):
            self.log.holds = self.log.holds or "shares"
        return float(values.numbers[places[cell], 0])

    @cached_property
    def _count_column(self) -> tuple[dict[str, int], Values]:
        """Its distinct cells, which together settle what a point or comma means."""
        from misheard.core.formats.finding.values import read_values

        tally = self.sheet.tally([self.counts or 0], self.header.row, len(self.header.names))
        cells = dict.fromkeys(cell for (cell,), _ in tally)
        values = read_values([[cell] for cell in cells], self.options.decimal, self.sheet.typed)
        self.log.notes += values.notes
        return {cell: place for place, cell in enumerate(cells)}, values

    def _order_labels(self, renamed: Mapping[str, str], keys: Mapping[str, str]) -> None:
        """As they first appeared, without those that only unanswered trials had."""
        log = self.log
        kept = [pair for pairs in log.pairs.values() for pair in pairs]
        stimuli, responses = ({pair[side] for pair in kept} for side in (0, 1))
        log.stimuli = {s: None for old in log.stimuli if (s := renamed.get(old, old)) in stimuli}
        given = [*(keys.get(key, key) for key in log.keys), NO_RESPONSE]
        log.responses = {response: None for response in given if response in responses}
        log.keys = {key: None for key in log.keys if key in keys or key in responses}
        if lost := [levels for levels in log.skipped if levels not in log.pairs and any(levels)]:
            names = listing(" ".join(levels) for levels in lost)
            log.notes.append(f"There is no matrix for {names}, where no trial was answered.")

    def _note_idle_filters(self) -> None:
        """A mistyped value would otherwise keep the practice trials, or lose a condition."""
        idle = [
            str(replace(rule, keep=True))
            for name, rules in self.filters.items()
            for rule in rules
            if not any(rule.matches(clean_text(cell)) for cell in self.verdicts[name])
        ]
        if idle:
            self.log.notes.append(f"No row has {listing(idle)} (--where).")

    def _check_something_is_left(self, has_rows: bool) -> None:
        if self.log.pairs:
            return
        if has_rows:
            raise MisheardError(f"No trial has an answer in the column “{self.log.response}”.")
        rules = [str(rule) for rules in self.filters.values() for rule in rules]
        raise MisheardError(
            f"No row has {listing(rules)} (--where)." if rules else "It has no trials."
        )

"""Tests and correlations in words: a row of a table, and a sentence for a paper."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from misheard.core.factors import level_title
from misheard.core.inference.contrasts import Contrast, Contrasts
from misheard.core.inference.correlation import Correlation
from misheard.core.inference.estimates import estimate_quantity, is_corrected
from misheard.core.inference.matching import Matching
from misheard.core.inference.sampling import ALPHA, why_not_all_trials
from misheard.core.measures.registry import Definition
from misheard.core.numbers import UNDEFINED, show
from misheard.core.results import Column, ResultTable, Value
from misheard.core.text import counted

_PEOPLE = {"subj": "subject"} | {
    word: word for word in ("listener", "participant", "observer", "patient", "speaker", "talker")
}
_MATCHED: dict[Matching, str] = {
    "errors": "with the numbers of errors matched",
    "trials": "with the numbers of trials matched",
}
_COLUMNS = (
    Column("measure", "Measure"),
    Column("comparison", "Comparison"),
    Column("n", "n", "count", "The listeners (or speakers) in the test."),
    Column("statistic", "Test", "count", "Wilcoxon's W, Mann and Whitney's U, or Spearman's ρ."),
    Column("p", "p", "p", "Two-tailed."),
    Column("p_adjusted", "p (Holm)", "p", "p, allowing for the number of pairs of conditions."),
)


@dataclass(frozen=True)
class Finding:
    """One test. All its text is marked text."""

    measure: str
    comparison: str
    n: int
    statistic: str
    p: float | None
    # Blank for a test that is in no family.
    p_adjusted: Value
    sentence: str
    notes: Sequence[str]
    # What was done, for the report's methods.
    basis: Contrast | Correlation
    is_adjusted: bool = False
    # A shorter sentence, which can follow that of the finding before it.
    sequel: str = ""


def findings_table(findings: Sequence[Finding], notes: Iterable[str] = ()) -> ResultTable:
    said = dict.fromkeys([*notes, *(note for finding in findings for note in finding.notes)])
    rows = [[getattr(finding, column.id) for column in _COLUMNS] for finding in findings]
    return ResultTable("Tests", _COLUMNS, rows, list(said), [f.sentence for f in findings])


def contrast_findings(tests: Contrasts, among: str = "") -> list[Finding]:
    """One for each pair. `among` names the part of the study that was tested, if not all."""
    family = sum(pair.p is not None for pair in tests.pairs)
    findings = []
    for before, pair in zip([None, *tests.pairs], tests.pairs, strict=False):
        first, second = pair.levels
        title = (
            f"{_side(pair)} for {first} than {second}" if _differs(pair) else f"{first} vs {second}"
        )
        statistic = UNDEFINED if pair.p is None else _statistic(pair)
        test = tests.definition.symbol, _among(title, among), pair.n, statistic
        sentence = _contrast_sentence(tests, pair, family, among)
        notes = _contrast_notes(tests, pair, family)
        follows = before is not None and _is_alike(before, pair)
        sequel = _contrast_sentence(tests, pair, family, among, brief=True) if follows else ""
        findings.append(
            Finding(*test, pair.p, pair.p_adjusted, sentence, notes, pair, family > 1, sequel)
        )
    return findings


def correlation_finding(
    found: Correlation, against: str, unit: Sequence[str], among: str = ""
) -> Finding:
    symbol, rho = found.definition.symbol, show(found.rho, "decimal2")
    verb = "did not vary significantly" if found.p > ALPHA else "rose" if found.rho > 0 else "fell"
    details = correlation_text(found, unit)
    sentence = f"{_subject(found.definition, among)} {verb} with {against} ({details})."
    few = _plural(unit) if found.within else "points"
    notes = [_too_few(found.least_p, few)] if found.least_p > ALPHA else []
    if found.left_out:
        points = counted(found.left_out, "point")
        sentence += f" {_left_out(points)} for having too few {found.matching or 'data'}."
    sentence += _at_best(found.least_p)
    title = _among(f"against {against}", among)
    n = found.within or found.points
    return Finding(symbol, title, n, _equation("ρ", rho), found.p, "", sentence, notes, found)


def correlation_text(found: Correlation, unit: Sequence[str]) -> str:
    rho = _equation("Spearman’s ρ", show(found.rho, "decimal2"))
    if found.within:
        parts = [f"mean {rho} within {_people(found.within, unit)}", f"Wilcoxon {p_text(found.p)}"]
    else:
        parts = [rho, _equation("n", f"{found.points:,}"), p_text(found.p)]
    return ", ".join(filter(None, [*parts, _MATCHED.get(found.matching)]))


def p_text(p: float | None) -> str:
    """`p = 0.012`, or `p < 0.001`, which no line break can split."""
    shown = show(p, "p")
    return f"p {shown}".replace(" ", "\xa0") if shown.startswith("<") else _equation("p", shown)


def _equation(symbol: str, value: str) -> str:
    return f"{symbol}\xa0=\xa0{value}"


def person(unit: Sequence[str]) -> str:
    """What to call one level of these factors."""
    if len(unit) != 1:
        return "unit" if unit else "matrix"
    return next((word for stem, word in _PEOPLE.items() if stem in unit[0].casefold()), "unit")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def people(factor: str, number: int | None = None) -> str:
    """`listeners` or `24 listeners`, for the levels of one factor."""
    return _plural([factor]) if number is None else _people(number, [factor])


def _people(number: int, unit: Sequence[str]) -> str:
    return counted(number, person(unit), _plural(unit))


def _plural(unit: Sequence[str]) -> str:
    return f"{person(unit)}s" if unit else "matrices"


def _contrast_sentence(
    tests: Contrasts, pair: Contrast, family: int, among: str, brief: bool = False
) -> str:
    subject = "It" if brief else _subject(tests.definition, among)
    first, second = (level_title(tests.across, level) for level in pair.levels)
    if pair.medians is None:
        return f"{subject} could not be tested between {first} and {second}."
    if _differs(pair):
        claim = f"was {_side(pair)} for {first} than for {second}"
    else:
        claim = f"did not differ significantly between {first} and {second}"
    kind, (one, other) = _quoted(tests, pair) or ("medians", pair.medians)
    shown = f"{show(one, tests.definition.style)} and {show(other, tests.definition.style)}"
    test = f"{_statistic(pair)}, {p_text(pair.p_adjusted)}" if brief else _test(tests, pair, family)
    if one is None or other is None:
        sentence = f"{subject} {claim} ({test})."
    elif _differs(pair) and (one - other) * pair.direction < 0:
        sentence = f"{subject} {claim} ({test}), although the {kind} were {shown}."
    else:
        sentence = f"{subject} {claim} ({shown if brief else f'{kind} {shown}'}; {test})."
    if pair.left_out:
        sentence += f" {_left_out(_people(pair.left_out, tests.unit))}."
    return sentence + _at_best(pair.least_p)


def _test(tests: Contrasts, pair: Contrast, family: int) -> str:
    if pair.paired:
        name = f"Wilcoxon signed-rank test across {_people(pair.n, tests.unit)}"
    else:
        name = f"Mann–Whitney test on {pair.sizes[0]:,} and {_people(pair.sizes[1], tests.unit)}"
    matched = f" {_MATCHED[pair.matching]}" if pair.matching else ""
    adjusted = f" after Holm’s adjustment for {family} comparisons" if family > 1 else ""
    return f"{name}{matched}, {_statistic(pair)}, two-tailed {p_text(pair.p_adjusted)}{adjusted}"


def _quoted(tests: Contrasts, pair: Contrast) -> tuple[str, Sequence[float | None]] | None:
    """The values in the chart and tables. The medians of matched values would contradict them."""
    if tests.observed:
        return None
    quantity, pools = tests.quantity, [tests.pools[level] for level in pair.levels]
    if is_corrected(quantity) and not why_not_all_trials(pools):
        found = (estimate_quantity(quantity, pool, tests.seed) for pool in pools)
        return "corrected pooled values", [each.value if each else None for each in found]
    return "pooled values", quantity.observe(pools)


def _is_alike(one: Contrast, other: Contrast) -> bool:
    """Whether what is said of one's test holds for the other's."""
    return (one.paired, one.sizes, one.matching) == (other.paired, other.sizes, other.matching)


def _contrast_notes(tests: Contrasts, pair: Contrast, family: int) -> list[str]:
    symbol, people = tests.definition.symbol, _plural(tests.unit)
    notes = []
    if pair.p is None:
        notes.append(
            "A test needs several listeners or speakers in each condition. To ask whether single "
            "matrices differ, use their intervals, and δ with its chance level."
        )
    elif pair.least_p > ALPHA:
        notes.append(_too_few(pair.least_p, people))
    elif pair.least_p * family > ALPHA:
        notes.append(f"There are too few {people} to be sure of any result after {family} tests.")
    if pair.left_out:
        notes.append(
            f"{people.capitalize()} who can't be compared are left out: those missing from a "
            "condition, or with an undefined value (d needs errors)."
        )
    if pair.matching:
        notes.append(
            f"{symbol} is tested {_MATCHED[pair.matching]}, because its observed value depends "
            "on them. The matched values are not those in the charts and tables."
        )
    if tests.observed and pair.p is not None and tests.definition.id != "error_rate":
        notes.append(
            "This is the paper's plain test. On d or T it finds differences that are not there "
            "when conditions differ in their numbers of errors or trials."
        )
    if not tests.unit and pair.p is not None:
        notes.append("No factor names the listeners, so each matrix counts as one, unpaired.")
    if tests.without_level:
        lacking = counted(tests.without_level, "matrix", "matrices")
        notes.append(f"{_left_out(lacking)} for having no “{tests.across}”.")
    return notes


def _differs(pair: Contrast) -> bool:
    return pair.p_adjusted is not None and pair.p_adjusted <= ALPHA


def _side(pair: Contrast) -> str:
    return "higher" if pair.direction > 0 else "lower"


def _statistic(pair: Contrast) -> str:
    return _equation("W" if pair.paired else "U", show(pair.statistic, "count"))


def _subject(definition: Definition, among: str) -> str:
    name = definition.name
    if len(definition.symbol.split()) == 1:
        name += f" ({definition.symbol})"
    return f"For {among}, {name}" if among else capitalised(name)


def _among(title: str, among: str) -> str:
    return f"{among}: {title}" if among else title


def _left_out(how_many: str) -> str:
    return f"{how_many} {'was' if how_many.startswith('1 ') else 'were'} left out"


def _at_best(least_p: float) -> str:
    return f" With so few, p can't go below {show(least_p, 'p')}." if least_p > ALPHA else ""


def _too_few(least_p: float, what: str) -> str:
    return (
        f"There are too few {what} for any result to be significant: p can't go below "
        f"{show(least_p, 'p')}."
    )

"""The design of the experiment, as the data show it: the report's title and first sentences."""

from collections.abc import Iterable

from misheard.core.inference.findings import people
from misheard.core.pools import grouped
from misheard.core.report.plan import Plan
from misheard.core.text import counted, listing

_MOST_NAMED = 3


def title(plan: Plan) -> str:
    study = plan.study
    if not study.matrices:
        return "Results"
    by = f", by {listing(plan.conditions)}" if plan.conditions else ""
    if plan.unit:
        return f"Confusions of {_listeners(plan)}{by}"
    if len(study) > _MOST_NAMED:
        return f"Confusions in {len(study):,} matrices{by}"
    return "Confusions in " + listing(f"“{matrix.name}”" for matrix in study)


def sentences(plan: Plan) -> list[str]:
    study = plan.study
    if not study.matrices:
        return []
    matrices = counted(len(study), "confusion matrix", "confusion matrices")
    source = f" from {_listeners(plan)}" if plan.unit else ""
    sizes = [
        f"{_span(len(matrix.stimuli) for matrix in study)} stimuli",
        f"{_span(len(matrix.responses) for matrix in study)} response categories",
    ]
    totals = [matrix.total for matrix in study]
    if all(matrix.is_whole and not matrix.is_shares and matrix.total > 0 for matrix in study):
        sizes.append(f"{_span(totals)} trials" + f" ({sum(totals):,.0f} in all)" * (len(study) > 1))
    each = "each with" if len(study) > 1 else "with"
    said = [f"The data were {matrices}{source}, {each} {listing(sizes)}."]
    said += [_factor(plan, factor) for factor in plan.conditions]
    if plan.without:
        said.append(f"Matrices with {listing(plan.without, 20)} were not compared or tested.")
    return said


def _factor(plan: Plan, factor: str) -> str:
    levels = [level for (level,) in grouped(plan.included, [factor]) if level]
    said = f"The factor “{factor}” had {len(levels)} levels ({listing(levels, len(levels))})"
    if not plan.unit:
        return f"{said}."
    heard = {
        len({matrix.factors.get(factor) for matrix in own} - {None})
        for (listener,), own in grouped(plan.included, [plan.unit]).items()
        if listener
    }
    everyone = people(plan.unit)
    if heard == {len(levels)}:
        return f"{said}, and varied within {everyone}."
    if heard <= {0, 1}:
        return f"{said}, and varied between {everyone}."
    return f"{said}, and some {everyone} lacked a level."


def _listeners(plan: Plan) -> str:
    return people(plan.unit, len(plan.study.factors[plan.unit]))


def _span(numbers: Iterable[float]) -> str:
    ordered = sorted(numbers)
    return "–".join(dict.fromkeys(f"{end:,.0f}" for end in (ordered[0], ordered[-1])))

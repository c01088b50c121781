"""Edits to the factors of a study. Pools and charts that name a factor or a level follow it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from misheard.core.errors import MisheardError
from misheard.core.figure import ChartSpec, Option
from misheard.core.formats.templates import Template
from misheard.core.pools import Pool, grouped
from misheard.core.study import Study
from misheard.core.text import clean_text

# A factor and one of its levels.
type Level = tuple[str, str]


def level_key(factor: str, level: str) -> str:
    """How a chart's `without` option names a level."""
    return f"{factor}={level}"


def level_title(factor: str, level: str) -> str:
    """A word stands alone, but a bare number or letter needs its factor's name."""
    return level if len(level) > 2 and level[0].isalpha() else f"{factor} {level}"


def with_levels(study: Study, levels: Mapping[str, Mapping[str, str]]) -> Study:
    """New levels, by matrix name and factor. An empty one takes the factor off that matrix."""
    changed = [
        replace(matrix, factors={**matrix.factors, **levels[matrix.name]})
        for matrix in study
        if matrix.name in levels
    ]
    new = study.update(*changed)
    successors: dict[Level, set[str]] = {}
    for matrix in changed:
        for factor, level in study[matrix.name].factors.items():
            successors.setdefault((factor, level), set()).add(matrix.factors.get(factor, ""))
    remaining = {(factor, level) for factor, found in new.factors.items() for level in found}
    respelled = {
        old: (old[0], min(heirs))
        for old, heirs in successors.items()
        if old not in remaining and len(heirs) == 1 and all(heirs)
    }
    return _following(new, respelled)


def checked_factor_name(name: str, taken: Iterable[str]) -> str:
    if not (cleaned := clean_text(name)):
        raise MisheardError("A factor needs a name, such as listener or SNR.")
    if cleaned in taken:
        raise MisheardError(f"There is already a factor called “{cleaned}”.")
    return cleaned


def rename_factor(study: Study, old: str, name: str) -> Study:
    new = checked_factor_name(name, set(study.factors) - {old})
    matrices = (
        replace(m, factors={new if f == old else f: level for f, level in m.factors.items()})
        for m in study
        if old in m.factors
    )
    moved = {(old, level): (new, level) for level in study.factors.get(old, ())}
    renamed = replace(study.update(*matrices), unit=new if study.unit == old else study.unit)
    return _following(renamed, moved, {old: new})


def remove_factor(study: Study, factor: str) -> Study:
    """Pools that were defined by it keep the members that they have now."""
    frozen = [
        Pool(pool.name, members)
        for pool in study.pools
        if factor in pool.where and (members := tuple(m.name for m in pool.sources(study)))
    ]
    return with_levels(study.update(*frozen), {matrix.name: {factor: ""} for matrix in study})


def levels_in_names(study: Study, template: str) -> dict[str, dict[str, str]]:
    """For `with_levels`: what a template such as `{listener}_{noise}` finds in each name."""
    pattern = Template(template)
    found = {matrix.name: levels for matrix in study if (levels := pattern.split(matrix.name))}
    if not found:
        raise MisheardError(f"No matrix has a name that fits “{template}”.")
    return found


def level_pools(study: Study, factors: list[str]) -> list[Pool]:
    """A pool for each combination of the factors' levels that occurs, and has no pool yet."""
    wheres = (dict(zip(factors, levels, strict=True)) for levels in grouped(study, factors))
    existing = [pool.where for pool in study.pools]
    return [
        Pool(", ".join(level_title(*level) for level in where.items()), where=where)
        for where in wheres
        if all(where.values()) and where not in existing
    ]


def _following(
    study: Study, levels: Mapping[Level, Level], factors: Mapping[str, str] | None = None
) -> Study:
    keys = {level_key(*old): level_key(*new) for old, new in levels.items()}

    def follow(option: str, value: Option) -> Option:
        if option == "without" and isinstance(value, tuple):
            return tuple(keys.get(key, key) for key in value)
        if option in ("across", "split", "unit") and isinstance(value, str) and factors:
            return factors.get(value, value)
        return value

    def chart(spec: ChartSpec) -> ChartSpec:
        return replace(spec, options={key: follow(key, v) for key, v in spec.options.items()})

    pools = (
        replace(pool, where=dict(levels.get(level, level) for level in pool.where.items()))
        for pool in study.pools
    )
    figures = (replace(figure, charts=tuple(map(chart, figure.charts))) for figure in study.figures)
    analysis = study.analysis and chart(study.analysis)
    return replace(study, pools=tuple(pools), figures=tuple(figures), analysis=analysis)

"""Round numbers for axes and colour bars."""

import math
from collections.abc import Sequence

from misheard.core.numbers import NumberStyle

# Keeps 0.30000000000000004 from counting as more than 0.3.
_SLACK = 1e-9
_MOST_DECIMALS = 12


def round_up(value: float, leads: Sequence[float] = (1, 2, 5)) -> float:
    """The least number at or above a positive value that is one of the leads times 10ⁿ."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in (*leads, 10) if lead * power >= value * (1 - _SLACK))


def round_span(low: float, high: float, steps: int = 8) -> tuple[float, float]:
    """The span, widened to the ticks beyond each end."""
    step = round_up((high - low) / steps)
    return math.floor(low / step + _SLACK) * step, math.ceil(high / step - _SLACK) * step


def linear_ticks(low: float, high: float, steps: float) -> list[float]:
    """Round values within the span, about `steps` of them, but never fewer than two."""
    step = round_up((high - low) / max(steps, 1))
    first, last = math.ceil(low / step - _SLACK), math.floor(high / step + _SLACK)
    if last <= first:
        return linear_ticks(low, high, max(steps, 1) + 1)
    return [index * step for index in range(first, last + 1)]


def log_ticks(low: float, high: float, steps: float) -> list[float]:
    """1, 2, 5, 10 and so on, or powers of ten alone when those would crowd."""
    leads = (1, 2, 5) if 3 * math.log10(high / low) <= steps else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (lead * 10.0**power for power in powers for lead in leads)
    ticks = [value for value in values if low * (1 - _SLACK) <= value <= high * (1 + _SLACK)]
    return ticks if len(ticks) > 2 or high > 50 * low else linear_ticks(low, high, min(steps, 6))


def shown_per_unit(style: NumberStyle) -> int:
    """What the reader sees for a value of 1."""
    return 100 if style == "percent" else 1


def tick_labels(ticks: Sequence[float], style: NumberStyle) -> list[str]:
    """All with the fewest decimals that show every one of them exactly."""
    values = [tick * shown_per_unit(style) for tick in ticks]
    exact = (
        decimals
        for decimals in range(_MOST_DECIMALS)
        if all(math.isclose(value, round(value, decimals)) for value in values)
    )
    decimals, unit = next(exact, _MOST_DECIMALS), "%" if style == "percent" else ""
    return [f"{value:z.{decimals}f}{unit}".replace("-", "−") for value in values]

"""How slow work reports where it is, and is stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar


class CancelledError(Exception):
    """Raised inside slow work whose result nobody wants any more."""


# Set by whoever runs the work. It is given the fraction done, and may raise CancelledError.
listener: ContextVar[Callable[[float | None], None] | None] = ContextVar("listener", default=None)
# The part of the whole that the innermost loop covers, so that nested loops make one steady bar.
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


def report(fraction: float | None = None) -> None:
    """Call this now and then in a slow loop, with the fraction done if that is known."""
    if (tell := listener.get()) is not None:
        start, width = _span.get()
        tell(None if fraction is None else start + width * fraction)


def tracked[T](items: Sequence[T]) -> Iterator[T]:
    """The items, reporting progress before each."""
    if listener.get() is None:
        yield from items
        return
    start, width = outer = _span.get()
    for index, item in enumerate(items):
        _span.set((start + width * index / len(items), width / len(items)))
        report(0.0)
        yield item
    _span.set(outer)

"""Lets the intake step in between the parts of a request's work: to end it, or to serve others."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

between_parts: ContextVar[Callable[[], None]] = ContextVar("between_parts", default=lambda: None)


def paced[Item](items: Iterable[Item]) -> Iterator[Item]:
    step_in = between_parts.get()
    for item in items:
        step_in()
        yield item


def drained[Item](items: list[Item]) -> Iterator[Item]:
    """Empties a request's list as it goes, which makes room for the reply."""
    items.reverse()
    return paced(items.pop() for _ in range(len(items)))

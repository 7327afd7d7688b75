"""Costly reads that are done once for a page or a document, and afresh at any other time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
_results: ContextVar[dict[object, Any] | None] = ContextVar("results", default=None)


@contextmanager
def memoising() -> Iterator[Callable[[], None]]:
    """Gives a function that forgets, for after a write. Nothing may change a memoised result."""
    results: dict[object, Any] = {}
    token = _results.set(results)
    try:
        yield results.clear
    finally:
        _results.reset(token)


def memoised(function: Callable[P, R]) -> Callable[P, R]:
    """Its arguments must be hashable, as saved rows are."""

    @wraps(function)
    def read(*args: P.args, **kwargs: P.kwargs) -> R:
        if (results := _results.get()) is None:
            return function(*args, **kwargs)
        key = (function, args, *kwargs.items())
        if key not in results:
            results[key] = function(*args, **kwargs)
        result: R = results[key]
        return result

    return read

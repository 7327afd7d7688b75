"""What a reader has to say about a file that it accepts, such as a sheet that it left unread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

_listener: ContextVar[Callable[[str], object]] = ContextVar("listener")


def note(sentence: str) -> None:
    """A command prints it on standard error, and a page shows it as a message."""
    if listener := _listener.get(None):
        listener(sentence)


@contextmanager
def notes_to(listener: Callable[[str], object]) -> Iterator[None]:
    """Inside the block, `listener` alone hears each different note, once."""
    token = _listener.set(cache(listener))
    try:
        yield
    finally:
        _listener.reset(token)

"""Matching the names that people type, and spotting misspellings of them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from elicitation.errors import InputError

_SUGGESTIONS = 20  # Each compares against every name, and a bad file can hold thousands.


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or how an accent is encoded."""
    folded = unicodedata.normalize("NFD", name).casefold()
    return " ".join(unicodedata.normalize("NFC", folded).split())


class Names:
    """The proper spellings of a set of names. `noun` says what they are: "variable", "state"."""

    def __init__(self, names: Iterable[str], noun: str = "variable") -> None:
        self._spellings = {name: name for name in names}
        self._by_key = {name_key(name): name for name in self._spellings}
        self._noun = noun
        self._hints: dict[str, str] = {}

    def __contains__(self, typed: str) -> bool:
        return self.get(typed) is not None

    def __getitem__(self, typed: str) -> str:
        if (name := self.get(typed)) is None:
            raise InputError(self.unknown(typed))
        return name

    def get(self, typed: str) -> str | None:
        return self._spellings.get(typed) or self._by_key.get(name_key(typed))

    def unknown(self, typed: str) -> str:
        """The message for a name that is not here."""
        if typed not in self._hints and len(self._hints) < _SUGGESTIONS:
            close = get_close_matches(name_key(typed), self._by_key, n=1)
            self._hints[typed] = f" Did you mean “{self._by_key[close[0]]}”?" if close else ""
        return f"There is no {self._noun} called “{typed}”.{self._hints.get(typed, '')}"


def is_misspelling(typed: str, name: str) -> bool:
    """They differ in punctuation, or by a letter or so. “Week 1” is not “Week 2”."""
    one, other = ("".join(_words(text)) for text in (typed, name))
    return (
        bool(one)
        and abs(len(one) - len(other)) <= 1
        and re.findall(r"\d+", one) == re.findall(r"\d+", other)
        and SequenceMatcher(None, one, other).ratio() > 0.82
    )


def is_near_miss(typed: str, name: str) -> bool:
    """A misspelling, alone or among other words, as “Normal state” is for “normal”."""
    words, size = _words(typed), len(_words(name))
    runs = (" ".join(words[start : start + size]) for start in range(len(words)))
    return any(is_misspelling(text, name) for text in (typed, *runs))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name_key(text))

"""Whether a heading or a file's name was probably meant to be one that we read."""

import re
from difflib import SequenceMatcher

from elicitation.maths.names import name_key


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

"""Phrases with stems, gaps, choices and ranges, all found in one pass over a sentence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import inf, prod
from typing import Generic, TypeVar

from elicitation.errors import InputError
from validation.maths.letters.words import WORD, ShortForms, Token, fold, spelt_out

GAP, GAP_WORDS, MAX_WORDS, MAX_FORMS = "...", 3, 12, 150
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_RANGE = re.compile(rf"\{{({_NUMBER.pattern})-({_NUMBER.pattern})?\}}")
_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_PART = re.compile(rf"{_RANGE.pattern}|(?:{WORD})\*?|\.\.\.|[,:]", re.IGNORECASE)

T = TypeVar("T")


def wordings_in(phrase: str) -> int:
    return prod(choice.count("|") + 1 for choice in _CHOICE.findall(phrase))


def forms_of(phrase: str) -> list[list[str]]:
    """The parts of each wording: "{weak|heavy} legs" has two."""
    pieces = [
        piece.split("|") if at % 2 else [piece] for at, piece in enumerate(_CHOICE.split(phrase))
    ]
    if wordings_in(phrase) > MAX_FORMS:
        raise InputError(f"A phrase's choices may make {MAX_FORMS} wordings at most.")
    return [_parts_of("".join(chosen)) for chosen in product(*pieces)]


def _parts_of(phrase: str) -> list[str]:
    parts = [fold(part[0]) for part in _PART.finditer(phrase.replace("…", GAP))]
    if re.search(r"[\\|\[\]{}^$]|(?<![^\W_])\*|\*\w", _RANGE.sub("", phrase)):
        raise InputError("A phrase is plain words. Use * to end a stem and ... for a gap.")
    if all(part in (GAP, ",", ":") for part in parts):
        raise InputError("The phrase has no words.")
    if GAP in (parts[0], parts[-1]) or (GAP, GAP) in pairwise(parts):
        raise InputError("A gap (...) must stand between two words.")
    if len(parts) > MAX_WORDS:
        raise InputError(f"A phrase may hold {MAX_WORDS} words at most.")
    return parts


@dataclass(eq=False, slots=True)
class _Node(Generic[T]):
    next: dict[str, "_Node[T]"] = field(default_factory=dict)
    values: list[T] = field(default_factory=list)


class Phrases(Generic[T]):
    """A trie. Each word advances each node at most once, so nothing backtracks."""

    def __init__(self, phrases: Iterable[tuple[str, T]], short_forms: ShortForms) -> None:
        self._root: _Node[T] = _Node()
        self._words: set[str] = set()
        for phrase, value in phrases:
            for form in forms_of(phrase):
                node = self._root
                for part in spelt_out(form, short_forms):
                    self._words.add(part)
                    node = node.next.get(part) or node.next.setdefault(part, _Node())
                if value not in node.values:
                    node.values.append(value)
        self._ranges = [
            (word, float(ends[1]), float(ends[2] or inf))
            for word in sorted(self._words)
            if (ends := _RANGE.fullmatch(word))
        ]
        self._lengths = sorted({len(word) - 1 for word in self._words if word.endswith("*")})
        self._keys: dict[str, list[str]] = {}

    def find(self, sentence: Sequence[Token]) -> list[tuple[tuple[int, ...], T]]:
        """The positions of each match's own words, and its value, in order of their ends."""
        found: list[tuple[tuple[int, ...], T]] = []
        live: dict[_Node[T], tuple[tuple[int, ...], int]] = {}  # With the words it may skip.
        for at, token in enumerate(sentence):
            word = token.word
            if (keys := self._keys.get(word)) is None:
                keys = self._keys[word] = self._keys_of(word)
            if not (keys or live):
                continue
            before, live = live, {}
            if before and word != ",":
                live = {node: (own, left - 1) for node, (own, left) in before.items() if left}
            before[self._root] = ((), 0)
            for node, (own, _) in before.items():
                for key in keys:
                    if child := node.next.get(key):
                        reached = (*own, at)
                        for value in child.values:
                            found.append((reached, value))
                        if child.next:
                            live[child] = (reached, 0)
                        if gap := child.next.get(GAP):
                            live[gap] = (reached, GAP_WORDS)
        return found

    def _keys_of(self, word: str) -> list[str]:
        """The stems, words and ranges of the phrases that `word` fits."""
        keys = [*(word[:n] + "*" for n in self._lengths if n <= len(word)), word]
        if _NUMBER.fullmatch(word):
            keys += [key for key, low, high in self._ranges if low <= float(word) <= high]
        return [key for key in keys if key in self._words]

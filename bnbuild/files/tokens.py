"""The tokens and nested blocks of the text formats: BIF, DSC, Hugin and Netica."""

import re
from dataclasses import dataclass, field

from elicitation.errors import InputError

PUNCTUATION = frozenset("{}()[];")
# Commas and bars only separate, and older files leave them out.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"[^"\n]*"|[{}()\[\];]|(?:(?!//|/\*)[^\s{}()\[\];,|])+)',
    re.DOTALL,
)
DEEPEST = 20


class Tokens:
    def __init__(self, text: str, pattern: re.Pattern[str] = _TOKEN) -> None:
        self._text, self._pattern = text, pattern
        self._matches = (match for match in pattern.finditer(text) if match["token"])
        self._next = next(self._matches, None)
        self._position = 0

    def __bool__(self) -> bool:
        return self._next is not None

    def error(self, cause: str) -> InputError:
        line = self._text.count("\n", 0, self._position) + 1
        return InputError(f"On line {line}: {cause}")

    def take(self) -> str:
        if self._next is None:
            raise self.error("The file ends too soon.")
        taken, self._next = self._next, next(self._matches, None)
        self._position = taken.start()
        return taken["token"]

    def accept(self, token: str) -> bool:
        """Move past the next token if it is this one."""
        return self._next is not None and self._next["token"].lower() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()).lower() != token:
            raise self.error(f"Expected “{token}”, and found “{found}”.")

    def word(self) -> str:
        if (found := self.take()) in PUNCTUATION:
            raise self.error(f"Expected a name or a number, and found “{found}”.")
        return found.strip('"')

    def words_until(self, end: str) -> tuple[str, ...]:
        words = []
        while not self.accept(end):
            words.append(self.word())
        return tuple(words)

    def text_until(self, end: str) -> str:
        """All that comes before the token `end`, as it was written but for comments."""
        start = self._next.start() if self._next else 0
        while self.take() != end:
            pass
        text = self._text[start : self._position]
        return self._pattern.sub(lambda match: match["token"] or " ", text).strip()


@dataclass
class Block:
    heading: list[str]
    fields: dict[str, list[str]] = field(default_factory=dict)  # Flat, and with quotes kept.
    blocks: list["Block"] = field(default_factory=list)


def read_blocks(tokens: Tokens) -> list[Block]:
    blocks = []
    while tokens:
        if not tokens.accept(";"):
            blocks.append(_block(tokens, _until(tokens, "{")[0], 0))
    return blocks


def _block(tokens: Tokens, heading: list[str], depth: int) -> Block:
    if depth > DEEPEST:
        raise tokens.error("The braces are nested too deeply.")
    block = Block(heading)
    while not tokens.accept("}"):
        if tokens.accept(";"):
            continue
        words, end = _until(tokens, "{", "=")
        if end == "{":
            block.blocks.append(_block(tokens, words, depth + 1))
        elif (key := " ".join(words).lower()) in block.fields:
            raise tokens.error(f"“{key}” is set twice.")
        else:
            block.fields[key] = _value(tokens)
    return block


def _until(tokens: Tokens, *ends: str) -> tuple[list[str], str]:
    words = []
    while (token := tokens.take()) not in ends:
        if token in ("{", "}", ";", "="):
            raise tokens.error(f"“{token}” is out of place.")
        if token not in ("(", ")"):
            words.append(token)
    if not words:
        raise tokens.error(f"Expected a name before “{token}”.")
    return words, token


def _value(tokens: Tokens) -> list[str]:
    words, depth = [], 0
    while (token := tokens.take()) != ";" or depth:
        depth += (token == "{") - (token == "}")
        if depth < 0 or (token == "=" and not depth):
            raise tokens.error(f"Expected “;” before “{token}”.")
        if token not in ("(", ")"):
            words.append(token)
    return words

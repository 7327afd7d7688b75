"""The words and punctuation of a BIF, DSC, Hugin or Netica file, read from left to right."""

import re

from elicitation.errors import InputError

PUNCTUATION = frozenset("{}()[];")
# Commas and bars only separate, and older files leave them out.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"[^"\n]*"|[{}()\[\];]|(?:(?!//|/\*)[^\s{}()\[\];,|])+)',
    re.DOTALL,
)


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

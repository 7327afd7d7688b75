"""Why the team wants a variable or a link in the model."""

from typing import NamedTuple

MOST_CHARACTERS = 2000


class Grounds(NamedTuple):
    """Free text. No answer or network depends on it."""

    rationale: str = ""
    references: str = ""

    @property
    def texts(self) -> list[str]:
        """Those that are filled in."""
        return [text for text in self if text]

    @property
    def problems(self) -> list[str]:
        return [
            f"“{name}” holds {MOST_CHARACTERS:,} characters at most."
            for name, text in zip(self._fields, self, strict=True)
            if len(text) > MOST_CHARACTERS
        ]


NO_GROUNDS = Grounds()

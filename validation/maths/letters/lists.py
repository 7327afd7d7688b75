"""What a line such as "Denies:" or "Go to hospital if" passes to the lines under it."""

import re
from dataclasses import dataclass

from validation.maths.letters.words import Token

_MARKER = re.compile(r"[ \t]*(?:[-*•–—·◦▪●○→>☒☐☑\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)](?=\s)|o(?=\s))")


@dataclass(frozen=True)
class Line:
    start: int
    bullet: str  # Its indent and mark, with any number as "1". Blank if it has none.
    after_blank: bool

    @classmethod
    def of(cls, text: str, previous_end: int, sentence: list[Token]) -> "Line | None":
        """None if the sentence does not start a line."""
        between = text[previous_end : sentence[0].start]
        if "\n" not in between and previous_end:
            return None
        start = previous_end + between.rfind("\n") + 1
        marker = _MARKER.match(text, start)
        bullet = re.sub(r"\w+", "1", marker[0]) if marker else ""
        return cls(start, bullet, bool(re.search(r"\n\s*\n", between)))


@dataclass
class LeadIn:
    reasons: list[str]
    line: Line
    is_open: bool  # It ends in a colon or a cue word, or is a heading, so a list must follow.
    first: Line | None = None

    def passes_to(self, line: Line, *, is_clause: bool) -> list[str]:
        """Empty once the list has ended. A line that may not belong to it is in doubt."""
        if line.start == self.line.start:
            return []
        self.first = first = self.first or line
        if line.bullet == self.line.bullet and (first.bullet != line.bullet or not self.is_open):
            return []
        if first.bullet:
            return self.reasons if line.bullet else []
        if not self.is_open or (line.after_blank and line != first):
            return []
        if line == first and not (is_clause and line.after_blank):
            return self.reasons
        return ["doubt"] if is_clause or self.reasons == ["negation"] else self.reasons

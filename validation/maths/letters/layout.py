"""What a letter's layout says: lines of tick boxes, and lists under a line such as "Denies:"."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from validation.maths.letters.words import TICKED, UNTICKED, Token

_MARKER = re.compile(r"[ \t]*(?:[-*•–—·◦▪●○→>☒☐☑\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)](?=\s)|o(?=\s))")


def statements(sentence: list[Token], answers: Container[str]) -> Iterator[list[Token]]:
    """Each ticked option, after its question: "Fever: ☐ Yes ☒ No" gives "Fever: No"."""
    places = [at for at, token in enumerate(sentence) if token.word in (TICKED, UNTICKED)]
    if not places:
        yield sentence
        return
    question = sentence[: places[0]]
    labels = [sentence[a + 1 : b] for a, b in zip(places, [*places[1:], None], strict=True)]
    if question and question[-1].word != ":":
        if not labels[-1]:  # Each box follows its label: "Fever: Yes ☐ No ☒".
            cut = max((at + 1 for at, t in enumerate(question) if t.word == ":"), default=0)
            if len(question) > 1 and question[-1].word in answers:
                cut = len(question) - 1
            question, labels = question[:cut], [question[cut:], *labels[:-1]]
        elif not (labels[0] and labels[0][0].word in answers and _is_one_word(labels[0])):
            yield question
            question = []
    for place, label in zip(places, labels, strict=True):
        next_question = None
        if label and label[-1].word == ":" and label is not labels[-1]:
            cut = int(label[0].word in answers)
            label, next_question = label[:cut], label[cut:]
        if sentence[place].word == TICKED:
            asked = [token for token in question if token is not question[-1] or token.word != ":"]
            colon = [sentence[place]._replace(word=":")] if asked and label else []
            if said := [*asked, *colon, *label]:
                yield [token._replace(ticked=True) for token in said]
        question = next_question or question


def _is_one_word(label: list[Token]) -> bool:
    return sum(token.word.isalnum() for token in label) == 1


@dataclass(frozen=True)
class LineStart:
    start: int
    bullet: str  # Its indent and mark, with any number as "1". Blank if it has none.
    after_blank: bool

    @classmethod
    def of(cls, text: str, previous_end: int, sentence: list[Token]) -> "LineStart | None":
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
    line: LineStart
    is_open: bool  # It ends in a colon or a cue word, or is a heading, so a list must follow.
    first: LineStart | None = None

    def passes_to(self, line: LineStart, *, is_clause: bool) -> list[str]:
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

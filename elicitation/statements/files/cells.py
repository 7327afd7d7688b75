"""What one answer in a survey says by itself: "7", "7 – Very important", "Agree", "-99"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from elicitation.maths.names import name_key
from elicitation.statements.maths import HIGHEST_SCORE

Meaning = int | str  # A score, or one of these two.
UNSURE, BLANK = "don't know", "blank"

_AGREEMENT = (
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "strongly disagree, somewhat disagree, neutral, somewhat agree, strongly agree",
    "strongly disagree, disagree, agree, strongly agree",
    "strongly disagree, somewhat disagree, somewhat agree, strongly agree",
    "strongly disagree, disagree, somewhat disagree, somewhat agree, agree, strongly agree",
    "strongly disagree, disagree, somewhat disagree, neutral, somewhat agree, agree, "
    "strongly agree",
    "disagree, neutral, agree",
)
_IMPORTANCE = (
    "not important, somewhat important, moderately important, very important, extremely important",
    "not important, somewhat important, moderately important, important, very important",
    "not important, not so important, somewhat important, very important, extremely important",
    "very unimportant, unimportant, neutral, important, very important",
)
# The usual scales of words, each from its low end. The commonest come first.
WORD_SCALES = [tuple(steps.split(", ")) for steps in (*_AGREEMENT, *_IMPORTANCE)]
_SYNONYMS = (
    (r"^(neither .* n?or .*|undecided)$", "neutral"),
    (r"^(completely|totally|fully) ", "strongly "),
    (r"^(slightly|partly|partially|tend to) ", "somewhat "),
    (r"^(\w+) (strongly|somewhat)$", r"\2 \1"),
    (r"^not (at all important|important at all)$", "not important"),
)

_NUMBER = r"(?P<number>-?\d{1,9})"
_LABEL = r"(?P<label>[^\W\d].*?)"
_MARKED = (
    re.compile(rf"{_NUMBER}(?:[.,]0+)?(?:\s*[-–—:=.,)(]\s*{_LABEL})?"),
    re.compile(rf"\({_NUMBER}\)\s*{_LABEL}"),
    re.compile(rf"{_LABEL}\s*\({_NUMBER}\)"),
)
# With no mark between them, a number and words are a rating only if the words are a scale's.
_UNMARKED = (re.compile(rf"{_NUMBER}\s*{_LABEL}"), re.compile(rf"{_LABEL}[\s–:=-]*?{_NUMBER}"))
SCALE_WORD = re.compile(
    r"agree|importan|appropriate|essential|critical|relevant|feasible|useful|likely|neutral"
    r"|uncertain|necessary|priority"
)
DECIMAL = re.compile(r"\d(?:[.,]\d{1,2}|(?:\.\d+)?[eE][+-]?0+)")
_ANSWER_CODE = re.compile(r"AO?(\d{1,3})")  # LimeSurvey's
_UNSURE = re.compile(
    r"x(\s+[-–—:=].*)?|unsure|not sure|dk|unk|asku|.*\((unk|asku)\)|abstain"
    r"|(i |i am |i'm |this is )?(do(n'?t| not) know|no opinion|prefer not to|not qualified"
    r"|(unable|not able|can ?not|can't) (to )?(rate|score|say|judge|answer|comment|assess)"
    r"|(outside|out of|beyond|not|not in|not within|insufficient) (of )?(my )?"
    r"((area|field) of )?(expertise|knowledge)|weet (ik )?niet|geen mening|no (lo )?sé).*"
)
# The short ones are REDCap's codes for missing data.
_BLANK = re.compile(
    r"|-|\.|n/?a|#n/a|nan|null|not applicable|no answer|not answered|missing|n\.?v\.?t\.?"
    r"|ni|nask|navu|msk|.*\((ni|nask|navu|msk|n/?a)\)|n/a\W+not applicable"
)
_UNANSWERED = (-99, -999)  # Qualtrics writes -99 for a question that was seen and skipped.
_CUSTOMARY_CODES = (-88, -77, -66, -9, -8, -1, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999)


@dataclass(frozen=True)
class Cell:
    number: int | None = None
    label: str = ""
    no_score: str = ""  # UNSURE or BLANK, where it says so.
    is_code: bool = False  # Such as A3, whose number need not be its place on the scale.

    @property
    def step(self) -> str:
        """Its label, as `WORD_SCALES` would spell it."""
        words = name_key(self.label).rstrip(".")
        for pattern, usual in _SYNONYMS:
            words = re.sub(pattern, usual, words)
        return words

    @property
    def may_be_missing_code(self) -> bool:
        return self.number in _CUSTOMARY_CODES

    @property
    def is_score(self) -> bool:
        """Whether it could be a point on some scale."""
        if self.no_score:
            return False
        if self.number is not None:
            return 0 <= self.number <= HIGHEST_SCORE
        return len(self.label) < 40 and any(self.step in steps for steps in WORD_SCALES)


@lru_cache(maxsize=5000)
def cell_in(text: str) -> Cell:
    text = " ".join(text.replace("−", "-").split())
    if len(text) > 200:
        return Cell(label=text)
    if DECIMAL.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        text = str(int(value))
    if code := _ANSWER_CODE.fullmatch(text):
        return Cell(int(code[1]), is_code=True)
    for pattern in (*_MARKED, *_UNMARKED):
        if not (found := pattern.fullmatch(text)):
            continue
        number, label = int(found["number"]), found["label"] or ""
        if label.count(")") > label.count("("):
            label = label.removesuffix(")")
        no_score = BLANK if number in _UNANSWERED else label and _no_score(label)
        if pattern in _MARKED or no_score or SCALE_WORD.search(label.lower()):
            return Cell(number, label, no_score)
    return Cell(None, text, _no_score(text))


def _no_score(label: str) -> str:
    words = name_key(label).replace("’", "'")
    return BLANK if _BLANK.fullmatch(words) else UNSURE if _UNSURE.fullmatch(words) else ""

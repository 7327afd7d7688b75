"""Text as sentences of words and marks, each with its place."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

TICKED, UNTICKED = "☒", "☐"
_LETTERS = r"[^\W_]+(?:[\u0300-\u036f\u00ad]+[^\W_]*|['’]t\b)*"
# A number such as 38.5 or 4+/5, "-ve", "h/o", a word, or a sign that stands for one.
WORD = (
    r"\d+(?:\.\d+|(?:[-+]?/\d+)+)?|[-+−–]ve\b|(?:[hcw]/o|b/l)\b|"
    rf"{_LETTERS}|[↑↓→&]|\+\++|->"
)
_DEGREE = r"(?<!\w)°(?=[^\W\d]{2})"  # Shorthand for "no", as in "°fever".
_TOKEN = re.compile(rf"\[[ x]\]|{WORD}|{_DEGREE}|(?<= )\+(?= )|[,:;.!?\n☒☑☐]", re.IGNORECASE)
_SIGNS = {
    "[x]": TICKED,
    "☑": TICKED,
    "[ ]": UNTICKED,
    "−ve": "-ve",
    "–ve": "-ve",
    "->": "→",
    "°": "-ve",
    "+": "&",
}
_BRACKETS = re.compile(r"\([^()]*\)")
# Not a hyphen, nor a range such as "2 - 3".
_DASH = re.compile(
    r"(?:--|—|[-–][ \t]| [-–](?=[^\W\d]))(?!(?<=\d . )\d)[^\w,:;.!?\n]{0,4}?(?=\w|[-+]ve\b)"
)
_ACCENTS = re.compile(r"[\u0300-\u036f\u00ad'’]")
_LEADS_ON = re.compile(r"\b(?:incl?|esp|approx|eg|ie|vs)\Z")  # These never end a sentence.
_ENDS = frozenset(";.!?\n")
WRAPPED_FROM = 40  # A shorter line was ended by its writer, not by the margin.
QUESTION_WORDS = 4  # A question this short, such as "Fever?", doubts what it names.

ShortForms = Mapping[str, tuple[str, ...]]


class Token(NamedTuple):
    word: str
    start: int
    end: int
    bracket: int | None  # Where the round brackets around it open.
    after_dash: bool
    ticked: bool = False


def fold(word: str) -> str:
    """Text without case, accents or ligatures, for comparing."""
    if word.isascii():
        word = word.lower().replace("'", "")
    else:
        word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return "++" if word.startswith("++") else _SIGNS.get(word, word)


def spelt_out(words: Iterable[str], short_forms: ShortForms) -> tuple[str, ...]:
    return tuple(long for word in words for long in short_forms.get(word, (word,)))


def tokens_of(text: str, short_forms: ShortForms) -> list[Token]:
    opens = {at: pair.start() for pair in _BRACKETS.finditer(text) for at in range(*pair.span())}
    dashed = {dash.end() for dash in _DASH.finditer(text)}
    tokens = []
    for match in _TOKEN.finditer(text):
        word, (start, end) = fold(match[0]), match.span()
        after_dash = start in dashed
        for long in short_forms.get(word, (word,)):
            tokens.append(Token(long, start, end, opens.get(start), after_dash))
            after_dash = False
    return tokens


def sentences(
    text: str, tokens: list[Token], leading: Container[str], answers: Container[str]
) -> Iterator[list[Token]]:
    """A line runs on after a `leading` word, and a question runs on into one of `answers`."""
    sentence: list[Token] = []
    line_start = 0
    for index, token in enumerate(tokens):
        if token.word not in _ENDS:
            sentence.append(token)
            continue
        after = tokens[index + 1 : index + 5]
        answered = _is_answer(after, answers)
        if token.word == "\n":
            wrapped, line_start = token.start - line_start >= WRAPPED_FROM, token.end
            if sentence and after:
                last, gap = sentence[-1].word, text[token.end : after[0].start]
                lower = not gap.strip() and text[after[0].start].islower()
                is_field = len(sentence) > 1 and sentence[-2].word == ":" and last in answers
                if (lower and not is_field and (wrapped or last in leading)) or (
                    answered and (last == ":" or after[0].word in (TICKED, UNTICKED))
                ):
                    continue
        elif token.word == "?":
            if sentence and answered:
                sentence.append(token._replace(word=":"))
                continue
            if not text[token.start - 1 : token.start].isalnum():  # "?fracture".
                sentence.append(token)
                continue
            if len(sentence) <= QUESTION_WORDS:
                sentence.append(token)
        elif token.word == "." and _is_inner_stop(text, token.start):
            continue
        if sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _is_answer(tokens: list[Token], answers: Container[str]) -> bool:
    """One word of `answers`, with any tick box before it."""
    words = [token.word for token in tokens]
    for filler in (("\n",), (TICKED, UNTICKED)):
        if words and words[0] in filler:
            del words[0]
    return bool(words) and words[0] in answers and not any(map(str.isalnum, words[1:2]))


def _is_inner_stop(text: str, at: int) -> bool:
    """As in "e.g. fever" and "incl. fever"."""
    if _LEADS_ON.search(text, max(at - 6, 0), at):
        return True
    around = text[max(at - 3, 0) : at], text[at + 1 : at + 3]
    return bool(re.search(r"\.[a-z]$", around[0]) or re.match(r"\d|[a-z]\.", around[1]))

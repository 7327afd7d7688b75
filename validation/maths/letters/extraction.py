"""A letter's mentions of a lexicon's labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from elicitation.errors import InputError
from validation.maths.letters.lexicon import Lexicon
from validation.maths.letters.scope import Match, Scope, Span, outermost
from validation.maths.letters.words import Token, sentences

MAX_CHARACTERS = 100_000
QUOTED_AROUND = 200
HEADING_WORDS = 3
PRESENT, DENIED, IGNORED, ABSENT = "present", "denied", "ignored", "absent"
UNCLEAR = "unclear"  # It can be read either way, so it is unobserved until a person settles it.
FOUND = (PRESENT, DENIED, ABSENT, UNCLEAR)  # Of a label in a letter. Batches store a place in this.
PRECEDENCE = (PRESENT, UNCLEAR, DENIED)  # Among the mentions of one label in a letter.


@dataclass(frozen=True, repr=False)  # A repr would carry the sentence into logs.
class Mention:
    label: str
    found: str  # Present, denied, unclear or ignored.
    why: str  # Blank if present, or else negation, relative, warning or section.
    start: int
    end: int
    sentence: str


def extract(lexicon: Lexicon, text: str) -> list[Mention]:
    """In order of their place in `text`. Mentions of different labels may overlap."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A letter may hold {MAX_CHARACTERS:,} characters at most.")
    mentions, section, previous_end = [], "", 0
    lead_in: list[str] = []
    just_led = False
    for sentence in sentences(text, lexicon.leading_words, lexicon.answer_words):
        between, previous_end = text[previous_end : sentence[0].start], sentence[-1].end
        matches = lexicon.phrases.find(sentence)
        heading = _heading(lexicon, sentence, matches, "\n" in between)
        if heading is not None:
            section = heading
        if heading is not None or not (just_led or _is_bullet(between)):
            lead_in = []
        just_led = sentence[-1].word == ":"
        if not (matches or just_led):
            continue
        scope = Scope(sentence, lexicon.cues.find(sentence), matches, lead_in)
        for label, (first, last), why in _judged(matches, scope, section):
            start, end = sentence[first].start, sentence[last].end
            left = max(sentence[0].start, start - QUOTED_AROUND)
            quoted = " ".join(text[left : min(previous_end, end + QUOTED_AROUND)].split())
            found = {"": PRESENT, "negation": DENIED}.get(why, IGNORED)
            mentions.append(Mention(label, found, why, start, end, quoted))
        if just_led:
            lead_in = scope.left_open()
    return sorted(mentions, key=lambda mention: (mention.start, -mention.end))


def findings_of(mentions: Iterable[Mention]) -> dict[str, str]:
    """Present, unclear or denied, by label. A label not mentioned is left out."""
    findings: dict[str, str] = {}
    for mention in mentions:
        if mention.found != IGNORED:
            earlier = findings.get(mention.label, DENIED)
            findings[mention.label] = min(earlier, mention.found, key=PRECEDENCE.index)
    return findings


def _is_bullet(between: str) -> bool:
    return between.rstrip().endswith(("-", "*", "•", "–"))


def _heading(
    lexicon: Lexicon, sentence: list[Token], matches: list[Match], new_line: bool
) -> str | None:
    """The section that the sentence starts: blank for an unknown heading, None for no heading."""
    words = [token.word for token in sentence]
    length = words.index(":") if ":" in words else len(words)
    for own, section in lexicon.headings.find(sentence[:length]):
        if (own[0], own[-1]) == (0, length - 1):
            return section
    is_field = any(own[0] < length for own, _ in matches)
    return "" if new_line and ":" in words[: HEADING_WORDS + 1] and not is_field else None


def _judged(matches: list[Match], scope: Scope, section: str) -> Iterator[tuple[str, Span, str]]:
    by_label: dict[tuple[str, bool], dict[Span, Match]] = defaultdict(dict)
    for own, meaning in matches:
        if not scope.crosses_end(own):
            in_section = meaning.section in ("", section)
            by_label[meaning.label, in_section][own[0], own[-1]] = own, meaning
    for (label, in_section), spans in by_label.items():
        for span in outermost(spans):
            if in_section:
                own, meaning = spans[span]
                yield label, span, next(iter(scope.reasons(own, denies=meaning.denies)), "")
            elif (label, True) not in by_label:
                yield label, span, "section"

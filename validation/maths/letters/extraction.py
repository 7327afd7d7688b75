"""A letter's mentions of a lexicon's labels, and their agreement with a person's labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from elicitation.errors import InputError
from validation.maths.letters.layout import LeadIn, LineStart, statements
from validation.maths.letters.lexicon import Lexicon, Meaning, state_of
from validation.maths.letters.scope import Match, Scope, Span, outermost
from validation.maths.letters.words import Token, sentences, tokens_of

MAX_CHARACTERS = 100_000
QUOTED_AROUND = 200
HEADING_WORDS = 3
PLAN = "plan"  # A finding named in this section may be one to treat, prevent or watch for.
_LINE_END = re.compile(r"[^\w.\n]*\n")  # With no full stop, so a list may follow.
PRESENT, DENIED, IGNORED, ABSENT = "present", "denied", "ignored", "absent"
UNCLEAR = "unclear"  # It can be read either way, so it is unobserved until a person settles it.
FOUND = (PRESENT, DENIED, ABSENT, UNCLEAR)  # Of a label in a letter. Batches store a place in this.
PRECEDENCE = (PRESENT, UNCLEAR, DENIED)  # Among the mentions of one label in a letter.


@dataclass(frozen=True, repr=False)  # A repr would carry the sentence into logs.
class Mention:
    label: str
    found: str  # Present, denied, unclear or ignored.
    why: str  # Blank, negation, doubt, relative, warning, past, section or other.
    start: int
    end: int
    sentence: str


def extract(lexicon: Lexicon, text: str) -> list[Mention]:
    """In order of their place in `text`. Mentions of different labels may overlap."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A letter may hold {MAX_CHARACTERS:,} characters at most.")
    mentions, section, previous_end = [], "", 0
    line = LineStart(0, "", False)
    lead_in: LeadIn | None = None
    for sentence in _statements(lexicon, text):
        new_line = LineStart.of(text, previous_end, sentence)
        line, previous_end = new_line or line, sentence[-1].end
        matches = lexicon.phrases.find(sentence)
        heading = _heading(lexicon, sentence, matches, new_line is not None)
        if heading is not None:
            section = heading
            lead_in = lead_in if line.bullet and not heading else None
        ends_line = _LINE_END.match(text, previous_end) is not None
        if not (matches or ends_line or lead_in):
            continue
        cues = lexicon.cues.find(sentence)
        inherited = []
        if lead_in:
            is_clause = any(kind == "verb" for _, kind in cues)
            inherited = lead_in.passes_to(line, is_clause=is_clause)
            lead_in = lead_in if inherited else None
        scope = Scope(sentence, cues, matches, inherited)
        for label, (first, last), why in _judged(matches, scope, section):
            start, end = sentence[first].start, sentence[last].end
            left = max(sentence[0].start, start - QUOTED_AROUND)
            quoted = " ".join(text[left : min(previous_end, end + QUOTED_AROUND)].split())
            found = {"": PRESENT, "negation": DENIED, "doubt": UNCLEAR}.get(why, IGNORED)
            mentions.append(Mention(label, found, why, start, end, quoted))
        if ends_line and not lead_in:
            is_open = scope.is_open or (bool(heading) and ":" not in (t.word for t in sentence))
            reasons = [why for why in scope.left_open() if is_open or why == "warning"]
            if reasons == ["warning"]:  # The list's first line may have run on from it.
                is_open = is_open or "\n" in text[sentence[0].start : previous_end]
            lead_in = LeadIn(reasons, line, is_open) if reasons else None
    return sorted(mentions, key=lambda mention: (mention.start, -mention.end))


def findings_of(mentions: Iterable[Mention]) -> dict[str, str]:
    """Present, unclear or denied, by label. A label not mentioned is left out."""
    findings: dict[str, str] = {}
    for mention in mentions:
        if mention.found != IGNORED:
            earlier = findings.get(mention.label, DENIED)
            findings[mention.label] = min(earlier, mention.found, key=PRECEDENCE.index)
    return findings


def _statements(lexicon: Lexicon, text: str) -> Iterator[list[Token]]:
    tokens = tokens_of(text, lexicon.short_forms)
    for sentence in sentences(text, tokens, lexicon.leading_words, lexicon.answer_words):
        yield from statements(sentence, lexicon.answer_words)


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
            spans, span = by_label[meaning.label, in_section], (own[0], own[-1])
            if span not in spans or len(own) > len(spans[span][0]):  # The more exact phrase.
                spans[span] = own, meaning
    for (label, in_section), spans in by_label.items():
        for span in outermost(spans):
            if in_section:
                own, meaning = spans[span]
                if (why := _why(scope.reasons(own, meaning), meaning)) is not None:
                    is_planned = section == PLAN and not meaning.section and state_of(label)
                    yield label, span, why or ("doubt" if is_planned else "")
            elif (label, True) not in by_label:
                yield label, span, "section"


def _why(reasons: list[str], meaning: Meaning) -> str | None:
    """Blank if the mention counts as present, and None if it is no mention."""
    if "family" in meaning.traits:
        if "relative" not in reasons:
            return None
        reasons.remove("relative")
    why = next(iter(reasons), "")
    if meaning.mark == "if denied":
        return "" if why == "negation" else None
    if meaning.mark == "ignored":
        return "other"
    if meaning.mark == "unclear":  # Its denial is too vague to deny the label.
        return {"": "doubt", "negation": None}.get(why, why)
    return why


@dataclass(frozen=True)
class Agreement:
    label: str
    true_positives: int
    false_positives: int
    false_negatives: int
    precision: float | None  # None where the label was never found.
    recall: float | None  # None where no letter has it.


def agreement(
    labels: tuple[str, ...],
    found: Mapping[str, Mapping[str, str]],
    labelled: Mapping[str, set[str]],
) -> list[Agreement]:
    """`labelled` holds the labels truly present, for the patients that count."""
    rows = []
    for label in labels:
        said = {patient for patient in labelled if found[patient].get(label) == PRESENT}
        true = {patient for patient, present in labelled.items() if label in present}
        right = len(said & true)
        shares = [right / len(group) if group else None for group in (said, true)]
        rows.append(
            Agreement(label, right, len(said - true), len(true - said), shares[0], shares[1])
        )
    return rows

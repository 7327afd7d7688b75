"""Which words of a sentence its cue words govern."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from validation.maths.letters.denial import Denials
from validation.maths.letters.lexicon import Meaning
from validation.maths.letters.words import Token

Span = tuple[int, int]  # The first word and the last.
Match = tuple[tuple[int, ...], Meaning]  # The places of a phrase's own words, and what it means.

REASONS = ("relative", "warning", "doubt", "negation", "past")  # The first that applies decides.
FORWARD = {
    "negation before": "negation",
    "relative": "relative",
    "warning": "warning",
    "doubt": "doubt",
    "topic": "doubt",
}
BACKWARD = {
    "negation after": "negation",
    "relative after": "relative",
    "warning after": "warning",
    "doubt after": "doubt",
}
# These describe words. They govern nothing, and switch off no cue word inside them.
GRAMMAR = {
    *("verb", "affirmation", "filler", "linking words", "unlinking word", "fresh word"),
    *("verb negation", "answer", "sign"),
}
REACH_FORWARD, REACH_BACK, REACH_LIST, REACH_WARNING = 30, 10, 30, 60
REACH_PAST = 4
UNKNOWN_ITEM = 2  # Words, in an item of a list that the lexicon lacks.


def outermost(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[1] > kept[-1][1]:
            kept.append(span)
    return kept


class Scope:
    def __init__(
        self,
        sentence: Sequence[Token],
        cues: Iterable[tuple[tuple[int, ...], str]],
        matches: Sequence[Match],
        inherited: Iterable[str],
    ) -> None:
        self._words = [token.word for token in sentence]
        self._brackets = [token.bracket for token in sentence]
        self._dashes = {at for at, token in enumerate(sentence) if token.after_dash}
        self._breaks = self._dashes | {at + 1 for at, word in enumerate(self._words) if word == ":"}
        kinds: dict[Span, set[str]] = defaultdict(set)
        starts: dict[str, set[int]] = defaultdict(set)
        self._covered: dict[str, set[int]] = defaultdict(set)
        for own, kind in cues:
            starts[kind].add(own[0])
            self._covered[kind].update(own)
            if kind not in GRAMMAR:
                kinds[own[0], own[-1]].add(kind)
        for at, word in enumerate(self._words):
            if word == "?":
                kinds[at, at].add("doubt" if at + 1 < len(sentence) else "doubt after")
        self._cues = {span: kinds[span] for span in outermost(kinds)}
        self._ends, self._joints = starts["scope end"], starts["list word"]
        self._fresh, self._telling = starts["negation end"], starts["reporting word"]
        self._ands = starts["joining word"] | self._joints
        self._negations = {a for (a, _), its in self._cues.items() if "negation before" in its}
        self._phrase_end = {at: own[-1] for own, _ in matches for at in own}
        self._mentioned = {at for own, _ in matches for at in range(own[0], own[-1] + 1)}
        self._denying = {at for own, meaning in matches if meaning.denies for at in own}
        self._verbs = starts["verb"]
        self._afresh = self._fresh | self._clause_starts(starts["affirmation"])
        self._has_informant = False
        self._governed: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self._reaches: dict[int, list[int]] = {}
        self._is_ticked = sentence[0].ticked
        for reason in inherited:
            self._govern(self._ahead(-1, reason), reason, -1)
        for span, its_kinds in self._cues.items():
            self._apply(span, its_kinds)

    def reasons(self, own: tuple[int, ...], meaning: Meaning) -> list[str]:
        """What governs a match, apart from cue words that are its own."""
        cues = {
            (why, cue) for at in own for why, cue in self._governed.get(at, ()) if cue not in own
        }
        found = {why for why, _ in cues}
        negations = [cue for why, cue in cues if why == "negation"]
        if meaning.denies:  # "Not afebrile" is a fever, and "no trauma, afebrile" is not.
            undone = any(self._is_beside(cue, own) for cue in negations)
            found = found - {"negation"} if undone else found | {"negation"}
        elif negations:
            denials = Denials(
                self._words, self._covered, self._mentioned, self._breaks, self._brackets
            )
            if not any(denials.is_sure(cue, own, self._reaches[cue]) for cue in negations):
                found.add("doubt")
        elif self._words[own[-1] + 1 :] == [":"]:  # A field left blank, or a heading.
            found.add("doubt")
        if self._is_ticked:  # A tick is a finding, even under "Refer urgently if".
            found.discard("warning")
        if "recent" not in meaning.traits:
            found.discard("past")
        elif "perhaps past" in found and not found & {"past", "negation"}:
            found.add("doubt")
        return [reason for reason in REASONS if reason in found]

    @property
    def is_open(self) -> bool:
        """It ends in a colon, or in a warning that names nothing yet: "Return if any of"."""
        words = reversed(range(len(self._words)))
        last = next((at for at in words if at not in self._covered["filler"]), -1)
        return self._words[-1] == ":" or last in self._covered["warning"]

    def crosses_end(self, own: tuple[int, ...]) -> bool:
        return any(at in self._ends and at not in own for at in range(own[0], own[-1]))

    def left_open(self) -> list[str]:
        """What a lead-in such as "Denies:" passes to the list under it."""
        last = len(self._words) - 1
        found = {why for why, _ in self._governed.get(last, ())}
        for (_, end), kinds in self._cues.items():
            if end == last:
                found |= {FORWARD[kind] for kind in kinds & FORWARD.keys()}
        if self._words[-1] == ":" and "negation" in found and self._mentioned:
            found.remove("negation")  # "No fever today, examination:".
        return [reason for reason in REASONS if reason in found]

    def _clause_starts(self, affirmations: set[int]) -> set[int]:
        """The comma in "No fever, night pain is severe", but not in "…, chills or pain is"."""
        starts, start = set(), None
        for at, word in enumerate(self._words):
            if at in self._joints:
                start = None
            elif word == "," or (at in self._ands and at not in self._mentioned):
                start = at
            elif start is not None and at in affirmations and at not in self._dashes:
                follows_mention = at - 1 in self._phrase_end or (
                    at in self._phrase_end and at - 1 == start
                )
                if follows_mention and self._brackets[at] == self._brackets[start]:
                    starts.add(start)
        return starts

    def _apply(self, span: Span, kinds: set[str]) -> None:
        first, last = span
        forward, backward = kinds & FORWARD.keys(), kinds & BACKWARD.keys()
        if last + 1 in self._telling:  # "Her daughter reports night pain".
            self._has_informant |= "relative" in forward
            forward -= {"relative"}
        if self._has_informant and "self" in kinds:  # "Her mother says she herself had cancer".
            self._govern(self._ahead(last, "relative"), "relative", first)
        if self._has_informant and "self after" in kinds:
            self._govern([first - 1], "relative", last)
        if "past" in kinds:  # "Fever last year" and "previous fever".
            self._govern([first - 1], "past", last)
            self._govern(self._behind(first, "past")[1:REACH_PAST], "perhaps past", last)
        if "past before" in kinds:
            self._govern([last + 1], "past", last)
        if forward and backward:  # "Fever: no" looks back, and "Pain: no fever" looks ahead.
            closes = self._words[last + 1 : last + 2] in ([], [","]) or last + 1 in self._ends
            closes = closes or self._leaves_brackets(last, last + 1)
            closes = closes or (first > 0 and first in self._breaks and last + 1 in self._dashes)
            if first in self._covered["sign"] and first - 1 in self._phrase_end:
                closes = closes or not self._governed.get(first - 1)  # "Fever -ve night pain +ve".
            if first in self._breaks and self._words[first - 1 : first] == [":"]:
                answers = first - 2 in self._phrase_end and last + 1 not in self._phrase_end
                if answers and not closes:  # "Fever: no longer".
                    self._govern([first - 2], "doubt", last)
            forward, backward = (set(), backward) if closes else (forward, set())
        for kind in forward:
            reach = self._ahead(last, FORWARD[kind])
            inside = FORWARD[kind] == "negation" and last in self._phrase_end
            inside = inside and last not in self._denying
            if inside and self._joints.isdisjoint(reach):  # "No bladder control, and fever".
                reach = [at for at in reach if at <= self._phrase_end[last]]
            self._govern(reach, FORWARD[kind], last)
        for kind in backward:
            if last not in self._phrase_end:
                reach = self._behind(first, BACKWARD[kind]) + self._list_answered(first)
                self._govern(reach, BACKWARD[kind], last)

    def _ahead(self, cue: int, reason: str) -> list[int]:
        reach = []
        limit = REACH_WARNING if reason == "warning" else REACH_FORWARD
        for at in range(cue + 1, min(cue + 1 + limit, len(self._words))):
            if at in self._ends and not (reason == "warning" and self._continues_warning(cue, at)):
                break
            if reason == "negation" and (at in self._afresh or at in self._negations):
                break
            ends_item = self._words[at] == "," and cue not in self._covered["topic"]
            if reason == "doubt" and cue >= 0 and (ends_item or at in self._negations):
                break
            if cue >= 0 and self._leaves_brackets(cue, at):
                break
            reach.append(at)
        return self._up_to_break(reach, reason)

    def _continues_warning(self, cue: int, at: int) -> bool:
        """As in "Return if pain worsens and she develops a fever"."""
        return at in self._ands and cue in self._covered["warning"]

    def _up_to_break(self, reach: list[int], reason: str) -> list[int]:
        """A dash or a colon starts afresh, unless it leads to what the cue word is about."""
        listing = [at for at in reach if at in self._joints and at - 1 in self._mentioned]
        spent = introduced = False
        for count, at in enumerate(reach):
            if at in self._breaks:
                # "Not well - night pain", unlike "Mother died - cancer" and "Denies - fever".
                ends = reason == "negation" and at in self._dashes and count > 0 and not introduced
                if (spent or ends) and at > max(listing, default=-1):
                    return reach[:count]
                introduced = True
            spent = spent or at in self._mentioned
        return reach

    def _behind(self, cue: int, reason: str) -> list[int]:
        reach: list[int] = []
        limit = REACH_BACK if reason == "negation" else REACH_LIST
        for at in range(cue - 1, max(cue - 1 - limit, -1), -1):
            word = self._words[at]
            if (
                reach
                and self._leaves_brackets(cue, at)
                and self._brackets[cue] == self._brackets[cue - 1]
            ):
                break
            in_aside = self._brackets[at] not in (None, self._brackets[cue])
            outside_list = word == "," and not in_aside and self._ands.isdisjoint(reach)
            if reason != "negation" and at - 1 in self._phrase_end and at + 1 in self._phrase_end:
                outside_list = False  # "Fever, leg weakness discussed".
            if at in self._ends or at in self._fresh or outside_list or (reach and word == ":"):
                break
            if at + 1 in self._dashes and not self._mentioned.isdisjoint(reach):
                break
            if at in self._ands and self._joins_clauses(at, cue):
                break
            reach.append(at)
        return reach

    def _joins_clauses(self, joint: int, cue: int) -> bool:
        """As in "She has night pain and her bloods were negative"."""
        before = range(joint - 1, max(joint - 1 - REACH_BACK, -1), -1)
        clause = takewhile(lambda at: at not in self._ends and self._words[at] not in ",:", before)
        return not (self._verbs.isdisjoint(clause) or self._verbs.isdisjoint(range(joint, cue + 1)))

    def _list_answered(self, cue: int) -> list[int]:
        """The bare list in "Fever, chills, night pain: none", but not "Has pain, fever: none"."""
        if cue not in self._breaks:
            return []
        end = cue - 1 if self._words[cue - 1] == ":" else cue
        if end - 1 not in self._mentioned:  # "Night pain, allergies: none".
            return []
        items: list[list[int]] = [[]]
        for at in range(end - 1, max(end - 1 - REACH_LIST, -1), -1):
            if at in self._ends or at in self._fresh or self._leaves_brackets(cue, at):
                break
            if self._words[at] == "," or (at in self._ands and at not in self._mentioned):
                items.append([])
            else:
                items[-1].append(at)
            if at in self._breaks and at > 0:
                if len(items) == 2:  # "Complaint: night pain, fever: no" is two fields.
                    items.pop()
                break
        return [at for item in takewhile(self._is_bare, items) for at in item]

    def _is_bare(self, item: list[int]) -> bool:
        unknown = self._mentioned.isdisjoint(item) and len(item) <= UNKNOWN_ITEM
        return unknown or (self._mentioned.issuperset(item) and self._denying.isdisjoint(item))

    def _is_beside(self, cue: int, own: tuple[int, ...]) -> bool:
        between = range(cue + 1, own[0]) if cue < own[0] else range(own[-1] + 1, cue)
        if cue < 0 or len(between) > 1:
            return False
        return not any(
            self._words[at] == "," or at in self._ands or at in self._mentioned for at in between
        )

    def _leaves_brackets(self, start: int, at: int) -> bool:
        return self._brackets[start] not in (None, *self._brackets[at : at + 1])

    def _govern(self, reach: list[int], reason: str, cue: int) -> None:
        if reason == "negation":
            self._reaches[cue] = reach
        for at in reach:
            self._governed[at].append((reason, cue))

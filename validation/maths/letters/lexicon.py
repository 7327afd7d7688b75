"""What to look for in letters, and the words of their language that change a mention's meaning."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import NamedTuple, Self

from elicitation.errors import InputError
from elicitation.maths.names import name_key
from validation.maths.letters import english
from validation.maths.letters.phrases import Phrases, forms_of, wordings_in
from validation.maths.letters.words import ShortForms, spelt_out

MAX_ENTRIES, MAX_WORDINGS = 5000, 50_000
HEADING, SHORT_FORM = "heading", "short form"
KINDS = (HEADING, SHORT_FORM, *english.CUES)
# In square brackets at the start of a phrase, these say what a match means.
MARKS = ("denied", "unclear", "ignored", "if denied")
# In square brackets as the whole phrase, these hold for every phrase of the label.
TRAITS = ("recent", "family")


class Meaning(NamedTuple):
    label: str
    section: str
    mark: str
    traits: frozenset[str]

    @property
    def denies(self) -> bool:
        return self.mark == "denied"


@dataclass(frozen=True)
class LexiconEntry:
    """A row. A label in square brackets, one of `KINDS`, makes it a heading or a cue word."""

    label: str
    phrase: str
    section: str = ""

    def __post_init__(self) -> None:
        if not self.label.strip():
            raise InputError("The label is blank.")
        if self.label.startswith("[") and self.kind not in KINDS:
            raise InputError(f"A label in square brackets must be one of: {', '.join(KINDS)}.")
        if self.kind == HEADING and not self.section:
            raise InputError("A heading needs the section that it starts.")
        if self.mark in TRAITS and not self.words.strip():
            return
        if self.mark in TRAITS:
            raise InputError(f"[{self.mark}] must be the whole phrase.")
        forms = forms_of(self.words)
        if self.kind == SHORT_FORM and not (self.section and all(len(f) == 1 for f in forms)):
            raise InputError("A short form is one word, with what it stands for as its section.")
        if self.section:
            forms_of(self.section)

    @property
    def kind(self) -> str:
        """Blank for a phrase to look for."""
        return name_key(self.label.strip("[]")) if self.label.startswith("[") else ""

    @property
    def mark(self) -> str:
        """One of `MARKS` or `TRAITS`, or blank."""
        start = self.phrase.lower().partition("]")[0]
        return (
            start[1:] if start[:1] == "[" and start[1:] in MARKS + TRAITS and not self.kind else ""
        )

    @property
    def words(self) -> str:
        return self.phrase.partition("]")[2] if self.mark else self.phrase


def state_of(label: str) -> tuple[str, str] | None:
    """The variable and state of a label written "Variable = state"."""
    variable, _, state = map(str.strip, label.partition(" = " if " = " in label else "="))
    return (variable, state) if variable and state else None


@dataclass(frozen=True)
class Lexicon:
    entries: tuple[LexiconEntry, ...]

    def __post_init__(self) -> None:
        if len(self.entries) > MAX_ENTRIES:
            raise InputError(f"A lexicon may hold {MAX_ENTRIES:,} rows at most.")
        if sum(wordings_in(entry.words) for entry in self.entries) > MAX_WORDINGS:
            raise InputError(
                f"A lexicon's phrases may make {MAX_WORDINGS:,} wordings at most. "
                "Remove rows, or give fewer choices in braces."
            )

    def to_json(self) -> list[list[str]]:
        return [list(astuple(entry)) for entry in self.entries]

    @classmethod
    def from_json(cls, rows: Iterable[Iterable[str]]) -> Self:
        return cls(tuple(LexiconEntry(*row) for row in rows))

    def with_defaults(self) -> "Lexicon":
        """With the English rows of each kind that it lacks, so that they can be edited."""
        return Lexicon((*self.entries, *self._defaults))

    def with_rows_of(self, other: "Lexicon") -> "Lexicon":
        """Its own rows, then those of `other` that it lacks."""
        own = set(self.entries)
        return Lexicon((*self.entries, *(row for row in other.entries if row not in own)))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._spellings.values())

    @cached_property
    def phrases(self) -> Phrases[Meaning]:
        """A section may be named by any of its headings."""
        named = {name_key(e.phrase): name_key(e.section) for e in self._rows if e.kind == HEADING}
        sections = set(named.values())
        traits = {(name_key(e.label), e.mark) for e in self.entries if e.mark in TRAITS}
        rows = []
        for entry in self.entries:
            if not entry.kind and entry.mark not in TRAITS:
                key = name_key(entry.section)
                section = key if key in sections else named.get(key, key)
                label = self._spellings[name_key(entry.label)]
                own = frozenset(t for t in TRAITS if (name_key(label), t) in traits)
                rows.append((entry.words, Meaning(label, section, entry.mark, own)))
        return Phrases(rows, self.short_forms)

    @cached_property
    def headings(self) -> Phrases[str]:
        rows = [(e.phrase, name_key(e.section)) for e in self._rows if e.kind == HEADING]
        named = [e.section for e in self.entries if e.section and e.kind != SHORT_FORM]
        rows += [(section, name_key(section)) for section in named]
        return Phrases(rows, self.short_forms)

    @cached_property
    def cues(self) -> Phrases[str]:
        rows = [(e.phrase, e.kind) for e in self._rows if e.kind in english.CUES]
        return Phrases(rows, self.short_forms)

    @cached_property
    def short_forms(self) -> ShortForms:
        rows = [e for e in self._rows if e.kind == SHORT_FORM]
        return {f[0]: tuple(forms_of(e.section)[0]) for e in rows for f in forms_of(e.phrase)}

    @cached_property
    def leading_words(self) -> set[str]:
        return {","} | self._last_words("negation before", "list word")

    @cached_property
    def answer_words(self) -> set[str]:
        return self._last_words("negation after", "answer")

    def _last_words(self, *kinds: str) -> set[str]:
        forms = (form for e in self._rows if e.kind in kinds for form in forms_of(e.phrase))
        return {spelt_out(form, self.short_forms)[-1] for form in forms}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for entry in self.entries:
            if not entry.kind:
                spellings.setdefault(name_key(entry.label), entry.label)
        return spellings

    @cached_property
    def _defaults(self) -> list[LexiconEntry]:
        rows = [
            LexiconEntry(f"[{HEADING}]", p, name)
            for name, ps in english.HEADINGS.items()
            for p in ps
        ]
        rows += [
            LexiconEntry(f"[{SHORT_FORM}]", p, long) for long, p in english.SHORT_FORMS.items()
        ]
        rows += [LexiconEntry(f"[{kind}]", p) for kind, ps in english.CUES.items() for p in ps]
        own = {entry.kind for entry in self.entries}
        return [row for row in rows if row.kind not in own]

    @property
    def _rows(self) -> list[LexiconEntry]:
        return [*self.entries, *self._defaults]

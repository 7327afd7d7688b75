"""How a stage prints its questions, and one person's booklet of them, with a code for each box."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar
from uuid import uuid5

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.text import slugify
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.files.rows import Row
from elicitation.languages import in_language
from elicitation.maths.names import name_key
from elicitation.models import Consent, Item, Panellist, Round, User
from elicitation.models.panellist import by_name
from elicitation.models.round import State
from elicitation.people.panel.access import SignedInPanellist
from elicitation.registry import plugins
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.stage import ACTIVE, stage_of


@dataclass(frozen=True)
class PaperQuestion:
    """One coded line of a booklet."""

    item: Item  # Unsaved, for a line that is none of the round's items.
    heading: str  # Shared by neighbouring lines.
    text: str
    boxes: tuple[str, ...]  # Their labels.
    note: str = ""
    preamble: str = ""  # Printed once, under the heading.
    optional: bool = False
    wide: bool = False  # Its first box takes words.


class TypedBoxes(Row):
    """What a question's boxes hold, by label. The caller says where a problem lies."""

    def problem(self, cause: str) -> str:
        return cause

    def flag_in(self, column: str) -> bool:
        """Also yes or no in any panel's language, or its first letter."""
        typed = slugify(self.text(column))
        for language, _name in settings.LANGUAGES:
            with in_language(language):
                words = {slugify(_("Yes")): True, slugify(_("No")): False}
            for word, flag in words.items():
                if typed and typed in (word, word[:1]):
                    return flag
        return super().flag_in(column)


class Paper(ABC):
    """How a stage's rounds print, and are typed in."""

    letter: ClassVar[str]  # Starts each code, so that another stage's sheet is refused.

    def __init__(self, round_: Round) -> None:
        self.round = round_

    @abstractmethod
    def instructions(self) -> list[str]: ...

    @abstractmethod
    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        """The team sees these, so neither they nor their order may follow the pseudonym."""

    @abstractmethod
    def value(self, question: PaperQuestion, typed: TypedBoxes) -> Any:
        """Of a question with something in its boxes, or `InputError` with the cause.

        It runs in the team's language, and the boxes' labels are in the panel's.
        """

    def combine(
        self,
        questions: Sequence[PaperQuestion],
        values: Mapping[str, Any],
        stored: Mapping[str, Any],
    ) -> dict[str, Any]:
        """What to store by key, where answers depend on each other. None is outside expertise.

        `stored` is what the person has answered already. No problem that is raised may reveal it.
        """
        return dict(values)

    def handing_out(self, people: Sequence[Panellist]) -> None:  # noqa: B027
        """Their questions are about to be printed or downloaded."""

    def handed_in(self, person: Panellist) -> None:  # noqa: B027
        """Their answers are stored, and are about to be submitted."""

    def cleaned(self, question: PaperQuestion, value: Any) -> Any:
        return stage_of(self.round).clean(self.round, question.item, value)


@dataclass(frozen=True)
class BookletLine:
    code: str
    question: PaperQuestion

    @property
    def boxes(self) -> dict[str, str]:
        """Labels by code."""
        labels = self.question.boxes
        if len(labels) == 1:
            return {self.code: labels[0]}
        return {f"{self.code}.{number}": label for number, label in enumerate(labels, 1)}


@dataclass(frozen=True)
class PaperPanellist:
    panellist: Panellist
    name: str  # Unlike anyone else's in the round.
    has_consented: bool

    @property
    def on_paper(self) -> SignedInPanellist:
        """No link has this access, so no browser sees what is typed in."""
        access = uuid5(self.panellist.pseudonym_id, "paper")
        return SignedInPanellist(self.panellist, access, frozenset([access]))


@dataclass(frozen=True)
class Booklet:
    paper: Paper
    person: PaperPanellist
    lines: list[BookletLine]

    @property
    def language(self) -> str:
        return self.paper.round.study.language

    @property
    def instructions(self) -> list[str]:
        with in_language(self.language):
            outside = _("If a question is outside your expertise, write X in its first box.")
            return [*self.paper.instructions(), outside]


def paper_for(round_: Round) -> Paper:
    if round_.state != State.OPEN or not round_.format.is_self_paced:
        raise InputError(_("Paper and spreadsheets need an online round that is open."))
    papers = {stage: paper for each in plugins() for stage, paper in each.papers.items()}
    return papers[round_.stage](round_)


def people_in(round_: Round) -> list[PaperPanellist]:
    text = round_.study.consent_texts.latest()
    consent = Exists(Consent.objects.filter(panellist=OuterRef("pk"), text=text))
    asked = stage_of(round_).people(round_).filter(ACTIVE)
    consenting = set(asked.filter(consent).values_list("pk", flat=True))
    named = Counter(name_key(each.name) for each in asked)
    return [
        PaperPanellist(
            each,
            each.name if named[name_key(each.name)] == 1 else f"{each.name} ({each.pk})",
            each.pk in consenting,
        )
        for each in by_name(asked)
    ]


def booklet_for(paper: Paper, person: PaperPanellist) -> Booklet:
    """A round only ever gains items, so an item's place in it is a code that lasts."""
    if not person.has_consented:
        raise InputError(_("%s has not consented. Record their consent first.") % person.name)
    with in_language(paper.round.study.language):
        questions = list(paper.questions(person.panellist))
    keys = paper.round.items.values_list("key", flat=True)
    places = {key: str(number) for number, key in enumerate(keys, 1)}
    extras = [question.item.key for question in questions if question.item.key not in places]
    places |= {key: f"E{number}" for number, key in enumerate(extras, 1)}
    prefix = f"{paper.letter}{paper.round.number}"
    return Booklet(
        paper, person, [BookletLine(f"{prefix}-{places[q.item.key]}", q) for q in questions]
    )


@transaction.atomic
def hand_out(*, round_: Round, people: Sequence[PaperPanellist], by: User) -> list[Booklet]:
    lock(round_)
    paper = paper_for(round_)
    if not people:
        raise InputError(_("Choose someone who has consented."))
    paper.handing_out([person.panellist for person in people])
    booklets = [booklet_for(paper, person) for person in people]
    for person in people:
        record_about(person.panellist, by, f"Handed out {round_.stage} round {round_.number}")
    return booklets

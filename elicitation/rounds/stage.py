"""What a stage supplies, so that one round life-cycle can serve them all."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import quote
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Assignment, Item, Job, Panellist, Round, Study
from elicitation.models.prepared import PreparedQuery
from elicitation.models.round import FINISHED, UNFINISHED, State
from elicitation.registry import Status, Step, StudyPart, parts
from elicitation.rounds.queries.responses import counted_people, submitted
from elicitation.rounds.queries.sheet import AnswerSheet, ReviewLine, Spread

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ACTIVE = Q(standing=Panellist.Standing.ACTIVE)
_ITEMS = PreparedQuery(Item.objects.all())


@dataclass(frozen=True)
class Plan:
    """What the next round would ask. The items are not yet saved, and have no round."""

    items: Sequence[Item]
    summary: str  # For the team: "412 links to score."
    context: dict[str, Any] = field(default_factory=dict)
    warm_up_seconds: float = 0
    pages: tuple[tuple[str, str], ...] = ()  # (label, URL) of what to check before opening.
    seconds_each: float | None = None  # A person's time, if each is asked only some items.
    settings: dict[str, Any] = field(default_factory=dict)  # In place of the study's.


class Stage(StudyPart):
    """Its `key` is its app's URL namespace, which names three pages of a round.

    They are `answer` and `feedback` for the panel, and `results` for the team.
    """

    task: ClassVar["StrOrPromise"]  # What a panellist is asked to do, in their words.
    seconds_per_item: ClassVar[float]
    summary_queue: ClassVar[str] = Job.Queue.QUICK
    preview_pages: ClassVar[tuple[str, ...]] = ("answer",)  # URL names.
    holds_workshops: ClassVar[bool] = False
    roles: ClassVar[tuple[str, ...]] = (Panellist.Role.PANELLIST,)

    # The team's side.

    @abstractmethod
    def status_between_rounds(self, study: Study) -> Status:
        """Where the stage stands, leaving aside any round that is under way."""

    @abstractmethod
    def plan(self, study: Study) -> Plan:
        """Stores nothing. Raises `InputError` to say why no round can open yet."""

    @abstractmethod
    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        """The snapshot of a final round. It holds no pseudonym, and no order that follows one."""

    def freeze_agenda(self, round_: Round) -> None:
        """Called as a workshop opens. `WorkshopStage` implements it."""
        raise InputError(_("This stage has no workshop."))

    def is_planned(self, study: Study) -> bool:
        """Whether the study's protocol describes this stage."""
        return True

    def coverage(self, round_: Round) -> str:
        """For the team, before a round is final: whether it has enough answers, in counts."""
        return ""

    def why_round_stale(self, round_: Round) -> str:
        """As `why_stale`, for one final round's results."""
        return ""

    def status(self, study: Study) -> Status:
        """As `status_between_rounds`, but a round that is under way gives the next step."""
        unsummarised = Q(state=State.FINAL, snapshot__isnull=True)
        round_ = study.rounds.filter(Q(state__in=UNFINISHED) | unsummarised, stage=self.key).first()
        status = self.status_between_rounds(study)
        if round_:
            return replace(status, step=_next_step(self, round_), done=False)
        asks_more = status.step and status.step.url == self.new_round_step(study, "").url
        return replace(status, step=None) if asks_more and not study.is_active else status

    def finished_rounds(self, study: Study) -> QuerySet[Round]:
        return study.rounds.filter(stage=self.key, state__in=FINISHED)

    def new_round_step(self, study: Study, text: str) -> Step:
        url = reverse("new_round", args=[study.pk, self.key])
        return Step(text, _("Prepare a round"), url, post=True)

    def people(self, round_: Round) -> QuerySet[Panellist]:
        """Those who are asked, and any who submitted before they left."""
        return self._invited(round_).filter(ACTIVE | Q(pseudonym__in=submitted(round_)))

    def panel_size(self, round_: Round) -> int:
        """Those who left still count towards the anonymity threshold.

        Otherwise the team could single someone out by removing the others.
        """
        ever = self._invited(round_).filter(ACTIVE | Q(joined_at__isnull=False)).count()
        asked = set(self.people(round_).values_list("pseudonym", flat=True))
        counted = counted_people(round_)
        if round_.study.sealed_at:  # Sealing cut the link between people and answers.
            return max(len(counted), len(asked), min(ever, SMALLEST_GROUP))
        return max(len(asked | counted), min(ever, SMALLEST_GROUP))

    def _invited(self, round_: Round) -> QuerySet[Panellist]:
        invited = Panellist.objects.filter(study_id=round_.study_id, role__in=self.roles)
        if round_.closed_at and round_.state != State.OPEN:
            return invited.filter(invited_at__lte=round_.closed_at)
        return invited

    # The panel's side.

    def is_released_to(self, round_: Round, panellist: Panellist) -> bool:
        """Whether this person may see the round's figures and comments."""
        return round_.state == State.RELEASED

    def decided(self, study: Study) -> list[str]:
        """What the stage handed on, a line each and with no figures, for a late joiner."""
        return []

    def welcome(self, panellist: Panellist) -> None:
        """Assign a newcomer their items in the rounds under way."""
        rounds = panellist.study.rounds.filter(stage=self.key, state__in=[State.OPEN, State.CLOSED])
        theirs = Assignment.objects.filter(pseudonym=panellist.pseudonym_id)
        for round_ in rounds if panellist.role in self.roles else ():
            if not theirs.filter(item__round=round_).exists():
                self.assign(round_, [panellist.pseudonym_id])

    def assign(self, round_: Round, people: Sequence[UUID]) -> None:
        """Called for those who have joined when a round opens, and then for each who joins."""

    def items_for(self, round_: Round, person: UUID) -> list[Item]:
        return list(round_.items.all())

    def items_keyed(self, round_: Round, person: UUID, keys: set[str]) -> dict[str, Item]:
        """Those of the keys that this person may answer."""
        return {item.key: item for item in _ITEMS.among("key", keys, round_id=round_.pk)}

    @abstractmethod
    def clean(self, round_: Round, item: Item, value: Any) -> Any:
        """The JSON to store for any JSON that a browser sent, or `InputError` with the cause."""

    @abstractmethod
    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        """A stored value, in the panellist's words."""

    def missing(self, sheet: AnswerSheet) -> list[ReviewLine]:
        """What stops this person submitting."""
        return [self._line(sheet, item) for item in sheet.unsettled]

    def review(self, sheet: AnswerSheet) -> list[ReviewLine]:
        return [self._line(sheet, item) for item in sheet.items if sheet.is_settled(item.key)]

    def seconds_for(self, items: Sequence[Item]) -> float:
        return len(items) * self.seconds_per_item

    def seconds_left(self, sheet: AnswerSheet) -> float:
        """At the usual pace."""
        return self.seconds_for(sheet.unsettled)

    def spreads(self, round_: Round) -> dict[str, Spread]:
        """A released round's figures by key, to show beside the same items in a later one."""
        return {}

    def url(self, page: str, round_: Round) -> str:
        return reverse(f"{self.key}:{page}", args=[round_.study_id, round_.pk])

    def item_url(self, round_: Round, key: str) -> str:
        """The answer page reads the fragment and goes to that item."""
        return f"{self.url('answer', round_)}#{quote(key)}"

    def _line(self, sheet: AnswerSheet, item: Item) -> ReviewLine:
        if item.key in sheet.hidden:
            text = _("Answered through another sign-in link")
        elif not sheet.is_settled(item.key):
            text = _("No answer yet")
        elif sheet.own[item.key].is_answered:
            text = self.describe(sheet, item, sheet.value(item.key))
        else:
            text = _("Outside my expertise")
        return ReviewLine(item.label, text, self.item_url(sheet.round, item.key))


def stages() -> dict[str, Stage]:
    return {part.key: part for part in parts() if isinstance(part, Stage)}


def stage_of(round_: Round) -> Stage:
    return stages()[round_.stage]


def _next_step(stage: Stage, round_: Round) -> Step:
    facts = {"number": round_.number}
    if round_.state in round_.format.steps:
        text, button = map(str, round_.format.steps[round_.state])
    elif round_.state == State.CLOSED:
        text, button = _("Round %(number)s is closed. Make it final to see figures."), _("Go on")
    elif round_.state == State.FINAL:
        text, button = _("The results of round %(number)s are being worked out."), _("See progress")
    else:
        facts |= {"finished": len(submitted(round_)), "asked": stage.people(round_).count()}
        if facts["finished"] < facts["asked"]:
            text = ngettext(
                "Round %(number)s is open: %(finished)s of %(asked)s has finished.",
                "Round %(number)s is open: %(finished)s of %(asked)s have finished.",
                facts["finished"],
            )
            button = _("Chase or close")
        else:
            text, button = _("Everyone has finished round %(number)s."), _("Close the round")
    return Step(text % facts, button, round_.get_absolute_url())

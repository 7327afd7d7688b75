"""What a stage adds so that one of its rounds can be a workshop."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.models import AgendaItem, Answer, Round, Study, User, Workshop
from elicitation.rounds.actions.lifecycle import draft_round
from elicitation.rounds.stage import Stage
from elicitation.rounds.workshops import timing

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# How many gave each of a topic's choices. A topic that takes figures has one count: its answers.
Counts = tuple[int, ...]
Summary = dict[str, Any]  # What a stage freezes of a vote on figures. It points at nobody.

OUTSIDE = "outside"
Given = tuple[str, Answer.Status, Any]  # An item's key, and the status and value of its answer.


@dataclass(frozen=True)
class RankedEntry:
    key: str  # Its item's.
    name: str
    definition: str


@dataclass(frozen=True)
class RankedList:
    key: str  # Of the item whose answer is the entries' keys, most important first.
    title: str
    entries: Sequence[RankedEntry]


def read_ranking(lists: Sequence[RankedList], picks: Mapping[str, str]) -> Iterator[Given]:
    """`picks` holds, by an entry's key, its rank or "outside"."""
    problems = []
    for listed in lists:
        ranks = {str(rank): rank for rank in range(1, len(listed.entries) + 1)}
        picked = {entry: picks.get(entry.key, "") for entry in listed.entries}
        ranked = {entry: ranks.get(pick, 0) for entry, pick in picked.items() if pick != OUTSIDE}
        uses = Counter(ranked.values())
        if unclear := [entry.name for entry, rank in ranked.items() if not rank or uses[rank] > 1]:
            problem = _("Give each of these a different place in “%(list)s”: %(names)s.")
            problems.append(problem % {"list": listed.title, "names": "; ".join(unclear)})
        for entry in listed.entries:  # A blank takes back an earlier "outside my expertise".
            status = Answer.Status.BLANK if entry in ranked else Answer.Status.OUTSIDE_EXPERTISE
            yield entry.key, status, None
        order = [entry.key for entry in sorted(ranked, key=ranked.__getitem__)]
        yield listed.key, Answer.Status.ANSWERED, order
    if problems:
        raise InputError(*problems)


@dataclass(frozen=True)
class Choice:
    value: Any  # As `Stage.clean` takes it.
    label: str  # Short enough for a button and a bar: "2".
    meaning: str = ""


@dataclass(frozen=True)
class Term:
    """Something whose definition the room sees, and may clarify."""

    id: int
    name: str
    definition: str


@dataclass(frozen=True)
class Topic:
    """An item that lacks consensus."""

    key: str  # Its item's.
    label: str
    ask: str  # What a phone asks, as a sentence.
    prompt: str  # An open question to start the discussion.
    choices: tuple[Choice, ...]  # Empty if it takes figures. See `FigureStage`.
    term_ids: tuple[int, ...]
    before: Counts | None  # None where too few answered for figures to be shown.
    stakes: float  # From 0 to 1: how likely discussion is to change what goes forward.
    group: str = ""  # Topics of one group are related, and can share a vote.
    fallback: str = AgendaItem.Fallback.STANDS


@dataclass(frozen=True)
class Vote:
    """All that may be shown of a topic's vote: its counts, or else only its verdict's code."""

    counts: Counts = ()
    code: str = ""
    summary: Summary | None = None  # Of figures, unless it could point at someone.


@dataclass(frozen=True)
class Verdict:
    code: str  # How it is stored and exported: "fixed kept".
    agreed: bool
    decision: str  # "Link kept".
    figures: tuple[tuple[str, str], ...] = ()  # (("Median", "2"), ("IPR", "1")).
    outweighed: bool = False  # The earlier figures stand.


class WorkshopStage(Stage):
    holds_workshops = True
    # If set, the workshop ends with a ballot on the stage's own answer page, and this names it.
    closing_task: ClassVar["StrOrPromise | None"] = None
    # The URL name of a team page, taking a study and a round, that is the room's live picture.
    picture_page: ClassVar[str] = ""

    @property
    def closing_minutes(self) -> int:
        return timing.MINUTES_TO_CLOSE if self.closing_task else 0

    @property
    def fixed_minutes(self) -> int:
        """What a workshop takes besides its topics."""
        return timing.MINUTES_TO_OPEN + self.closing_minutes

    @abstractmethod
    def agenda(self, study: Study) -> list[Topic]:
        """Among the items that `plan` would give now. Stores nothing."""

    def draft_for_workshop(self, study: Study, by: User) -> Round:
        """The round that would become the workshop: the one under way, or else a new draft."""
        return draft_round(study=study, stage=self.key, by=by)

    def proposed_agenda(self, round_: Round) -> list[AgendaItem]:
        """What it would be if the workshop opened now, in the panel's language. Not saved.

        The topics that the minutes available leave out come last.
        """
        with in_language(round_.study.language):
            topics = sorted(self.agenda(round_.study), key=lambda topic: -topic.stakes)
        if not (topics or self.closing_task):
            raise InputError(_("Nothing lacks consensus, so a workshop has nothing to discuss."))
        items = [AgendaItem(round=round_, **asdict(topic)) for topic in topics]
        minutes = (round_.minutes_available or math.inf) - self.fixed_minutes
        fit = timing.fitting(items, minutes, round_.moved_topics)
        planned = timing.discussions(item for item in items if item.key in fit)
        agenda = [*chain.from_iterable(planned), *(item for item in items if item.key not in fit)]
        for position, item in enumerate(agenda, 1):
            item.position = position
            item.aside = "" if item.key in fit else AgendaItem.Aside.NO_TIME
        return agenda

    def freeze_agenda(self, round_: Round) -> None:
        AgendaItem.objects.bulk_create(self.proposed_agenda(round_))
        Workshop.objects.create(round=round_)

    @abstractmethod
    def judge(self, round_: Round, counts: Counts, before: Counts | None = None) -> Verdict:
        """What a topic's votes mean after its earlier ones, by the round's thresholds."""

    @abstractmethod
    def verdict_coded(self, round_: Round, code: str) -> Verdict:
        """A verdict without its figures."""

    def verdict_of(self, round_: Round, vote: Vote, before: Counts | None = None) -> Verdict:
        if vote.code:
            return self.verdict_coded(round_, vote.code)
        return self.judge(round_, vote.counts, before)

    def decisions_in_place(self, round_: Round) -> dict[str, str]:
        """By topic, what becomes of it where other topics' results undo its vote's decision."""
        return {}

    @abstractmethod
    def terms(self, study: Study) -> dict[int, Term]:
        """By id, as they are worded now."""

    @abstractmethod
    def clarify(self, *, study: Study, term_id: int, definition: str, by: User) -> None:
        """Reword a definition. Its meaning is the same, so every answer still applies."""

    def prepare_closing(self, round_: Round, decided: Mapping[str, Vote]) -> None:
        """Called as the closing ballot opens, with each topic's deciding vote."""

    def closing_lists(self, round_: Round) -> list[RankedList]:
        """What the closing ballot asks, for someone who answers it on the shared device."""
        return []


class FigureStage(WorkshopStage):
    """A stage whose topics take figures and a reason, in place of a choice."""

    ballot_template: ClassVar[str]  # Its inputs for `topic`, on a phone or the shared device.
    slide_template: ClassVar[str]  # Draws `slide.details`.

    @abstractmethod
    def best_figures(self, value: Any) -> object:
        """What must be equal in two stored answers for their author to have kept their view."""

    @abstractmethod
    def summarise_vote(self, round_: Round, key: str, values: Sequence[Any]) -> Summary:
        """Called as a vote closes, while the room waits."""

    @abstractmethod
    def ballot_details(self, round_: Round, key: str) -> dict[str, Any]:
        """What `ballot_template` needs."""

    @abstractmethod
    def slide_details(self, round_: Round, key: str, summary: Summary | None) -> dict[str, Any]:
        """The question, its earlier figures, and those of the vote if there are any."""

    @abstractmethod
    def summary_text(self, round_: Round, key: str, summary: Summary | None) -> str:
        """A vote's figures in words or, given None, those from before the workshop."""

"""What differs between an online round and a workshop, for `Round.format`."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from elicitation.errors import InputError
from elicitation.maths.groups import SMALLEST_GROUP, only_shown
from elicitation.maths.settings import MethodSettings
from elicitation.stored import BallotSnapshot, RoundTraits


@dataclass(frozen=True)
class RoundFormat:
    name_suffix: str  # After the round's name in the report.
    is_self_paced: bool  # So it has a deadline, reminders, paper forms and a time spent.
    is_submitted: bool  # A person's answers count as one set, once they have finished.
    has_votes: bool  # Each vote is revealed and judged while the round is still open.
    counts_abstentions: bool  # Whether a statement's figures include "outside my expertise".
    can_be_reworded: bool  # Whether a definition may be clarified while the round is open.
    entrance: str | None  # The name of a URL that a panellist passes on the way to answering.
    steps: Mapping[str, tuple[object, object]]  # By state, what the team is told, and its button.


ONLINE = RoundFormat(
    name_suffix="",
    is_self_paced=True,
    is_submitted=True,
    has_votes=False,
    counts_abstentions=True,
    can_be_reworded=False,
    entrance=None,
    steps={"draft": (_("Round %(number)s is ready for you to check."), _("Check and open"))},
)
WORKSHOP = RoundFormat(
    name_suffix=" (workshop)",
    is_self_paced=False,
    is_submitted=False,
    has_votes=True,
    counts_abstentions=False,  # The room's verdict rests on scores, and the record must match it.
    can_be_reworded=True,
    entrance="workshop",  # The room marks them present.
    steps={
        "draft": (_("Round %(number)s is a workshop."), _("See the agenda")),
        "open": (_("The workshop, round %(number)s, is open."), _("Go to the workshop")),
    },
)


class State(models.TextChoices):
    DRAFT = "draft", _("Draft")
    OPEN = "open", _("Open")
    CLOSED = "closed", _("Closed")
    FINAL = "final", _("Final")
    RELEASED = "released", _("Released")
    CANCELLED = "cancelled", _("Cancelled")


NEXT_STATES: dict[str, set[State]] = {
    State.DRAFT: {State.OPEN},
    State.OPEN: {State.CLOSED},
    State.CLOSED: {State.OPEN, State.FINAL, State.CANCELLED},  # Nobody has seen the figures yet.
    State.FINAL: {State.RELEASED},  # Reopening would let two summaries be subtracted.
    State.RELEASED: set(),
    State.CANCELLED: set(),  # Its answers are kept and never counted.
}
UNFINISHED = [State.DRAFT, State.OPEN, State.CLOSED]
FINISHED = [State.FINAL, State.RELEASED]


class RoundQuerySet(models.QuerySet["Round"]):
    def online(self) -> "RoundQuerySet":
        return self.filter(is_workshop=False)

    def workshops(self) -> "RoundQuerySet":
        return self.filter(is_workshop=True)


_Rounds = models.Manager.from_queryset(RoundQuerySet)


class RoundManager(_Rounds["Round"]):
    def get_queryset(self) -> RoundQuerySet:
        """A snapshot may be megabytes, so it is fetched when it is first read."""
        return RoundQuerySet(self.model).defer("snapshot")


class Round(models.Model):
    study = models.ForeignKey("Study", models.CASCADE, related_name="rounds")
    stage = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    is_workshop = models.BooleanField(default=False)
    minutes_available = models.PositiveIntegerField(null=True)  # A workshop's. None is no limit.
    # By key, True for a topic that the facilitator moved onto the agenda, and False for off it.
    moved_topics = models.JSONField(default=dict)
    # Frozen when it opens: a threshold chosen after the answers can manufacture consensus.
    settings = models.JSONField(default=dict)
    context = models.JSONField(default=dict)  # Whatever else its stage froze.
    # Frozen when it becomes final.
    counts_unsubmitted = models.BooleanField(default=False)
    panel_size = models.PositiveIntegerField(default=0)
    snapshot = models.JSONField(null=True)
    group_of = models.JSONField(default=dict)  # By pseudonym, so it must never leave the site.
    deadline = models.DateTimeField(null=True)  # When it closes by itself.
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    objects = RoundManager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint("study", "stage", "number", name="one_round_a_number"),
            models.UniqueConstraint(
                "study",
                "stage",
                condition=models.Q(state__in=UNFINISHED),
                name="one_unfinished_round_a_stage",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.study_id, self.pk])

    @property
    def format(self) -> RoundFormat:
        return WORKSHOP if self.is_workshop else ONLINE

    @property
    def is_voting(self) -> bool:
        """Whether the panel answers in the room's votes, and not on the stage's answer page."""
        return self.format.has_votes and not self.ballots.filter(kind=Ballot.Kind.CLOSING).exists()

    @property
    def method(self) -> MethodSettings:
        return MethodSettings.from_mapping(self.settings)

    @property
    def traits(self) -> RoundTraits:
        return RoundTraits.of(self)

    @property
    def smallest_group(self) -> int:
        """Figures from fewer answers than this could point at a person, and are never shown."""
        return max(1, min(SMALLEST_GROUP, self.panel_size))

    @property
    def fewest_counted(self) -> int:
        """Fewer answers than this can be neither shown nor a quorum, so they decide nothing."""
        return min(self.smallest_group, self.method.quorum)

    @property
    def next_is_under_way(self) -> bool:
        return self.study.rounds.filter(stage=self.stage, state__in=UNFINISHED).exists()

    def keep_groups(self, group_of: Mapping[UUID, str]) -> None:
        """A group too small to show is not stored, as it would name its people after sealing."""
        self.group_of = {str(who): group for who, group in sorted(only_shown(group_of).items())}
        self.save(update_fields=["group_of"])

    def move_to(self, state: State) -> None:
        if state not in NEXT_STATES[self.state]:
            raise InputError(
                _("Round %(number)s is %(now)s, so it cannot become %(wanted)s.")
                % {"number": self.number, "now": self.state, "wanted": state.value}
            )
        self.state = state
        self.save()


class Item(models.Model):
    """One thing that a round asks, worded as it was when the round opened."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    key = models.CharField(max_length=400)  # Ids and definition versions, never a name.
    label = models.TextField()
    payload = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("round", "key", name="one_item_a_key")]


class Ballot(models.Model):
    """One chance to answer. An online round has a single ballot."""

    class Kind(models.TextChoices):
        QUESTIONNAIRE = "questionnaire"  # An online round, on the stage's answer page.
        VOTE = "vote"  # On a few of a workshop's topics. It counts once revealed.
        CLOSING = "closing"  # The ranking that ends a workshop, on the stage's answer page.

    round = models.ForeignKey(Round, models.CASCADE, related_name="ballots")
    number = models.PositiveIntegerField(default=1)
    is_open = models.BooleanField(default=True)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.QUESTIONNAIRE)
    keys = models.JSONField(default=list)  # A vote's topics.
    snapshot = models.JSONField(null=True)  # Frozen when a vote is revealed.
    undone = models.BooleanField(default=False)

    class Meta:
        get_latest_by = "number"
        constraints = [models.UniqueConstraint("round", "number", name="one_ballot_a_number")]

    @property
    def is_vote(self) -> bool:
        return self.kind == self.Kind.VOTE

    @property
    def figures(self) -> dict[str, list[int]]:
        """The revealed counts of each topic whose vote counts. Hidden ones are empty."""
        return BallotSnapshot.read(self.snapshot or {}).counts

    @property
    def verdicts(self) -> dict[str, str]:
        """The verdict's code, for each topic whose counts are hidden."""
        return BallotSnapshot.read(self.snapshot or {}).verdicts

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from elicitation.errors import InputError
from elicitation.languages import clinical_nouns, language_choices, locale_of
from elicitation.maths.categories import StudyCategory, stored_categories
from elicitation.maths.settings import OWN_WORDS, MethodSettings
from elicitation.models.append_only import AppendOnly

WARNING_DAYS = 30
# A study is erased on its retention date only if the site warned of it this recently.
# Otherwise erasure is put off for this long.
GRACE = timedelta(days=7)


class AuditEntry(AppendOnly):
    """What the team did. It holds no answer or panellist's name, and goes only with its study."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="audit")
    user = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    panellist_id = models.BigIntegerField(null=True)  # No foreign key: the entry outlives them.
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Study(models.Model):
    title = models.CharField(_("title"), max_length=200)
    population = models.CharField(
        _("population"),
        max_length=300,
        help_text=_(
            "Completes “Think of 100 …” in every question. "
            "For example: adults who see a GP about low back pain."
        ),
    )
    improvement = models.CharField(
        _("what counts as improving"),
        max_length=300,
        blank=True,
        help_text=_(
            "For questions about treatments; include the follow-up time. "
            "For example: at least a third less pain after 3 months."
        ),
    )
    language = models.CharField(
        _("the panel's language"),
        max_length=10,
        choices=language_choices,
        default="en",
        help_text=_("For all that the panel and the room read. The team's pages are in English."),
    )
    cases = models.CharField(
        _("word for the cases"),
        max_length=60,
        blank=True,
        help_text=_("A plural, such as “lakes”. If blank, the panel reads “patients”."),
    )
    experts = models.CharField(
        _("word for the experts"),
        max_length=60,
        blank=True,
        help_text=_("A plural, such as “ecologists”. If blank, the panel reads “clinicians”."),
    )
    usual_care = models.CharField(
        _("name of usual care"),
        max_length=200,
        blank=True,
        help_text=_(
            "The treatment that the others are compared with. If blank, it is “Usual care”. "
            "It takes effect when you confirm the variables."
        ),
    )
    settings = models.JSONField(default=dict)
    categories = models.JSONField(default=list)  # Empty for the protocol's four.
    groups = models.JSONField(default=list)  # Names of the panel's groups, such as professions.
    open_token = models.CharField(max_length=32, blank=True)  # Blank while the open link is off.
    reminder_days = models.PositiveSmallIntegerField(default=3)  # 0 turns reminders off.
    is_example = models.BooleanField(default=False)
    # Imported from a folder whose panel was simulated, such as the example's export.
    imported_as_simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    keep_until = models.DateField(null=True)  # The retention date. None again once it has passed.
    warned_on = models.DateField(null=True)  # The last day on which the site warned of that date.
    overdue_since = models.DateTimeField(null=True)  # When erasure was put off.
    archived_at = models.DateTimeField(null=True)
    sealed_at = models.DateTimeField(null=True)
    imported_panel = models.JSONField(default=dict)  # The `PanelCounts` that came with an export.
    sealed_panel = models.JSONField(default=list)  # The report's pooled description of the panel.

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def method(self) -> MethodSettings:
        return MethodSettings.from_mapping(self.settings)

    @property
    def category_list(self) -> tuple[StudyCategory, ...]:
        return stored_categories(self.categories)

    @property
    def locale(self) -> str:
        """For `{% language %}` and the `lang` attribute."""
        return locale_of(self.language)

    @property
    def nouns(self) -> dict[str, str]:
        """The plurals that fill `%(cases)s` and `%(experts)s` in a sentence."""
        return {name: getattr(self, name) or word for name, word in clinical_nouns().items()}

    @property
    def is_simulated(self) -> bool:
        return self.is_example or self.imported_as_simulated

    @property
    def own_words(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in OWN_WORDS}

    @property
    def is_active(self) -> bool:
        """Whether it may invite people and open rounds."""
        return not (self.sealed_at or self.archived_at or self.overdue_since)

    @property
    def expires_soon(self) -> bool:
        day = self.keep_until
        return bool(day and (day - timezone.localdate()).days <= WARNING_DAYS)

    @property
    def erased_at(self) -> datetime | None:
        """When the study will be erased, if its retention date passed with no warning."""
        return self.overdue_since and self.overdue_since + GRACE

    def lock(self) -> None:
        """Make the team's actions on one study take turns, until the transaction ends."""
        locked = Study.objects.select_for_update(no_key=True).filter(pk=self.pk)
        row = locked.values_list("sealed_at", "archived_at", "overdue_since").first()
        if row is None:
            raise InputError(gettext("This study has been deleted."))
        self.sealed_at, self.archived_at, self.overdue_since = row

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction in which what is read of the study stays true until it is written."""
        with transaction.atomic():
            self.lock()
            self.refresh_from_db()
            yield

    def lock_unsealed(self) -> None:
        """Lock the study, and refuse if it is sealed."""
        self.lock()
        if self.sealed_at:
            raise InputError(
                gettext("This study is sealed, so it has no panel. Copy it to ask a new one.")
            )

    def lock_active(self) -> None:
        """Lock the study, and refuse unless it may invite people and open rounds."""
        self.lock_unsealed()
        if self.archived_at:
            raise InputError(gettext("This study is archived. An owner can bring it back."))
        if self.overdue_since:
            raise InputError(
                gettext("This study's retention date has passed. An owner can change the date.")
            )


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        RESEARCHER = "researcher", _("Researcher")
        FACILITATOR = "facilitator", _("Facilitator")
        ANALYST = "analyst", _("Analyst")

    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey("User", models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("study", "user", name="one_role_a_study")]


class TeamInvitation(models.Model):
    """A place on a study's team, until it is taken. Only a hash of its link is stored."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="team_invitations")
    email = models.EmailField(_("email address"))
    role = models.CharField(_("role"), max_length=20, choices=Membership.Role)
    token_hash = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey("User", models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

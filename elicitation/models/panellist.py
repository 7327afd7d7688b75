import uuid
from collections.abc import Iterable

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from natsort import natsorted, ns

from elicitation.models.append_only import AppendOnly
from elicitation.models.study import Study


class ConsentText(AppendOnly):
    study = models.ForeignKey("Study", models.CASCADE, related_name="consent_texts")
    version = models.PositiveIntegerField()
    information = models.TextField()
    eligibility = models.TextField(blank=True)  # A question a line; each needs a yes.
    statement = models.TextField()

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint("study", "version", name="one_text_a_version")]


class Consent(AppendOnly):
    panellist = models.ForeignKey("Panellist", models.CASCADE, related_name="consents")
    text = models.ForeignKey(ConsentText, models.RESTRICT, related_name="consents")
    at = models.DateTimeField(auto_now_add=True)
    on_paper = models.BooleanField(default=False)  # If so, `at` is when it was entered.

    class Meta:
        constraints = [models.UniqueConstraint("panellist", "text", name="one_consent_a_version")]


class Pseudonym(models.Model):
    """What answers are stored under. The key is random, so its order says nothing."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey("Study", models.CASCADE, related_name="pseudonyms")


class Panellist(models.Model):
    class Role(models.TextChoices):
        PANELLIST = "panellist", _("Panellist")
        VALIDATOR = "validator", _("Validator")

    class Standing(models.TextChoices):
        APPLIED = "applied", _("Asking to join")
        ACTIVE = "active", _("Taking part")  # Or invited to.
        INELIGIBLE = "ineligible", _("Not eligible")
        STOPPED = "stopped", _("Stopped")
        ERASED = "erased", _("Erased")

    study = models.ForeignKey("Study", models.CASCADE, related_name="panellists")
    name = models.CharField(max_length=200)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.PANELLIST)
    standing = models.CharField(max_length=20, choices=Standing, default=Standing.ACTIVE)
    group = models.CharField(max_length=60, blank=True)  # One of the study's, or none.
    profession = models.CharField(max_length=100, blank=True)
    years_of_practice = models.PositiveSmallIntegerField(null=True)
    # The `access` of every link mailed to their present address.
    mail_access = models.UUIDField(default=uuid.uuid4)
    invited_at = models.DateTimeField(default=timezone.now)
    # The only join between a name and answers.
    pseudonym = models.OneToOneField(Pseudonym, models.PROTECT, related_name="panellist")
    joined_at = models.DateTimeField(null=True)  # When they first consented.

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                "study", "email", condition=~models.Q(email=""), name="one_invitation_an_address"
            )
        ]

    def lock(self) -> None:
        """Lock the study, then reload this row, which may have changed meanwhile."""
        self.study.lock_unsealed()
        self.refresh_from_db()

    def blank(self) -> None:
        """Leave in this row only what the counts need, under a pseudonym with no answers."""
        Panellist(
            pk=self.pk,
            study=self.study,
            role=self.role,
            standing=self.standing,
            pseudonym=Pseudonym.objects.create(study=self.study),
            invited_at=self.invited_at,
            joined_at=self.joined_at and self.invited_at,
        ).save()

    def has_consented(self) -> bool:
        """Whether they have agreed to the current consent text."""
        newest = self.study.consent_texts.order_by("-version").values("pk")[:1]
        return self.consents.filter(text=models.Subquery(newest)).exists()


def named_people(study: Study) -> models.QuerySet[Panellist]:
    """Erasure and sealing leave rows with no name, which only keep the counts right."""
    return study.panellists.exclude(name="")


def by_name(people: Iterable[Panellist]) -> list[Panellist]:
    """Panellist 2 comes before Panellist 10."""
    return natsorted(people, key=lambda person: person.name, alg=ns.IGNORECASE)


class SignInLink(models.Model):
    """A link shown to the team works only on the first device to use it; a mailed one, on any."""

    panellist = models.ForeignKey(Panellist, models.CASCADE, related_name="sign_in_links")
    token_hash = models.CharField(max_length=64, unique=True)
    # Stamped on each answer given through this link, which reveals no others.
    access = models.UUIDField(default=uuid.uuid4)
    device_hash = models.CharField(max_length=64, blank=True)
    # On a link that the panellist made for another device: the links that they had signed in with.
    continues = models.JSONField(default=list)
    mailed = models.BooleanField(default=False)
    revoked = models.BooleanField(default=False)
    issued_at = models.DateTimeField(auto_now_add=True)

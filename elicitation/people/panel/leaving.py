"""Stopping, coming back, and being erased. `by` is None when the person acts for themselves."""

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.models import Mail, Panellist, User
from elicitation.models.round import FINISHED
from elicitation.people.traces import clear_traces_on_commit
from elicitation.registry import parts

Standing = Panellist.Standing


@transaction.atomic
def stop(*, panellist: Panellist, by: User | None) -> None:
    panellist.lock()
    if panellist.standing == Standing.ACTIVE:
        panellist.standing = Standing.STOPPED
        panellist.save()
        panellist.mails.exclude(state=Mail.State.SENT).delete()
        record_about(panellist, by, "Stopped taking part")


@transaction.atomic
def rejoin(*, panellist: Panellist) -> None:
    panellist.lock()
    if panellist.standing == Standing.STOPPED:
        panellist.standing = Standing.ACTIVE
        panellist.save()
        record_about(panellist, None, "Rejoined")
        if panellist.joined_at:
            for part in parts():
                part.welcome(panellist)


@transaction.atomic
def erase(*, panellist: Panellist, by: User | None) -> None:
    """A blank row stays in their place, so that the anonymity threshold does not fall."""
    panellist.lock()
    if panellist.standing == Standing.ERASED:
        raise InputError(_("This person has already been erased."))
    study, pseudonym = panellist.study, panellist.pseudonym
    # Locked as saving an answer locks them, so that none slips in behind.
    unfinished = study.rounds.exclude(state__in=FINISHED).select_for_update(no_key=True)
    rounds = list(unfinished.values_list("pk", flat=True))
    # A vote that the room has seen stays whole, or the final figures would give theirs away.
    pseudonym.answers.filter(ballot__round__in=rounds, ballot__snapshot__isnull=True).delete()
    pseudonym.submissions.filter(ballot__round__in=rounds).delete()
    pseudonym.assignments.filter(item__round__in=rounds).delete()
    record_about(panellist, by, "Erased")
    # With the row goes whatever any stage keeps under their name.
    Panellist.objects.filter(pk=panellist.pk).delete()
    panellist.standing = Standing.ERASED
    panellist.blank()
    clear_traces_on_commit()

"""Giving consent and withdrawing it. `by` is None when the person acts for themselves."""

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record, record_about
from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.models import Consent, ConsentText, Mail, Panellist, Study, User
from elicitation.models.round import FINISHED
from elicitation.people.traces import clear_traces_on_commit
from elicitation.registry import parts

Standing = Panellist.Standing


def write_first_text(study: Study) -> ConsentText:
    return ConsentText.objects.create(study=study, version=1, **_standard_wording(study))


def _standard_wording(study: Study) -> dict[str, str]:
    with in_language(study.language):
        wording = {
            part: render_to_string(f"elicitation/consent/{part}.txt", study.nouns).strip()
            for part in ("information", "statement")
        }
    return wording | {"information": wording["information"] + groups_paragraph(study)}


def groups_paragraph(study: Study) -> str:
    """The end of the information sheet, in a study that has groups."""
    if not study.groups:
        return ""
    with in_language(study.language):
        groups = {"groups": ", ".join(study.groups)}
        return "\n\n" + render_to_string("elicitation/consent/groups.txt", groups).strip()


def follow_wording(*, study: Study, before: Study, by: User) -> None:
    """Put the study's new nouns and language in each part that the team has not rewritten."""
    last, old = study.consent_texts.latest(), _standard_wording(before)
    new = _standard_wording(study)
    kept = {part: getattr(last, part) for part in ("information", "eligibility", "statement")}
    if changed := {part: new[part] for part in new if kept[part] == old[part] != new[part]}:
        revise_text(study=study, by=by, **kept | changed)


@transaction.atomic
def revise_text(*, study: Study, by: User, **wording: str) -> ConsentText:
    """Any change is a new version, because someone may be reading the last one just now."""
    study.lock()
    last = study.consent_texts.latest()
    wording = {part: "\n".join(text.strip().splitlines()) for part, text in wording.items()}
    if all(getattr(last, part) == text for part, text in wording.items()):
        return last
    record(study, by, f"Wrote version {last.version + 1} of the information and consent")
    return ConsentText.objects.create(study=study, version=last.version + 1, **wording)


@transaction.atomic
def give_consent(
    *,
    panellist: Panellist,
    text: ConsentText,
    profession: str = "",
    years: int | None = None,
    on_paper: bool = False,
) -> None:
    panellist.lock()
    if panellist.standing not in (Standing.ACTIVE, Standing.INELIGIBLE):
        return
    Consent.objects.get_or_create(panellist=panellist, text=text, defaults={"on_paper": on_paper})
    if not panellist.joined_at:
        panellist.joined_at = timezone.now()
        panellist.profession, panellist.years_of_practice = profession, years
    panellist.standing = Standing.ACTIVE
    panellist.save()
    for part in parts():
        part.welcome(panellist)


@transaction.atomic
def find_ineligible(*, panellist: Panellist) -> None:
    """Marks them ineligible, without storing which question ruled them out."""
    panellist.lock()
    if panellist.standing == Standing.ACTIVE:
        panellist.standing = Standing.INELIGIBLE
        panellist.save()
        record_about(panellist, None, "Not eligible")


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
    # Saving an answer takes the same locks, so no answer can be saved during this.
    unfinished = study.rounds.exclude(state__in=FINISHED).select_for_update(no_key=True)
    rounds = list(unfinished.values_list("pk", flat=True))
    # A vote that the room has seen stays whole, or the final figures would give theirs away.
    pseudonym.answers.filter(ballot__round__in=rounds, ballot__snapshot__isnull=True).delete()
    pseudonym.submissions.filter(ballot__round__in=rounds).delete()
    pseudonym.assignments.filter(item__round__in=rounds).delete()
    record_about(panellist, by, "Erased")
    # Deleting the row also deletes whatever any stage keeps under their name.
    Panellist.objects.filter(pk=panellist.pk).delete()
    panellist.standing = Standing.ERASED
    panellist.blank()
    clear_traces_on_commit()

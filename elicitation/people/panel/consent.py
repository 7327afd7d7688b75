"""What people agree to, and their agreeing."""

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from elicitation.audit import record, record_about
from elicitation.models import Consent, ConsentText, Panellist, Study, User
from elicitation.registry import parts

Standing = Panellist.Standing


def write_first_text(study: Study) -> ConsentText:
    return ConsentText.objects.create(
        study=study,
        version=1,
        information=render_to_string("elicitation/consent/information.txt").strip(),
        statement=render_to_string("elicitation/consent/statement.txt").strip(),
    )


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
    """Which question ruled them out is not kept."""
    panellist.lock()
    if panellist.standing == Standing.ACTIVE:
        panellist.standing = Standing.INELIGIBLE
        panellist.save()
        record_about(panellist, None, "Not eligible")

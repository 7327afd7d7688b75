"""Consent that was signed on paper."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.exchange.paper.forms import ConsentForm
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Panellist, Study, User
from elicitation.people.panel.consent import give_consent
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.stage import ACTIVE


@transaction.atomic
def record_consent(
    *, panellist: Panellist, version: int, profession: str, years: int | None, by: User
) -> None:
    panellist.lock()
    text = panellist.study.consent_texts.latest()
    if panellist.standing != Panellist.Standing.ACTIVE:
        raise InputError(_("They are not taking part, so their consent cannot be recorded."))
    if version != text.version:
        raise InputError(_("The wording has changed. They need to sign version %s.") % text.version)
    if panellist.has_consented():
        raise InputError(_("They have consented to this version already."))
    give_consent(panellist=panellist, text=text, profession=profession, years=years, on_paper=True)
    record_about(panellist, by, f"Recorded their paper consent to version {version}")


@team_view(Can.EDIT)
def paper_consent(request: TeamRequest, study: Study, panellist_id: int) -> HttpResponse:
    panellist = get_object_or_404(study.panellists.filter(ACTIVE), pk=panellist_id)
    text = study.consent_texts.latest()
    form = ConsentForm(posted(request), initial={"version": text.version})
    if form.is_valid():
        with problems_shown_on(form):
            given = {name: form.cleaned_data[name] for name in ("version", "profession", "years")}
            record_consent(panellist=panellist, by=request.user, **given)
            messages.success(request, _("Their consent is recorded. Keep the signed form."))
            return redirect("person", study.pk, panellist.pk)
    context = {"person": panellist, "text": text, "form": form}
    return render(request, "elicitation/paper/consent.html", context)

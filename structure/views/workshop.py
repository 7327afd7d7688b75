"""The room's live picture, and the page for trying other links."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import posted, problems_shown_on
from elicitation.languages import use_language
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure.actions import record_choice
from structure.forms import ChoiceForm, TrialForm
from structure.maths.graph import Link
from structure.queries.cells import STAGE
from structure.queries.display import link_rows, picture_of
from structure.queries.proposal import Proposal, proposal_for, with_trial_links
from structure.queries.workshop import links_under_discussion, with_votes, workshop_under_way


@team_view(Can.VIEW)
def picture(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    """A fragment, which the room's screens poll."""
    round_ = get_object_or_404(study.rounds, stage=STAGE, pk=round_id)
    before = proposal_for(study)
    room = round_ if round_ == workshop_under_way(study) else None
    discussed, close_up = links_under_discussion(before, room), "projector" in request.GET
    if close_up:
        use_language(study.language)
    context = picture_of(with_votes(before, room), before, discussed, close_up)
    return render(request, "structure/room.html", context)


@team_view(Can.VIEW, to_post=Can.RUN)
def try_links(request: TeamRequest, study: Study) -> HttpResponse:
    room = workshop_under_way(study)
    may_record = (Can.RUN if room else Can.EDIT) in request.can
    if request.method == "POST" and not may_record:
        raise PermissionDenied
    now = with_votes(proposal_for(study), room)
    form, choice = TrialForm(request.GET, now), ChoiceForm(posted(request), now)
    if choice.is_valid():
        with problems_shown_on(choice):
            record_choice(study=study, **choice.cleaned_data, by=request.user)
            messages.success(request, _("The choice is recorded."))
            return redirect("structure:try_links", study.pk)
    wishes = form.wishes()
    trial = with_trial_links(now, **wishes)
    if not choice.is_bound:
        choice.initial = _keys(trial)
    context = picture_of(trial, now, links_under_discussion(now, room)) | {
        "is_trial": True,
        "form": form,
        "choice": choice if may_record and (trial.trial or choice.is_bound) else None,
        "trial": trial,
        "by_hand": _keys(with_trial_links(now, wishes["keep"], wishes["drop"])),
        "tables": _tables(now, trial, wishes),
    }
    return render(request, "structure/try.html", context)


def _keys(trial: Proposal) -> dict[str, str]:
    return {
        name: " ".join(trial.key_of(link) for link, is_in in trial.trial.items() if is_in is wanted)
        for name, wanted in (("keep", True), ("drop", False))
    }


def _tables(now: Proposal, trial: Proposal, wishes: dict[str, Any]) -> list[dict[str, Any]]:
    going = set(trial.selection.links)

    def toggled(link: Link) -> str:
        """The query string with that link switched between kept and dropped."""
        keep, drop = wishes["keep"] - {link}, wishes["drop"] - {link}
        if link not in wishes["keep"] | wishes["drop"]:
            (drop if link in going else keep).add(link)
        query = {
            name: " ".join(sorted(map(now.key_of, links)))
            for name, links in (("keep", keep), ("drop", drop))
        }
        return urlencode(query | {"strongest": wishes["strongest"] or ""})

    tables = (
        (_("Links kept"), _("Drop"), going),
        (_("Left out, with some support"), _("Add"), now.supported - going),
    )
    return [
        {
            "title": title,
            "verb": verb,
            "rows": [(r, toggled(r.link)) for r in link_rows(trial, links) if r.link],
        }
        for title, verb, links in tables
        if links
    ]

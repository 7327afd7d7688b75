"""The pages of a workshop that are made to be printed."""

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from elicitation.documents.html import body_html
from elicitation.downloads import attachment
from elicitation.errors import InputError
from elicitation.mail.setup import links_are_local
from elicitation.models import Study
from elicitation.models.round import State
from elicitation.panel.access import PanelRequest, Visitor, panel_view
from elicitation.panel.links import site_address
from elicitation.rounds.stage import stage_of
from elicitation.studies.access import Can, TeamRequest, team_view
from elicitation.workshop.papers.cards import expected_at, issue_cards
from elicitation.workshop.papers.minutes import minutes_of
from elicitation.workshop.papers.pack import pack_for, workshops_for


@team_view(Can.EDIT)
def cards(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds.workshops(), pk=round_id)
    context = {"round": round_, "people": expected_at(round_), "is_local": links_are_local()}
    if request.method == "POST":
        ids, site = request.POST.getlist("person"), site_address(request)
        context["cards"] = issue_cards(round_=round_, ids=ids, site=site, by=request.user)
    return render(request, "elicitation/papers/cards.html", context)


@panel_view()
def pack(request: PanelRequest, visitor: Visitor, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(workshops_for(visitor.panellist), pk=round_id)
    try:
        topics = pack_for(visitor, round_)
    except InputError:  # The team has changed the study since it drafted the workshop.
        topics = []
    context = {"round": round_, "stage": stage_of(round_), "topics": topics}
    return render(request, "elicitation/papers/pack.html", context)


@team_view(Can.VIEW)
def minutes(request: TeamRequest, study: Study, round_id: int) -> HttpResponseBase:
    held = study.rounds.workshops().exclude(state=State.DRAFT)
    round_ = get_object_or_404(held, pk=round_id)
    document = minutes_of(round_, with_names=request.can_ask)
    if "download" in request.GET:
        from elicitation.documents.word import to_word  # Other pages need not wait for python-docx.

        name = f"minutes-{round_.stage}-round-{round_.number}.docx"
        return attachment(name, to_word(document))
    context = {
        "round": round_,
        "document": document,
        "body": body_html(document),
        "results_url": round_.snapshot is not None and stage_of(round_).url("results", round_),
    }
    return render(request, "elicitation/papers/minutes.html", context)

"""The pages of a workshop that are made to be printed: cards, packs and minutes."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from elicitation.documents.writers import body_html
from elicitation.downloads import attachment
from elicitation.errors import InputError
from elicitation.models import Panellist, Round, Study, User
from elicitation.models.panellist import by_name
from elicitation.models.round import State
from elicitation.people.mail.outbox import links_are_local
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.panel.links import issue_link, qr_code, site_address
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.stage import ACTIVE, stage_of
from elicitation.rounds.workshops.agenda import pack_for, workshops_for
from elicitation.rounds.workshops.minutes import minutes_of
from elicitation.rounds.workshops.views.shared_device import card_code


@dataclass(frozen=True)
class Card:
    name: str
    url: str

    @property
    def code(self) -> str:
        return card_code(self.url)

    @property
    def qr(self) -> str:
        return qr_code(self.url)


def expected_at(round_: Round) -> list[Panellist]:
    return list(by_name(stage_of(round_).people(round_).filter(ACTIVE)))


@transaction.atomic
def issue_cards(*, round_: Round, ids: Collection[str], site: str, by: User) -> list[Card]:
    """A phone that is signed in stays so. `site` is the address that phones can reach."""
    round_.study.lock()
    people = [person for person in expected_at(round_) if str(person.pk) in ids]
    if not people:
        raise InputError(_("Tick at least one person who needs a card."))
    return [Card(person.name, site + issue_link(panellist=person, by=by)) for person in people]


@team_view(Can.EDIT)
def cards(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds.workshops(), pk=round_id)
    context = {"round": round_, "people": expected_at(round_), "is_local": links_are_local()}
    if request.method == "POST":
        ids, site = request.POST.getlist("person"), site_address(request)
        context["cards"] = issue_cards(round_=round_, ids=ids, site=site, by=request.user)
    return render(request, "elicitation/papers/cards.html", context)


@panel_view()
def pack(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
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

"""A panellist's pages about themselves, and their own answers as a spreadsheet."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.downloads import spreadsheet
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.models import Answer, Round
from elicitation.people.panel import links
from elicitation.people.panel.access import (
    PanelRequest,
    SignedInPanellist,
    links_used,
    panel_view,
    sign_out,
)
from elicitation.people.panel.consent import erase, rejoin, stop
from elicitation.rounds.actions.answering import rounds_visible_to, sheet_for
from elicitation.rounds.feedback import so_far
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of


def answers_csv(visitor: SignedInPanellist) -> str:
    header = [_("Stage"), _("Round"), _("Question"), _("Answer"), _("Comment"), _("Note")]
    rounds = rounds_visible_to(visitor.panellist).order_by("pk")
    return csv_text(header, (row for round_ in rounds for row in _rows(visitor, round_)))


def _rows(visitor: SignedInPanellist, round_: Round) -> Iterator[list[object]]:
    sheet = sheet_for(visitor, round_)
    visible = Answer.objects.filter(
        ballot__round=round_, pseudonym=visitor.panellist.pseudonym_id, access__in=visitor.may_see
    )
    on_time = set(visible.filter(late=False).values_list("key", "given_at"))
    late = {
        own.key: own
        for own in responses.current(visible.filter(late=True))
        if (own.key, own.given_at) not in on_time
    }
    yield from _in_words(sheet, sheet.own, "")
    yield from _in_words(replace(sheet, own=sheet.own | late), late, _("Arrived after closing"))


def _in_words(sheet: AnswerSheet, keys: Collection[str], note: str) -> Iterator[list[object]]:
    if not keys:
        return
    round_, stage = sheet.round, stage_of(sheet.round)
    items = {item.key: item for item in round_.items.all()}
    items |= stage.items_keyed(round_, sheet.person, set(keys) - set(items))  # Their suggestions.
    for key in filter(items.__contains__, keys):
        own = sheet.own[key]
        if own.is_answered:
            text = stage.describe(sheet, items[key], own.value)
        else:
            text = _("Outside my expertise") if own.is_settled else ""
        if text or own.comment:
            yield [str(stage.title), round_.number, items[key].label, text, own.comment, note]


@panel_view()
def summary(request: PanelRequest, visitor: SignedInPanellist) -> HttpResponse:
    context = {"chapters": so_far(visitor.panellist)}
    return render(request, "elicitation/panel/so_far.html", context)


@panel_view(before_consent=True)
def choices(request: PanelRequest, visitor: SignedInPanellist) -> HttpResponse:
    person = visitor.panellist
    match action := request.POST.get("action"):
        case "stop":
            stop(panellist=person, by=None)
            return redirect("choices", person.study_id)
        case "rejoin":
            rejoin(panellist=person)
            return redirect("tasks", person.study_id)
        case "erase" | "sign_out":
            if action == "erase":
                erase(panellist=person, by=None)
            sign_out(request, person.study_id)
            return redirect("erased" if action == "erase" else "signed_out")
    consent = person.consents.select_related("text").order_by("text__version").last()
    return render(request, "elicitation/panel/choices.html", {"person": person, "consent": consent})


@panel_view(before_consent=True)
def download(request: PanelRequest, visitor: SignedInPanellist) -> FileResponse:
    return spreadsheet("my-answers.csv", answers_csv(visitor))


@panel_view(before_consent=True)
def another_device(request: PanelRequest, visitor: SignedInPanellist) -> HttpResponse:
    context = {}
    if request.method == "POST":
        try:
            path = links.device_link(visitor=visitor, used=links_used(request, request.study.pk))
        except InputError:  # They were signed out meanwhile, which that page explains.
            return redirect("tasks", request.study.pk)
        url = links.site_address(request) + path
        context = {"url": url, "code": links.qr_code(url)}
    return render(request, "elicitation/panel/another_device.html", context)

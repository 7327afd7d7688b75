"""What every stage's own pages are built on."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from elicitation.models import Round, Study
from elicitation.models.round import FINISHED, State
from elicitation.people.panel.access import PanelRequest, SignedInPanellist
from elicitation.rounds.actions.answering import rounds_visible_to, sheet_for
from elicitation.rounds.feedback import earlier_for
from elicitation.rounds.queries.sheet import AnswerSheet, saved_for
from elicitation.rounds.stage import stage_of


def sheet_or_404(visitor: SignedInPanellist, stage: str, round_id: int) -> AnswerSheet:
    rounds = rounds_visible_to(visitor.panellist).filter(stage=stage)
    return sheet_for(visitor, get_object_or_404(rounds, pk=round_id))


def released_round_or_404(visitor: SignedInPanellist, **filters: Any) -> Round:
    round_ = get_object_or_404(rounds_visible_to(visitor.panellist), **filters)
    if not stage_of(round_).is_released_to(round_, visitor.panellist):
        raise Http404
    return round_


def released_sheet_or_404(visitor: SignedInPanellist, stage: str, round_id: int) -> AnswerSheet:
    return sheet_for(visitor, released_round_or_404(visitor, stage=stage, pk=round_id))


def summarised_round_or_404(study: Study, stage: str, round_id: int) -> Round:
    rounds = study.rounds.filter(stage=stage, state__in=FINISHED, snapshot__isnull=False)
    return get_object_or_404(rounds, pk=round_id)


def answer_page(
    request: PanelRequest, sheet: AnswerSheet, template: str, context: dict[str, Any]
) -> HttpResponse:
    """Render a template that extends `elicitation/panel/answer.html`."""
    round_ = sheet.round
    if round_.state != State.OPEN:
        return redirect("check", round_.study_id, round_.pk)
    if not request.visitor.is_preview and round_.is_voting:
        return redirect("workshop", round_.study_id, round_.pk)
    saved = saved_for(sheet) | {"earlier": earlier_for(request.visitor, sheet)}
    check = "round" if request.visitor.is_preview else "check"
    common = {"sheet": sheet, "round": round_, "stage": stage_of(round_), "saved": saved}
    check_url = reverse(check, args=[round_.study_id, round_.pk])
    return render(request, template, common | {"check_url": check_url} | context)

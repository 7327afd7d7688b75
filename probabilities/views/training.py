"""The bias exercises."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import sheet_or_404
from probabilities.queries.items import STAGE
from probabilities.queries.training import EXERCISES, exercises_done, finish_exercise

NUMBERS = {str(number): number for number in range(1, len(EXERCISES) + 1)}


@panel_view()
def training(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, STAGE, round_id)
    if number := NUMBERS.get(request.POST.get("done", "")):
        finish_exercise(panellist=visitor.panellist, number=number)
        return HttpResponse(status=204)
    return exercise_page(request, sheet, NUMBERS.get(request.GET.get("exercise", "")))


def exercise_page(
    request: PanelRequest, sheet: AnswerSheet, number: int | None = None
) -> HttpResponse:
    """By default their next exercise, or the first again once they have done them all."""
    visitor = request.visitor
    urls = [training_url(visitor, sheet, each) for each in NUMBERS.values()]
    context = {
        "exercises": list(zip(EXERCISES, urls, strict=True)),
        "number": number or exercises_done(visitor.panellist.pseudonym_id) % len(EXERCISES) + 1,
        "resumes": number is None,
        "round": sheet.round,
        "action": training_url(visitor, sheet),
        "after": _url("answer", visitor, sheet).rstrip("?&"),
    }
    return render(request, "probabilities/training.html", context)


def training_url(visitor: SignedInPanellist, sheet: AnswerSheet, number: int = 1) -> str:
    return f"{_url('training', visitor, sheet)}exercise={number}"


def _url(page: str, visitor: SignedInPanellist, sheet: AnswerSheet) -> str:
    """Ready for a further parameter."""
    round_ = sheet.round
    if visitor.is_preview:
        return f"{reverse('preview', args=[round_.study_id, round_.pk])}?page={page}&"
    return f"{stage_of(round_).url(page, round_)}?"

"""The panel's warm-up, questions and feedback, and the team's results."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from elicitation.models import Answer, Study
from elicitation.models.round import State
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.queries.responses import current
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views import base
from elicitation.rounds.views.base import sheet_or_404
from probabilities.queries.answers import finished_rounds, rows_of
from probabilities.queries.discussion import briefings, is_discussion
from probabilities.queries.feedback import feedback_for
from probabilities.queries.items import STAGE
from probabilities.queries.results import tables_of
from probabilities.queries.status import lapsed_keys
from probabilities.queries.training import (
    EXERCISES,
    exercises_done,
    exercises_owed,
    finish_exercise,
)
from probabilities.stored import ProbabilitiesContext, QuestionPayload
from probabilities.views.planning import for_page
from probabilities.wording import is_usually_absent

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


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = base.sheet_or_404(visitor, STAGE, round_id)
    is_live = sheet.round.state == State.OPEN and not visitor.is_preview
    if is_live and not sheet.items:
        return redirect("check", sheet.round.study_id, round_id)
    discussion = is_discussion(sheet.round)
    if is_live and not discussion and exercises_owed(sheet):
        return exercise_page(request, sheet)
    opened = ProbabilitiesContext.of(sheet.round)
    asked = opened.wording.as_json() | {
        "usuallyAbsent": [int(pk) for pk, v in opened.definitions.items() if is_usually_absent(v)],
        "improvement": request.study.improvement.strip().rstrip("."),
        "questions": for_page(sheet.items),
        "discussion": discussion,
        "seenUrl": is_live
        and not discussion
        and reverse("probabilities:seen", args=[sheet.round.study_id, round_id]),
        "panellist": visitor.panellist.pk,
        "earlier": _earlier_references(visitor, sheet),
    }
    context: dict[str, Any] = {"asked": asked, "training_url": training_url(visitor, sheet)}
    if discussion:
        context["scales"] = [
            (key, briefing.result.spreads[0])
            for key, briefing in briefings(sheet.round).items()
            if briefing.result and [s.unit for s in briefing.result.spreads] == [None]
        ]
    return base.answer_page(request, sheet, "probabilities/answer.html", context)


def _earlier_references(visitor: SignedInPanellist, sheet: AnswerSheet) -> dict[str, Any]:
    """A further round may ask a question without the one that it is compared with."""
    revisions = Answer.objects.filter(
        ballot__round__in=finished_rounds(visitor.panellist.study),
        pseudonym=visitor.panellist.pseudonym_id,
        key__in={p.usual or p.reference or "" for p in map(QuestionPayload.of, sheet.items)},
        late=False,
    )
    return {own.key: own.value for own in current(revisions) if own.access in visitor.may_see}


@panel_view()
def feedback(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = base.released_sheet_or_404(visitor, STAGE, round_id)
    questions = feedback_for(sheet)
    context = {
        "round": sheet.round,
        "stage": stage_of(sheet.round),
        "questions": questions,
        "has_fitted": any(question.shares for question in questions),
        "is_partial": sheet.is_partial or bool(sheet.hidden),
    }
    return render(request, "probabilities/feedback.html", context)


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = base.summarised_round_or_404(study, STAGE, round_id)
    rows = rows_of(round_)
    context = {
        "lapsed": lapsed_keys(round_),
        "round": round_,
        "stage": stage_of(round_),
        "rows": rows,
        "tables": tables_of(round_),
        "has_fitted": any(row.fitted for row in rows),
        "split": [row for row in rows if row.camps],
        "outliers": sum(row.outliers for row in rows),
    }
    return render(request, "probabilities/results.html", context)

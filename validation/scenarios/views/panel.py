"""A validator's pages: judging the scenarios, and afterwards seeing how everyone did."""

from collections import defaultdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from elicitation.models.round import UNFINISHED
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.views.base import answer_page, released_sheet_or_404, sheet_or_404
from validation.stored import CategoryResult, TargetPayload, ValidationContext, ValidationSnapshot


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, "validation", round_id)
    frozen, items = ValidationContext.of(sheet.round), defaultdict(list)
    for item in sheet.items:
        asked = TargetPayload.of(item)
        items[asked.scenario].append((item, asked))
    scenarios = [(scenario, items[scenario.key]) for scenario in frozen.scenarios]
    context = {"scenarios": scenarios, "improvement": frozen.improvement}
    return answer_page(request, sheet, "validation/answer.html", context)


@panel_view()
def feedback(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = released_sheet_or_404(visitor, "validation", round_id)
    # A further round may ask the same scenarios, and must be judged without these figures.
    withheld = request.study.rounds.filter(stage="validation", state__in=UNFINISHED).exists()
    scenarios = [] if withheld else ValidationSnapshot.of(sheet.round).scenarios
    context = {
        "withheld": withheld,
        "scenarios": [
            (
                scenario,
                [_beside_own(sheet, each) for each in (scenario.judgement, scenario.treatment)],
            )
            for scenario in scenarios
        ],
    }
    return render(request, "validation/feedback.html", context)


def _beside_own(sheet: AnswerSheet, group: CategoryResult) -> list[dict[str, Any]]:
    return [
        vars(row)
        | {"of": variable, "own": own[index] if (own := sheet.value(variable.key)) else None}
        for variable in group.variables
        for index, row in enumerate(variable.rows)
    ]

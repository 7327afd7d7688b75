"""Where a panellist rates statements, and later sees the group's ratings."""

from django.http import HttpResponse
from django.shortcuts import render

from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.queries.responses import comments_by_key
from elicitation.rounds.views.base import answer_page, released_sheet_or_404, sheet_or_404
from elicitation.statements.queries import STAGE, meaning_of, scale_of, sections_of
from elicitation.statements.stored import StatementPayload


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, STAGE, round_id)
    entries = [
        {
            "item": item,
            "asked": StatementPayload.of(item),
            "scores": [(score, meaning_of(item, score)) for score in scale_of(item).scores],
        }
        for item in sheet.items
    ]
    return answer_page(request, sheet, "statements/answer.html", {"entries": entries})


@panel_view()
def feedback(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = released_sheet_or_404(visitor, STAGE, round_id)
    sections, comments = sections_of(sheet.round), comments_by_key(sheet.round)
    for section in sections:
        for row in section["rows"]:
            key = row["item"].key
            row |= {"own": sheet.own.get(key), "comments": comments.get(key, [])}
    return render(request, "statements/feedback.html", {"round": sheet.round, "sections": sections})

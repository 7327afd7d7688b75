"""The panel's pages."""

from django.http import HttpResponse
from django.shortcuts import render

from elicitation.maths.categories import PROTOCOL
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.views.base import answer_page, released_sheet_or_404, sheet_or_404
from variables.queries.answers import MAX_SUGGESTIONS, SUGGESTION_LIMITS, is_order, own_lists
from variables.queries.grounds import grounds_by_key
from variables.queries.results import STAGE, by_status, results_of
from variables.stored import VariablePayload, VariablesContext
from variables.wording import lists_of


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, STAGE, round_id)
    items = [
        {"key": item.key, "name": item.label} | VariablePayload.of(item).as_json()
        for item in sheet.items
        if not is_order(item.key)
    ]
    if sheet.round.format.can_be_reworded:
        wording = {row.key: row.question for row in request.study.variables.all()}
        for item in items:
            item["question"] = wording.get(item["key"], item["question"])
    grounds = grounds_by_key(request.study)
    for item in items:
        if item["key"] in grounds:
            item["grounds"] = grounds[item["key"]].texts
    context = {
        "to_sort": [item for item in items if not item["fixed"]],
        "agreed": [item for item in items if item["fixed"]],
        "variables": items,
        "takes_suggestions": VariablesContext.of(sheet.round).takes_suggestions,
        "lists": lists_of(request.study),
        "is_protocol": request.study.category_list == PROTOCOL,
        "limits": SUGGESTION_LIMITS | {"count": MAX_SUGGESTIONS},
    }
    return answer_page(request, sheet, "variables/answer.html", context)


@panel_view()
def feedback(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = released_sheet_or_404(visitor, STAGE, round_id)
    asked = {item.key for item in sheet.items}
    words = lists_of(request.study)
    lists = own_lists(sheet.items, sheet.own, request.study) if sheet.own else {}
    own = {
        key: (words[category], position)
        for category, listed in lists.items()
        for position, key in enumerate(listed.keys, 1)
    }
    results = [r for r in results_of(request.study, up_to=sheet.round) if r.variable.key in asked]
    groups = [
        (title, [(result, own.get(result.variable.key)) for result in group])
        for title, group in by_status(results)
    ]
    return render(request, "variables/feedback.html", {"round": sheet.round, "groups": groups})

"""One page of results by group, for a final round of any stage that has measures."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from elicitation.models import Round, Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.queries.by_group import HOW_FLAGGED, as_table, compare_groups, is_compared
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404


def compared_round_or_404(study: Study, round_id: int) -> Round:
    round_ = get_object_or_404(study.rounds.only("study", "stage"), pk=round_id)
    if not is_compared(round_):
        raise Http404
    return summarised_round_or_404(study, round_.stage, round_id)


@team_view(Can.VIEW)
def results_by_group(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = compared_round_or_404(study, round_id)
    shown = compare_groups(round_)
    groups, cells = as_table(shown)
    context = {
        "round": round_,
        "stage": stage_of(round_),
        "results_url": stage_of(round_).url("results", round_),
        "groups": groups,
        "rows": list(zip(shown, cells, strict=True)),
        "flagged": sum(each.differs for each in shown),
        "how_flagged": HOW_FLAGGED,
    }
    return render(request, "elicitation/results_by_group.html", context)

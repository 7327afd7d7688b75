"""The team's pages on how a network did: a round's results, and two versions side by side."""

from typing import Any

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from bnbuild.handover import NetworkVersion
from elicitation.models import Round, Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404
from probabilities import handover as probabilities
from validation.maths import ranking
from validation.maths.changes import changes
from validation.maths.comparison import LEAST_DISAGREEMENT, overall
from validation.scenarios.actions import network_to_validate
from validation.scenarios.forms import CompareForm
from validation.scenarios.queries import plots
from validation.scenarios.queries.keys import counterparts
from validation.scenarios.queries.rescoring import moved_rows, rescored
from validation.scenarios.queries.snapshot import comparisons_in
from validation.stored import ValidationContext, ValidationSnapshot

MOST_ROWS = 20


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = summarised_round_or_404(study, "validation", round_id)
    compared, mark = comparisons_in(round_), round_.method.pass_mark
    figures = overall(list(compared.values()), mark)
    snapshot, network = ValidationSnapshot.of(round_), ValidationContext.of(round_).network
    context = msgspec.structs.asdict(snapshot) | {
        "network": network,
        "round": round_,
        "stage": stage_of(round_),
        "has_newer": network != network_to_validate(study).number,
        "overall": figures,
        "agreement_plot": plots.agreement_plot(compared, mark),
        "roc_plot": plots.roc_plot(figures),
        "fewest_pairs": ranking.FEWEST_PAIRS,
        "fewest_each": ranking.FEWEST_EACH,
        "least_disagreement": LEAST_DISAGREEMENT,
        "can_send_back": any(d.key for each in snapshot.disagreements for d in each.drivers),
    }
    return render(request, "validation/results.html", context)


@team_view(Can.RUN)
@require_POST
def send_back(request: TeamRequest, study: Study) -> HttpResponse:
    keys = request.POST.getlist("question")
    return redirect(probabilities.send_back(study=study, keys=keys, by=request.user))


@team_view(Can.VIEW)
def compare(request: TeamRequest, study: Study) -> HttpResponse:
    network_to_validate(study)
    form = CompareForm(request.GET, study)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        before, after, round_ = (form.cleaned_data[name] for name in ("before", "after", "round"))
        changed = changes(before.network, after.network, counterparts(after, before))
        context |= {"before": before, "after": after, "round": round_, "changes": changed}
        context |= _on_scenarios(round_, before, after) if round_ else {}
    return render(request, "validation/compare.html", context)


def _on_scenarios(round_: Round, before: NetworkVersion, after: NetworkVersion) -> dict[str, Any]:
    (old, new), mark = rescored(round_, before, after), round_.method.pass_mark
    moved = moved_rows(old, new)
    return {
        "sides": [overall(list(side.values()), mark) for side in (old, new)],
        "judged": ValidationContext.of(round_).network,
        "left_out": len(ValidationContext.of(round_).scenarios) - len(old),
        "plot": plots.versions_plot((before.number, old), (after.number, new), mark),
        "moved": moved[:MOST_ROWS],
        "moved_count": len(moved),
    }

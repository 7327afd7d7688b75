"""The structure editor's page, and the replies to its script."""

from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure.editor.actions import save_edits, try_edits
from structure.editor.edits import Edits
from structure.editor.forms import EditsForm
from structure.editor.queries import graph_of, reason_pages, tidy_positions
from structure.maths.graph import CyclicLinks
from structure.queries.proposal import Proposal, proposal_for
from variables.stored import positions_of


@team_view(Can.EDIT)
def editor(request: TeamRequest, study: Study) -> HttpResponse:
    proposal = proposal_for(study)
    if request.method != "POST":
        saved = positions_of(proposal.chosen.rows.values())
        positions = {"positions": saved or tidy_positions(proposal), "arranged": bool(saved)}
        start = _state(Edits(), proposal, proposal) | positions
        context = {
            "start": start,
            "categories": study.category_list,
            "reason_pages": reason_pages(proposal),
        }
        return render(request, "structure/editor.html", context)
    form = EditsForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError(*(str(each) for errors in form.errors.values() for each in errors))
        return JsonResponse(_reply(request, proposal, **form.cleaned_data))
    except InputError as error:
        cycle = error.links if isinstance(error, CyclicLinks) else ()
        return JsonResponse({"problems": error.problems, "cycle": cycle}, status=400)


def _reply(
    request: TeamRequest, before: Proposal, action: str, edits: Edits, pasted: str, reason: str
) -> dict[str, Any]:
    study, by = request.study, request.user
    if action == "save":
        save_edits(study=study, edits=edits, reason=reason, by=by)
        messages.success(request, _("Your changes are saved."))
        return {}
    text = pasted if action == "paste" else None
    edits, trial = try_edits(study=study, edits=edits, pasted=text, by=by)
    tidy = {} if action == "try" else {"tidy": tidy_positions(trial)}
    return _state(edits, trial, before) | tidy


def _state(edits: Edits, trial: Proposal, before: Proposal) -> dict[str, Any]:
    costs = {"cost": trial.cost, "change": trial.cost - before.cost}
    return {
        "edits": msgspec.to_builtins(edits),
        "graph": graph_of(trial),
        "costs": render_to_string("structure/costs.html", costs),
        "problems": trial.problems if trial.selection.links else [],
    }

"""The team's pages: a round's results, and the links that go forward."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import asks_first, keeping_answers
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404
from structure.actions import confirm_structure, decide_link
from structure.forms import AddLinkForm, DecisionForm
from structure.maths.graph import Link
from structure.queries.cells import STAGE, round_grids
from structure.queries.display import drawing_of, heat_maps, link_row, link_rows
from structure.queries.proposal import KEEP, proposal_for
from structure.queries.snapshots import reported_figures
from structure.queries.status import is_confirmed


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = summarised_round_or_404(study, STAGE, round_id)
    maps = heat_maps(study.pk, round_grids(round_), reported_figures(round_))
    for each in maps:
        each["cells"] = [cell for _name, row in each["rows"] for cell in row if cell]
    cells = [cell for each in maps for cell in each["cells"]]
    context = {
        "round": round_,
        "stage": stage_of(round_),
        "maps": maps,
        "total": len(cells),
        "open": sum(cell.is_open for cell in cells),
        "kept": sum(cell.figures.kept for cell in cells if cell.figures),
    }
    return render(request, "structure/results.html", context)


@team_view(Can.VIEW)
def links(request: TeamRequest, study: Study) -> HttpResponse:
    proposal = proposal_for(study)
    selection = proposal.selection
    scored_open = {Link(c.cause.name, c.effect.name) for c in proposal.open_cells}
    if proposal.never_asked:
        scored_open &= {link for link, cell in proposal.cells.items() if cell.n or cell.hidden}
    undecided = scored_open - proposal.overrides.keys() - {*selection.cut, *selection.cycles}
    context = {
        "proposal": proposal,
        "confirmed": is_confirmed(proposal, current_outcome(study, STAGE)),
        "drawing": drawing_of(proposal),
        "cost": proposal.cost,
        "open_kept": link_rows(proposal, selection.undecided),
        "open_left_out": link_rows(proposal, undecided - set(selection.links)),
        "cycles": link_rows(proposal, selection.cycles),
        "cut": link_rows(proposal, selection.cut),
        "overruled": link_rows(proposal, proposal.overrides),
        "going": link_rows(proposal, selection.links),
    }
    return render(request, "structure/links.html", context)


@team_view(Can.EDIT)
def add_link(request: TeamRequest, study: Study) -> HttpResponse:
    names, form = sorted(proposal_for(study).chosen.rows), AddLinkForm(posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            decide_link(study=study, **form.cleaned_data, decision=KEEP, by=request.user)
            messages.success(request, _("The link is added."))
            return redirect("structure:links", study.pk)
    return render(request, "structure/add_link.html", {"form": form, "names": names})


@team_view(Can.EDIT)
def decide(request: TeamRequest, study: Study, cause_id: int, effect_id: int) -> HttpResponse:
    proposal, form = proposal_for(study), DecisionForm(posted(request))
    names = {row.pk: name for name, row in proposal.chosen.rows.items()}
    if not names.keys() >= {cause_id, effect_id}:
        raise Http404
    link = Link(names[cause_id], names[effect_id])
    if form.is_valid():
        with problems_shown_on(form):
            decide_link(study=study, **link._asdict(), **form.cleaned_data, by=request.user)
            messages.success(request, _("The decision is recorded."))
            return redirect("structure:links", study.pk)
    row = link_row(proposal, link)
    return render(request, "structure/decide.html", {"form": form, "row": row, "rows": [row]})


@team_view(Can.EDIT)
@require_POST
@asks_first
def confirm(request: TeamRequest, study: Study) -> HttpResponse:
    with keeping_answers(study, unless="set_aside" in request.POST):
        confirm_structure(study=study, by=request.user)
    messages.success(request, _("The structure is confirmed."))
    return redirect(study)

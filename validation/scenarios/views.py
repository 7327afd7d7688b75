"""Stage 4's pages: the team's scenarios, rounds and results, and a validator's judgements."""

from collections import defaultdict
from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bnbuild.handover import NetworkVersion
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.categories import Role
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Round, Study
from elicitation.models.round import UNFINISHED, State
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.setting_aside import asks_first
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import (
    answer_page,
    released_sheet_or_404,
    sheet_or_404,
    summarised_round_or_404,
)
from probabilities import handover as probabilities
from validation.maths import comparison
from validation.maths.changes import changes
from validation.maths.comparison import LEAST_DISAGREEMENT
from validation.scenarios import actions
from validation.scenarios.forms import CompareForm, DrawForm, RoundForm, ScenarioForm
from validation.scenarios.queries import plots
from validation.scenarios.queries.findings import counterparts, resolve
from validation.scenarios.queries.snapshot import (
    comparisons_in,
    fixed_thresholds,
    moved_rows,
    reassessed,
    rescored,
)
from validation.scenarios.queries.verdict import assessment_of, by_pass_mark_alone
from validation.scenarios.wording import criteria_results, flags_in_words
from validation.stored import CategoryResult, TargetPayload, ValidationContext, ValidationSnapshot
from variables.maths.definitions import role_titles

MOST_ROWS = 20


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


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = summarised_round_or_404(study, "validation", round_id)
    compared, mark = comparisons_in(round_), round_.method.pass_mark
    found = assessment_of(round_)
    snapshot, network = ValidationSnapshot.of(round_), ValidationContext.of(round_).network
    words = Vocabulary.of(study)
    context = msgspec.structs.asdict(snapshot) | {
        "target_title": words.title(Role.TARGET),
        "treatment_title": words.title(Role.TREATMENT),
        "network": network,
        "treatments": {v.variable for s in snapshot.scenarios for v in s.treatment.variables},
        "round": round_,
        "stage": stage_of(round_),
        "has_newer": network != actions.network_to_validate(study).number,
        "overall": found.overall,
        "assessment": found,
        "columns": [found.overall, found.baseline],
        "criteria": found.criteria and criteria_results(found.criteria),
        "flags": flags_in_words(fixed_thresholds(round_)),
        "by_pass_mark_alone": by_pass_mark_alone(round_),
        "agreement_plot": plots.agreement_plot(compared, mark, words),
        "roc_plot": plots.roc_plot(found.overall),
        "fewest_pairs": comparison.FEWEST_PAIRS,
        "fewest_each": comparison.FEWEST_EACH,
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
    actions.network_to_validate(study)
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
    sides = [reassessed(round_, before, old), reassessed(round_, after, new)]
    return {
        "sides": sides,
        "columns": [side.overall for side in sides],
        "conditions": list(zip(*(side.conditions for side in sides), strict=True)),
        "judged": ValidationContext.of(round_).network,
        "left_out": len(ValidationContext.of(round_).scenarios) - len(old),
        "plot": plots.versions_plot((before.number, old), (after.number, new), mark),
        "moved": moved[:MOST_ROWS],
        "moved_count": len(moved),
    }


@team_view(Can.VIEW)
def scenarios(request: TeamRequest, study: Study) -> HttpResponse:
    version = actions.network_to_validate(study)
    opened = study.rounds.filter(stage="validation", state__in=[State.OPEN, State.CLOSED])
    resolved = ((row, *resolve(row, version)) for row in study.scenarios.all())
    context = {
        "scenarios": [(row, findings.items(), problems) for row, findings, problems in resolved],
        "opened": opened.first(),
    }
    return render(request, "validation/scenarios.html", context)


@team_view(Can.EDIT, locks=True)
@asks_first
def write(request: TeamRequest, study: Study, scenario_id: int | None = None) -> HttpResponse:
    scenario = None if scenario_id is None else get_object_or_404(study.scenarios, pk=scenario_id)
    form = ScenarioForm(posted(request), actions.network_to_validate(study), scenario)
    if form.is_valid():
        with problems_shown_on(form):
            if scenario:
                replies = {name: name in request.POST for name in ("set_aside", "reworded")}
                actions.change_once_agreed(
                    scenario=scenario, **form.scenario(), **replies, by=request.user
                )
            else:
                actions.add_scenario(study=study, **form.scenario(), by=request.user)
            messages.success(request, _("The scenario is saved."))
            return redirect("validation:scenarios", study.pk)
    context = {"form": form, "scenario": scenario, "titles": role_titles(study.category_list)}
    return render(request, "validation/scenario_form.html", context)


@team_view(Can.EDIT)
@require_POST
def remove(request: TeamRequest, study: Study, scenario_id: int) -> HttpResponse:
    scenario = get_object_or_404(study.scenarios, pk=scenario_id)
    actions.remove_scenario(scenario=scenario, by=request.user)
    messages.success(request, _("Removed “%(title)s”.") % {"title": scenario.title})
    return redirect("validation:scenarios", study.pk)


@team_view(Can.EDIT)
def draw(request: TeamRequest, study: Study) -> HttpResponse:
    actions.network_to_validate(study)
    form = DrawForm(posted(request), label_suffix="")
    if form.is_valid():
        with problems_shown_on(form):
            drawn = actions.draw_scenarios(study=study, **form.cleaned_data, by=request.user)
            text = _("Scenarios drawn: %s. Read each vignette, and edit any that reads badly.")
            messages.success(request, text % len(drawn))
            return redirect("validation:scenarios", study.pk)
    return render(request, "validation/draw.html", {"form": form})


@team_view(Can.RUN, locks=True)
def prepare(request: TeamRequest, study: Study) -> HttpResponse:
    form = RoundForm(posted(request), actions.network_to_validate(study))
    if form.is_valid():
        with problems_shown_on(form):
            return redirect(actions.prepare_round(study=study, **form.choices(), by=request.user))
    return render(request, "validation/prepare.html", {"form": form})

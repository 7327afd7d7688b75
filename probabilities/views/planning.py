"""Pages that shape the questions: minutes, proofreading, expertise and what has been seen."""

from itertools import groupby
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import posted
from elicitation.languages import in_language
from elicitation.models import Item, Study
from elicitation.models.round import State
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.answering import rounds_visible_to, sheet_for
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.views.base import sheet_or_404
from probabilities import wording
from probabilities.actions.assigning import declare_expertise
from probabilities.actions.lists import mark_seen
from probabilities.actions.next_round import set_minutes
from probabilities.maths.answers import Question
from probabilities.models import Expertise
from probabilities.queries.items import STAGE, chosen_in
from probabilities.queries.planner import single_cause_questions
from probabilities.queries.status import verdict
from probabilities.stage import ProbabilitiesStage
from probabilities.stored import QuestionPayload
from structure.handover import ChosenStructure, chosen_structure, sharing_for
from structure.maths.cost import gap_in
from variables.handover import change_variable
from variables.maths.definitions import ROLES, Category, Kind, own_name
from variables.wording import phrase_guide

HEADINGS = {
    Category.RISK: gettext_lazy("Risk factors"),
    Category.JUDGEMENT: gettext_lazy("Conditions"),
    Category.SIGN: gettext_lazy("Findings"),
    Category.TREATMENT: gettext_lazy("Treatments"),
}


class MinutesForm(forms.Form):
    minutes = forms.IntegerField(
        label=gettext_lazy("Minutes per panellist"),
        help_text=gettext_lazy("For the questions. The warm-up adds about 4 minutes, once."),
        min_value=1,
        max_value=600,
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def minutes(request: TeamRequest, study: Study) -> HttpResponse:
    chosen = chosen_structure(study)
    if chosen is None:
        raise InputError(_("Confirm the structure before you plan the questions."))
    each = study.method.minutes_each
    form = MinutesForm(posted(request), initial={"minutes": each})
    if form.is_valid():
        set_minutes(study=study, minutes=form.cleaned_data["minutes"], by=request.user)
        messages.success(request, _("The minutes are saved."))
        return redirect(request.path)
    stage = cast(ProbabilitiesStage, stages()[STAGE])
    sharing, count = sharing_for(study), len(stage.needed_questions(study, chosen))
    kept = stage.planner.kept(study, chosen)  # Dropping a link into one of these saves nothing.
    scores = {link: score for link, score in chosen.scores.items() if link.effect not in kept}
    context = {
        "form": form,
        "sharing": sharing,
        "count": count,
        "budget": sharing.questions_in(each),
        "verdict": verdict(count, sharing, each),
        "gap": gap_in(chosen.structure, scores, count, sharing, each),
        "draft": study.rounds.filter(stage=STAGE, state=State.DRAFT).first(),
        "is_fixed": study.rounds.filter(stage=STAGE, state__in=[State.OPEN, State.CLOSED]).exists(),
    }
    return render(request, "probabilities/minutes.html", context)


@panel_view()
def expertise(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    round_ = sheet_or_404(visitor, STAGE, round_id).round
    chosen, onward = chosen_in(round_), stage_of(round_).url("answer", round_)
    if request.method == "POST":
        ticked = request.POST.getlist("outside")
        outside = sorted(row.pk for row in chosen.rows.values() if str(row.pk) in ticked)
        declare_expertise(
            round_=round_, panellist=visitor.panellist, outside=outside, access=visitor.access
        )
        # The page would otherwise open where they were, which may be the topic just ruled out.
        sheet = sheet_for(visitor, round_)
        left = [item.key for item in sheet.items if not sheet.is_settled(item.key)]
        return redirect(stage_of(round_).item_url(round_, left[0]) if outside and left else onward)
    own = Expertise.objects.filter(panellist=visitor.panellist, access__in=visitor.may_see).first()
    variables = sorted(chosen.structure.variables, key=lambda variable: variable.name)
    groups = [
        (
            own_name(each) or HEADINGS[ROLES[each.role]],
            [(chosen.rows[v.name].pk, v.name) for v in variables if v.category_code == each.code],
        )
        for each in request.study.category_list
    ]
    context = {"groups": groups, "outside": own.outside if own else [], "onward": onward}
    return render(request, "probabilities/expertise.html", context)


@panel_view()
@require_POST
def seen(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    """The page says what it is showing, and is told the list as it now stands."""
    panellist = visitor.panellist
    round_ = get_object_or_404(rounds_visible_to(panellist), stage=STAGE, pk=round_id)
    # A tab left open on a shared computer must not speak for whoever signed in next.
    if request.POST.get("panellist") != str(panellist.pk) or round_.state != State.OPEN:
        return JsonResponse({"questions": []})
    keys = [key for key in request.POST.getlist("key") if key.isprintable()]
    mark_seen(round_=round_, panellist=panellist, keys=keys)
    return JsonResponse({"questions": for_page(sheet_for(visitor, round_).items)})


def for_page(items: list[Item]) -> list[dict[str, Any]]:
    return [{"key": item.key} | QuestionPayload.of(item).as_json() for item in items]


@team_view(Can.VIEW, to_post=Can.EDIT)
def proofread(request: TeamRequest, study: Study) -> HttpResponse:
    chosen = chosen_structure(study)
    if chosen is None:
        raise InputError(_("Confirm the structure before you proofread the questions."))
    kept = cast(ProbabilitiesStage, stages()[STAGE]).planner.kept(study, chosen)
    questions = [q for q in single_cause_questions(chosen.structure) if q.variable not in kept]
    with in_language(study.language):
        assume = wording.assume(study.cases)
        sections = {
            str(chosen.rows[name].pk): _section(study, chosen, name, list(asked))
            for name, asked in groupby(questions, lambda question: question.variable)
        }
    opened = (request.POST or request.GET).get("variable", "")
    if request.method == "POST":
        section = sections.get(opened)
        if section is None:
            raise Http404
        row, typed = section["row"], [text.strip() for text in request.POST.getlist("phrase")]
        try:
            phrases = tuple(typed) if any(typed) else ()
            change_variable(variable=row, by=request.user, phrases=phrases)
        except InputError as error:
            section.update(problems=error.problems, phrases=zip(row.states, typed, strict=False))
        else:
            messages.success(request, _("The phrases are saved."))
            return redirect(f"{request.path}?variable={row.pk}#v{row.pk}")
    context = {
        "sections": sections.values(),
        "opened": opened or next(iter(sections), ""),
        "assume": assume,
        "guide": phrase_guide(study),
        "is_fixed": study.rounds.filter(stage=STAGE, state__in=[State.OPEN, State.CLOSED]).exists(),
    }
    return render(request, "probabilities/proofread.html", context)


def _section(
    study: Study, chosen: ChosenStructure, name: str, questions: list[Question]
) -> dict[str, Any]:
    structure, variable = chosen.structure, chosen.structure[name]

    def bullet(parent: str, state: str) -> tuple[str, bool]:
        index = structure[parent].states.index(state)
        return wording.phrase(structure[parent], index), index != structure[parent].normal

    phrases = [(state, wording.phrase(variable, i)) for i, state in enumerate(variable.states)]
    return {
        "row": chosen.rows[name],
        "phrases": [] if variable.category is Category.TREATMENT else phrases,
        "opening": wording.opening(
            study.population, study.cases, described=bool(questions[0].given)
        ),
        "ask": wording.ask_range(variable)
        if variable.kind is Kind.RANKED
        else wording.ask(variable, study.improvement),
        "questions": [[bullet(*pair) for pair in question.given] for question in questions],
    }

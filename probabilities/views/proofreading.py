"""The simplest questions on one page, in the panel's words, with each state's phrase to edit."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.models.round import State
from elicitation.people.permissions import Can, TeamRequest, team_view
from probabilities.maths import wording
from probabilities.maths.answers import Question
from probabilities.queries.items import STAGE
from probabilities.queries.planner import single_cause_questions
from structure.handover import ChosenStructure, chosen_structure
from variables.handover import change_variable
from variables.maths.definitions import Category, Kind


@team_view(Can.VIEW, to_post=Can.EDIT)
def proofread(request: TeamRequest, study: Study) -> HttpResponse:
    chosen = chosen_structure(study)
    if chosen is None:
        raise InputError(_("Confirm the structure before you proofread the questions."))
    questions = single_cause_questions(chosen.structure)
    sections = {
        str(chosen.rows[name].pk): _section(study, chosen, name, list(asked))
        for name, asked in groupby(questions, lambda question: question.variable)
    }
    if request.method == "POST":
        section = sections.get(request.POST.get("variable", ""))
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
            return redirect(f"{request.path}#v{row.pk}")
    context = {
        "sections": sections.values(),
        "assume": wording.ASSUME,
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
        "opening": wording.opening(study.population, described=bool(questions[0].given)),
        "ask": wording.ask_range(variable)
        if variable.kind is Kind.RANKED
        else wording.ask(variable, study.improvement),
        "questions": [[bullet(*pair) for pair in question.given] for question in questions],
    }

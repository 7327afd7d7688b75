"""The team's page for choosing what the panel discusses."""

from typing import cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.models import Study
from elicitation.models.round import UNFINISHED
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.stage import stages
from probabilities.actions.discussion import QUESTIONS, change_discussion, draft_discussion
from probabilities.queries.answers import finished_rounds, rows_of
from probabilities.queries.discussion import (
    discussion_draft,
    discussion_questions,
    question_labels,
    unreleased,
)
from probabilities.queries.items import STAGE
from probabilities.stage import ProbabilitiesStage


@team_view(Can.VIEW, to_post=Can.RUN)
def discussion(request: TeamRequest, study: Study) -> HttpResponse:
    stage = cast(ProbabilitiesStage, stages()[STAGE])
    if request.method == "POST":
        add, remove = request.POST.getlist("add"), request.POST.getlist("remove")
        if add or remove:
            change_discussion(study=study, add=add, remove=remove, by=request.user)
            done = _("The question is added.") if add else _("The question is removed.")
            messages.success(request, done)
        else:
            draft_discussion(study=study, by=request.user, planner=stage.planner)
        return redirect(request.path)
    draft, labels = discussion_draft(study), question_labels(study)
    keys = discussion_questions(draft) if draft else {}
    results = {row.key: row for each in finished_rounds(study) for row in rows_of(each)}
    context = {
        "round": draft,
        "stage": stage,
        "usual": QUESTIONS,
        "questions": [(key, labels[key], results.get(key)) for key in keys],
        "others": [(key, label) for key, label in labels.items() if key not in keys],
        "under_way": study.rounds.filter(stage=STAGE, state__in=UNFINISHED).first(),
        "unreleased": unreleased(study),
    }
    return render(request, "probabilities/discussion.html", context)

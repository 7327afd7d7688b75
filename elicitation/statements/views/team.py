"""The team's lists of statements, and a round's results."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.downloads import spreadsheet
from elicitation.files.output import csv_text
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.models.round import UNFINISHED
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.setting_aside import asks_first, keeping_answers
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404
from elicitation.statements.actions import retyped, save_list
from elicitation.statements.forms import SCALES, ListForm
from elicitation.statements.maths import COLUMNS
from elicitation.statements.models import StatementList
from elicitation.statements.queries import (
    STAGE,
    latest_figures,
    listed,
    results_of,
    row_for,
    scale_of,
    sections_of,
)
from elicitation.statements.stored import StatementPayload


@team_view(Can.VIEW)
def lists(request: TeamRequest, study: Study) -> HttpResponse:
    figures = latest_figures(study)
    rows = [
        row_for(each.text, figures.get(each.key)) | {"list": each.statement_list}
        for each in listed(study)
    ]
    under_way = study.rounds.filter(stage=STAGE, state__in=UNFINISHED).first()
    return render(request, "statements/lists.html", {"rows": rows, "under_way": under_way})


@team_view(Can.EDIT, locks=True)
@asks_first
def write(request: TeamRequest, study: Study, statement_list_id: int | None = None) -> HttpResponse:
    target, initial = StatementList(study=study), {}
    if statement_list_id is not None:
        target = get_object_or_404(study.statement_lists, pk=statement_list_id)
        held = listed(study).filter(statement_list=target).values_list("text", flat=True)
        initial = vars(target) | {"scale": str(target.scale), "statements": "\n".join(held)}
    form = ListForm(posted(request), request.FILES or None, initial=initial)
    if form.is_valid():
        fields = form.list_fields(SCALES[form.cleaned_data["scale"]])
        fields["is_asked"] = form.cleaned_data["is_asked"]
        with problems_shown_on(form):
            texts = [" ".join(text.split()) for text in form.texts()]
            agreed, reworded = "set_aside" in request.POST, "reworded" in request.POST
            # A page cannot send a file again, so its statements travel with the typed ones.
            data, renames = {"statements": "\n".join(texts)}, retyped(target, texts)
            with keeping_answers(
                study, unless=agreed, renames=[] if reworded else renames, data=data
            ):
                save_list(
                    statement_list=target,
                    fields=fields,
                    texts=texts,
                    reworded=reworded,
                    by=request.user,
                )
            messages.success(request, _("Saved. Rounds that have opened keep their own wording."))
            return redirect("statements:lists", study.pk)
    return render(request, "statements/list_form.html", {"form": form, "list": target})


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = summarised_round_or_404(study, STAGE, round_id)
    context = {"round": round_, "stage": stage_of(round_), "sections": sections_of(round_)}
    return render(request, "statements/results.html", context)


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study, round_id: int) -> FileResponse:
    round_ = summarised_round_or_404(study, STAGE, round_id)
    rows = (
        [
            round_.number,
            result.item.label,
            *(getattr(result.figures, column, None) for column in COLUMNS),
            str(scale_of(result.item)),
            StatementPayload.of(result.item).list.title,
        ]
        for result in results_of(round_)
    )
    text = csv_text(["round", "item", *COLUMNS, "scale", "list"], rows)
    return spreadsheet(f"statements-round-{round_.number}.csv", text)

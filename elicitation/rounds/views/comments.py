"""Where the team reads and redacts comments, and where the panel reads them."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import MergesEdits, posted
from elicitation.models import Comment, Study
from elicitation.models.round import FINISHED
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.lifecycle import redact_comments
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import released_round_or_404


class CommentsForm(MergesEdits, forms.Form):
    def __init__(self, request: TeamRequest, comments: list[Comment]) -> None:
        super().__init__(posted(request), auto_id="c-%s")
        box = forms.Textarea({"rows": 3, "maxlength": 2000, "readonly": Can.RUN not in request.can})
        for comment in comments:
            self.fields[str(comment.pk)] = forms.CharField(
                label=comment.label, initial=comment.text, required=False, widget=box
            )

    def texts(self) -> dict[str, str]:
        return {pk: text for pk, text in self.cleaned_data.items() if pk in self.data}


@team_view(Can.VIEW, to_post=Can.RUN, locks=True)
def comments(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id, state__in=FINISHED)
    stored = list(round_.comments.all())
    form = CommentsForm(request, stored)
    if form.is_valid():
        redact_comments(round_=round_, texts=form.texts(), by=request.user)
        messages.success(request, _("The comments are saved."))
        return redirect(round_)
    boxes = [(comment, form[str(comment.pk)]) for comment in stored]
    context = {"round": round_, "stage": stage_of(round_), "form": form, "comments": boxes}
    return render(request, "elicitation/comments.html", context)


@panel_view()
def released_comments(
    request: PanelRequest, visitor: SignedInPanellist, round_id: int
) -> HttpResponse:
    round_ = released_round_or_404(visitor, pk=round_id)
    context = {"stage": stage_of(round_), "comments": round_.comments.exclude(text="")}
    return render(request, "elicitation/panel/comments.html", context)

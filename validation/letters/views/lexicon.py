"""Editing the lexicon, and trying it on a pasted letter, which is never stored."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from bnbuild.handover import current_network
from elicitation.downloads import spreadsheet
from elicitation.errors import InputError
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.files.lexicon import lexicon_csv, read_lexicon, starter_lexicon
from validation.letters import actions
from validation.letters.queries import place_of, propose
from validation.maths.letters.extraction import Mention, extract
from validation.maths.letters.lexicon import state_of


def pieces(text: str, mentions: Sequence[Mention]) -> list[tuple[str, list[Mention]]]:
    """Split a letter for highlighting. Mentions come sorted; those that overlap share a piece."""
    cut: list[tuple[str, list[Mention]]] = []
    at = 0
    for mention in mentions:
        if mention.start < at:
            words, own = cut.pop()
            cut.append((words + text[at : mention.end], [*own, mention]))
        else:
            cut += [(text[at : mention.start], []), (text[mention.start : mention.end], [mention])]
        at = max(at, mention.end)
    return [*cut, (text[at:], [])]


class LexiconFileForm(forms.Form):
    file = forms.FileField(
        label=_("File of the lexicon"),
        help_text=_("CSV or Excel, with the columns label, phrase and, if you wish, section."),
    )


@sensitive_post_parameters()
@team_view(Can.VIEW, to_post=Can.EDIT, locks=True)
def lexicon(request: TeamRequest, study: Study) -> HttpResponse:
    form, saved = forms.Form(posted(request)), actions.lexicon_of(study)
    stored = saved.with_defaults() if saved else starter_lexicon()
    if form.is_valid():
        with problems_shown_on(form):
            typed = actions.merged_lexicon(request.POST, stored)
            actions.save_lexicon(study=study, lexicon=typed, by=request.user)
            messages.success(request, _("The lexicon is saved."))
            return redirect("validation:lexicon", study.pk)
    is_starter = not form.is_bound and (saved is None or "starter" in request.GET)
    shown = starter_lexicon() if is_starter else stored
    if not form.is_bound and "add" in request.GET:
        try:
            shown = shown.with_rows_of(starter_lexicon())
        except InputError as error:
            messages.error(request, " ".join(error.problems))
    version = current_network(study)
    context = {
        "form": form,
        "rows": actions.typed_rows(request.POST) or shown.to_json(),
        "opened": request.POST.get("opened") or actions.as_opened(stored),
        "is_starter": is_starter,
        "added": 0 if is_starter else len(shown.entries) - len(stored.entries),
        "is_adding": "add" in request.GET,
        "labels": actions.suggested_labels(study),
        "unmatched": [
            label
            for label in shown.labels
            if version and state_of(label) and not place_of(version.network, label)
        ],
    }
    return render(request, "validation/letters/lexicon.html", context)


@team_view(Can.EDIT)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    form = LexiconFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            read = read_lexicon((file.name, read_limited(file.name, file)))
            actions.save_lexicon(study=study, lexicon=read, by=request.user)
            messages.success(request, _("The lexicon is saved."))
            return redirect("validation:lexicon", study.pk)
    return render(request, "validation/letters/upload_lexicon.html", {"form": form})


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study) -> FileResponse:
    text = lexicon_csv((actions.lexicon_of(study) or starter_lexicon()).with_defaults())
    return spreadsheet("lexicon.csv", text)


@sensitive_post_parameters()
@team_view(Can.VIEW)
@require_POST
def try_letter(request: TeamRequest, study: Study) -> HttpResponse:
    text, context = request.POST.get("letter", ""), dict[str, Any]()
    try:
        mentions = extract(actions.typed_lexicon(request.POST), text)
        context = {"text": text, "pieces": pieces(text, mentions), "count": len(mentions)}
    except InputError as error:
        context = {"problems": error.problems}
    return render(request, "validation/letters/marked.html", context)


@sensitive_post_parameters()
@team_view(Can.VIEW)
@require_POST
def findings(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks.defer("fits", "uncertainty"), number=number)
    context: dict[str, Any]
    try:
        mentions = extract(actions.require_lexicon(study), request.POST.get("letter", ""))
        context = {"proposals": propose(version.network, mentions)}
    except InputError as error:
        context = {"problems": error.problems}
    return render(request, "validation/letters/proposals.html", context)

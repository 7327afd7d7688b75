"""Uploading letters, and what was found in them."""

from collections import Counter
from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from elicitation.downloads import spreadsheet
from elicitation.files.output import csv_text
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.files.lexicon import read_labelled
from validation.letters.actions import delete_batch, require_lexicon, settle_mentions, start_reading
from validation.maths.letters.extraction import ABSENT, DENIED, FOUND, PRESENT, UNCLEAR, agreement
from validation.models import LetterBatch, StudyLexicon

MENTIONS_A_PAGE = 25
SETTLED_AS = (
    (PRESENT, _("Present")),
    (DENIED, _("Denied")),
    (ABSENT, _("Neither")),
    (UNCLEAR, _("Unclear")),
)


class LettersForm(forms.Form):
    """Django's field checks one file, so the view takes them all from the request."""

    letters = forms.FileField(
        label=_("Letters"),
        allow_empty_file=True,
        help_text=_(
            "Up to 100 text, Word or PDF files, each named by its patient's id, as in P12.pdf or "
            "P12_2024-03-25.pdf. For more, upload one zip, which may have a folder for each "
            "patient, or one table with the columns patient, date and text. Up to 50 MB in all."
        ),
    )
    letters.widget.attrs["multiple"] = True


class SampleForm(forms.Form):
    file = forms.FileField(
        label=_("Labelled sample"),
        help_text=_(
            "A table with the columns patient and label: a row for each label that a person "
            "found in the patient's letter, or a blank label if they found none."
        ),
    )


@team_view(Can.VIEW)
def letters(request: TeamRequest, study: Study) -> HttpResponse:
    context = {
        "batches": LetterBatch.objects.filter(study=study).only("study", "name", "size"),
        "has_lexicon": StudyLexicon.objects.filter(study=study).exists(),
    }
    return render(request, "validation/letters/letters.html", context)


@team_view(Can.EDIT)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    require_lexicon(study)
    form = LettersForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            files = request.FILES.getlist("letters")
            return redirect(start_reading(study=study, files=files, by=request.user))
    return render(request, "validation/letters/upload.html", {"form": form})


@team_view(Can.VIEW, to_post=Can.EDIT)
def batch(request: TeamRequest, study: Study, letter_batch_id: int) -> HttpResponse:
    row = get_object_or_404(LetterBatch, study=study, pk=letter_batch_id)
    form, features = SampleForm(posted(request), request.FILES or None), row.features()
    if form.is_valid():
        with problems_shown_on(form):
            file, labels = form.cleaned_data["file"], tuple(row.labels)
            labelled = read_labelled((file.name, read_limited(file.name, file)), labels, features)
            as_read = row.features(as_read=True)
            rows = [asdict(each) for each in agreement(labels, as_read, labelled)]
            row.accuracy = {"patients": len(labelled), "labels": rows}
            row.save(update_fields=["accuracy"])
            return redirect(row.get_absolute_url() + "#accuracy")
    tally = Counter(pair for found in features.values() for pair in found.items())
    counts = [(label, [tally[label, found] for found in FOUND]) for label in row.labels]
    context = {"batch": row, "counts": counts, "form": form}
    context["unsettled"] = sum(tally[label, UNCLEAR] for label in row.labels)
    return render(request, "validation/letters/batch.html", context)


@team_view(Can.EDIT)
def settle(request: TeamRequest, study: Study, letter_batch_id: int) -> HttpResponse:
    row = get_object_or_404(LetterBatch, study=study, pk=letter_batch_id)
    places = {f"{patient}-{label}": (patient, label) for patient, label in row.unclear()}
    mentions = [
        (key, row.patients[patient][0], row.labels[label], row.found(patient, label))
        for key, (patient, label) in places.items()
    ]
    page = Paginator(mentions, MENTIONS_A_PAGE).get_page(request.GET.get("page"))
    if request.method != "POST":
        context = {"batch": row, "page": page, "choices": SETTLED_AS}
        return render(request, "validation/letters/settle.html", context)
    # Only what this person changed is saved, so a colleague's answers stand.
    answers = {
        place: found
        for key, place in places.items()
        if (found := request.POST.get(key, "")) in FOUND and found != request.POST.get(f"was-{key}")
    }
    if answers:
        settle_mentions(batch=row, answers=answers, by=request.user)
        messages.success(request, _("Saved. Triage baselines that you run from here on use this."))
    return redirect(f"{request.path}?page={page.number + 1}" if page.has_next() else row)


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study, letter_batch_id: int) -> FileResponse:
    features = get_object_or_404(LetterBatch, study=study, pk=letter_batch_id).features()
    rows = ((patient, *pair) for patient, found in features.items() for pair in found.items())
    text = csv_text(("patient", "label", "found"), rows)
    return spreadsheet("letter-labels.csv", text)


@team_view(Can.EDIT)
def delete(request: TeamRequest, study: Study, letter_batch_id: int) -> HttpResponse:
    row = get_object_or_404(LetterBatch, study=study, pk=letter_batch_id)
    if request.method != "POST":
        return render(request, "validation/letters/delete.html", {"batch": row})
    delete_batch(batch=row, by=request.user)
    messages.success(request, _("The batch is deleted."))
    return redirect("validation:letters", study.pk)

"""The team's pages for answers and consent that were given on paper or in a spreadsheet."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.downloads import attachment, spreadsheet
from elicitation.errors import InputError
from elicitation.exchange.paper import spreadsheet as template
from elicitation.exchange.paper.booklets import Booklet, booklet_for, hand_out, paper_for, people_in
from elicitation.exchange.paper.entering import (
    BookletAnswers,
    FilledBooklet,
    enter,
    problems_in,
    read,
    record_consent,
)
from elicitation.exchange.paper.forms import AnswersUploadForm, EntryOptionsForm, PaperConsentForm
from elicitation.exchange.paper.spreadsheet import read_upload
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Round, Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.stage import ACTIVE, stage_of


@team_view(Can.EDIT)
def paper_consent(request: TeamRequest, study: Study, panellist_id: int) -> HttpResponse:
    panellist = get_object_or_404(study.panellists.filter(ACTIVE), pk=panellist_id)
    text = study.consent_texts.latest()
    form = PaperConsentForm(posted(request), initial={"version": text.version})
    if form.is_valid():
        with problems_shown_on(form):
            given = {name: form.cleaned_data[name] for name in ("version", "profession", "years")}
            record_consent(panellist=panellist, by=request.user, **given)
            messages.success(request, _("Their consent is recorded. Keep the signed form."))
            return redirect("person", study.pk, panellist.pk)
    context = {"person": panellist, "text": text, "form": form}
    return render(request, "elicitation/paper/consent.html", context)


@team_view(Can.RUN)
def overview(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    """The upload is sent once to be checked and again to be stored, so the site never keeps it."""
    round_ = get_object_or_404(study.rounds, pk=round_id)
    paper_for(round_)
    form, readings = (
        AnswersUploadForm(posted(request), request.FILES or None),
        list[BookletAnswers](),
    )
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            readings, strays = read_upload(round_, (file.name, read_limited(file.name, file)))
            if problems := [*strays, *problems_in(round_, readings, form.allowed)]:
                raise InputError(*problems)
            if "store" in request.POST:
                enter(round_=round_, readings=readings, allowed=form.allowed, by=request.user)
                messages.success(request, _("The answers are stored."))
                return redirect(round_)
    return _page(
        request, "overview", round_, form=form, readings=readings, people=people_in(round_)
    )


@team_view(Can.RUN)
@require_POST
def questions(request: TeamRequest, study: Study, round_id: int) -> HttpResponseBase:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    who, ending = request.POST.get("who"), request.POST.get("format", "")
    people = [p for p in people_in(round_) if who in (str(p.panellist.pk), "all")]
    booklets = hand_out(
        round_=round_, people=[p for p in people if p.has_consented], by=request.user
    )
    name = f"{round_.stage}-{round_.number}.{ending}"
    if ending == "xlsx":
        return attachment(name, template.as_xlsx(booklets))
    if ending == "csv":
        return spreadsheet(name, template.as_csv(booklets))
    return _page(request, "booklets", round_, booklets=[(b, _rows(b)) for b in booklets])


@team_view(Can.RUN)
def entry(request: TeamRequest, study: Study, round_id: int, panellist_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    paper = paper_for(round_)
    person = next((p for p in people_in(round_) if p.panellist.pk == panellist_id), None)
    if person is None:
        raise Http404
    try:
        booklet, form = booklet_for(paper, person), EntryOptionsForm(posted(request))
    except InputError as error:  # Such as having no booklet yet, which is mended on that page.
        messages.error(request, str(error))
        return redirect("paper", study.pk, round_.pk)
    texts = {code: request.POST.get(code, "").strip() for code in request.POST}
    reading = read(FilledBooklet(booklet, texts))
    if form.is_valid():
        with problems_shown_on(form):
            enter(round_=round_, readings=[reading], allowed=form.allowed, by=request.user)
            messages.success(request, _("The answers of %s are stored.") % person.name)
            return redirect("paper", study.pk, round_.pk)
    rows = _rows(booklet, texts, dict(reading.faults))
    return _page(request, "entry", round_, booklet=booklet, rows=rows, form=form)


def _rows(
    booklet: Booklet, texts: dict[str, str] | None = None, faults: dict[str, str] | None = None
) -> list[dict[str, Any]]:
    return [
        {
            "code": line.code,
            "question": line.question,
            "fault": (faults or {}).get(line.code),
            "boxes": [(c, label, (texts or {}).get(c, "")) for c, label in line.boxes.items()],
        }
        for line in booklet.lines
    ]


def _page(request: TeamRequest, name: str, round_: Round, **context: Any) -> HttpResponse:
    context |= {"round": round_, "stage": stage_of(round_)}
    return render(request, f"elicitation/paper/{name}.html", context)

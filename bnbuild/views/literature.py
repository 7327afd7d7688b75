"""The team's pages for published figures: beside the network, as a sentence, and as a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bnbuild.actions import amending
from bnbuild.figure_form import FigureForm
from bnbuild.files.figure_upload import read_upload, template_for
from bnbuild.maths.characteristics import abnormal_states
from bnbuild.maths.fitting.bias import LEAST_FIGURES
from bnbuild.maths.fitting.design import briefly
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.models import Amendment, current_network
from bnbuild.queries.amendments import amended, meanings, of_kind
from bnbuild.queries.literature import Literature, Reading, figures_of, typed_percents
from bnbuild.queries.sources import sources_for
from elicitation.downloads import spreadsheet
from elicitation.errors import InputError
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from probabilities.handover import FIGURES_WANTED, answers_for
from probabilities.maths.answers import Question
from probabilities.maths.axis import Axis
from structure.handover import ChosenStructure, chosen_structure
from structure.maths.graph import Structure


@dataclass(frozen=True)
class Suggestion:
    row: str
    url: str  # Of its form.


@team_view(Can.VIEW)
def published(request: TeamRequest, study: Study) -> HttpResponse:
    chosen, current = chosen_structure(study), current_network(study)
    literature = Literature(study, chosen, current)
    local = sum(figure.same_population for figure in literature.figures.values())
    figures = study.amendments.filter(kind=Amendment.Kind.FIGURE)
    context: dict[str, Any] = {
        "current": current,
        "version": literature.version,
        "has_structure": bool(chosen),
        "can_add": chosen and Can.EDIT in request.can,
        "has_after": bool(literature.used),
        "entries": literature.entries(),
        "lapsed": [each for each in figures if each not in literature.figures],
        "targets": [
            (target, _axis(own), [(r, _form_url(study, *r.quantity)) for r in own])
            for target, own in literature.by_target().items()
        ],
        "local": local,
        "wanted": FIGURES_WANTED,
        "least": LEAST_FIGURES,
    }
    return render(request, "bnbuild/published.html", context)


@team_view(Can.VIEW)
def suggested(request: TeamRequest, study: Study) -> HttpResponse:
    """A part of that page, which would otherwise wait for a fit."""
    context: dict[str, Any] = {}
    try:
        if chosen := chosen_structure(study):
            context["suggestions"] = _suggestions(study, chosen)
    except InputError as error:
        context["problems"] = error.problems
    return render(request, "bnbuild/suggested_figures.html", context)


def _axis(readings: list[Reading]) -> Axis:
    percents = (p for r in readings for p in (r.before, r.after, *r.published) if p is not None)
    return Axis.covering(percents)


def _form_url(study: Study, question: Question, state: int | None = None) -> str:
    query: dict[str, Any] = {
        "variable": question.variable,
        "given": [name for name, _state in question.given],
        "is": [its_state for _name, its_state in question.given],
        "state": [] if state is None else [state],
    }
    return reverse("bnbuild:figure", args=[study.pk], query=query)


def _suggestions(study: Study, chosen: ChosenStructure) -> list[Suggestion]:
    """Always a full list, since few rows of any network have been published."""
    from bnbuild.maths.planning import suggest_figures  # Every command's start would pay.

    applying = meanings(study.amendments.all(), chosen).values()
    structure, figures = amended(chosen.structure, applying), of_kind(PublishedFigure, applying)
    questions = suggest_figures(
        structure,
        answers_for(study, chosen),
        study.method,
        figures,
        FIGURES_WANTED,
        sources_for(study, chosen).tables,
    )
    return [Suggestion(briefly(structure, q), _form_url(study, q)) for q in questions]


def _back(request: TeamRequest, study: Study, why: str) -> HttpResponse:
    messages.info(request, why)
    return redirect("bnbuild:published", study.pk)


@team_view(Can.VIEW, to_post=Can.EDIT, locks=True)
def figure(request: TeamRequest, study: Study) -> HttpResponse:
    """Adds one, or changes the one that `id` names."""
    if (chosen := chosen_structure(study)) is None:
        return _back(request, study, _("Confirm the study's structure first."))
    stored = None
    if "id" in request.GET:
        figures = figures_of(study, chosen)
        if (stored := {str(each.pk): each for each in figures}.get(request.GET["id"])) is None:
            return _back(request, study, _("That figure was removed, or no longer applies."))
        old = figures[stored]
        percents = typed_percents(chosen.structure, stored, old)
        source = {"n": old.n, "citation": old.citation, "same_population": old.same_population}
        form = FigureForm(posted(request), chosen, old.question, percents, **source)
    else:
        form = FigureForm(posted(request), chosen, *_asked_for(chosen.structure, request.GET))
    if form.is_valid():
        with problems_shown_on(form):
            new, typed = form.figure()
            amending.save_figure(
                study=study, figure=new, typed=typed, replacing=stored, by=request.user
            )
            messages.success(request, _("Saved. It applies from the next build."))
            return redirect("bnbuild:published", study.pk)
    return render(request, "bnbuild/figure.html", {"form": form, "stored": stored})


def _asked_for(
    structure: Structure, query: QueryDict
) -> tuple[Question | None, Mapping[int, None]]:
    """What a link from `_form_url` opens the form on, less any name that has since changed."""
    states = {variable.name: variable.states for variable in structure.variables}
    if (name := query.get("variable", "")) not in states:
        return None, {}
    pairs = zip(query.getlist("given"), query.getlist("is"), strict=False)
    given = {other: state for other, state in pairs if state in states.get(other, ())}
    places = [place for place in range(len(states[name])) if str(place) == query.get("state")]
    wanted = places or abnormal_states(structure[name])[:1]
    return Question(name, tuple(given.items())), dict.fromkeys(wanted)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Figures, as CSV or XLSX"),
        widget=forms.FileInput(attrs={"accept": ".csv,.xlsx"}),
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file, structure = form.cleaned_data["file"], amending.structure_of(study).structure
            figures = read_upload((file.name, read_limited(file.name, file)), structure)
            added = len(amending.add_figures(study=study, figures=figures, by=request.user))
            text = ngettext("Added %(count)s figure.", "Added %(count)s figures.", added)
            messages.success(request, text % {"count": added})
            if held := len(figures) - added:
                text = _("The study already had %(count)s of the file's figures.")
                messages.info(request, text % {"count": held})
            return redirect("bnbuild:published", study.pk)
    return render(request, "bnbuild/upload_figures.html", {"form": form})


@team_view(Can.VIEW)
def template(request: TeamRequest, study: Study) -> FileResponse:
    chosen = chosen_structure(study)
    structure = chosen.structure if chosen else Structure((), ())
    return spreadsheet("literature.csv", template_for(structure))

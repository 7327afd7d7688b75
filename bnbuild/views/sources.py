"""The pages that list each variable's source, and change it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from bnbuild.actions import sources as actions
from bnbuild.files.kept import pasting_grid
from bnbuild.models import current_network
from bnbuild.queries import planner
from bnbuild.queries.sources import sources_for, table_in
from bnbuild.queries.status import why_not_buildable
from elicitation.errors import quoted
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study, User
from elicitation.people.permissions import Can, TeamRequest, team_view
from probabilities.handover import answers_for, finished_rounds
from structure.handover import ChosenStructure, chosen_structure


def _versions(study: Study) -> list[tuple[int, str]]:
    return [
        (number, _("Version %(number)s (%(origin)s)") % {"number": number, "origin": origin})
        for number, origin in study.networks.reverse().values_list("number", "origin")
    ]


class KeepForm(forms.Form):
    def __init__(self, data: Any, study: Study, names: list[str]) -> None:
        super().__init__(data)
        self.fields["version"] = forms.TypedChoiceField(
            label=_("Keep everything from"), choices=_versions(study), coerce=int
        )
        self.fields["reopened"] = forms.MultipleChoiceField(
            label=_("Except these, which the panel is asked afresh"),
            help_text=_("Earlier answers about them stay on record, and are left out of builds."),
            choices=[(name, name) for name in names],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )


@team_view(Can.VIEW, to_post=Can.EDIT)
def sources(request: TeamRequest, study: Study) -> HttpResponse:
    chosen, current = chosen_structure(study), current_network(study)
    can_adopt = current and not study.variables.exists()
    names = list(chosen.rows if chosen else current.network.names if current and can_adopt else ())
    names.sort(key=str.casefold)
    form = KeepForm(posted(request), study, names)
    if form.is_valid():
        with problems_shown_on(form):
            version = study.networks.get(number=form.cleaned_data["version"])
            reopened = form.cleaned_data["reopened"]
            unfit = actions.keep_version(version=version, reopened=reopened, by=request.user)
            messages.success(request, _("The sources are saved."))
            if unfit:
                words = _(
                    "That version has no table with today's causes and states for %(names)s, "
                    "so nothing was kept there."
                )
                messages.warning(request, words % {"names": quoted(unfit)})
            return redirect(f"{request.path}#top")
    context: dict[str, Any] = {"form": form if current and names else None, "current": current}
    if chosen:
        own = sources_for(study, chosen)
        context |= {
            "rows": [(chosen.rows[n], own.in_words(n), n in own.lapsed) for n in names],
            "problems": own.problems,
            "asked": len(names) - len(own.chosen),
            "needed": len(planner.missing(study, chosen, answers_for(study, chosen))),
            "can_build": not why_not_buildable(study),
        }
    return render(request, "bnbuild/sources.html", context)


class SourceForm(forms.Form):
    """One kind of source. Its prefix is the value of the button that sends it."""

    def __init__(self, data: Any, study: Study, chosen: ChosenStructure, name: str) -> None:
        super().__init__(data if data and data.get("form") == self.prefix else None)
        self.study, self.chosen, self.name = study, chosen, name
        self.fields.update(self.own_fields())

    def own_fields(self) -> dict[str, forms.Field]:
        """None where the variable cannot have this source."""
        raise NotImplementedError

    def save(self, by: User) -> None:
        raise NotImplementedError


class PanelForm(SourceForm):
    prefix = "panel"

    def own_fields(self) -> dict[str, forms.Field]:
        afresh = forms.BooleanField(label=_("Ask afresh, without earlier answers"), required=False)
        return {"afresh": afresh} if finished_rounds(self.study).exists() else {}

    def save(self, by: User) -> None:
        afresh = self.cleaned_data.get("afresh", False)
        actions.ask_panel(study=self.study, name=self.name, afresh=afresh, by=by)


class VersionForm(SourceForm):
    prefix = "version"

    def own_fields(self) -> dict[str, forms.Field]:
        choices = _versions(self.study)
        number = forms.TypedChoiceField(label=_("Version"), choices=choices, coerce=int)
        return {"number": number} if choices else {}

    def save(self, by: User) -> None:
        version = self.study.networks.get(number=self.cleaned_data["number"])
        actions.keep_table(version=version, name=self.name, by=by)


class PasteForm(SourceForm):
    prefix = "pasted"

    def own_fields(self) -> dict[str, forms.Field]:
        current = current_network(self.study)
        shown = sources_for(self.study, self.chosen).placed.get(self.name)
        shown = shown or (table_in(current, self.chosen, self.name) if current else None)
        return {
            "text": forms.CharField(
                label=_("Table"),
                help_text=_(
                    "Copy this into a spreadsheet, fill it in, and paste it back with its "
                    "headings. Each row totals 100, or each row totals 1."
                ),
                initial=pasting_grid(
                    self.chosen.structure, self.name, shown.table if shown else None
                ),
                widget=forms.Textarea(attrs={"rows": 8, "wrap": "off", "spellcheck": "false"}),
            ),
            "citation": forms.CharField(
                label=_("Where it comes from"), max_length=500, required=False
            ),
        }

    def save(self, by: User) -> None:
        actions.paste_table(study=self.study, name=self.name, by=by, **self.cleaned_data)


class RuleForm(SourceForm):
    prefix = "rule"

    def own_fields(self) -> dict[str, forms.Field]:
        structure = self.chosen.structure
        if len(structure[self.name].states) != 2 or not structure.parents(self.name):
            return {}
        choices = [("any", _("Any of its causes is")), ("all", _("All of its causes are"))]
        label = _("It is present exactly when")
        return {"needs": forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)}

    def save(self, by: User) -> None:
        needs_all = self.cleaned_data["needs"] == "all"
        actions.use_rule(study=self.study, name=self.name, needs_all=needs_all, by=by)


class PatientsForm(SourceForm):
    prefix = "patients"

    def own_fields(self) -> dict[str, forms.Field]:
        self.datasets = {str(each.pk): each for each in actions.datasets_of(self.study)}
        choices = [(key, each.name) for key, each in self.datasets.items()]
        return (
            {"dataset": forms.ChoiceField(label=_("Dataset"), choices=choices)} if choices else {}
        )

    def save(self, by: User) -> None:
        dataset = self.datasets[self.cleaned_data["dataset"]]
        actions.count_patients(study=self.study, name=self.name, dataset=dataset, by=by)


@team_view(Can.EDIT)
def source(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    row, chosen = get_object_or_404(study.variables, pk=variable_id), chosen_structure(study)
    if chosen is None or row not in chosen.rows.values():
        messages.info(request, _("That variable is not in the study's structure."))
        return redirect("bnbuild:sources", study.pk)
    kinds = (PanelForm, VersionForm, PasteForm, RuleForm, PatientsForm)
    every = (kind(posted(request), study, chosen, row.name) for kind in kinds)
    offered = {str(f.prefix): f for f in every if f.fields or isinstance(f, PanelForm)}
    for form in offered.values():
        if form.is_valid():
            with problems_shown_on(form):
                form.save(request.user)
                messages.success(request, _("Saved. It applies from the next build."))
                return redirect(reverse("bnbuild:sources", args=[study.pk]) + "#top")
    context = {
        "row": row,
        "now": sources_for(study, chosen).in_words(row.name),
        "causes": chosen.structure.parents(row.name),
        "forms": offered,
    }
    return render(request, "bnbuild/source.html", context)

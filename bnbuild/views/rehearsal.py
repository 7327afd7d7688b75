"""The rehearsal page."""

from typing import Any

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from bnbuild.actions.rehearsing import request_rehearsal
from bnbuild.queries.rehearsals import charts, latest, runs_of
from elicitation.downloads import attachment
from elicitation.errors import InputError
from elicitation.forms import posted
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure.handover import chosen_structure

PEOPLE = {
    "human": _("Realistic: they differ, lean and round, as real panels do."),
    "biased": _("Realistic, and they share a bias. The team has ten published rows."),
    "mild": _("Tidy: all alike, with small errors. This flatters any method."),
}


class RehearsalForm(forms.Form):
    version = forms.TypedChoiceField(label=_("Take as the truth"), coerce=int)
    panel = forms.IntegerField(label=_("Panellists"), min_value=2, max_value=30, initial=12)
    minutes = forms.IntegerField(label=_("Minutes each"), min_value=2, max_value=120, initial=30)
    people = forms.ChoiceField(
        label=_("Simulated people"), choices=PEOPLE, initial="human", widget=forms.RadioSelect
    )
    dropout = forms.IntegerField(
        label=_("Percentage who drop out"), min_value=0, max_value=90, initial=0
    )
    bias = forms.FloatField(
        label=_("Error that tidy people share"),
        help_text=_("Only for tidy people. It is on the scale of their own error, which is 0.354."),
        min_value=0,
        max_value=3,
        initial=0,
    )
    in_turn = forms.BooleanField(
        label=_("Each panellist finishes before the next starts"),
        help_text=_("The hardest case for the planner. It takes about twice as long to rehearse."),
        required=False,
    )
    repeats = forms.IntegerField(
        label=_("Simulated panels for each point"),
        help_text=_("More give surer figures, and take longer."),
        min_value=1,
        max_value=11,
        initial=1,
    )
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=10**9, initial=1)

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        numbers = study.networks.order_by("-number").values_list("number", flat=True)
        choices: list[Any] = [(n, _("Network, version %s") % n) for n in numbers]
        if chosen_structure(study):
            choices.append((0, _("The confirmed structure, with random tables")))
        if not choices:
            raise InputError(str(_("Confirm a structure or upload a network to rehearse.")))
        self.fields["version"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("bias") and self.cleaned_data.get("people") != "mild":
            self.add_error("bias", _("Set this to 0, or choose tidy people."))


@team_view(Can.VIEW, to_post=Can.RUN)
def rehearsal(request: TeamRequest, study: Study) -> HttpResponse | FileResponse:
    last, job = latest(study)
    runs = runs_of(last) if last else []
    drawn = charts(runs) if runs else {}
    if (name := request.GET.get("download", "")) in drawn:
        return attachment(f"rehearsal-{name}.svg", drawn[name].svg())
    initial = ({"people": "mild"} | last.options if last else {}) | request.GET.dict()
    form = RehearsalForm(study, posted(request), initial=initial)
    if form.is_valid():
        request_rehearsal(study=study, options=form.cleaned_data)
        return redirect("bnbuild:rehearsal", study.pk)
    context: dict[str, Any] = {
        "form": form,
        "job": job,
        "last": last,
        "runs": runs,
        "charts": drawn,
    }
    if last:
        size = last.options["panel"], last.options["minutes"]
        context |= {
            "people": PEOPLE[last.options.get("people", "mild")],
            "asked": next((run for run in runs if (run.panel, run.minutes) == size), None),
            "is_smoothed": any(run.smoothed for run in runs),
        }
    return render(request, "bnbuild/rehearsal.html", context)

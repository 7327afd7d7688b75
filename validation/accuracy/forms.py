"""The choices for an accuracy analysis."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bnbuild.handover import NetworkVersion
from validation.accuracy.actions import likely_condition, refusal, updated_with
from validation.models import Dataset

PERCENTAGES = ("cutoff", "population", "clinic")


def _percentage(label: Any, hint: Any) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=hint, required=False, min_value=0, max_value=100)


class AccuracyForm(forms.Form):
    condition = forms.TypedChoiceField(label=_("Condition to predict"), coerce=int)
    version = forms.TypedChoiceField(label=_("Version of the network"), coerce=int)
    cutoff = _percentage(
        _("Positive from a probability of (%)"),
        _("Leave it empty for the cut-off that suits these data best."),
    )
    population = _percentage(
        _("Prevalence in the population (%)"), _("Leave it empty for the network's own figure.")
    )
    clinic = _percentage(
        _("Prevalence in your setting (%)"),
        _("Leave it empty for the study's local prevalence, or else 90% as an illustration."),
    )
    score = forms.ChoiceField(label=_("Existing score to compare with"), required=False)
    score_cutoff = forms.FloatField(label=_("That score is positive from"), required=False)
    every_column = forms.BooleanField(
        label=_("Use other conditions and treatments as evidence too"), required=False
    )

    def __init__(self, data: QueryDict | None, dataset: Dataset, current: NetworkVersion) -> None:
        super().__init__(data)
        self.dataset, self.learnt = dataset, updated_with(dataset)
        self.conditions = [(v["name"], state) for v in dataset.variables for state in v["states"]]
        numbers = dict(dataset.study.networks.values_list("pk", "number"))
        choices: dict[str, Any] = {
            "condition": [(i, ": ".join(pair)) for i, pair in enumerate(self.conditions)],
            "version": [(pk, _("Version %d") % number) for pk, number in numbers.items()],
            "score": [*((name, name) for name in dataset.scores), ("", _("None"))],
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
        if (likely := likely_condition(current.network, dataset)) in self.conditions:
            self.initial["condition"] = self.conditions.index(likely)
        self.initial["version"] = max(numbers.keys() - self.learnt, default=current.pk)
        self.initial["score"] = choices["score"][0][0]
        if not dataset.scores:
            del self.fields["score"], self.fields["score_cutoff"]

    def clean_condition(self) -> tuple[str, str]:
        return self.conditions[int(self.cleaned_data["condition"])]

    def clean_version(self) -> NetworkVersion:
        version = self.dataset.study.networks.get(pk=self.cleaned_data["version"])
        if version.pk in self.learnt:
            raise forms.ValidationError(refusal(version))
        states = {(node.name, state) for node in version.network.nodes for state in node.states}
        if (condition := self.cleaned_data.get("condition")) and condition not in states:
            raise forms.ValidationError(_("This version does not have that condition."))
        return version

    def options(self) -> dict[str, Any]:
        return {
            name: round(value / 100, 14) if name in PERCENTAGES else value
            for name, value in self.cleaned_data.items()
            if name != "version" and value is not None
        }

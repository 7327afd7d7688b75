"""The forms of a saved case's page. Each sends the case again, as the site does not keep it."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from validation.saved_cases.queries import OpenedCase, Result, seems_too_low
from validation.scenarios.forms import ScenarioForm


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Saved case"), widget=forms.FileInput(attrs={"accept": ".json,application/json"})
    )


class DoubtForm(forms.Form):
    """Which result to trace. It opens on the one that the file names, or else the likeliest."""

    def __init__(self, data: QueryDict, case: OpenedCase) -> None:
        self._results = {f"{each.variable}: {each.state}": each for each in case.results}
        self.traced: Result = self._results.get(
            data.get("result", ""), case.doubted or case.likeliest
        )
        ways = {"low": True, "high": False}
        self.too_low = ways.get(data.get("way", ""), seems_too_low(self.traced))
        initial: dict[str, Any] = {
            "result": f"{self.traced.variable}: {self.traced.state}",
            "way": "low" if self.too_low else "high",
        }
        super().__init__(initial=initial, label_suffix="")
        self.fields["result"] = forms.ChoiceField(
            label=_("Result"), choices=[(label, label) for label in self._results]
        )
        self.fields["way"] = forms.ChoiceField(
            label=_("It looks"), choices=[("low", _("too low")), ("high", _("too high"))]
        )


class VignetteForm(forms.Form):
    title = ScenarioForm.base_fields["title"]
    vignette = forms.CharField(
        label=_("Vignette"),
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text=_("A few sentences. Leave out anything that could identify anyone."),
    )

from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bnbuild.handover import NetworkVersion
from elicitation.forms import MergesEdits
from elicitation.models import Study
from elicitation.models.round import FINISHED
from validation.maths.targets import observable, targets_of
from validation.models import Scenario
from validation.scenarios.actions import MAX_SCENARIOS, MAX_TITLE
from validation.scenarios.queries.audience import next_choices
from validation.scenarios.queries.findings import resolve, variable_key


class ScenarioForm(MergesEdits, forms.Form):
    title = forms.CharField(
        label=_("Title"),
        max_length=MAX_TITLE,
        help_text=_("Validators see it, so keep the answer out of it."),
    )
    vignette = forms.CharField(
        label=_("Vignette"),
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text=_(
            "A few sentences about the case. The network is told only the findings, "
            "so choose one below for every fact that matters."
        ),
    )

    def __init__(
        self, data: QueryDict | None, version: NetworkVersion, scenario: Scenario | None
    ) -> None:
        initial = {"title": scenario.title, "vignette": scenario.vignette} if scenario else {}
        super().__init__(data, initial=initial, label_suffix="")
        findings, self.lost = resolve(scenario, version) if scenario else ({}, [])
        # By key, so that a rebuild while the form is open cannot move a finding to a neighbour.
        self._nodes = {
            f"finding-{variable_key(version, node.name)}": node
            for node in observable(version.network)
        }
        for name, node in self._nodes.items():
            self.fields[name] = forms.ChoiceField(
                label=node.name,
                required=False,
                choices=[("", _("Not known")), *((state, state) for state in node.states)],
                initial=findings.get(node.name),
            )

    def finding_fields(self) -> list[tuple[str, forms.BoundField]]:
        return [(node.category, self[name]) for name, node in self._nodes.items()]

    def scenario(self) -> dict[str, Any]:
        data = self.cleaned_data
        findings = {node.name: data[name] for name, node in self._nodes.items() if data[name]}
        return {"title": data["title"], "vignette": data["vignette"], "findings": findings}


class DrawForm(forms.Form):
    count = forms.IntegerField(label=_("How many"), min_value=1, max_value=MAX_SCENARIOS, initial=8)
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=10**9,
        initial=1,
        help_text=_("The same seed and network draw the same scenarios, so others can repeat it."),
    )


class RoundForm(MergesEdits, forms.Form):
    validators_only = forms.BooleanField(
        label=_("Ask independent validators only"),
        required=False,
        help_text=_("Otherwise the panel is asked too, and it is testing its own answers."),
    )
    asked = forms.MultipleChoiceField(label=_("Ask about"), widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None, version: NetworkVersion) -> None:
        self._names = [target.name for target in targets_of(version.network)]
        choices = next_choices(version.study)
        asked = [name for name in self._names if name not in choices.left_out]
        super().__init__(data, initial=choices.as_json() | {"asked": asked}, label_suffix="")
        field = cast("forms.MultipleChoiceField", self.fields["asked"])
        field.choices = [(name, name) for name in self._names]

    def choices(self) -> dict[str, Any]:
        left_out = set(self._names) - set(self.cleaned_data["asked"])
        return {"validators_only": self.cleaned_data["validators_only"], "left_out": left_out}


class _ByNumber(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        word = _("Version %s") if isinstance(obj, NetworkVersion) else _("Round %s")
        return word % obj.number


class CompareForm(forms.Form):
    """By default, the two newest versions on the latest round."""

    def __init__(self, data: QueryDict, study: Study) -> None:
        versions = study.networks.only("study", "number", "variable_keys")
        rounds = study.rounds.filter(
            stage="validation", state__in=FINISHED, snapshot__isnull=False
        ).defer("context")
        numbers, last = list(versions.values_list("number", flat=True))[-2:], rounds.last()
        usual = {"before": numbers[0], "after": numbers[-1], "round": last and last.number}
        super().__init__(usual | data.dict(), label_suffix="")
        common: dict[str, Any] = {"to_field_name": "number", "empty_label": None}
        self.fields["before"] = _ByNumber(versions, label=_("Before"), **common)
        self.fields["after"] = _ByNumber(versions, label=_("After"), **common)
        self.fields["round"] = _ByNumber(
            rounds, label=_("Validators' answers"), required=bool(last), **common
        )

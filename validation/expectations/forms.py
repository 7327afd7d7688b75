"""An expectation as a sentence to fill in."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bnbuild.handover import NetworkVersion
from bnbuild.wording import state_words
from elicitation.errors import InputError
from elicitation.forms import MergesEdits
from validation.maths.expectations import MAX_CITATION, MAX_TITLE, Claim
from validation.scenarios.queries.findings import variable_key

SPARE_FINDINGS = 4


class ExpectationForm(forms.Form):
    """Each choice is a variable's key and a state's place, so it outlives a renaming."""

    at_least = forms.FloatField(label=_("At least"), required=False, min_value=0, max_value=100)
    at_most = forms.FloatField(label=_("At most"), required=False, min_value=0, max_value=100)
    citation = forms.CharField(
        label=_("Citation"),
        max_length=MAX_CITATION,
        help_text=_("The guideline, paper or case that the claim comes from."),
    )
    title = forms.CharField(
        label=_("Name"),
        max_length=MAX_TITLE,
        required=False,
        help_text=_("With no name, it is listed as the sentence above."),
    )

    def __init__(
        self,
        data: QueryDict | None,
        version: NetworkVersion,
        findings: Mapping[str, str],
        target: tuple[str, str] | None = None,
        **initial: Any,
    ) -> None:
        """It opens on those of the findings, and the target, that the version has."""
        self._states = {
            f"{variable_key(version, node.name)}={place}": (node.name, state)
            for node in sorted(version.network.nodes, key=lambda node: node.name.casefold())
            for place, state in enumerate(node.states)
        }
        keys = {pair: key for key, pair in self._states.items()}
        given = [keys[pair] for pair in findings.items() if pair in keys]
        initial |= {f"given{i}": key for i, key in enumerate(given)}
        initial["target"] = keys.get(target) if target else None
        super().__init__(data, initial=initial, label_suffix="")
        choices = [(key, f"{name}: {state}") for key, (name, state) in self._states.items()]
        sent = sum(name.startswith("given") for name in data or ())
        self._given = [f"given{i}" for i in range(max(sent, len(given) + SPARE_FINDINGS))]
        for i, name in enumerate(self._given):
            self.fields[name] = forms.ChoiceField(
                label=_("Finding %(number)s") % {"number": i + 1},
                choices=[("", _("nothing else") if i else _("no findings")), *choices],
                required=False,
            )
        results = [
            (key, f"{name}: {state_words(version.network[name], state)}")
            for key, (name, state) in self._states.items()
        ]
        self.fields["target"] = forms.ChoiceField(
            label=_("What is expected"), choices=[("", _("Choose")), *results]
        )
        for name in (*self._given, "target", "at_least", "at_most"):
            self.fields[name].widget.attrs["aria-label"] = self.fields[name].label

    def boxes(self) -> dict[str, list[forms.BoundField]]:
        """The findings that are in use, and the spare ones, for the page."""
        given = [self[name] for name in self._given]
        in_use = [box for box in given if box.value()] or given[:1]
        return {"in_use": in_use, "spare": [box for box in given if box not in in_use]}

    def claim(self) -> Claim:
        data, findings = self.cleaned_data, dict[str, str]()
        for name, state in (self._states[data[box]] for box in self._given if data[box]):
            if findings.setdefault(name, state) != state:
                text = _("“%(name)s” is given two states. Choose one.")
                raise InputError(text % {"name": name})
        rest = {name: data[name] for name in ("at_least", "at_most", "title", "citation")}
        return Claim(findings, *self._states[data["target"]], **rest)


class ChangeForm(MergesEdits, ExpectationForm):
    def __init__(self, data: QueryDict | None, version: NetworkVersion, claim: Claim) -> None:
        limits = {
            name: None if limit is None else f"{limit:.12g}"
            for name, limit in (("at_least", claim.at_least), ("at_most", claim.at_most))
        }
        target = claim.variable, claim.state
        words = {"title": claim.title, "citation": claim.citation}
        super().__init__(data, version, claim.findings, target, **limits, **words)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Expectations, as CSV or XLSX"),
        widget=forms.FileInput(attrs={"accept": ".csv,.xlsx"}),
    )

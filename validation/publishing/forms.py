"""The forms for a model card, and for each clinic's name and local prevalences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.handover import NetworkVersion
from validation.decisions.actions import rule_for
from validation.decisions.forms import RuleForm
from validation.models import Publication
from validation.publishing.actions import MOST_CLINICS, Clinic
from validation.publishing.stored import Contents
from validation.scenarios.queries.findings import counterparts

MOST_CHARACTERS = 2000
CARRIED_OVER = ("intended_use", "population", "citation")
Condition = tuple[str, str, float]  # A variable, its state, and the network's percentage.


def _text(label: Any, help_text: Any, *, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=required,
        max_length=MOST_CHARACTERS,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class ClinicForm(forms.Form):
    def __init__(
        self,
        data: QueryDict | None,
        number: int,
        conditions: Sequence[Condition],
        clinic: Clinic,
        prefix: str = "",
    ) -> None:
        super().__init__(data, prefix=prefix or f"clinic{number}")
        self.number, self.places = number, dict[str, tuple[str, str]]()
        self.fields["name"] = forms.CharField(
            label=_("Name of clinic %d") % number, max_length=100, initial=clinic.name
        )
        for index, (variable, state, usual) in enumerate(conditions):
            share = clinic.prevalences.get((variable, state))
            self.places[f"local{index}"] = variable, state
            self.fields[f"local{index}"] = forms.FloatField(
                label=f"{variable}: {state}",
                help_text=_("The network has %s in 100.") % f"{usual:.3g}",
                required=False,
                initial=None if share is None else f"{100 * share:.10g}",
                min_value=0,
                max_value=100,
            )

    def prevalence_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.places]

    def place_of(self, field: forms.BoundField) -> str:
        """For a summary of the faults in several clinics."""
        if field.name == "name":
            return str(field.label)
        return _("Clinic %(number)d, %(field)s") % {"number": self.number, "field": field.label}

    def has_prevalences(self) -> bool:
        return any(field.value() for field in self.prevalence_fields())

    def clinic(self) -> Clinic:
        typed = {place: self.cleaned_data[name] for name, place in self.places.items()}
        shares = {place: percent / 100 for place, percent in typed.items() if percent is not None}
        return Clinic(self.cleaned_data["name"], shares)


class PublishForm(forms.Form):
    """It starts from the last publication, and holds a `ClinicForm` for each link."""

    intended_use = _text(
        gettext_lazy("Intended use"), gettext_lazy("Who should use it, and for which decision.")
    )
    population = _text(gettext_lazy("Population"), gettext_lazy("Whom it applies to."))
    review_by = forms.DateField(
        label=gettext_lazy("Review date"),
        help_text=gettext_lazy("The day by which the team will look at it again."),
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
    )
    citation = _text(gettext_lazy("Citation"), "", required=False)
    note = _text(
        gettext_lazy("What changed"),
        gettext_lazy("For those who use an earlier link."),
        required=False,
    )

    def __init__(self, data: QueryDict | None, version: NetworkVersion) -> None:
        last = version.study.publications.last()
        initial = {"population": version.study.population}
        if last:
            initial = {name: getattr(Contents.of(last).card, name) for name in CARRIED_OVER}
        super().__init__(data, initial=initial)
        self.is_rearranged = data is not None and ("add" in data or "remove" in data)
        if not last:
            del self.fields["note"]
        blank = Clinic("", rule_for(version).prevalences)
        known = _clinics_of(last, version) if last else []
        conditions = conditions_of(version, known)
        if data is None:
            self.clinics = [
                ClinicForm(None, number, conditions, clinic)
                for number, clinic in enumerate(known or [blank], 1)
            ]
            return
        numbers = [n for n in range(1, 10 * MOST_CLINICS) if f"clinic{n}-name" in data]
        self.clinics = [
            ClinicForm(data, number, conditions, blank)
            for number in numbers
            if str(number) != data.get("remove")
        ]
        if "add" in data or not self.clinics:
            self.clinics.append(ClinicForm(None, max(numbers, default=0) + 1, conditions, blank))

    def full_clean(self) -> None:
        """Adding or removing a clinic keeps what was typed, and finds no fault with it yet."""
        super().full_clean()
        if self.is_rearranged:
            for form in (self, *self.clinics):
                form.errors.clear()
            return
        for clinic in self.clinics if self.is_bound else ():
            for field in clinic:
                for error in field.errors:
                    self.add_error(None, f"{clinic.place_of(field)}: {error}")

    def is_valid(self) -> bool:
        is_whole = all(form.is_bound for form in self.clinics) and not self.is_rearranged
        return super().is_valid() and is_whole


def conditions_of(version: NetworkVersion, clinics: Sequence[Clinic] = ()) -> list[Condition]:
    """Those of the decision rule's page, and any other for which a clinic has a figure."""
    rule = rule_for(version)
    stated = {place: share for clinic in clinics for place, share in clinic.prevalences.items()}
    form = RuleForm(None, version, replace(rule, prevalences={**rule.prevalences, **stated}))
    return [(row["variable"], row["state"], row["usual"]) for row in form.condition_rows()]


def _clinics_of(last: Publication, version: NetworkVersion) -> list[Clinic]:
    """Those whose links were not revoked, in this version's words."""
    names, clinics = counterparts(last.version, version), {}
    for link in last.links.filter(revoked_at=None):
        shares = {}
        for (variable, state), share in link.shares.items():
            if variable in names:
                index = last.version.network[variable].states.index(state)
                shares[names[variable], version.network[names[variable]].states[index]] = share
        clinics[link.name.casefold()] = Clinic(link.name, shares)
    return list(clinics.values())

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from structure.maths.graph import Link
from structure.queries.proposal import DROP, KEEP, Proposal

_NAMES = {"list": "variable-names", "autocomplete": "off"}
PANELS = "panel"


def _reason() -> forms.CharField:
    return forms.CharField(
        label=_("Reason"), max_length=2000, help_text=_("It stays on record beside the result.")
    )


class AddLinkForm(forms.Form):
    cause = forms.CharField(label=_("From"), max_length=200, widget=forms.TextInput(_NAMES))
    effect = forms.CharField(label=_("To"), max_length=200, widget=forms.TextInput(_NAMES))
    reason = _reason()


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(
        label=_("Decision"),
        widget=forms.RadioSelect,
        choices=[
            (KEEP, _("Keep this link")),
            (DROP, _("Drop this link")),
            (PANELS, _("Go back to the panel's result")),
        ],
    )
    reason = _reason()

    def clean_decision(self) -> str:
        decision: str = self.cleaned_data["decision"]
        return "" if decision == PANELS else decision


class _LinksForm(forms.Form):
    """Each field holds the keys of some links, separated by spaces."""

    keep = forms.CharField(required=False, widget=forms.HiddenInput)
    drop = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, proposal: Proposal) -> None:
        super().__init__(data, label_suffix="")
        self.proposal = proposal

    def clean_keep(self) -> set[Link]:
        return self._links("keep")

    def clean_drop(self) -> set[Link]:
        return self._links("drop")

    def _links(self, field: str) -> set[Link]:
        links = {self.proposal.link_keyed(key) for key in self.cleaned_data[field].split()}
        if None in links:
            raise forms.ValidationError(_("The variables have changed. Start again."))
        return {link for link in links if link}


class ChoiceForm(_LinksForm):
    reason = _reason()


class TrialForm(_LinksForm):
    strongest = forms.IntegerField(
        label=_("Keep only the strongest"),
        required=False,
        min_value=1,
        error_messages=dict.fromkeys(
            ("invalid", "min_value"), _("Give the number of links as a whole number, from 1.")
        ),
    )

    def __init__(self, data: QueryDict, proposal: Proposal) -> None:
        super().__init__(data, proposal)
        names = [("", ""), *((name, name) for name in sorted(proposal.chosen.rows))]
        for end, label in (("cause", _("Add a link from")), ("effect", _("To"))):
            self.fields[end] = forms.ChoiceField(label=label, choices=names, required=False)

    def clean(self) -> None:
        link = Link(*(self.cleaned_data.get(end, "") for end in Link._fields))
        if all(link):
            self.cleaned_data.setdefault("keep", set()).add(link)
            self.cleaned_data.get("drop", set()).discard(link)
        elif any(link):
            raise forms.ValidationError(_("To add a link, choose both of its ends."))

    def wishes(self) -> dict[str, Any]:
        """The arguments of `with_trial_links`, from the fields that are valid."""
        self.is_valid()
        blank: dict[str, Any] = {"keep": set(), "drop": set(), "strongest": None}
        return {name: self.cleaned_data.get(name, nothing) for name, nothing in blank.items()}

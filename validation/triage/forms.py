from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from elicitation.models import Study
from validation.files.triage import LARGEST_SEED


class RunForm(forms.Form):
    file = forms.FileField(label=_("Table of patients"))
    target = forms.CharField(
        label=_("Column to predict"),
        max_length=200,
        help_text=_("Its heading, such as “Treatment”."),
    )
    letters: forms.Field = forms.ModelChoiceField(
        None, label=_("Referral letters"), required=False, empty_label=_("None")
    )
    id_column = forms.CharField(
        label=_("Column of patients’ ids"),
        max_length=200,
        required=False,
        help_text=_(
            "It joins patients to their letters. Leave it blank if it is “patient” or “id”."
        ),
    )
    with_network = forms.BooleanField(
        label=_("Test the study’s network on the same patients"),
        required=False,
        help_text=_("As it was built or imported, before any patients updated it."),
    )
    mapping: forms.Field = forms.ModelChoiceField(
        None,
        label=_("Mapping for the network"),
        required=False,
        empty_label=_("None: columns are named after variables"),
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        initial=0,
        min_value=0,
        max_value=LARGEST_SEED,
        help_text=_("The same seed holds out the same patients."),
    )

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        fields: dict[str, Any] = self.fields
        fields["letters"].queryset = study.letter_batches.only("name", "study")
        fields["mapping"].queryset = study.mappings.all()

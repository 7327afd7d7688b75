from django import forms
from django.utils.translation import gettext_lazy as _

from elicitation.exchange.paper.entering import EntryOptions


class EntryOptionsForm(forms.Form):
    gaps = forms.BooleanField(
        required=False,
        label=_("Accept gaps"),
        help_text=_("A booklet with unanswered questions is saved, but not submitted."),
    )
    replacing = forms.BooleanField(
        required=False,
        label=_("Replace their earlier answers"),
        help_text=_("Only the boxes that you fill in replace an answer, typed in or given online."),
    )

    @property
    def allowed(self) -> EntryOptions:
        return EntryOptions(self.cleaned_data["gaps"], self.cleaned_data["replacing"])


class AnswersUploadForm(EntryOptionsForm):
    file = forms.FileField(label=_("The filled-in template"), help_text=_("Excel (.xlsx) or CSV."))
    field_order = ["file"]


class PaperConsentForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    profession = forms.CharField(label=_("Profession"), max_length=100, required=False)
    years = forms.IntegerField(
        label=_("Years of practice"), min_value=0, max_value=80, required=False
    )
    signed = forms.BooleanField(
        label=_("I hold their signed form of this version, with a yes to every question")
    )

from dataclasses import asdict, fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from elicitation.forms import MergesEdits
from elicitation.maths.names import name_key
from elicitation.maths.settings import MethodSettings
from elicitation.models import Study
from elicitation.people.studies.defaults import general_categories, general_nouns


class StudyForm(MergesEdits, forms.ModelForm):
    class Meta:
        model = Study
        fields = [
            "title",
            "language",
            "population",
            "cases",
            "experts",
            "improvement",
            "usual_care",
        ]

    def __init__(self, data: Any, instance: Study | None = None) -> None:
        super().__init__(data, instance=instance)
        self.fields["language"].required = False

    def clean_language(self) -> str:
        return self.cleaned_data["language"] or self.instance.language


class StartForm(forms.Form):
    start = forms.ChoiceField(
        label=_("Start from"),
        help_text=_(
            "You can change the categories until the first round opens. "
            "A general model speaks of “cases” and “experts”, unless you give other words."
        ),
        choices=[
            (
                "clinical",
                _("The clinical protocol: risk factors, judgement factors, signs and treatments"),
            ),
            ("general", _("A general causal model: drivers, processes and indicators")),
        ],
        initial="clinical",
        required=False,
        widget=forms.RadioSelect,
    )

    def filled(self, described: dict[str, Any]) -> dict[str, Any]:
        """What `StudyForm` gave, with the categories and any nouns that it left blank."""
        if self.cleaned_data["start"] != "general":
            return described
        language = described["language"]
        nouns = {name: described[name] or word for name, word in general_nouns(language).items()}
        return described | nouns | {"categories": general_categories(language)}


class MethodForm(MergesEdits, forms.Form):
    def __init__(self, data: Any, method: MethodSettings) -> None:
        super().__init__(data, initial=asdict(method))
        for setting in fields(MethodSettings):
            label, low, high = (setting.metadata[key] for key in ("label", "low", "high"))
            if setting.type is bool:
                self.fields[setting.name] = forms.BooleanField(label=label, required=False)
            else:
                number = forms.IntegerField if setting.type is int else forms.FloatField
                self.fields[setting.name] = number(label=label, min_value=low, max_value=high)

    @property
    def method(self) -> MethodSettings:
        return MethodSettings(**self.cleaned_data)


class DeleteForm(forms.Form):
    title = forms.CharField(
        label=_("To confirm, type the study's title"),
        widget=forms.TextInput(attrs={"autocomplete": "off"}),
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self._title = study.title

    def clean_title(self) -> str:
        if name_key(self.cleaned_data["title"]) != name_key(self._title):
            raise forms.ValidationError(_("That is not its title. Nothing was deleted."))
        return self._title

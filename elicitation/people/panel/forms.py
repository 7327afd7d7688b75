from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from elicitation.forms import MergesEdits
from elicitation.models import ConsentText, Panellist, Study
from elicitation.people.panel.groups import group_field
from elicitation.people.panel.invitations import MAX_NAME, MAX_PROFESSION

MAX_QUESTIONS = 20


def _long_text(rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea(attrs={"rows": rows}), **options)


def _profession() -> forms.CharField:
    return forms.CharField(label=_("Your profession"), max_length=MAX_PROFESSION, required=False)


class InviteForm(forms.Form):
    people = _long_text(
        6,
        label=_("People to invite"),
        help_text=_(
            "One on each line: a name, an email address, or both. A profession may follow a comma."
        ),
        max_length=200_000,
    )
    role = forms.ChoiceField(
        label=_("What they do"),
        widget=forms.RadioSelect,
        initial=Panellist.Role.PANELLIST,
        choices=[
            (Panellist.Role.PANELLIST, _("Panellists: every stage")),
            (Panellist.Role.VALIDATOR, _("Validators: only judge scenarios, in stage 4")),
        ],
    )
    by_email = forms.BooleanField(
        label=_("Email the invitations"),
        help_text=_("You get a link to print or copy for anyone who is not emailed."),
        initial=True,
        required=False,
    )

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        super().__init__(data)
        if study.groups:
            hint = "A line that ends with a comma and a group's name goes in that group instead."
            self.fields["group"] = group_field(study, "Group", "As on each line", help_text=hint)
            self.order_fields(["people", "group"])


class DetailsForm(MergesEdits, forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME)
    email = forms.EmailField(
        label=_("Email address"),
        help_text=_(
            "Changing it stops the links sent to the old one. "
            "Their earlier answers still count, but the new link does not show them."
        ),
        max_length=MAX_NAME,
        required=False,
    )


class ConsentTextForm(MergesEdits, forms.Form):
    information = _long_text(
        16,
        label=_("Information sheet"),
        help_text=_("Start a line with “# ” to make it a heading."),
        max_length=30_000,
    )
    eligibility = _long_text(
        4,
        label=_("Eligibility questions"),
        help_text=_("One on each line. Only those who answer yes to all of them can take part."),
        max_length=5000,
        required=False,
    )
    statement = _long_text(4, label=_("Consent statement"), max_length=5000)

    def clean_eligibility(self) -> str:
        lines = [line.strip() for line in self.cleaned_data["eligibility"].splitlines()]
        if len(questions := [line for line in lines if line]) > MAX_QUESTIONS:
            raise forms.ValidationError(
                _("Ask at most %(most)s questions."), params={"most": MAX_QUESTIONS}
            )
        return "\n".join(questions)


class AddressForm(forms.Form):
    email = forms.EmailField(
        label=_("Your email address"),
        max_length=MAX_NAME,
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
    )


class ApplyForm(AddressForm):
    name = forms.CharField(
        label=_("Your name"),
        max_length=MAX_NAME,
        widget=forms.TextInput(attrs={"autocomplete": "name"}),
    )
    profession = _profession()
    field_order = ["name", "email"]

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        super().__init__(data)
        if study.groups:
            self.fields["group"] = group_field(study, str(_("Your group")), "—", required=True)


class ConsentForm(forms.Form):
    profession = _profession()
    years = forms.IntegerField(
        label=_("Years of practice"), min_value=0, max_value=80, required=False
    )
    agree = forms.BooleanField(
        label=_("I agree to take part"),
        error_messages={"required": _("Tick the box if you agree to take part.")},
    )

    def __init__(self, data: QueryDict | None, text: ConsentText, person: Panellist) -> None:
        super().__init__(data, initial={"profession": person.profession})
        for number, question in enumerate(text.eligibility.splitlines()):
            self.fields[f"eligible_{number}"] = forms.ChoiceField(
                label=question,
                label_suffix="",
                widget=forms.RadioSelect,
                choices=[("yes", _("Yes")), ("no", _("No"))],
                error_messages={"required": _("Choose yes or no.")},
            )

    @property
    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("eligible_")]

    @property
    def rules_them_out(self) -> bool:
        return any(question.data == "no" for question in self.questions)

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from elicitation.errors import InputError
from elicitation.forms import MergesEdits
from elicitation.maths import categories
from elicitation.maths.categories import Role
from elicitation.maths.names import Names
from elicitation.models import Study
from variables.files.definitions import StartingVariable, starting_variable
from variables.maths.checks import MODELS
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.grounds import MOST_CHARACTERS
from variables.maths.states import suggested_normal
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.wording import choices_of, phrase_guide


def _offer(field: Any, choices: Iterable[tuple[str, Any]]) -> None:
    field.choices = choices


class CategoryForm(forms.Form):
    key = forms.CharField(widget=forms.HiddenInput, required=False)
    name = forms.CharField(label=_("Name"), max_length=categories.MAX_NAME)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[
            ("", _("Choose")),
            (Role.BACKGROUND.value, _("Background: there beforehand")),
            (Role.TARGET.value, _("Target: what you want to know")),
            (Role.FINDING.value, _("Finding: what you observe")),
            (Role.TREATMENT.value, _("Treatment: what you could do")),
        ],
    )
    definition = forms.CharField(
        label=_("Definition"),
        max_length=categories.MAX_TEXT,
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
    )
    example = forms.CharField(
        label=_("Example"),
        help_text=_("Completes “For example, …”."),
        max_length=categories.MAX_TEXT,
        required=False,
    )


CategoryFormSet = forms.formset_factory(
    CategoryForm,
    can_order=True,
    can_delete=True,
    can_delete_extra=False,
    max_num=categories.MAX_CATEGORIES,
)


class TypedForm(forms.Form):
    lines = forms.CharField(
        label=_("Variables, one on each line"),
        help_text=_(
            "A name, then a clarifying question and a unit if you have them, separated by “|” or "
            "pasted from a spreadsheet. For example: Age | How old is the patient? | years"
        ),
        widget=forms.Textarea(attrs={"rows": 6}),
        strip=False,
    )
    guess = forms.ChoiceField(
        label=_("Your guess at their list"),
        help_text=_("The panel never sees it."),
        required=False,
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self._categories = {each.key: each for each in study.category_list}
        _offer(self.fields["guess"], [("", _("No guess")), *choices_of(study)])

    def variables(self) -> dict[str, StartingVariable]:
        """By the line that each is on."""
        guess = self._categories.get(self.cleaned_data["guess"])
        found, faults = {}, []
        for number, line in enumerate(self.cleaned_data["lines"].splitlines(), 1):
            place = _("Line %(number)s") % {"number": number}
            parts = [" ".join(part.split()) for part in line.replace("\t", "|").split("|")]
            name, question, unit, *rest = [*parts, "", ""]
            if any(rest):
                faults.append(f"{place}: {_('Give only a name, a question and a unit.')}")
            elif any(parts):
                definition = Definition(name, Category.RISK, question=question, unit=unit)
                found[place] = starting_variable(definition, guess)
        if faults or not found:
            raise InputError(*faults or [str(_("Type at least one name."))])
        return found


class VariablesFileForm(forms.Form):
    file = forms.FileField(
        label=_("CSV file or Excel workbook"),
        help_text=_(
            "It needs a column “variable”. It may have question, unit, category, kind, states "
            "(separated by “|”), normal, counted, phrases, cut_points, model, serious, "
            "rationale and references. "
            "The panel never sees the category."
        ),
        widget=forms.FileInput(attrs={"accept": ".csv,.xlsx"}),
    )


class LinesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        lines = super().clean(value).splitlines()
        return tuple(" ".join(line.split()) for line in lines if line.strip())


class GroundsField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=MOST_CHARACTERS, **options)

    def to_python(self, value: Any) -> str:
        return "\n".join((super().to_python(value) or "").splitlines())


class GroundsForm(MergesEdits, forms.Form):
    rationale = GroundsField(
        label=_("Rationale"),
        help_text=_("Why it belongs in the model. The panel can read this and the references."),
    )
    references = GroundsField(label=_("References"))


class VariableForm(MergesEdits, forms.Form):
    name = forms.CharField(label=_("Name"))
    question = forms.CharField(label=_("Clarifying question"), required=False)
    unit = forms.CharField(label=_("Unit"), required=False)
    kind = forms.ChoiceField(
        label=_("Kind"),
        help_text=_("A treatment is binary."),
        choices=[
            (Kind.BINARY.value, _("Binary: two states, such as no and yes")),
            (Kind.LABELLED.value, _("Labelled: states in no order, such as types of job")),
            (Kind.RANKED.value, _("Ranked: states from low to high")),
        ],
        widget=forms.RadioSelect,
    )
    states = LinesField(label=_("States"), help_text=_("One on each line."))
    normal = forms.CharField(
        label=_("Normal state"),
        help_text=_("The state that the panel sees most. If blank, you are asked to choose it."),
        required=False,
    )
    counted = forms.CharField(
        label=_("Counted state"),
        help_text=_(
            "Of two states, the one that questions ask for. For a treatment, the one that means "
            "improving. If blank, it is “yes”, “ja” or “sí”, or else the second."
        ),
        required=False,
    )
    phrases = LinesField(label=_("Phrases"), required=False)
    cut_points = LinesField(
        label=_("Cut-points"),
        help_text=_(
            "For a ranked variable that is measured: both ends of its scale and each boundary "
            "between states, one on each line."
        ),
        required=False,
    )
    model = forms.ChoiceField(
        label=_("Model"),
        choices=[("", _("Let the answers choose")), *((model, model) for model in MODELS)],
        required=False,
    )
    serious = forms.BooleanField(label=_("Serious: never cut it for its rank"), required=False)
    rationale = GroundsForm.base_fields["rationale"]
    references = GroundsForm.base_fields["references"]
    changes_meaning = forms.BooleanField(
        label=_("This changes its meaning"),
        help_text=_(
            "Every answer about it is then set aside. Rewording alone keeps them all. "
            "You see how many answers a change sets aside before it is made."
        ),
        required=False,
    )
    restores_meaning = forms.BooleanField(
        label=_("Go back to its previous meaning"),
        help_text=_("The answers given under that meaning then count again."),
        required=False,
    )

    def __init__(self, data: Any, variable: Variable) -> None:
        points = [repr(float(point)).removesuffix(".0") for point in variable.cut_points]
        normal = variable.states[variable.normal] if variable.normal_confirmed else ""
        counted = "" if variable.counted is None else variable.states[variable.counted]
        shown = {"normal": normal, "counted": counted, "cut_points": points}
        super().__init__(data, initial=vars(variable) | shown)
        guide = _("A line for each state, to complete “%(stem)s”. For example: %(example)s")
        self.fields["phrases"].help_text = guide % phrase_guide(variable.study)
        if variable.meaning_version == 1:
            del self.fields["restores_meaning"]

    def changes(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        is_cleared = self.initial["counted"] and not self["counted"].data
        return given | ({"counted": None} if is_cleared else {})

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean_kind(self) -> Kind:
        return Kind(self.cleaned_data["kind"])

    def clean_normal(self) -> int | None:
        return self._state_in("normal")

    def clean_counted(self) -> int | None:
        return self._state_in("counted")

    def _state_in(self, field: str) -> int | None:
        """None where it is blank, or was left as it was while its state was typed over."""
        states, typed = self.cleaned_data.get("states"), self.cleaned_data[field]
        if not (states and typed) or (typed not in Names(states) and typed == self.initial[field]):
            return None
        try:
            return states.index(Names(states, "state")[typed])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_cut_points(self) -> tuple[float, ...]:
        return tuple(map(forms.FloatField().clean, self.cleaned_data["cut_points"]))


class NormalStatesForm(forms.Form):
    """A choice for each variable, which starts blank unless a state's name suggests one."""

    def __init__(self, data: Any, variables: Iterable[Variable]) -> None:
        super().__init__(data, prefix="normal")
        for row in variables:
            suggested = suggested_normal(row.states)
            self.fields[str(row.pk)] = forms.ChoiceField(
                label=row.name,
                choices=[("", _("Choose")), *((state, state) for state in row.states)],
                initial=None if suggested is None else row.states[suggested],
            )

    def normals(self) -> dict[int, str]:
        return {int(pk): state for pk, state in self.cleaned_data.items()}


class OverrideForm(forms.Form):
    decision = forms.ChoiceField(
        label=_("Decision"),
        widget=forms.RadioSelect,
    )
    reason = forms.CharField(label=_("Reason"), max_length=1000)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        others = [(LEAVE_OUT, _("Leave it out")), ("computed", _("The computed result"))]
        _offer(self.fields["decision"], [*choices_of(study), *others])

    def clean_decision(self) -> str:
        return self.cleaned_data["decision"].removeprefix("computed")

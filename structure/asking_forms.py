"""The forms that say what the panel is asked to score."""

from collections import Counter
from itertools import product

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from elicitation.files.sources import read_limited
from elicitation.files.tables import InputTable
from elicitation.models import Study
from structure.files.proposed import pasted_table, uploaded_table
from structure.queries.cells import pairs_by_role
from structure.stored import GridPair, StructureContext


class GridsForm(forms.Form):
    def __init__(self, data: QueryDict | None, study: Study, context: StructureContext) -> None:
        super().__init__(data, label_suffix="")
        sizes = Counter(heading.category_code for heading in context.variables)
        now = pairs_by_role(context.variables) if context.grids is None else context.grids
        self.pairs: dict[str, GridPair] = {}
        choices = []
        for causes, effects in product(study.category_list, repeat=2):
            pair, value = (causes.code, effects.code), f"{causes.key} {effects.key}"
            count = sizes[causes.code] * (sizes[effects.code] - (causes == effects))
            if count or pair in now:
                label = ngettext(
                    "%(causes)s → %(effects)s (%(count)s link)",
                    "%(causes)s → %(effects)s (%(count)s links)",
                    count,
                ) % {"causes": causes.name, "effects": effects.name, "count": count}
                self.pairs[value] = pair
                choices.append((value, label))
        self.fields["grids"] = forms.MultipleChoiceField(
            label=_("Grids to score"),
            help_text=_("Choose none to ask only the proposed links."),
            choices=choices,
            initial=[value for value, pair in self.pairs.items() if pair in now],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def clean_grids(self) -> list[GridPair]:
        return [pair for value, pair in self.pairs.items() if value in self.cleaned_data["grids"]]


class ProposeForm(forms.Form):
    text = forms.CharField(
        label=_("Links, one to a line"),
        help_text=_(
            "Write each as “cause -> effect”, or paste a spreadsheet's columns: cause, effect, "
            "rationale, references. The panel reads the last two."
        ),
        widget=forms.Textarea({"rows": 6}),
        required=False,
        strip=False,
        max_length=100_000,
    )
    file = forms.FileField(label=_("Or a CSV file or workbook with those columns"), required=False)

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", "").strip(), self.cleaned_data.get("file")
        if not self.errors and bool(text) == bool(file):
            raise forms.ValidationError(_("Either paste the links or choose a file."))

    def table(self) -> InputTable:
        if file := self.cleaned_data["file"]:
            return uploaded_table((file.name, read_limited(file.name, file)))
        return pasted_table(self.cleaned_data["text"])

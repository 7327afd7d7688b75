import base64
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from elicitation.errors import InputError
from elicitation.files.tables import read_table
from elicitation.forms import MergesEdits
from elicitation.models import Study
from elicitation.statements.maths import HIGHEST_SCORE, RAND, Scale

MAX_UPLOAD_BYTES = 1_500_000  # It returns inside the preview's form, which Django caps at 2.5 MB.
# A workshop knows a scale by its number of points, so 0–8 would pass for RAND/UCLA's.
SCALES = {
    str(scale): scale
    for scale in (
        RAND,
        *(Scale(1, high) for high in range(2, HIGHEST_SCORE + 1)),
        *(Scale(0, high) for high in range(1, HIGHEST_SCORE + 1) if high != 8),
    )
}
SCALE_CHOICES = [(name, f"{name} (RAND/UCLA)" if s == RAND else name) for name, s in SCALES.items()]
TABLES = forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"})


class WordingForm(forms.Form):
    title = forms.CharField(label=_("Name of the list"), max_length=200)
    question = forms.CharField(
        label=_("Question asked of each statement"),
        max_length=300,
        initial=_("How appropriate is this?"),
    )
    low_label = forms.CharField(
        label=_("The lowest score means"), max_length=60, initial=_("Highly inappropriate")
    )
    high_label = forms.CharField(
        label=_("The highest score means"), max_length=60, initial=_("Highly appropriate")
    )

    def list_fields(self, scale: Scale) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in WordingForm.base_fields} | vars(scale)


class ListForm(MergesEdits, WordingForm):
    scale = forms.ChoiceField(
        label=_("Scale"),
        choices=SCALE_CHOICES,
        help_text=_("Any scale but 1–9 uses percent agreement."),
    )
    statements = forms.CharField(
        label=_("Statements, one on each line"),
        widget=forms.Textarea,
        required=False,
        help_text=_("You are asked first, if a change would set ratings aside."),
    )
    file = forms.FileField(
        label=_("Or add them from a file"),
        required=False,
        widget=TABLES,
        help_text=_("CSV or Excel, with a column headed “statement”."),
    )
    is_asked = forms.BooleanField(
        label=_("Ask this list in the next round"), required=False, initial=True
    )
    field_order = ["title", "statements", "file", "question", "scale"]

    def texts(self) -> list[str]:
        texts = self.cleaned_data["statements"].splitlines()
        if file := self.cleaned_data["file"]:
            table = read_table(_content(file), required=["statement"])
            texts += [row.text("statement") for row in table.rows]
        return texts


class RatingsUploadForm(forms.Form):
    file = forms.FileField(
        label=_("File of ratings"),
        widget=TABLES,
        help_text=_(
            "CSV or Excel, as your survey tool exported it: a row for each person and a column "
            "for each statement. Or the columns “panellist”, “item” and “score”."
        ),
    )
    into = forms.ChoiceField(label=_("Add to an existing list"), required=False)

    def __init__(self, study: Study, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        in_use = study.statement_lists.filter(statements__position__isnull=False).distinct()
        if lists := list(in_use.values_list("pk", "title")):
            self.fields["into"].choices = [("", _("No, make a new list")), *lists]  # type: ignore[attr-defined]
        else:
            del self.fields["into"]

    def upload(self) -> dict[str, str]:
        name, content = _content(self.cleaned_data["file"])
        into = self.cleaned_data.get("into", "")
        return {"into": into, "name": name, "content": base64.b64encode(content).decode()}


def sealed(upload: dict[str, str]) -> str:
    """The file travels in the preview's form, so that names in it are never stored."""
    return signing.dumps(upload, salt=__name__, compress=True)


def unsealed(text: str) -> dict[str, str]:
    try:
        return signing.loads(text, salt=__name__)
    except signing.BadSignature:
        raise InputError(str(_("Choose the file again."))) from None


def _content(file: Any) -> tuple[str, bytes]:
    if file.size > MAX_UPLOAD_BYTES:
        raise InputError(f"{file.name}: The file is over the limit of {MAX_UPLOAD_BYTES / 1e6} MB.")
    return file.name, file.read()

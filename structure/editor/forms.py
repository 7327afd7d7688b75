import msgspec
from django import forms
from django.utils.translation import gettext_lazy as _

from structure.editor.edits import Edits


class EditsForm(forms.Form):
    """What the editor's script sends."""

    action = forms.ChoiceField(choices=[(a, a) for a in ("try", "paste", "tidy", "save")])
    edits = forms.CharField()
    pasted = forms.CharField(required=False, strip=False, max_length=100_000)
    reason = forms.CharField(required=False, max_length=2000)

    def clean_edits(self) -> Edits:
        try:
            edits = msgspec.json.decode(self.cleaned_data["edits"], type=Edits)
        except msgspec.DecodeError:
            edits = None
        if edits is None or not all(new.category for new in edits.variables):
            raise forms.ValidationError(_("These changes cannot be read. Reload the page."))
        return edits

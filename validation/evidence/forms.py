import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from validation.maths.evidence.updating import LARGEST_STATED


class UpdateForm(forms.Form):
    worth = forms.FloatField(
        label=_("Cases that each row of the network is worth"),
        help_text=_("Leave it blank for 10, or more for a rare event. Type 0 for counting alone."),
        required=False,
        min_value=0,
        max_value=LARGEST_STATED,
    )


class RevisionForm(forms.Form):
    revision = forms.ChoiceField(label=_("Revision"))
    reason = forms.CharField(label=_("Reason"), max_length=500, widget=forms.Textarea({"rows": 2}))

    def __init__(self, data: Any, revisions: list[tuple[bool, str, str]]) -> None:
        super().__init__(data)
        # By content, so that a page left open cannot choose a link that has moved up the list.
        self.offered = {json.dumps(revision): revision for revision in revisions}
        self.fields["revision"].choices = [("", _("Choose a link"))] + [  # type: ignore[attr-defined]
            (key, f"{_('Add') if add else _('Drop')} {cause} → {effect}")
            for key, (add, cause, effect) in self.offered.items()
        ]

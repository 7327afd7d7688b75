"""The team's page for naming the groups and putting people in them."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import MergesEdits, posted, problems_shown_on
from elicitation.models import Study
from elicitation.models.panellist import by_name, named_people
from elicitation.people.panel.groups import (
    group_field,
    groups_are_fixed,
    move_to_group,
    name_groups,
)
from elicitation.people.permissions import Can, TeamRequest, team_view


class NamesForm(MergesEdits, forms.Form):
    names = forms.CharField(
        label="Groups",
        help_text="One on each line. The information sheet will name them.",
        widget=forms.Textarea({"rows": 4}),
        max_length=2000,
        required=False,
    )


class MembersForm(MergesEdits, forms.Form):
    def __init__(self, data: QueryDict | None, study: Study) -> None:
        super().__init__(data)
        people = by_name(named_people(study)) if study.groups else []
        self.people = {f"person_{person.pk}": person for person in people}
        for name, person in self.people.items():
            self.fields[name] = group_field(study, person.name, "No group", initial=person.group)


@team_view(Can.EDIT, locks=True)
def groups(request: TeamRequest, study: Study) -> HttpResponse:
    if study.sealed_at:
        return redirect(study)
    is_naming = "names" in request.POST
    names = NamesForm(
        posted(request) if is_naming else None, initial={"names": "\n".join(study.groups)}
    )
    members = MembersForm(None if is_naming else posted(request), study)
    if names.is_valid():
        with problems_shown_on(names):
            typed = names.cleaned_data["names"].splitlines()
            name_groups(study=study, names=typed, by=request.user)
            messages.success(request, _("The groups are saved."))
            return redirect("groups", study.pk)
    if members.is_valid():
        with problems_shown_on(members), transaction.atomic():
            for name, person in members.people.items():
                # Someone invited since the page was opened is not in it.
                if name in request.POST and (group := members.cleaned_data[name]) != person.group:
                    move_to_group(panellist=person, group=group, by=request.user)
            messages.success(request, _("Everyone's group is saved."))
            return redirect("panel", study.pk)
    context = {"names": names, "members": members, "is_fixed": groups_are_fixed(study)}
    return render(request, "elicitation/groups.html", context)

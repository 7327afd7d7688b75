"""The page where the team sets its decision score, flags and local prevalences."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from bnbuild.handover import current_network
from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.decisions.actions import rule_for, save_rule
from validation.decisions.forms import RuleForm


@team_view(Can.VIEW, to_post=Can.EDIT, locks=True)
def decision_rule(request: TeamRequest, study: Study) -> HttpResponse:
    if (version := current_network(study)) is None:
        raise InputError(_("A decision score needs a network. Build or upload one first."))
    rule = rule_for(version)
    form = RuleForm(posted(request), version, rule)
    if form.is_valid():
        with problems_shown_on(form):
            save_rule(version=version, rule=form.rule(), by=request.user)
            messages.success(request, _("The settings are saved."))
            return redirect("validation:decision_rule", study.pk)
    return render(request, "validation/decision_rule.html", {"form": form, "lost": rule.lost})

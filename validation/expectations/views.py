"""The team's pages for expectations: checked on a version, as a sentence, and as a file."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.expectations import actions
from validation.expectations.forms import ExpectationForm


def form_page(request: TeamRequest, form: ExpectationForm) -> HttpResponse:
    """The page that adds one. Any view may show it, with the form opened on a case's findings."""
    return render(request, "validation/expectations/form.html", {"form": form})


@team_view(Can.EDIT)
def add(request: TeamRequest, study: Study) -> HttpResponse:
    version = actions.network_to_check(study)
    form = ExpectationForm(posted(request), version, {})
    if form.is_valid():
        with problems_shown_on(form):
            actions.add_expectation(study=study, claim=form.claim(), by=request.user)
            messages.success(request, _("The expectation is saved."))
            return redirect(version)
    return form_page(request, form)

"""What matters most. As in the explorer, findings arrive by POST alone."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.debug import sensitive_post_parameters

from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.decisions.actions import rule_for
from validation.explorer.forms import entry_groups, read_case
from validation.explorer.queries.case import prevalence_texts
from validation.sensitivity.queries import results_of, what_matters
from variables.maths.definitions import role_titles


@sensitive_post_parameters()
@team_view(Can.VIEW)
def sensitivity(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks.defer("fits", "uncertainty"), number=number)
    network = version.network
    case, results = read_case(network, request.POST), dict(enumerate(results_of(network)))
    result = next((r for n, r in results.items() if str(n) == request.POST.get("result")), None)
    context = {
        "version": version,
        "case": case,
        "groups": entry_groups(network, case, role_titles(study.category_list)),
        "results": results.items(),
        "result": result,
        "prevalences": prevalence_texts(network, rule_for(version)),
    }
    try:
        found = what_matters(version, case.findings, result)
        context |= {"found": found, "result": found.result, "sections": found.sections(linked=True)}
    except InputError as error:  # Shown beside the form, so that the case is not lost.
        context["problems"] = error.problems
    return render(request, "validation/sensitivity.html", context)

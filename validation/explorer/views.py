"""The case explorer. Findings arrive by POST alone, so no address or log holds them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from bnbuild.handover import NetworkVersion
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.decisions.actions import rule_for
from validation.decisions.queries import conditions_failed, conditions_tested, patient_tests
from validation.explorer.forms import entry_for, entry_groups, read_case
from validation.explorer.queries.case import prevalence_texts, report
from validation.explorer.queries.probabilities import compile_network
from validation.maths.shown import in_category
from validation.scenarios.actions import add_scenario
from variables.maths.definitions import Category, role_titles


@sensitive_post_parameters()
@team_view(Can.VIEW)
def explorer(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = _version(study, number)
    rule, tests = rule_for(version), patient_tests(version)
    prepared = compile_network(version, rule)
    network, case = prepared.network, read_case(prepared.network, request.POST)
    options = {
        "alone": request.POST.get("support") == "alone",
        "numbers": "numbers" in request.POST,
    }
    context = {
        "version": version,
        "case": case,
        "entered": [entry_for(network, case, name) for name in case.findings],
        "skipped": [entry_for(network, case, name) for name in case.skipped],
        "tested": conditions_tested(tests),
        "failed": conditions_failed(tests),
        **options,
        **report(prepared, rule, case, **options),
    }
    if request.htmx:
        return render(request, "validation/explorer/update.html", context)
    context |= {
        "groups": entry_groups(network, case, role_titles(study.category_list)),
        "prevalences": prevalence_texts(network, rule),
        "too_large_to_draw": prepared.too_large_to_draw,
        "lost_settings": rule.lost,
        "picks_targets": not in_category(network, Category.JUDGEMENT),
        "versions": list(study.networks.only("study", "number", "origin").reverse()),
    }
    return render(request, "validation/explorer/page.html", context)


@sensitive_post_parameters()
@team_view(Can.EDIT)
@require_POST
def save(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    case = read_case(_version(study, number).network, request.POST)
    title, vignette = request.POST.get("title", ""), request.POST.get("vignette", "")
    try:
        scenario = add_scenario(
            study=study, title=title, vignette=vignette, findings=case.findings, by=request.user
        )
    except InputError as error:
        # Shown here, because a message that waits for the next page is stored in a cookie.
        return render(request, "validation/explorer/saved.html", {"problems": error.problems})
    return render(request, "validation/explorer/saved.html", {"scenario": scenario})


def _version(study: Study, number: int) -> NetworkVersion:
    return get_object_or_404(study.networks.defer("fits", "uncertainty"), number=number)

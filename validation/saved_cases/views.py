"""A case that a clinician saved from a calculator. No address, cookie or log holds its findings."""

from collections.abc import Callable, Sequence
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from probabilities import handover as probabilities
from validation.expectations.forms import ExpectationForm
from validation.expectations.views import form_page
from validation.explorer.forms import FINDING
from validation.files.saved_case import MAX_BYTES, SavedCase, read_saved_case
from validation.saved_cases.forms import DoubtForm, UploadForm, VignetteForm
from validation.saved_cases.queries import OpenedCase, open_case
from validation.scenarios.actions import add_scenario

CaseView = Callable[[TeamRequest, SavedCase, OpenedCase], HttpResponse]


@sensitive_post_parameters()
@team_view(Can.VIEW)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, label_suffix="")
    if form.is_valid():
        file = form.cleaned_data["file"]
        with problems_shown_on(form):
            saved = read_saved_case(file.name, file.read(MAX_BYTES + 1))
            return _page(request, saved, open_case(study, saved))
    return render(request, "validation/saved_cases/upload.html", {"form": form})


def case_view(need: Can) -> Callable[[CaseView], Callable[..., HttpResponseBase]]:
    """For the forms of the case's page, which send the file's text back in the field `case`."""

    def decorate(view: CaseView) -> Callable[..., HttpResponseBase]:
        @sensitive_post_parameters()
        @team_view(need)
        @require_POST
        @wraps(view)
        def opened(request: TeamRequest, study: Study) -> HttpResponse:
            try:
                saved = read_saved_case(_("Saved case"), request.POST.get("case", "").encode())
                case = open_case(study, saved)
            except InputError as error:
                context = {"form": UploadForm(label_suffix=""), "problems": error.problems}
                return render(request, "validation/saved_cases/upload.html", context)
            return view(request, saved, case)

        return opened

    return decorate


@case_view(Can.VIEW)
def trace(request: TeamRequest, saved: SavedCase, case: OpenedCase) -> HttpResponse:
    return _page(request, saved, case)


@case_view(Can.RUN)
def send_back(request: TeamRequest, saved: SavedCase, case: OpenedCase) -> HttpResponse:
    keys = request.POST.getlist("question")
    try:
        return redirect(probabilities.send_back(study=request.study, keys=keys, by=request.user))
    except InputError as error:
        return _page(request, saved, case, problems=error.problems)


@case_view(Can.EDIT)
def as_scenario(request: TeamRequest, saved: SavedCase, case: OpenedCase) -> HttpResponse:
    form, study = VignetteForm(request.POST, label_suffix=""), request.study
    if form.is_valid():
        with problems_shown_on(form):
            add_scenario(study=study, **form.cleaned_data, findings=case.findings, by=request.user)
            messages.success(request, _("The scenario is saved."))
            return _page(request, saved, case)
    return _page(request, saved, case, scenario_form=form)


@case_view(Can.EDIT)
def as_expectation(request: TeamRequest, saved: SavedCase, case: OpenedCase) -> HttpResponse:
    doubt = DoubtForm(request.POST, case)
    result = doubt.traced
    initial = {"citation": _("A case saved from the calculator")}
    if result.expected is not None:
        initial["at_least" if doubt.too_low else "at_most"] = f"{result.expected:.6g}"
    target = result.variable, result.state
    return form_page(request, ExpectationForm(None, case.current, case.findings, target, **initial))


def _page(
    request: TeamRequest,
    saved: SavedCase,
    case: OpenedCase,
    problems: Sequence[str] = (),
    scenario_form: VignetteForm | None = None,
) -> HttpResponse:
    doubt = DoubtForm(request.POST, case)
    drivers = case.drivers(doubt.traced, too_low=doubt.too_low)
    context = {
        "case": case,
        "text": saved.as_text(),
        "problems": problems,
        "explorer_fields": [(FINDING + name, state) for name, state in case.findings.items()],
        "prevalences": [(*pair, 100 * share) for pair, share in case.prevalences.items()],
        "doubt": doubt,
        "drivers": drivers,
        "can_send_back": any(driver.key for driver in drivers),
        "form": scenario_form or VignetteForm(label_suffix=""),
    }
    return render(request, "validation/saved_cases/case.html", context)

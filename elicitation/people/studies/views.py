"""The team's pages for its studies, and for their background jobs."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from elicitation import jobs
from elicitation.forms import posted
from elicitation.jobs import kind_named
from elicitation.maths.settings import MethodSettings
from elicitation.models import Job, Study
from elicitation.models.panellist import named_people
from elicitation.models.round import FINISHED, State
from elicitation.people.panel.access import studies_signed_in_to
from elicitation.people.permissions import ALLOWED, Can, TeamRequest, team_view
from elicitation.people.studies import actions
from elicitation.people.studies.forms import DeleteForm, MethodForm, StartForm, StudyForm


@team_view(Can.VIEW)
def job(request: TeamRequest, study: Study, job_id: int) -> HttpResponse:
    row = get_object_or_404(study.jobs, pk=job_id)
    if row.state == Job.State.DONE:
        return (HttpResponseClientRedirect if request.htmx else redirect)(row.result_url)
    template = "elicitation/job_progress.html" if request.htmx else "elicitation/job.html"
    kind = kind_named(row.kind)
    context = {"job": row, "title": kind.title, "upload_page": kind.upload_page}
    return render(request, template, context)


@team_view(Can.RUN)
@require_POST
def retry(request: TeamRequest, study: Study, job_id: int) -> HttpResponse:
    return redirect(jobs.retry(job=get_object_or_404(study.jobs, pk=job_id), by=request.user))


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        memberships = request.user.memberships.select_related("study").order_by("-study_id")
        memberships = memberships.annotate(
            open_rounds=Count("study__rounds", filter=Q(study__rounds__state=State.OPEN)),
            held_rounds=Count("study__rounds", filter=Q(study__rounds__state__in=FINISHED)),
        )
        context = {
            "memberships": memberships.filter(study__archived_at=None),
            "archived": memberships.exclude(study__archived_at=None),
        }
        return render(request, "elicitation/studies.html", context)
    if study_ids := studies_signed_in_to(request):
        return redirect("tasks", study_ids[-1])
    return redirect("sign_in")


@login_required
def new_study(request: TeamRequest) -> HttpResponse:
    form, method_form = StudyForm(posted(request)), MethodForm(posted(request), MethodSettings())
    start = StartForm(posted(request))
    if form.is_valid() and method_form.is_valid() and start.is_valid():
        described, method = start.filled(form.cleaned_data), method_form.method
        return redirect(actions.create_study(**described, method=method, by=request.user))
    memberships = request.user.memberships.select_related("study").order_by("-study_id")
    copyable = [each.study for each in memberships if Can.EDIT in ALLOWED[each.role]]
    context = {"form": form, "method_form": method_form, "start": start, "copyable": copyable}
    return render(request, "elicitation/study_form.html", context)


@team_view(Can.EDIT, locks=True)
def change_study(request: TeamRequest, study: Study) -> HttpResponse:
    form = StudyForm(posted(request), instance=study)
    method_form = MethodForm(posted(request), study.method)
    if form.is_valid() and method_form.is_valid():
        method = method_form.method
        actions.change_study(study=study, **form.cleaned_data, method=method, by=request.user)
        messages.success(request, _("Saved. Rounds that have opened keep their own settings."))
        return redirect(study)
    context = {"form": form, "method_form": method_form}
    return render(request, "elicitation/study_form.html", context)


@team_view(Can.OWN)
def remove_study(request: TeamRequest, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    if action in ("archive", "bring_back"):
        actions.set_archived(study=study, is_archived=action == "archive", by=request.user)
        return redirect(study)
    form = DeleteForm(posted(request), study)
    if form.is_valid():
        actions.delete_study(study=study)
        messages.success(request, _("Deleted “%(title)s”.") % {"title": study.title})
        return redirect("home")
    context = {"form": form, "people": named_people(study).count(), "rounds": study.rounds.count()}
    return render(request, "elicitation/remove_study.html", context)

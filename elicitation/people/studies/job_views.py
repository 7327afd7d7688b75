from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from elicitation.jobs import recovery
from elicitation.jobs.kinds import kind_named
from elicitation.models import Job, Study
from elicitation.people.studies.access import Can, TeamRequest, team_view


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
    return redirect(recovery.retry(job=get_object_or_404(study.jobs, pk=job_id), by=request.user))

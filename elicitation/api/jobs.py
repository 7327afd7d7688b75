"""Background work, which a client asks after until it is done or has failed."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation import jobs
from elicitation.api.operations import STUDY, operation, route
from elicitation.models import Job, Study
from elicitation.people.permissions import Can


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "done", "total", "problems"]


@operation(Can.VIEW, gives=JobSerializer())
def read_job(request: Request, study: Study, job_id: int) -> Job:
    return get_object_or_404(study.jobs, pk=job_id)


@operation(Can.RUN, gives=JobSerializer(), status=202)
def retry_job(request: Request, study: Study, job_id: int) -> Any:
    return jobs.retry(job=get_object_or_404(study.jobs, pk=job_id), by=request.user)


urlpatterns = [
    route(STUDY + "jobs/<int:job_id>/", "job", get=read_job),
    route(STUDY + "jobs/<int:job_id>/retry/", "retry", post=retry_job),
]

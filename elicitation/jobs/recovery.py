"""Finding work in the job rows, and bringing back jobs whose worker or message was lost."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.jobs.kinds import announce, enqueue, kind_named
from elicitation.models import Job, User


def run_waiting(*queues: str) -> int:
    """Run every waiting job of those queues (or of all) here, and say how many there were."""
    waiting = Job.objects.filter(state=Job.State.WAITING, queue__in=queues or Job.Queue.values)
    count = 0
    while row := waiting.order_by("pk").first():
        kind_named(row.kind).task.apply(args=[row.pk], throw=True)
        count += 1
    return count


MAX_ATTEMPTS = 4
PATIENCE = timedelta(seconds=10)


def recover_jobs() -> None:
    now = timezone.now()
    abandoned = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now)
    abandoned.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED,
        problems=[_("Its worker stopped each time it tried. The server may be short of memory.")],
    )
    abandoned.update(state=Job.State.WAITING)
    for row in Job.objects.filter(state=Job.State.WAITING, created_at__lt=now - PATIENCE):
        if not announce(row):
            break


@transaction.atomic
def retry(*, job: Job, by: User) -> Job:
    if job.state != Job.State.FAILED:
        raise InputError(_("Only a job that failed can be tried again."))
    if kind_named(job.kind).upload_page:
        raise InputError(_("This job's file is not kept. Upload it again."))
    record(job.study, by, f"Tried job {job.pk} again")
    return enqueue(job.study, job.kind, queue=job.queue, **job.arguments)

"""Declaring a kind of job, and asking for one to be run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import autodiscover_modules

from elicitation.models import Job, Study

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]  # (done, total)
Work = Callable[..., str]  # (progress, **arguments) -> the URL of the result


@dataclass(frozen=True)
class JobKind:
    title: "StrOrPromise"
    queue: Job.Queue
    work: Work
    task: Any  # The Celery task, which takes a job's id.
    upload_page: str  # The name of the URL that starts it, if it deletes its upload when it ends.


def job(
    title: "StrOrPromise", queue: Job.Queue, *, upload_page: str = ""
) -> Callable[[Work], Work]:
    """Make a function in an app's `tasks.py` a Celery task. Running it twice must be harmless."""
    from elicitation.config.celery import app
    from elicitation.jobs.running import run

    def declare(work: Work) -> Work:
        @app.task(name=f"delphinet.{work.__name__}")
        def task(job_id: int) -> None:
            run(job_id, work)

        task.kind = JobKind(title, queue, work, task, upload_page)
        return work

    return declare


def kind_named(name: str) -> JobKind:
    from elicitation.config.celery import app  # Not at start-up, so that file commands skip Celery.

    if f"delphinet.{name}" not in app.tasks:
        autodiscover_modules("tasks")
    kind: JobKind = app.tasks[f"delphinet.{name}"].kind
    return kind


@transaction.atomic
def enqueue(study: Study, kind: str, *, queue: str = "", **arguments: Any) -> Job:
    """Asking again for work that has not started returns the job that is already waiting."""
    study.lock()
    wanted = {"study": study, "kind": kind, "arguments": arguments}
    row = Job.objects.filter(state=Job.State.WAITING, **wanted).first()
    row = row or Job.objects.create(queue=queue or kind_named(kind).queue, **wanted)
    transaction.on_commit(lambda: announce(row))
    return row


def announce(row: Job) -> bool:
    """Tell Celery's workers. Embedded workers need no telling: they poll the rows."""
    from kombu.exceptions import OperationalError

    try:
        if settings.REDIS_URL:
            kind_named(row.kind).task.apply_async([row.pk], queue=row.queue)
    except OperationalError:
        log.warning("Redis cannot be reached, so job %s will be sent later.", row.pk)
        return False
    return True

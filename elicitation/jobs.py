"""Background jobs: declaring a kind, queueing one, running it, and recovering lost ones."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Job, Study, User

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]  # (done, total)
Work = Callable[..., str]  # (progress, **arguments) -> the URL of the result
LEASE = timedelta(seconds=45)
MAX_ATTEMPTS = 4
PATIENCE = timedelta(seconds=10)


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


def run(job_id: int, work: Callable[..., str]) -> None:
    row = Job.objects.filter(pk=job_id, state=Job.State.WAITING).first()
    if row is None or not _claim(row):
        return
    # Matches nothing once the lease has passed to another worker.
    held = Job.objects.filter(pk=job_id, attempts=row.attempts + 1, state=Job.State.RUNNING)

    def progress(done: int, total: int) -> None:
        held.update(done=done, total=total)

    try:
        with _lease_renewed(held):
            url = work(progress, **row.arguments)
    except InputError as error:
        held.update(state=Job.State.FAILED, problems=list(error.problems))
    except (OperationalError, InterfaceError):
        log.warning("Job %s lost the database, and will run again when its lease ends.", job_id)
    except Exception as error:
        # An exception's text can quote the data, so only its type and place are kept.
        name, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        log.error("Job %s failed with %s\n%s", job_id, name, frames)
        problem = _("Delphinet met a fault of its own (%(name)s). The server's log says where.")
        held.update(state=Job.State.FAILED, problems=[problem % {"name": name}])
    else:
        held.update(state=Job.State.DONE, result_url=url)


def _claim(row: Job) -> bool:
    unclaimed = Job.objects.filter(pk=row.pk, state=Job.State.WAITING, attempts=row.attempts)
    lease_until = timezone.now() + LEASE
    return bool(
        unclaimed.update(
            state=Job.State.RUNNING, attempts=row.attempts + 1, lease_until=lease_until, done=0
        )
    )


@contextmanager
def _lease_renewed(held: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError, InterfaceError):
                held.update(lease_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def run_waiting(*queues: str) -> int:
    """Run every waiting job of those queues (or of all) here, and say how many there were."""
    waiting = Job.objects.filter(state=Job.State.WAITING, queue__in=queues or Job.Queue.values)
    count = 0
    while row := waiting.order_by("pk").first():
        kind_named(row.kind).task.apply(args=[row.pk], throw=True)
        count += 1
    return count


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

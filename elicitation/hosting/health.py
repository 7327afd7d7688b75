"""Whether the site is working. Anyone may ask, so each answer is only true or false."""

import shutil
import tempfile
import time
from datetime import timedelta

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from elicitation.config.data import DATA_DIR, make_data_dir
from elicitation.models import Job

PATIENCE = timedelta(minutes=2)
LAST_TICK = "last-tick"
LEAST_FREE_BYTES = 10_000_000


def note_tick() -> None:
    (make_data_dir() / LAST_TICK).touch()


def _database_answers() -> bool:
    Job.objects.exists()
    return True


def _jobs_move() -> bool:
    """A job may wait behind a long one, but not in a queue where nothing is running."""
    now = timezone.now()
    busy = Job.objects.filter(state=Job.State.RUNNING, lease_until__gte=now).values("queue")
    late = Job.objects.filter(state=Job.State.WAITING, created_at__lt=now - PATIENCE)
    return not late.exclude(queue__in=busy).exists()


def _tick_is_recent() -> bool:
    return time.time() - (DATA_DIR / LAST_TICK).stat().st_mtime < PATIENCE.total_seconds()


def _disk_has_room() -> bool:
    """A full disk still answers queries. The trial write finds a quota or a read-only disk."""
    with tempfile.TemporaryFile(dir=DATA_DIR, buffering=0) as trial:
        trial.write(bytes(4096))
    return shutil.disk_usage(DATA_DIR).free >= LEAST_FREE_BYTES


CHECKS = {
    "database": _database_answers,
    "disk": _disk_has_room,
    "jobs": _jobs_move,
    "tick": _tick_is_recent,
}


def _passes(name: str) -> bool:
    try:
        return CHECKS[name]()
    except (DatabaseError, InterfaceError, OSError):
        return False


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    names = request.GET.getlist("only") or list(CHECKS)
    if not set(names) <= set(CHECKS):
        return HttpResponseBadRequest(f"only must be one of: {', '.join(CHECKS)}.")
    found = {name: _passes(name) for name in CHECKS if name in names}
    return JsonResponse(found, status=200 if all(found.values()) else 503)

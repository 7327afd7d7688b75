"""An embedded worker: a process of its own, because a busy thread slows every save."""

import logging
import time
from importlib import import_module

POLL_SECONDS = 0.2

log = logging.getLogger(__name__)


def work(queue: str) -> None:
    # Imported here, because the child loads this module before it has set Django up.
    from django.db import DatabaseError, InterfaceError, connection
    from django.utils.module_loading import autodiscover_modules

    from elicitation.jobs.polling import run_waiting
    from elicitation.models import Job
    from elicitation.registry import plugins

    autodiscover_modules("tasks")
    plugins()
    if queue == Job.Queue.HEAVY:
        import_module("pgmpy.models")  # It takes seconds, which the first build would wait for.
    while True:
        try:
            run_waiting(queue)
        except (DatabaseError, InterfaceError):
            log.warning("The %s worker cannot reach the database, and will try again.", queue)
            connection.close()
            time.sleep(5)
        time.sleep(POLL_SECONDS)

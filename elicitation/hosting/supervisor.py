"""The processes that `serve` keeps running beside its own, and what each does.

A child loads this module before it has set Django up, so no model is imported at the top.
"""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from multiprocessing.process import BaseProcess

import django
from django.db import DatabaseError, InterfaceError, connection
from django.utils.module_loading import autodiscover_modules

from elicitation.config.celery import TICK_SECONDS


def live(life: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    life()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


POLL_SECONDS = 0.2

log = logging.getLogger(__name__)


def work(queue: str) -> None:
    from elicitation.jobs import run_waiting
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


MOST_WEB_PROCESSES = 4  # Their threads stay well within PostgreSQL's usual 100 connections.


@contextmanager
def embedded_workers(queues: Iterable[str], tick: Callable[[], None]) -> Iterator[None]:
    """What Celery's workers and beat do on a server. Quick jobs never wait behind heavy ones."""
    workers = {f"{queue} worker": partial(work, queue) for queue in queues}
    with _kept_running(workers), _repeated(tick, TICK_SECONDS):
        yield


@contextmanager
def further_web_processes(serve: Callable[[], None]) -> Iterator[None]:
    """One Python process uses one core, and a large panel saving at once needs more."""
    count = min(os.cpu_count() or 1, MOST_WEB_PROCESSES)
    with _kept_running({f"web process {number}": serve for number in range(2, count + 1)}):
        yield


@contextmanager
def _kept_running(lives: Mapping[str, Callable[[], None]]) -> Iterator[None]:
    children = {name: _start(life) for name, life in lives.items()}

    def replace_the_dead() -> None:
        for name, child in children.items():
            if not child.is_alive():
                log.warning("The %s stopped (%s). Starting another.", name, child.exitcode)
                children[name] = _start(lives[name])

    try:
        with _repeated(replace_the_dead, 1) as watcher:
            yield
    finally:
        watcher.join()
        for child in children.values():
            child.kill()  # A job runs again when its lease ends, and a device sends again.
            child.join()


def _start(life: Callable[[], None]) -> BaseProcess:
    # A forked child would share the parent's database connections.
    process = multiprocessing.get_context("spawn").Process(target=live, args=[life])
    process.start()
    return process


@contextmanager
def _repeated(action: Callable[[], None], seconds: float) -> Iterator[threading.Thread]:
    stopping = threading.Event()

    def loop() -> None:
        while not stopping.wait(seconds):
            try:
                action()
            except Exception:
                log.exception("%s failed, and will run again.", action.__name__)
            connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stopping.set()

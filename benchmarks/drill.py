"""Kill each part of a served site in turn, while 50 clinicians answer and networks are built.

Run it with `python -m benchmarks.drill`. It fails if an answer is lost, changed or doubled, or a
job does not finish.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from random import Random
from threading import Event
from typing import Any

import django
from django.db import connection
from django.db.models import QuerySet

from benchmarks.crowd import Phone, gather
from benchmarks.services import Service, database_answers, services, start_stores
from tests.site import eventually

CLINICIANS, EVERY = 50, 2
DOWN, PATIENCE = 3, 120  # Seconds for which a part stays dead, and allowed for recovery.


def answer(phone: Phone, address: str, stop: Event) -> Counter[str]:
    """Like the browser's outbox: send what has no receipt, and never again what has one."""
    chance, browser = Random(phone.panellist), phone.browser(address)
    outbox: list[dict[str, Any]] = []
    tally: Counter[str] = Counter()
    deadline = time.monotonic() + 5 * PATIENCE
    while (outbox or not stop.is_set()) and time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2 * EVERY))
        if not stop.is_set():
            outbox.append(phone.answer())
        try:
            saved = phone.save(browser, outbox)
        except (OSError, HTTPException, RuntimeError):
            browser.connection.close()
            tally["requests that failed"] += 1
            continue
        if chance.random() < 0.1:  # Kills alone seldom fall between a commit and its reply.
            tally["replies dropped"] += 1
        else:
            outbox = [row for row in outbox if row["id"] not in saved]
            tally["answers acknowledged"] += len(saved)
    browser.connection.close()
    return tally


def ask_for_build(study: Any) -> Any:
    from bnbuild.models import NetworkVersion
    from elicitation.jobs import enqueue

    QuerySet(NetworkVersion).update(inputs_hash="")  # Or the last network would do.
    return enqueue(study, "build_study_network", study_id=study.pk)


def kill_during_a_build(name: str, service: Service, study: Any) -> None:
    from elicitation.models import Job

    job = Job.objects.filter(pk=ask_for_build(study).pk)
    state = eventually(lambda: job.exclude(state="waiting").first(), PATIENCE).state
    service.kill()
    print(f"Killed {name}, with a build {state}.", flush=True)
    if name == "Redis":
        ask_for_build(study)  # Its message has nowhere to go.
    time.sleep(DOWN)
    service.start()
    eventually(database_answers)
    connection.close()
    time.sleep(DOWN)


def faults(phones: list[Phone], acknowledged: int) -> dict[str, int]:
    from elicitation.models import Answer, Job

    given = {row["id"]: (row["key"], row["value"]) for phone in phones for row in phone.given}
    rows = Answer.objects.filter(device__in=[phone.device for phone in phones], late=False)
    stored = {str(row.uuid): (row.key, row.value) for row in rows}
    return {
        "answers never acknowledged": len(given) - acknowledged,
        "answers lost or changed": len(given.items() - stored.items()),
        "answers doubled": len(rows) - len(stored.keys() & given.keys()),
        "jobs unfinished": Job.objects.exclude(state="done").count(),
    }


def main(parts: dict[str, Service]) -> bool:
    django.setup()
    from elicitation.hosting.database import migrate
    from elicitation.models import Job
    from tests.examples import load_examples

    start_stores(parts)
    migrate()
    for name in ("web", "worker", "beat"):
        parts[name].start()
    study, phones = load_examples(), gather(CLINICIANS)
    address, stop, start = f"127.0.0.1:{parts['web'].port}", Event(), time.monotonic()
    with ThreadPoolExecutor(CLINICIANS) as pool:
        tallies = [pool.submit(answer, phone, address, stop) for phone in phones]
        try:
            for name in ("worker", "database", "web", "Redis"):
                kill_during_a_build(name, parts[name], study)
            with suppress(AssertionError):  # The table below says how many are left.
                eventually(lambda: not any(job.is_pending for job in Job.objects.all()), PATIENCE)
        finally:
            stop.set()
    tally = sum((each.result() for each in tallies), Counter[str]())
    jobs = {"jobs": Job.objects.count(), "jobs rerun": Job.objects.filter(attempts__gt=1).count()}
    found = faults(phones, tally["answers acknowledged"])
    for label, count in {**tally, **jobs, **found}.items():
        print(f"| {label} | {count} |")
    print(f"{time.monotonic() - start:.0f} s. Load average {os.getloadavg()[0]:.1f}.")
    return not any(found.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, services(Path(scratch)) as made:
        try:
            sys.exit(not main(made))
        except AssertionError:
            print(made["worker"].log.read_text(), made["beat"].log.read_text())
            raise

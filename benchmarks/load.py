"""Time the saves of 200 clinicians, each saving every 2 s, against a real `serve`.

Run it with `python -m benchmarks.load`, adding `--postgresql` to use that in place of SQLite.
It fails on any error, or if the 95th percentile reaches 50 ms.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPException
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

import django
import psutil
from django.urls import reverse

from benchmarks.crowd import Phone, gather
from benchmarks.services import services, start_stores
from benchmarks.workshop import Browser, percentile
from tests.site import serving, site_environment

LIMIT = 0.05
CLINICIANS, EVERY, SECONDS = 200, 2, 30

Request = Callable[[Phone, Browser], object]


def save(phone: Phone, browser: Browser) -> object:
    return phone.save(browser, [phone.answer()])


def trivial_page(phone: Phone, browser: Browser) -> object:
    return browser.send(reverse("offline_worker"))


def delays(address: str, phones: list[Phone], request: Request, seconds: float) -> list[float]:
    """From when each request was due, so that a slow server earns no rest. Errors are infinite."""
    start = time.monotonic() + 1

    def use(phone: Phone) -> list[float]:
        due, browser = start + Random(phone.panellist).uniform(0, EVERY), phone.browser(address)
        times = []
        with closing(browser.connection):
            while due < start + seconds:
                time.sleep(max(0, due - time.monotonic()))
                try:
                    is_done = request(phone, browser)
                except (OSError, HTTPException, RuntimeError):
                    return [*times, math.inf]
                times.append(time.monotonic() - due if is_done else math.inf)
                due += EVERY
        return times

    with ThreadPoolExecutor(len(phones)) as pool:
        return [delay for times in pool.map(use, phones) for delay in times]


def report(label: str, site: Any, phones: list[Phone], request: Request) -> list[float]:
    server = psutil.Process(site.server.pid)
    family = [server, *server.children()]
    before = sum(sum(each.cpu_times()[:2]) for each in family)
    times = delays(urlsplit(site.url).netloc, phones, request, SECONDS)
    work = (sum(sum(each.cpu_times()[:2]) for each in family) - before) / len(times)
    figures = [f"{1000 * x:.1f}" for x in (percentile(times, 0.5), percentile(times, 0.95), work)]
    print(f"| {label} | {len(times)} | {times.count(math.inf)} | {' | '.join(figures)} |")
    return times


def main(folder: Path, embedded: bool) -> bool:
    with site_environment(folder, embedded) as env:
        os.environ.clear()
        os.environ.update(env)
        django.setup()
        from django.db import connection

        from elicitation.hosting.database import migrate
        from elicitation.models import Answer

        migrate()
        phones = gather(CLINICIANS)
        with serving(env, folder) as site:
            wait_for_workers()
            print("| request | count | errors | median (ms) | 95th (ms) | processor (ms each) |")
            print("|---|---|---|---|---|---|")
            saves = report(f"Save, {connection.display_name}", site, phones, save)
            report("Trivial page", site, phones, trivial_page)
            site.log.write_text("")  # Or it would be printed below the table.
        stored = Answer.objects.count()
        connection.close()
    print(f"{stored} stored. Load average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
    return stored == len(saves) and math.inf not in saves and percentile(saves, 0.95) < LIMIT


def wait_for_workers() -> None:
    """Starting them takes seconds of both cores, which a site that is in use has already paid."""
    for _ in range(60):
        children = psutil.Process().children(recursive=True)
        before = sum(child.cpu_times().user for child in children)
        time.sleep(1)
        if sum(child.cpu_times().user for child in children) - before < 0.1:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    is_served = parser.parse_args().postgresql
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        if is_served:
            start_stores(stack.enter_context(services(Path(scratch))))
        sys.exit(not main(Path(scratch), embedded=not is_served))
